package cli

import (
	"context"
	"strings"

	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/cli/work"
)

type proposeCommand struct {
	Key  string `arg:"" help:"The contract's key."`
	File string `arg:"" help:"The whole contract in YAML or JSON, or - for standard input."`
	Base int    `placeholder:"N" help:"The version that you read and changed, which must still be the latest. Leave it out for a new contract."`
	Remote
}

func (proposeCommand) Help() string {
	guide := strings.Replace(work.DocumentGuide, work.DocumentExample, "\t"+strings.ReplaceAll(work.DocumentExample, "\n", "\n\t"), 1)
	return `Proposes a contract's next version, and writes it to .assent/contracts/KEY.yaml. Commit that file with your code, so that the code claims it.

` + guide + `

Example:

	assent propose reports /tmp/reports.yaml --base 1`
}

func (c *proposeCommand) Run(ctx context.Context, console *Console) error {
	if err := validate.Name("KEY", c.Key); err != nil {
		return err
	}
	file, err := readDraft(console, c.File)
	if err != nil {
		return err
	}
	if file.read.Own == nil {
		return problem.New(problem.Invalid, "%s is a spec. Propose it with \"assent contract push\".", c.File)
	}
	if console.secrets.In(file.text) {
		return problem.New(problem.Invalid, "%s holds a secret of the environment. Take it out.", c.File)
	}
	server, err := c.connect(ctx, console)
	if err != nil {
		return err
	}
	reply, err := server.Propose(ctx, c.Key, c.Base, file.text)
	if err != nil {
		return err
	}
	path, unwritten := work.Keep(ctx, server, reply.Value)
	made := commandNames().Proposed(reply.Value, path, unwritten)
	if c.JSON {
		return Reply(console, made)
	}
	console.say("This is version %d of %s: %s", made.Version, made.Key, made.Title)
	if made.Warning != "" {
		console.warn("%s", made.Warning)
	}
	warnOfLeftOut(console, made.LeftOut)
	console.say("%s", made.Next)
	console.say("Open %s", made.URL)
	return nil
}
