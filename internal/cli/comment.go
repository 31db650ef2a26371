package cli

import (
	"context"

	"assent/internal/cli/work"
)

type commentCommand struct {
	Text       string `arg:"" help:"What to say."`
	Contract   string `type:"once" placeholder:"KEY" help:"The contract to comment on."`
	Question   string `type:"once" placeholder:"ID" help:"Or a question."`
	Problem    string `type:"once" placeholder:"ID" help:"Or a reported problem."`
	Transition string `type:"once" placeholder:"ID" help:"Or a request for a release."`
	Remote
}

func (commentCommand) Help() string {
	return `Replies to a requester. Reply where they wrote, as "assent inbox" names it: that takes it out of your inbox, and tells them. A comment grants nothing.

Example:

	assent comment --contract reports "I will add the weekly totals."`
}

func (c *commentCommand) Run(ctx context.Context, console *Console) error {
	server, err := c.connect(ctx, console)
	if err != nil {
		return err
	}
	on := work.Subject{Contract: c.Contract, Question: c.Question, Problem: c.Problem, Transition: c.Transition}
	reply, err := work.Comment(ctx, server, on, console.secrets.Text(c.Text))
	if err != nil {
		return err
	}
	if c.JSON {
		return console.replyWithStep(commandNames().AfterComment(on), reply.Raw)
	}
	console.say("Your comment is posted. %s", commandNames().AfterComment(on))
	return nil
}
