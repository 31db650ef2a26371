package cli

import (
	"context"

	"assent/internal/api"
)

type impactsCommand struct {
	Revision string `type:"once" placeholder:"HASH" help:"Only those of this revision, by its full name."`
	Cursor   string `type:"once" placeholder:"TEXT" help:"Go on from where the last list ended."`
	Remote
}

func (impactsCommand) Help() string {
	return `Lists the impacts that were raised, newest first, each with how it stands.

Example:

	assent impacts --json`
}

func (c *impactsCommand) Run(ctx context.Context, console *Console) error {
	const perPage = 20
	server, err := c.connect(ctx, console)
	if err != nil {
		return err
	}
	reply, err := server.Impacts(ctx, c.Revision, api.Paging{Cursor: c.Cursor, Limit: perPage})
	if err != nil {
		return err
	}
	if c.JSON {
		return console.reply(reply.Raw)
	}
	list := reply.Value
	console.say("Waiting for an assessment: %s.", count(list.Backlog.Waiting, "impact"))
	for _, impact := range list.Items {
		console.say("  - %s/%s in %s (%s): %.200s %s", impact.Contract, impact.Obligation, api.ShortRevision(impact.Revision), impact.Status, impact.Reason, impact.URL)
	}
	if list.Next != nil {
		console.say("For more, add --cursor %s", shellWord(*list.Next))
	}
	return nil
}
