package transitions

import (
	"context"
	"maps"
	"slices"
	"strings"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/rules/gate"
	"assent/internal/service"
)

// Gate says what the gate would answer, and records nothing of its own. It settles the candidate's own transitions
// first, and the others too, since another's admission can change the answer. Only if it waits for nothing but
// approval are those left to the job, which spares a pipeline that polls the cost of judging every held release.
func (o Ops) Gate(ctx context.Context, caller service.Caller, in api.DryRun) (api.Evaluation, error) {
	return readIf(ctx, o.Service, caller, in.Project, in.ID, noneLapsed, func(tx *service.Tx) (api.Evaluation, error) {
		candidate, _, err := tx.OpenCandidate(ctx, in.ID)
		artifacts, invalid := parseArtifacts(in.Artifacts)
		if err = validate.First(err, tx.Environment("environment", in.Environment), invalid); err != nil {
			return api.Evaluation{}, err
		}
		run, err := NewDryRun(ctx, tx, candidate)
		if err != nil {
			return api.Evaluation{}, err
		}
		answer := run.In(in.Environment, artifacts)
		if slices.ContainsFunc(run.States, func(s State) bool {
			stillHeld := s.ID == answer.Transition && answer.Outcome == record.Held // as was just worked out
			return s.Status == record.Held && !stillHeld && s.OutOfDate(tx)
		}) {
			return api.Evaluation{}, errUnsettled
		}
		if answer.Outcome == record.Held && len(answer.Reasons) == 1 && answer.Reasons[0].Code == reason.ApprovalRequired {
			return answer, nil
		}
		return answer, noneOutOfDate(ctx, tx)
	})
}

// Checks says what the evidence shows about each check that governs a candidate.
func (o Ops) Checks(ctx context.Context, caller service.Caller, in api.InEnvironment) (api.List[gate.CheckState], error) {
	evaluation, err := o.Gate(ctx, caller, api.DryRun{InEnvironment: in})
	return api.Whole(evaluation.Checks), err
}

// parseArtifacts returns nil for none.
func parseArtifacts(pairs []string) (artifacts map[string]string, err error) {
	for _, pair := range pairs {
		name, digest, ok := strings.Cut(pair, "=")
		if !ok {
			return nil, problem.Field("artifact", "%.120q must read NAME=DIGEST", pair)
		}
		if artifacts == nil {
			artifacts = map[string]string{}
		}
		artifacts[name] = digest
	}
	return artifacts, validate.Pairs("artifact", artifacts)
}

// DryRun asks the gate about a candidate whose revision is loaded.
type DryRun struct {
	// States holds the candidate's transitions, newest first.
	States    []State
	tx        *service.Tx
	candidate *record.Candidate
	active    []*record.Release
}

// NewDryRun looks up which of a candidate's transitions have reviews that count.
func NewDryRun(ctx context.Context, tx *service.Tx, candidate *record.Candidate) (_ *DryRun, err error) {
	run, records := &DryRun{tx: tx, candidate: candidate}, tx.Records.Revisions[candidate.Revision]
	if len(records.Transitions) > 0 {
		run.States, err = Of(ctx, tx, candidate.ID)
	}
	if err == nil && len(records.Releases) > 0 {
		run.active, err = tx.Q.ListActiveReleases(ctx, tx.Key)
	}
	return run, err
}

// In evaluates the candidate with the reviews of its held transition or active release. With nil
// for artifacts it takes that one's.
func (d *DryRun) In(environment string, artifacts map[string]string) api.Evaluation {
	tx := d.tx
	subject := facts.Subject{
		ReleaseSubject: record.ReleaseSubject{Candidate: d.candidate.ID, Revision: d.candidate.Revision, Artifacts: artifacts},
		Environment:    environment, DryRun: true,
	}
	url := tx.URL("candidates", d.candidate.ID)
	for _, s := range d.States {
		if s.Environment != environment {
			continue
		}
		live := slices.ContainsFunc(d.active, func(r *record.Release) bool { return r.Transition == s.ID })
		subject.Live = subject.Live || live
		// A request is answered by a rollback only while that is the active release, and not at risk.
		current := live && !s.rollbackAtRisk(tx) || s.Status == record.Held && s.Rollback == nil && s.overdue(tx) == nil
		if current && subject.Transition == "" && (artifacts == nil || maps.Equal(artifacts, s.Release.Artifacts)) {
			subject.Transition, subject.Artifacts, url = s.ID, s.Release.Artifacts, tx.URL("transitions", s.ID)
		}
	}
	evaluation := gate.Evaluate(tx.Build(subject), tx.Now)
	if !subject.Live && d.withdrawnFrom(environment) {
		evaluation.Stage = gate.Withdrawn
	}
	_, unentitled := mayRequest(tx, environment)
	return api.Evaluation{
		Evaluation: evaluation, Candidate: d.candidate.ID, Revision: d.candidate.Revision,
		Environment: environment, Artifacts: subject.Artifacts, Transition: subject.Transition, URL: url, CanRequest: service.Permit(validate.First(releasable(d.candidate), unentitled)),
	}
}

// withdrawnFrom reports whether the candidate's last release to an environment is withdrawn, and no other is held there.
func (d *DryRun) withdrawnFrom(environment string) bool {
	if slices.ContainsFunc(d.States, func(s State) bool { return s.Environment == environment && s.Status == record.Held }) {
		return false
	}
	records := d.tx.Records.Revisions[d.candidate.Revision]
	for _, release := range slices.Backward(records.Releases) {
		if release.Candidate == d.candidate.ID && release.Environment == environment {
			return records.Withdrawal(release.ID) != nil
		}
	}
	return false
}
