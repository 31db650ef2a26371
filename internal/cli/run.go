package cli

import (
	"context"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/cli/client"
)

type runCommands struct {
	Start    startRunCommand    `cmd:"" help:"Start a run, and print its id."`
	Complete completeRunCommand `cmd:"" help:"End a run as done."`
	Fail     failRunCommand     `cmd:"" help:"End a run as failed."`
	Cancel   cancelRunCommand   `cmd:"" help:"Stop a run and its children."`
}

// Binding holds the flags that say under which terms a new run works.
type Binding struct {
	Contract    string `group:"Run" type:"once" placeholder:"KEY" help:"Start a run on this contract's latest accepted version. It needs --environment."`
	Environment string `group:"Run" type:"once" placeholder:"NAME" help:"Where that run acts."`
	Release     string `group:"Run" type:"once" placeholder:"ID" help:"Start a run on this active release instead."`
}

func (b Binding) newRun() api.NewRun {
	return api.NewRun{Contract: b.Contract, Environment: b.Environment, Release: b.Release}
}

type startRunCommand struct {
	Binding
	Parent  string `group:"Run" type:"once" placeholder:"ID" help:"Start a child of this run, on the same budget."`
	Purpose string `group:"Run" type:"once" placeholder:"TEXT" help:"What the run is for."`
	Remote
}

func (startRunCommand) Help() string {
	return `Prints the run's id alone. "assent exec", and the commands that end a run, read it from ASSENT_RUN.

Example:

	ASSENT_RUN=$(assent run start --contract cleanup --environment production); export ASSENT_RUN`
}

func (c *startRunCommand) Run(ctx context.Context, console *Console) error {
	server, err := c.connect(ctx, console)
	if err != nil {
		return err
	}
	in := c.newRun()
	in.Parent, in.Purpose = c.Parent, console.secrets.Text(c.Purpose)
	reply, err := server.StartRun(ctx, in)
	if err != nil {
		return err
	}
	if c.JSON {
		return console.reply(reply.Raw)
	}
	console.say("%s", reply.Value.ID)
	console.note("Started a run. Open %s", reply.Value.URL)
	return nil
}

// Ending holds the flags of a command that ends a run.
type Ending struct {
	ID      string `name:"run" env:"ASSENT_RUN" placeholder:"ID" help:"The run."`
	Comment string `type:"once" placeholder:"TEXT" help:"Why. A failure needs one."`
	Remote
}

func (e Ending) end(ctx context.Context, console *Console, as func(*client.Client, context.Context, api.Comment) (*client.Reply[api.Run], error)) error {
	if e.ID == "" {
		return problem.New(problem.Invalid, `No run is named. Set ASSENT_RUN, or give --run, to the id that "assent run start" printed.`)
	}
	server, err := e.connect(ctx, console)
	if err := validate.First(validate.Line("--run", e.ID), err); err != nil {
		return err
	}
	reply, err := as(server, ctx, api.Comment{ByID: api.ByID{ID: e.ID}, Comment: console.secrets.Text(e.Comment)})
	if err != nil {
		return err
	}
	if e.JSON {
		return console.reply(reply.Raw)
	}
	console.say("The run is %s. Open %s", reply.Value.Status, reply.Value.URL)
	return nil
}

type completeRunCommand struct{ Ending }

func (completeRunCommand) Help() string {
	return `Exits 1, and says why, while an effect is unobserved or in doubt, or a condition is not confirmed.

Example:

	assent run complete`
}

func (c *completeRunCommand) Run(ctx context.Context, console *Console) error {
	return c.end(ctx, console, (*client.Client).CompleteRun)
}

type failRunCommand struct{ Ending }

func (failRunCommand) Help() string {
	return `Example:

	assent run fail --comment "The backup was not found."`
}

func (c *failRunCommand) Run(ctx context.Context, console *Console) error {
	return c.end(ctx, console, (*client.Client).FailRun)
}

type cancelRunCommand struct{ Ending }

func (cancelRunCommand) Help() string {
	return `Nothing more is dispatched in it, also if it is approved later.

Example:

	assent run cancel --comment "No longer needed."`
}

func (c *cancelRunCommand) Run(ctx context.Context, console *Console) error {
	return c.end(ctx, console, (*client.Client).CancelRun)
}
