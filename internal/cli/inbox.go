package cli

import (
	"context"
	"strings"

	"assent/internal/cli/work"
)

func commandNames() work.Names {
	return work.Names{Inbox: "`assent inbox`", Comment: "`assent comment`", Propose: "`assent contract push`", ProposesFile: true, Pull: "`assent contract pull`",
		WaitForAcceptance: "`assent contract wait`", Ask: "`assent question ask`", WaitForAnswer: "`assent question wait`",
		Withdraw: "`assent question withdraw`", Submit: "`assent submit`", PostEvidence: "`assent evidence add`", ReadGate: "`assent verdict`"}
}

type inboxCommand struct {
	Cursor string `type:"once" placeholder:"CURSOR" help:"Go on from where the page before ended."`
	Remote
}

func (inboxCommand) Help() string {
	return `Lists your work in this project, in the requesters' words and each with its next step: new requests, what is agreed and not built, declines with their reasons, questions that they are not sure of, comments and reported problems.

Example:

	assent inbox --json`
}

func (c *inboxCommand) Run(ctx context.Context, console *Console) error {
	server, err := c.connect(ctx, console)
	if err != nil {
		return err
	}
	page, err := commandNames().ReadInbox(ctx, server, c.Cursor)
	if err != nil {
		return err
	}
	if c.JSON {
		return Reply(console, page)
	}
	console.say("%s", page.Next)
	for _, item := range page.Items {
		console.say("")
		console.say("%s: %s", item.Kind, item.Title)
		for _, field := range [][2]string{
			{"Contract", item.Contract}, {"Obligation", item.Obligation}, {"Question", item.Question},
			{"Problem", item.Problem}, {"Transition", item.Transition}, {"Trailer", item.Trailer},
		} {
			if field[1] != "" {
				console.say("  %s: %s", field[0], field[1])
			}
		}
		sayWords(console, item.Said)
		console.say("  Next: %s", item.Next)
		console.say("  Open %s", item.URL)
	}
	return nil
}

// sayWords quotes each line of what people wrote, so that it cannot pass for the command's own.
func sayWords(console *Console, all []work.Said) {
	for _, said := range all {
		if len(said.Clauses) > 0 {
			console.say("  %s declined %s:", said.By, some(said.Clauses))
		} else {
			console.say("  %s wrote:", said.By)
		}
		for quoted := range strings.SplitSeq(blockQuote(said.Text), "\n") {
			console.say("  %s", quoted)
		}
	}
}
