package cli

import (
	"context"
	"strings"

	"assent/internal/api"
	"assent/internal/base/validate"
)

type submitCommand struct {
	Contract   []string `placeholder:"KEY" help:"Also claim this contract: KEY for its latest version, or KEY@2. May be repeated."`
	Capability []string `sep:"none" placeholder:"NAME" help:"Something that the environment must be able to enforce. May be repeated."`
	Fixes      []string `placeholder:"PROBLEM" help:"The id of a problem that this fixes, as a line \"Assent-Fixes: PROBLEM\" in a commit message says too. May be repeated."`
	Link       string   `type:"once" placeholder:"URL" help:"The address of the commit or pull request, for reviewers."`
	Preview    string   `type:"once" placeholder:"URL" help:"Where people can try this revision. Requesters see it as \"Try it\"."`
	Source
	Remote
}

func (submitCommand) Help() string {
	return `Sends the commit's subject and authors, and claims each file in .assent/contracts/ at the newest version equal to it, proposing one if there is none. It also claims what unreleased commits name on a line "Assent-Contract: KEY". "evidence add" and "gate" do the same first, so most pipelines need this only for its flags.

Example:

	assent submit --base origin/main --assume model=large-2`
}

func (c *submitCommand) Run(ctx context.Context, console *Console) error {
	if err := validate.First(validate.Optional("--link", c.Link, validate.URL), validate.Optional("--preview", c.Preview, validate.URL)); err != nil {
		return err
	}
	server, err := c.connect(ctx, console)
	if err != nil {
		return err
	}
	here, err := c.read(ctx, console)
	if err != nil {
		return err
	}
	prepared, err := here.prepare(ctx, console, server, "", nil)
	if err != nil {
		return err
	}
	reply, err := prepared.send(ctx, server, api.NewCandidate{Contracts: c.Contract, Fixes: c.Fixes, Capabilities: c.Capability, URL: c.Link, Preview: c.Preview})
	if err != nil {
		return err
	}
	unclaimed := here.warnUnclaimed(ctx, console, server, reply.Value)
	if c.JSON {
		return console.replyWithStep(commandNames().AfterSubmit(unclaimed), reply.Raw)
	}
	candidate := reply.Value
	console.say("Submitted %s.", here.short())
	if len(candidate.Contracts) == 0 {
		console.say("  Claims: none, so only promises that were already released govern it")
	} else {
		console.say("  Claims: %s", strings.Join(candidate.Contracts, ", "))
	}
	if len(candidate.Fixes) > 0 {
		console.say("  Says that it fixes: %s", some(candidate.Fixes))
	}
	if len(candidate.Authors) > 0 {
		console.say("  Authors: %s", some(candidate.Authors))
	}
	if candidate.Preview != nil {
		console.say("  Try it: %s", candidate.Preview.URL)
	}
	console.say("Open %s", candidate.Page)
	return nil
}
