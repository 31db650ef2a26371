package cli

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"

	"assent/internal/api"
	"assent/internal/client"
	"assent/internal/evidence"
	"assent/internal/measure"
)

type addCommand struct {
	Files       []string `arg:"" name:"file" sep:"none" help:"A report of tests, analysis or coverage, an attestation or Assent's JSON, plain or gzipped, or - for standard input."`
	Check       string   `type:"once" placeholder:"CONTRACT/CHECK" help:"The one check that the files speak to."`
	Environment string   `type:"once" placeholder:"NAME" help:"The environment that was examined. The evidence then applies only there."`
	Variant     string   `type:"once" placeholder:"NAME" help:"Which of a check's variants ran, such as pg17."`
	Shard       string   `type:"once" placeholder:"I/N" help:"Which part of a split run this is, such as 2/4."`
	Root        []string `sep:"none" placeholder:"PATH" help:"What the reports call the top of the repository, besides the checkout's folder and its Go module. May be repeated."`
	Control     bool     `help:"The tests ran against a build that was broken on purpose, to show that they can fail."`
	Source
	Remote
}

func (addCommand) Help() string {
	return `Checks every file, submits the checkout, and posts the files. A report of failures is evidence too, and exits 0: post it, and let the gate decide.

Example:

	assent evidence add junit.xml --variant pg17 --shard 2/4`
}

func (c *addCommand) Run(ctx context.Context, console *Console) error {
	server, err := c.connect(ctx, console)
	if err != nil {
		return err
	}
	kept := make([][]byte, len(c.Files))
	for i, name := range c.Files {
		if kept[i], err = checkEvidence(console, name); err != nil {
			return inFile(name, err)
		}
	}
	here, err := c.read(ctx, console)
	if err != nil {
		return err
	}
	if here.repo != nil {
		c.Root = append(c.Root, here.repo.Roots()...)
	}
	prepared, err := here.prepare(ctx, console, server, c.Environment, nil)
	if err != nil {
		return err
	}
	candidate, err := prepared.candidate(ctx, server)
	if err != nil {
		return err
	}
	for i, name := range c.Files {
		reply, err := c.upload(ctx, console, server, candidate.ID, name, kept[i])
		if err != nil {
			if len(c.Files) > 1 {
				console.warn("Not posted: %s.", some(c.Files[i:]))
			}
			return inFile(name, err)
		}
		if err := c.report(console, name, reply); err != nil {
			return err
		}
	}
	if !c.JSON {
		console.say("Open %s", candidate.Page)
	}
	return nil
}

// checkEvidence reads a file through. It returns the bytes of a pipe, which cannot be read again.
func checkEvidence(console *Console, name string) ([]byte, error) {
	info, err := os.Stat(name)
	onDisk := name != standardInput && err == nil && info.Mode().IsRegular()
	progress := console.fileProgress("Checking", name, largeFile)
	defer progress.End()
	return reading(console, name, func(r io.Reader) ([]byte, error) {
		var kept bytes.Buffer
		var size int64
		if onDisk {
			size = info.Size()
		} else {
			r = io.TeeReader(r, &kept)
		}
		_, err := evidence.ReadSized(io.TeeReader(r, progress), size)
		return kept.Bytes(), err
	})
}

func (c *addCommand) upload(ctx context.Context, console *Console, server *client.Client, candidate, name string, kept []byte) (*client.Reply[api.Evidence], error) {
	in := api.Upload{ByID: api.ByID{ID: candidate}, Name: filepath.Base(label(name)),
		Environment: c.Environment, Check: c.Check, Variant: c.Variant, Shard: c.Shard, Control: c.Control, Roots: c.Root}
	send := func(file io.ReaderAt, size int64) (*client.Reply[api.Evidence], error) {
		if size >= largeFile {
			progress := console.Progress("Posting", size)
			defer progress.End()
			file = progress.Through(file)
		}
		return server.Upload(ctx, in, io.NewSectionReader(file, 0, size))
	}
	if kept != nil {
		return send(bytes.NewReader(kept), int64(len(kept)))
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return send(file, info.Size())
}

func (c *addCommand) report(console *Console, name string, reply *client.Reply[api.Evidence]) error {
	posted := reply.Value
	for _, warning := range posted.Warnings {
		console.warn("%s: %s", label(name), warning)
	}
	if c.JSON {
		return console.reply(reply.Raw)
	}
	verb := "Added"
	if !reply.Created {
		verb = "Already had"
	}
	if posted.Control {
		verb += " the control"
	}
	console.say("%s %s for %s: %s. Grade: %s.", verb, label(name), api.ShortRevision(posted.Revision), tally(posted.Summary), words(posted.Grade))
	for _, result := range posted.Results {
		shown := outcome(result)
		if posted.Control {
			shown = controlWords[result.Verdict]
		}
		console.say("  %s/%s: %s", result.Contract, result.Check, shown)
	}
	return nil
}

var controlWords = map[evidence.Verdict]string{
	evidence.Violates: "caught the fault", evidence.Satisfies: "missed the fault", evidence.Unresolved: "shows nothing",
}

// outcome words a result. One coverage report decides nothing, so it has only its figure.
func outcome(result api.Result) string {
	switch {
	case result.Figure.Unit == measure.Mutants:
		return string(result.Verdict) + ", with " + result.Figure.String()
	case result.Figure.Of() > 0:
		return result.Figure.String() + "; the gate judges the total of all uploads"
	default:
		return string(result.Verdict)
	}
}
