package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"assent/internal/api"
	"assent/internal/cli/client"
	"assent/internal/cli/git"
	"assent/internal/cli/hook"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

// stop names what is unmet, once. It ends no run, since the conversation may go on.
func (c *hookCall) stop(ctx context.Context) (hook.Reply, error) {
	const most = 10
	if !c.payload.MayBlockStop() {
		return hook.Reply{}, nil
	}
	server, err := c.connect()
	if err != nil {
		return hook.Reply{}, err
	}
	run, err := c.run(ctx, server)
	if err != nil || run.Value.Status.Ended() {
		return hook.Reply{}, err
	}
	unmet := run.Value.Unmet
	for _, effect := range run.Value.Effects {
		if effect.Status == record.EffectHeld {
			unmet = append(unmet, fmt.Sprintf("“%s” on %.200s waits for approval: %s", effect.Operation, effect.Target, effect.TransitionURL))
		}
	}
	checks, err := c.unmetChecks(ctx, server, run.Value.RunSummary)
	unmet = append(unmet, checks...)
	if len(unmet) == 0 {
		return hook.Reply{}, err
	}
	if len(unmet) > most {
		unmet = append(unmet[:most], fmt.Sprintf("And %d more.", len(unmet)-most))
	}
	return c.payload.Event.BlockStop("Assent finds these unmet. Do what is yours to do, tell the user of the rest, and then stop.\n- " +
		strings.Join(unmet, "\n- ") + "\nThe run: " + run.Value.URL), nil
}

func (c *hookCall) run(ctx context.Context, server *client.Client) (*client.Reply[api.Run], error) {
	if c.InRun != "" {
		return server.Run(ctx, c.InRun)
	}
	return server.StartRun(ctx, api.NewRun{Contract: c.Contract, Environment: c.Environment, Session: c.payload.Session()})
}

// unmetChecks lists the machine checks of the run's contracts that HEAD has not passed. It submits nothing.
func (c *hookCall) unmetChecks(ctx context.Context, server *client.Client, run api.RunSummary) (unmet []string, err error) {
	if run.Release != "" {
		return nil, nil // the gate has admitted it
	}
	states, err := c.checksOfHead(ctx, server, run.Environment)
	if err != nil {
		return nil, err
	}
	for _, claim := range run.Contracts {
		version, err := server.Version(ctx, claim.Contract, claim.Version)
		if err != nil {
			return nil, err
		}
		for _, clause := range version.Value.Clauses {
			obligation := clause.Obligation
			if obligation == nil || clause.Kind == contract.RemovalClause {
				continue
			}
			for _, check := range obligation.Checks {
				passed := slices.ContainsFunc(states, func(s gate.CheckState) bool {
					return s.Contract == claim.Contract && s.Check == check.ID && s.Status == gate.Satisfied
				})
				if !passed && obligation.Strength != contract.Should && check.Method != contract.Review {
					unmet = append(unmet, fmt.Sprintf("HEAD has not passed the check %s/%s: %s", claim.Contract, check.ID, obligation.Statement))
				}
			}
		}
	}
	return unmet, nil
}

func (c *hookCall) checksOfHead(ctx context.Context, server *client.Client, environment string) ([]gate.CheckState, error) {
	repo, err := git.Find(ctx, c.place.RootOf(c.payload.Dir))
	if errors.Is(err, git.ErrNone) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	head, err := repo.Resolve(ctx, "HEAD")
	if err != nil || head == "" {
		return nil, err
	}
	candidates, err := server.Candidates(ctx, string(head))
	if err != nil || len(candidates.Value.Items) == 0 {
		return nil, err
	}
	evaluation, err := server.DryRun(ctx, api.NewTransition{Candidate: candidates.Value.Items[0].ID, Environment: environment})
	if err != nil {
		return nil, err
	}
	return evaluation.Value.Checks, nil
}
