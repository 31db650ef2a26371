package transitions

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/infra/notify"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/service"
)

// mayRollBack takes only an environment's last release, so that a repeated request cannot go back twice.
func (r released) mayRollBack(tx *service.Tx) (access.Rights, error) {
	rights, err := tx.RequireIn(r.Environment, "roll back a release", access.Deployer)
	switch {
	case err != nil:
		return nil, err
	case tx.Policy.Environment(r.Environment) == nil:
		return nil, problem.New(problem.Conflict, "The policy no longer has the environment %s.", r.Environment)
	case !r.last:
		return nil, problem.New(problem.Conflict, "Another release to %s has followed this one. Only the last can be rolled back.", r.Environment)
	}
	return rights, nil
}

// RollBack asks to withdraw an environment's last release and return to an earlier one, and evaluates that.
func (o Ops) RollBack(ctx context.Context, caller service.Caller, in api.NewRollback) (api.Transition, error) {
	return write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (none api.Transition, _ error) {
		r, err := openRelease(ctx, tx, in.ID)
		if err != nil {
			return none, err
		}
		rights, err := r.mayRollBack(tx)
		if err = validate.First(err, validate.Text("comment", in.Comment), validate.Optional("to", in.To, validate.Line)); err != nil {
			return none, err
		}
		wanted, err := planRollback(ctx, tx, r.Environment, in.To)
		if err != nil {
			return none, err
		}
		wanted.Rights, wanted.Rollback.Comment = rights, strings.TrimSpace(in.Comment)
		held, err := Held(ctx, tx)
		if err != nil {
			return none, err
		}
		if i := slices.IndexFunc(held, func(s State) bool { return s.Subject == wanted.Subject }); i >= 0 {
			wanted, err = held[i].Transition, takeOver(ctx, tx, held[i], rights)
		} else {
			err = tx.Make(ctx, wanted)
		}
		if err != nil {
			return none, err
		}
		return afresh(ctx, tx, wanted.ID)
	})
}

// rollbackAtRisk reports whether this is a rollback whose release has come to be at risk. The gate admits a rollback
// whatever is known against it, so its answer cannot show that.
func (s State) rollbackAtRisk(tx *service.Tx) bool {
	if s.Rollback == nil {
		return false
	}
	release := releaseOf(s.revision(tx), s.ID)
	return release != nil && len(tx.Risks(release, s.Decision, tx.Now)) > 0
}

func rollbackView(tx *service.Tx, revision string, r *record.Rollback) *api.ReleaseRollback {
	return &api.ReleaseRollback{
		From: r.From, To: r.To, Revision: revision, Subject: tx.Revision(revision).Subject, Further: r.Further,
		Undone: append([]record.Commit{}, r.Undone...), UndoneLeftOut: r.UndoneLeftOut,
	}
}

// rolledBackView describes the rollback that made a release, if one did.
func rolledBackView(tx *service.Tx, release *record.Release) *api.ReleaseRollback {
	back := release.Rollback
	if back == nil {
		return nil
	}
	view := rollbackView(tx, release.Revision, &back.Rollback)
	view.Risks, view.Asked = back.Risks, service.Note(&record.Header{By: back.By, At: release.At}, back.Comment)
	return view
}

// addRollbacks adds what only a release that is read by itself says: what was promised since its origin, and what rolling it back would do.
func (r released) addRollbacks(ctx context.Context, tx *service.Tx, view *api.Release) error {
	if r.Rollback != nil {
		if err := tx.LoadContracts(ctx, service.Map(r.Rollback.PromisedSince, func(c record.Claim) string { return c.Contract })...); err != nil {
			return err
		}
		view.Rollback.PromisedSince = service.Map(r.Rollback.PromisedSince, func(c record.Claim) api.Claim {
			return api.Claim{Claim: c, Title: tx.Contract(c.Contract).Definition(c.Version).Title}
		})
	}
	_, refusal := r.mayRollBack(tx)
	if refusal == nil {
		planned, err := planRollback(ctx, tx, r.Environment, "")
		switch {
		case problem.Is(err, problem.Conflict):
			refusal = err
		case err != nil:
			return err
		default:
			view.NextRollback = rollbackView(tx, planned.Release.Revision, planned.Rollback)
		}
	}
	view.CanRollBack = service.Permit(refusal)
	return nil
}

// announceRollback tells everyone in the project. The message has the follow-up's id, so that reviewers are told once.
func announceRollback(ctx context.Context, tx *service.Tx, release *record.Release, followUp *record.Residual) error {
	const mostNamed = 10
	view := rolledBackView(tx, release)
	titles := view.UndoneTitles()
	named := titles[:min(len(titles), mostNamed)]
	// A long message is cut at its end, so what matters most comes first.
	detail := api.DataNotRestored
	if lacks := release.Rollback.PromisedSince; len(lacks) > 0 {
		requests := service.Map(lacks, func(c record.Claim) string { return tx.Contract(c.Contract).Definition(c.Version).Title })
		detail += " These requests, or their latest changes, are taken out: " + strings.Join(requests, "; ") + "."
	}
	if len(named) > 0 {
		detail += " Undone: " + strings.Join(named, "; ")
		if more := len(titles) - len(named) + view.UndoneLeftOut; more > 0 {
			detail += fmt.Sprintf("; and %d more", more)
		}
		detail += "."
	}
	return tx.Announce(ctx, notify.Event{
		Roles: access.Roles(), Channels: []record.Medium{record.Slack, record.Webhook},
		Message: notify.Message{Type: "release.rolled_back", Data: notify.Data{
			ID: followUp.ID, Title: FollowUpTitle(tx, followUp), Detail: detail + " Why: “" + followUp.Comment + "”", URL: tx.URL("releases", release.ID),
		}},
	})
}
