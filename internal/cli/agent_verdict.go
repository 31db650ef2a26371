package cli

import (
	"cmp"
	"context"

	"assent/internal/base/validate"
	"assent/internal/cli/work"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

type verdictCommand struct {
	Environment string `required:"" type:"once" placeholder:"NAME" help:"Where the work will be released."`
	Cursor      string `type:"once" placeholder:"CURSOR" help:"Go on from where the page before ended."`
	Remote
}

func (verdictCommand) Help() string {
	return `Submits the checkout as it is, and tells an agent what it can do next, and then the gate's reasons by kind, in pages of under 6,000 characters. Uncommitted work is judged as a branch. It asks for no release.

It exits 0 if nothing holds the work, 2 if it would be rejected, and 3 if it is held.

Example:

	assent verdict --environment production --json`
}

func (c *verdictCommand) Run(ctx context.Context, console *Console) error {
	if err := validate.Name("--environment", c.Environment); err != nil {
		return err
	}
	server, err := c.connect(ctx, console)
	if err != nil {
		return err
	}
	examined, err := examineQuietly(ctx, console, server, "")
	if err != nil {
		return err
	}
	page, err := commandNames().ReadVerdict(ctx, server, console.secrets, work.GateQuery{Examined: examined, Environment: c.Environment, Cursor: c.Cursor})
	if err != nil {
		return err
	}
	if c.JSON {
		err = Reply(console, page)
	} else {
		sayVerdict(console, page)
	}
	switch {
	case err != nil, page.Outcome == string(record.Admitted), page.Outcome == string(gate.BranchReady):
		return err
	case page.Outcome == string(record.Rejected):
		return exitError(exitRefused)
	}
	return exitError(exitHeld)
}

func sayVerdict(console *Console, page work.Verdict) {
	for _, note := range page.Notes {
		console.note("%s", note)
	}
	console.say("%s", page.NextStep)
	console.say("Outcome in %s: %s.", page.Environment, page.Outcome)
	for _, kind := range page.Reasons {
		turn := "for the " + string(kind.ClearedBy)
		if kind.Waived || kind.ForReview {
			turn = "which does not hold it"
		}
		console.say("%s (%d), %s. %s", kind.Code, kind.Count, turn, kind.Remedy)
		for _, item := range kind.Items {
			console.say("  - %s %s", item.Message, item.Remedy)
		}
	}
	for _, reported := range page.Problems {
		console.say("Problem %s: %s", reported.ID, cmp.Or(reported.Here, reported.About))
	}
	console.say("Open %s", page.URL)
}
