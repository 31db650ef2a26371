package cli

import (
	"context"
	"time"

	"assent/internal/api"
	"assent/internal/base/document"
	"assent/internal/base/duration"
	"assent/internal/base/lists"
	"assent/internal/base/problem"
	"assent/internal/base/redact"
	"assent/internal/base/validate"
	"assent/internal/cli/client"
	"assent/internal/cli/work"
	"assent/internal/model/contract"
)

type questionCommands struct {
	Ask      askCommand          `cmd:"" help:"Ask the requester a question about a contract."`
	Wait     questionWaitCommand `cmd:"" help:"Wait for a question's answer."`
	Withdraw withdrawCommand     `cmd:"" help:"Withdraw a question that you asked."`
}

type askCommand struct {
	Key              string   `arg:"" help:"The contract's key."`
	Text             string   `arg:"" help:"The question, in words for someone who is no engineer."`
	Why              string   `type:"once" placeholder:"TEXT" help:"Why it matters."`
	Option           []string `xor:"options" sep:"none" placeholder:"TEXT" help:"An answer to choose from. Repeat it for each."`
	Options          string   `xor:"options" type:"once" placeholder:"JSON" help:"Or a list of the answers, each with a label and maybe an id, a consequence, and a statement that rewords the one obligation affected."`
	Affects          []string `placeholder:"ID" help:"The obligations that it bears on. Unless given, all of the contract."`
	NotConsequential bool     `help:"Let acceptance and releases go on while it is open."`
	Remote
}

func (askCommand) Help() string {
	return `Puts a question in the requesters' inbox. While it is open, what it bears on is neither accepted nor released.

Example:

	assent question ask reports "Do refunds count?" --option "They count" --option "They are left out"
	assent question ask reports "Net or gross?" --options '[{"label": "Net", "consequence": "Tax is left out."}, {"label": "Gross"}]'`
}

func (c *askCommand) Run(ctx context.Context, console *Console) error {
	if err := validate.Name("KEY", c.Key); err != nil {
		return err
	}
	options, err := c.options(console.secrets)
	if err != nil {
		return err
	}
	server, err := c.connect(ctx, console)
	if err != nil {
		return err
	}
	in := api.NewQuestion{
		InContract: api.InContract{Key: c.Key}, Text: console.secrets.Text(c.Text), Why: console.secrets.Text(c.Why),
		Options: options, Affects: c.Affects, Consequential: new(!c.NotConsequential),
	}
	reply, err := server.Ask(ctx, in)
	if err != nil {
		return err
	}
	return sayQuestion(console, reply, c.JSON)
}

func (c *askCommand) options(secrets redact.Secrets) (options []api.Option, _ error) {
	if c.Options == "" {
		return lists.Map(secrets.Texts(c.Option), func(label string) api.Option { return api.Option{Label: label} }), nil
	}
	if err := document.DecodeJSON([]byte(c.Options), &options); err != nil {
		return nil, problem.Field("--options", `give a list such as [{"label": "Net", "consequence": "Tax is left out."}]: %v`, err)
	}
	for i, o := range options {
		options[i] = api.Option{ID: secrets.Text(o.ID), Label: secrets.Text(o.Label), Consequence: secrets.Text(o.Consequence), Statement: secrets.Text(o.Statement)}
	}
	return options, nil
}

type questionWaitCommand struct {
	ID   string            `arg:"" help:"The question's id."`
	Wait duration.Duration `default:"50s" help:"The longest to wait."`
	Remote
}

func (questionWaitCommand) Help() string {
	return `Waits until a question is answered, dismissed or withdrawn, or the requester is not sure or comments on it, and says what to do next. It exits 3 if the question is still open.

Example:

	assent question wait question_k3v7q2m4x6c5b7n2a4d6 --wait 10m`
}

func (c *questionWaitCommand) Run(ctx context.Context, console *Console) error {
	server, err := c.connect(ctx, console)
	if err != nil {
		return err
	}
	reply, err := client.Await(ctx, client.Wait[api.Question]{
		Limit: time.Duration(c.Wait), Done: work.StopsWaiting, Retryable: retryable,
		Poll: func() (*client.Reply[api.Question], error) { return server.Question(ctx, c.ID) },
	})
	if err != nil {
		return err
	}
	err = sayQuestion(console, reply, c.JSON)
	if err == nil && reply.Value.Status == contract.Open {
		return exitError(exitHeld)
	}
	return err
}

type withdrawCommand struct {
	ID      string `arg:"" help:"The question's id."`
	Comment string `type:"once" placeholder:"TEXT" help:"Why, for the requester."`
	Remote
}

func (withdrawCommand) Help() string {
	return `Withdraws a question that you asked, so that it holds nothing up.

Example:

	assent question withdraw question_k3v7q2m4x6c5b7n2a4d6 --comment "I will ask it more simply."`
}

func (c *withdrawCommand) Run(ctx context.Context, console *Console) error {
	server, err := c.connect(ctx, console)
	if err != nil {
		return err
	}
	reply, err := server.WithdrawQuestion(ctx, c.ID, console.secrets.Text(c.Comment))
	if err != nil {
		return err
	}
	return sayQuestion(console, reply, c.JSON)
}

func sayQuestion(console *Console, reply *client.Reply[api.Question], asJSON bool) error {
	if asJSON {
		return console.replyWithStep(commandNames().AfterQuestion(reply.Value), reply.Raw)
	}
	question := reply.Value
	console.say("The question %s is %s.", question.ID, question.Status)
	switch {
	case question.Answer != nil:
		sayWords(console, []work.Said{{By: question.Answer.By.Name, Text: question.Answer.Words()}})
	case question.Closed != nil && question.Closed.Comment != "":
		sayWords(console, []work.Said{{By: question.Closed.By.Name, Text: question.Closed.Comment}})
	}
	sayWords(console, work.Heard(question))
	console.say("%s", commandNames().AfterQuestion(question))
	console.say("Open %s", question.URL)
	return nil
}
