package transitions

import (
	"context"
	"maps"
	"slices"

	"assent/internal/api"
	"assent/internal/base/digest"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/rules/gate"
	"assent/internal/service"
	"assent/internal/service/pulls"
)

func mayRequest(tx *service.Tx, environment string) (access.Rights, error) {
	return tx.RequireIn(environment, "ask for a release", access.Deployer)
}

func releasable(candidate *record.Candidate) error {
	if record.SnapshotOf(candidate.Revision) != "" {
		return problem.New(problem.Conflict, "This is a snapshot of uncommitted work, which is never released. Commit the work, and test that commit.")
	}
	return nil
}

// Request asks to release a candidate to an environment, and evaluates it.
func (o Ops) Request(ctx context.Context, caller service.Caller, in api.NewTransition) (api.Transition, error) {
	if err := o.askForge(ctx, caller, in); err != nil {
		return api.Transition{}, err
	}
	return service.Write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Transition, error) {
		wanted, err := newTransition(ctx, tx, in)
		if err != nil {
			return api.Transition{}, err
		}
		id, err := askAgain(ctx, tx, wanted)
		if err == nil && id == "" {
			err = tx.Make(ctx, wanted)
			id = wanted.ID
		}
		if err != nil {
			return api.Transition{}, err
		}
		return afresh(ctx, tx, id)
	})
}

// askForge asks a connected project's forge about a sound request's revision, before the lock is taken.
func (o Ops) askForge(ctx context.Context, caller service.Caller, in api.NewTransition) error {
	connection, err := pulls.Open(ctx, o.Service, in.Project)
	if connection == nil {
		return err
	}
	// The write refuses an unsound request, and records that.
	wanted, _ := service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (*record.Transition, error) { return newTransition(ctx, tx, in) })
	if wanted == nil {
		return nil
	}
	return pulls.Refresh(ctx, o.Service, in.Project, wanted.Release.Revision, pulls.ForRelease)
}

func newTransition(ctx context.Context, tx *service.Tx, in api.NewTransition) (*record.Transition, error) {
	rights, unentitled := mayRequest(tx, in.Environment)
	err := validate.First(
		tx.Require("ask for a release", access.Deployer), tx.Environment("environment", in.Environment), unentitled,
		validate.Text("candidate", in.Candidate), validate.Pairs("artifacts", in.Artifacts),
	)
	if err != nil {
		return nil, err
	}
	candidate, _, err := tx.OpenCandidate(ctx, in.Candidate)
	if err == nil {
		err = releasable(candidate)
	}
	if err != nil {
		return nil, err
	}
	return &record.Transition{
		Type: record.ToRelease, Environment: in.Environment, Rights: rights,
		Subject: digest.Of([]string{string(record.ToRelease), in.Environment, candidate.Digest, digest.OfPairs(in.Artifacts)}),
		Release: record.ReleaseSubject{Candidate: candidate.ID, Revision: candidate.Revision, Artifacts: in.Artifacts},
	}, nil
}

// askAgain returns the id of the transition that already answers a request, if one does.
func askAgain(ctx context.Context, tx *service.Tx, wanted *record.Transition) (string, error) {
	held, err := Held(ctx, tx)
	if err == nil {
		err = settle(ctx, tx)
	}
	if err != nil {
		return "", err
	}
	if i := slices.IndexFunc(held, func(s State) bool { return s.Subject == wanted.Subject }); i >= 0 {
		switch s, err := open(ctx, tx, held[i].ID); {
		case err != nil:
			return "", err
		case s.Status == record.Held:
			return s.ID, takeOver(ctx, tx, s, wanted.Rights)
		case s.Status == record.Rejected:
			return s.ID, nil
		}
	}
	release, err := activeRelease(ctx, tx, wanted.Environment)
	if err != nil || release == nil || release.Candidate != wanted.Release.Candidate {
		return "", err
	}
	s, err := open(ctx, tx, release.Transition)
	if err != nil || !maps.Equal(s.Release.Artifacts, wanted.Release.Artifacts) || s.hasNewReason(tx) || s.rollbackAtRisk(tx) {
		return "", err
	}
	return s.ID, nil
}

// takeOver makes the caller a held transition's requester.
func takeOver(ctx context.Context, tx *service.Tx, s State, rights access.Rights) error {
	before := s.revision(tx).Requester(s.ID)
	if before.ID == tx.Member.ID && slices.EqualFunc(before.Rights, rights, func(a, b access.Right) bool { return a.Grant == b.Grant }) {
		return nil
	}
	return tx.Append(ctx, &record.Request{Revision: s.Release.Revision, Transition: s.ID, Rights: rights})
}

// hasNewReason reports whether the gate would now find a reason that the transition was not admitted with.
func (s State) hasNewReason(tx *service.Tx) bool {
	subject := facts.SubjectOf(s.Transition)
	subject.DryRun = true
	e := gate.Evaluate(tx.Build(subject), tx.Now)
	return slices.ContainsFunc(e.Open(), func(now reason.Reason) bool {
		return !slices.ContainsFunc(s.Decision.Reasons, func(then reason.Reason) bool { return then.ID == now.ID })
	})
}

func activeRelease(ctx context.Context, tx *service.Tx, environment string) (*record.Release, error) {
	active, err := tx.Q.ListActiveReleases(ctx, tx.Key)
	if i := slices.IndexFunc(active, func(r *record.Release) bool { return r.Environment == environment }); i >= 0 {
		return active[i], nil
	}
	return nil, err
}
