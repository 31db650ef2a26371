package cli

import (
	"context"

	"assent/internal/base/validate"
	"assent/internal/cli/work"
)

type pullCommand struct {
	Key     string `arg:"" help:"The contract's key."`
	Force   bool   `help:"Replace the file even if it has edits that are kept nowhere else."`
	Answers string `type:"once" placeholder:"FILE" help:"Also write the questions and their answers there, as Markdown."`
	To      string `type:"once" placeholder:"FILE" help:"Write the YAML to this new file instead, as to add checks to a spec."`
	Remote
}

func (pullCommand) Help() string {
	return `Writes the latest version to .assent/contracts/KEY.yaml at the root of the checkout, or to the file that already holds it. Commit that file, so that your revisions claim the contract. A spec that has this key there is left as it is.

Example:

	assent contract pull reports`
}

func (c *pullCommand) Run(ctx context.Context, console *Console) error {
	if err := validate.Name("KEY", c.Key); err != nil {
		return err
	}
	server, err := c.connect(ctx, console)
	if err != nil {
		return err
	}
	file, err := work.FindFile(ctx, c.Key)
	if err != nil {
		return err
	}
	latest, err := server.Contract(ctx, c.Key)
	if err != nil {
		return err
	}
	outcome := "%s already holds version %d of %s."
	if c.Answers != "" {
		if err := c.writeAnswers(latest.Value); err != nil {
			return err
		}
	}
	switch {
	case c.To != "":
		if err := c.writeBeside(c.To, latest.Value.YAML, func(old []byte) bool { return string(old) == latest.Value.YAML }); err != nil {
			return err
		}
		file.Path, outcome = c.To, "%s now holds version %d of %s."
	case file.IsSpec():
		outcome = "%s is a spec, so it was left as it is. To have version %d of %s as YAML, give --to FILE."
	case c.Force || !file.Says(latest.Value):
		if err := file.Replace(ctx, server, latest.Value, c.Force); err != nil {
			return err
		}
		outcome = "%s now holds version %d of %s."
	}
	if c.JSON {
		return console.replyWithStep(c.nextStep(file), latest.Raw)
	}
	console.say(outcome, file.Path, latest.Value.Version, c.Key)
	if c.Answers != "" {
		console.say("%s holds the answers.", c.Answers)
	}
	return nil
}

func (c *pullCommand) nextStep(file work.File) string {
	if c.To != "" || file.IsSpec() {
		return "Read the contract in yaml. Your code claims only what its file in .assent/contracts says."
	}
	return work.AfterPull(file.Path)
}
