package cli

import (
	"context"
	"time"

	"assent/internal/api"
	"assent/internal/base/duration"
	"assent/internal/base/validate"
	"assent/internal/cli/client"
	"assent/internal/cli/work"
)

type contractWaitCommand struct {
	Key       string            `arg:"" help:"The contract's key."`
	AtVersion int               `placeholder:"N" help:"The version to wait for. Unless given, whichever is the latest."`
	Wait      duration.Duration `default:"50s" help:"The longest to wait."`
	Remote
}

func (contractWaitCommand) Help() string {
	return `Waits until a requester accepts or declines a contract, or needs a reply, and says what to do next. It exits 0 if the contract is accepted, 2 if it is declined or retired, and else 3.

Example:

	assent contract wait reports --wait 10m`
}

func (c *contractWaitCommand) Run(ctx context.Context, console *Console) error {
	if err := validate.Name("KEY", c.Key); err != nil {
		return err
	}
	server, err := c.connect(ctx, console)
	if err != nil {
		return err
	}
	reply, err := client.Await(ctx, client.Wait[api.Contract]{
		Limit: time.Duration(c.Wait), Done: commandNames().Decided, Retryable: retryable,
		Poll: func() (*client.Reply[api.Contract], error) { return work.Read(ctx, server, c.Key, c.AtVersion) },
	})
	if err != nil {
		return err
	}
	outcome := commandNames().Acceptance(reply.Value)
	if c.JSON {
		err = Reply(console, outcome)
	} else {
		sayAcceptance(console, outcome)
	}
	switch {
	case err != nil, outcome.Status == work.Accepted:
		return err
	case outcome.Status == work.Declined, outcome.Status == work.Retired:
		return exitError(exitRefused)
	}
	return exitError(exitHeld)
}

func sayAcceptance(console *Console, outcome work.Acceptance) {
	console.say("Version %d of %s: %s.", outcome.Version, outcome.Contract, words(outcome.Status))
	if outcome.Question != "" {
		console.say("  Question: %s", outcome.Question)
	}
	sayWords(console, outcome.Said)
	console.say("%s", outcome.Next)
	console.say("Open %s", outcome.URL)
}
