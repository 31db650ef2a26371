package cli

import (
	"bytes"
	"context"
	"io"

	"assent/internal/api"
	"assent/internal/base/problem"
)

type importCommand struct {
	File string `arg:"" help:"A bundle that assent export wrote, or - for standard input."`
	Key  string `required:"" type:"once" help:"The public key of the instance that made it, or a file that holds it."`
	Remote
}

func (importCommand) Help() string {
	return `Takes the contracts and the evidence of another project's bundle: all of them, or with exit code 2 none. What was accepted there is a proposal here, and evidence has no higher grade than your own.

Example:

	assent import shop.jsonl --key their-key.txt`
}

func (c *importCommand) Run(ctx context.Context, console *Console) error {
	server, err := c.connect(ctx, console)
	if err != nil {
		return err
	}
	data, err := reading(console, c.File, func(r io.Reader) ([]byte, error) { return io.ReadAll(io.LimitReader(r, api.MaxImportBytes+1)) })
	if err != nil {
		return err
	}
	if len(data) > api.MaxImportBytes {
		return inFile(c.File, api.ImportTooLarge())
	}
	trust, err := (&verifyCommand{Key: c.Key}).trust()
	if err != nil {
		return err
	}
	progress := console.Progress("Importing", int64(len(data)))
	reply, err := server.Import(ctx, trust.Key, io.NewSectionReader(progress.Through(bytes.NewReader(data)), 0, int64(len(data))))
	progress.End()
	if problem.Is(err, problem.Invalid) || problem.Is(err, problem.Conflict) {
		console.explain(inFile(c.File, err))
		return exitError(exitRefused)
	} else if err != nil {
		return err
	}
	done := reply.Value
	for _, warning := range done.Warnings {
		console.warn("%s", warning)
	}
	switch {
	case c.JSON:
		return console.reply(reply.Raw)
	case !reply.Created:
		console.say("This project already has all that the bundle of %s offers.", done.From)
	default:
		console.say("Imported from %s. Versions proposed: %d. Questions opened: %d. Candidates: %d. Evidence: %d. Impacts: %d.",
			done.From, done.Versions, done.Questions, done.Candidates, done.Evidence, done.Impacts)
		console.say("Nothing is accepted here until a requester accepts it: %s", done.URL)
	}
	return nil
}
