package cli

import (
	"context"
	"io"
	"strings"

	"assent/internal/api"
	"assent/internal/client"
	"assent/internal/mcp"
	"assent/internal/problem"
)

type mcpCommand struct {
	Server
	Project string `group:"Server" env:"ASSENT_PROJECT" placeholder:"KEY" help:"The project's key. Unless given, the one in .assent/config.yaml."`
}

func (mcpCommand) Help() string {
	return `Gives an agent tools to read and propose contracts, ask questions, submit, post evidence, read the gate and request effects. No tool accepts, answers, approves or attests. Have the agent start it in the checkout, with the agent's own token.

Example:

	claude mcp add assent -- assent mcp`
}

func (c *mcpCommand) Run(ctx context.Context, console *Console) error {
	server, err := Remote{Server: c.Server, Project: c.Project}.connect(ctx, console)
	if err != nil {
		return err
	}
	submit := func(ctx context.Context, in mcp.Submission) (mcp.Submitted, error) {
		var notes strings.Builder
		candidate, err := submitFor(ctx, &Console{Out: io.Discard, Err: &notes, secrets: console.secrets}, server, in)
		return mcp.Submitted{Candidate: candidate, Notes: strings.FieldsFunc(notes.String(), func(r rune) bool { return r == '\n' })}, err
	}
	return mcp.Serve(ctx, mcp.Config{API: server, Secrets: console.secrets, Version: version(), Submit: submit}, console.In, console.Out)
}

// submitFor submits the checkout for an agent, who may have written a secret into it.
func submitFor(ctx context.Context, console *Console, server *client.Client, in mcp.Submission) (none api.Candidate, _ error) {
	here, err := Source{Revision: in.Revision, Base: in.Base}.read(ctx, console)
	if err != nil {
		return none, err
	}
	for _, file := range here.contracts {
		if console.secrets.In(file.text) {
			return none, problem.New(problem.Invalid, "%s holds a secret of the environment. Take it out.", file.name)
		}
	}
	prepared, err := here.prepare(ctx, console, server, "", nil)
	if err != nil {
		return none, err
	}
	prepared.subject = console.secrets.Text(prepared.subject)
	for i, commit := range prepared.commits {
		prepared.commits[i].Subject = console.secrets.Text(commit.Subject)
	}
	reply, err := prepared.send(ctx, server, api.NewCandidate{Contracts: in.Contracts})
	if err != nil {
		return none, err
	}
	return reply.Value, nil
}
