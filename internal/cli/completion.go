package cli

import (
	"github.com/alecthomas/kong"

	"assent/internal/cli/usage"
)

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (completionCommand) Help() string {
	return `Prints a script that completes commands and flags. Load it from your shell's start-up file.

Example:

	eval "$(assent completion bash)"`
}

func (c *completionCommand) Run(console *Console) error {
	script, err := usage.Script(c.Shell)
	if err == nil {
		console.write(script)
	}
	return err
}

// completeCommand is what those scripts call.
type completeCommand struct {
	Words []string `arg:"" help:"The words after the program's name, of which the last is half typed."`
}

func (c *completeCommand) Run(call *kong.Context, console *Console) error {
	last := len(c.Words) - 1
	for _, word := range usage.Complete(usage.Describe(call.Model.Node), c.Words[:last], c.Words[last]) {
		console.say("%s", word)
	}
	return nil
}

// describeCommand prints the whole help as JSON, which is kept with each release.
type describeCommand struct{}

func (describeCommand) Run(call *kong.Context, console *Console) error {
	return Reply(console, usage.Describe(call.Model.Node))
}
