package transitions

import (
	"context"
	"slices"

	"assent/internal/access"
	"assent/internal/api"
	"assent/internal/facts"
	"assent/internal/gate"
	"assent/internal/reason"
	"assent/internal/record"
	"assent/internal/service"
)

// admit stores what follows from a decision to admit: the release, its promises, its residuals, and
// the end of the transitions that it overtakes.
func admit(ctx context.Context, tx *service.Tx, s State, e gate.Evaluation) error {
	revision := s.revision(tx)
	release := &record.Release{
		Revision: s.Release.Revision, Transition: s.ID, Candidate: s.Release.Candidate, Environment: s.Environment,
		Artifacts: s.Release.Artifacts, Waivers: len(e.Reasons) - len(e.Open()), Overridden: overrideOf(revision, s.ID) != nil,
	}
	for _, c := range e.Checks {
		if r := c.Reused; r != nil {
			release.Reused = append(release.Reused, record.Reuse{Contract: c.Contract, Check: c.Check, Rule: r.Rule, Revision: r.Revision, Evidence: r.Evidence})
		}
	}
	if err := tx.AppendAs(ctx, access.Assent(), release); err != nil {
		return err
	}
	held, err := Held(ctx, tx)
	if err != nil {
		return err
	}
	follows := append(promises(tx, revision, release), residuals(revision, release, e)...)
	for _, other := range held {
		if other.Environment == s.Environment && (other.Entry < s.Entry || other.submitted(tx) < s.submitted(tx)) {
			follows = append(follows, &record.Ending{Transition: other.ID, Status: record.Superseded,
				Comment: "Revision " + api.ShortRevision(release.Revision) + " was released in the meantime."})
		}
	}
	if err := tx.AppendAs(ctx, access.Assent(), follows...); err != nil {
		return err
	}
	return announceOverride(ctx, tx, follows)
}

// submitted returns the place of the transition's candidate in the ledger.
func (s State) submitted(tx *service.Tx) int64 {
	return record.Find(s.revision(tx).Candidates, s.Release.Candidate).Entry
}

func promises(tx *service.Tx, revision *facts.Revision, release *record.Release) (made []record.Record) {
	for _, claim := range revision.Claims() {
		if history := tx.Contract(claim.Contract); !history.Retired() && !history.Promised(claim.Version, release.Environment) {
			made = append(made, &record.Promise{
				Contract: claim.Contract, Version: claim.Version, Environment: release.Environment,
				Revision: release.Revision, Release: release.ID, Standing: history.Accepted(claim.Version),
			})
		}
	}
	return made
}

func residuals(revision *facts.Revision, release *record.Release, e gate.Evaluation) (left []record.Record) {
	leave := func(owner access.Actor, rights access.Rights, comment string, override bool, reasons ...reason.Reason) {
		left = append(left, &record.Residual{
			Revision: release.Revision, Transition: release.Transition, Release: release.ID, Environment: release.Environment,
			Override: override, Owner: owner, Rights: rights, Comment: comment, Reasons: reasons,
		})
	}
	for _, r := range e.Reasons {
		if r.Waived {
			last := record.Find(revision.Reviews, r.Waivers[len(r.Waivers)-1])
			leave(last.By, last.Rights, last.Comment, false, r)
		}
	}
	if override := overrideOf(revision, release.Transition); override != nil {
		leave(override.By, override.Rights, override.Comment, true, e.Open()...)
	}
	return left
}

func overrideOf(revision *facts.Revision, transition string) *record.Override {
	for _, override := range revision.Overrides {
		if override.Transition == transition {
			return override
		}
	}
	return nil
}

func releaseOf(revision *facts.Revision, transition string) *record.Release {
	if i := slices.IndexFunc(revision.Releases, func(r *record.Release) bool { return r.Transition == transition }); i >= 0 {
		return revision.Releases[i]
	}
	return nil
}
