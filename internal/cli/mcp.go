package cli

import (
	"cmp"
	"context"
	"io"
	"strings"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/cli/client"
	"assent/internal/cli/mcp"
	"assent/internal/cli/work"
	"assent/internal/model/record"
)

type mcpCommand struct {
	Server
	Project string `group:"Server" env:"ASSENT_PROJECT" placeholder:"KEY" help:"The project's key. Unless given, the one in .assent/config.yaml."`
}

func (mcpCommand) Help() string {
	return `Gives an agent tools to read its inbox, read and propose contracts, ask questions, submit, post evidence, read the gate and request effects. No tool accepts, answers, approves or attests. Have the agent start it in the checkout, with the agent's own token.

Example:

	claude mcp add assent -- assent mcp`
}

func (c *mcpCommand) Run(ctx context.Context, console *Console) error {
	if !tokenIsGiven() && !inJob() {
		return problem.New(problem.Invalid, "ASSENT_TOKEN is not set, and an agent never acts by a person's login. Have the agent pass its own token on to this server: "+
			"in Codex, add env_vars = [\"ASSENT_TOKEN\", \"ASSENT_URL\"] under [mcp_servers.assent]. An admin makes tokens on the project's Tokens page.")
	}
	server, err := Remote{Server: c.Server, Project: c.Project}.connect(ctx, console)
	if err != nil {
		return err
	}
	submit := func(ctx context.Context, in mcp.Submission) (out mcp.Submitted, err error) {
		notes := console.captureNotes(func(quiet *Console) { out, err = submitFor(ctx, quiet, server, in) })
		out.Notes = notes
		return out, err
	}
	post := func(ctx context.Context, in mcp.Posting) (out mcp.Posted, err error) {
		var all []api.Evidence
		out.Notes = console.captureNotes(func(quiet *Console) { all, err = postFor(ctx, quiet, server, in) })
		if err == nil {
			out.Evidence, out.More = all[0], all[1:]
		}
		return out, err
	}
	examine := func(ctx context.Context, id string) (work.Examined, error) {
		return examineQuietly(ctx, console, server, id)
	}
	return mcp.Serve(ctx, mcp.Config{API: server, Secrets: console.secrets, Version: version(), Submit: submit, Post: post, Examine: examine}, console.In, console.Out)
}

// captureNotes returns the lines that a function prints beside its result.
func (c *Console) captureNotes(do func(*Console)) []string {
	var notes strings.Builder
	do(&Console{Out: io.Discard, Err: &notes, secrets: c.secrets})
	return strings.FieldsFunc(notes.String(), func(r rune) bool { return r == '\n' })
}

// postFor posts a file for an agent as "evidence add" would. If the working tree is not the candidate's
// revision, the file goes to the one that it is, with the same claims.
func postFor(ctx context.Context, console *Console, server *client.Client, in mcp.Posting) ([]api.Evidence, error) {
	files := newBatch(console)
	files.namesCheck = in.Check != ""
	var err error
	if in.Results != nil {
		err = files.takeFolder(in.Name, in.Results)
	} else {
		err = files.take(in.Name, in.Data, in.Saved)
	}
	if err != nil {
		return nil, err
	}
	found, err := server.Candidate(ctx, in.Candidate)
	if err != nil {
		return nil, err
	}
	candidate := found.Value
	here, err := Source{Revision: cmp.Or(record.SnapshotOf(candidate.Revision), candidate.Revision)}.find(ctx, &Console{Err: io.Discard})
	if err != nil {
		return nil, err
	}
	if !here.checkedOut {
		here.revision = candidate.Revision
	}
	labels := Labels{Check: in.Check, Environment: in.Environment, Variant: in.Variant, Shard: in.Shard, Root: []string{in.Folder}, Control: in.Control}
	examined, err := files.settle(ctx, here, labels, in.ExitCode)
	if err != nil {
		return nil, err
	}
	if err := files.keepPatch("control.patch", []byte(in.Patch)); err != nil {
		return nil, err
	}
	if examined.revision != candidate.Revision {
		examined.assumptions, examined.capabilities = candidate.Assumptions, candidate.Capabilities
		if err := examined.readContracts(ctx, console); err != nil {
			return nil, err
		}
		prepared, err := examined.prepareForAgent(ctx, console, server)
		if err != nil {
			return nil, err
		}
		candidate, err = prepared.withCommitsClaims(ctx, server, api.NewCandidate{Contracts: candidate.Contracts, Fixes: candidate.Fixes})
		if err != nil {
			return nil, err
		}
	}
	reply, err := files.post(ctx, server, candidate.ID)
	if err != nil {
		return nil, err
	}
	examined.reportFailedInputs(ctx, console, server, candidate, reply.Value.Items)
	return reply.Value.Items, nil
}

func submitFor(ctx context.Context, console *Console, server *client.Client, in mcp.Submission) (out mcp.Submitted, _ error) {
	source := Source{Revision: in.Revision, Base: in.Base}
	asItIs := in.Revision == "" && !inCI()
	load := source.read
	if asItIs {
		load = source.load
	}
	here, err := load(ctx, console)
	if err != nil {
		return out, err
	}
	if asItIs {
		snapshot, done, err := here.withWork(ctx, console)
		if err != nil {
			return out, err
		}
		defer done()
		here = snapshot
	}
	prepared, err := here.prepareForAgent(ctx, console, server)
	if err != nil {
		return out, err
	}
	out.Candidate, err = prepared.withCommitsClaims(ctx, server, api.NewCandidate{Contracts: in.Contracts, Fixes: in.Fixes})
	if err != nil {
		return out, err
	}
	out.Unclaimed = here.warnUnclaimed(ctx, console, server, out.Candidate)
	return out, nil
}

// prepareForAgent prepares to submit the checkout for an agent, who may have written a secret into it.
func (l *local) prepareForAgent(ctx context.Context, console *Console, server *client.Client) (*submission, error) {
	for _, file := range l.contracts {
		if console.secrets.In(file.text) {
			return nil, problem.New(problem.Invalid, "%s holds a secret of the environment. Take it out.", file.name)
		}
	}
	prepared, err := l.prepare(ctx, console, server, "", nil)
	if err != nil {
		return nil, err
	}
	prepared.subject = console.secrets.Text(prepared.subject)
	for i, commit := range prepared.commits {
		prepared.commits[i].Subject = console.secrets.Text(commit.Subject)
	}
	return prepared, nil
}
