package transitions

import (
	"cmp"
	"context"
	"slices"
	"time"

	"assent/db"
	"assent/internal/api"
	"assent/internal/base/lists"
	"assent/internal/base/problem"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/rules/gate"
	"assent/internal/service"
	"assent/internal/service/candidates"
)

// mostChangedTraced is how many changed files a trace offers to start from.
const mostChangedTraced = 20

// A moment is the records about a candidate at one time, with what the gate makes of them.
type moment struct {
	revision   *facts.Revision
	facts      *gate.Facts
	evaluation gate.Evaluation
	at         time.Time
}

func newMoment(project *facts.Project, subject facts.Subject, rules int, at time.Time) moment {
	f := project.BuildUnder(subject, rules)
	return moment{project.Revision(subject.Revision), f, gate.Evaluate(f, at), at}
}

// Trace leads from each commitment that governs a candidate to its proof. The candidate's revision must be loaded,
// and states are its transitions, newest first. It leaves the graph of records empty.
func Trace(ctx context.Context, tx *service.Tx, candidate *record.Candidate, states []State, in api.ReadTrace) (api.Trace, error) {
	revision := tx.Revision(candidate.Revision)
	environment, s, err := traced(tx, revision, states, in)
	if err != nil {
		return api.Trace{}, err
	}
	out := api.Trace{
		Candidate: candidate.ID, Revision: candidate.Revision, Subject: revision.Subject, Environment: environment,
		Changed: changedPaths(tx, revision, environment),
	}
	subject := facts.Subject{ReleaseSubject: record.ReleaseSubject{Candidate: candidate.ID, Revision: candidate.Revision}, Environment: environment, DryRun: true}
	if s != nil {
		subject = facts.SubjectOf(s.Transition)
	}
	shown := newMoment(tx.Project, subject, gate.RulesVersion, tx.Now)
	outcome := traceOutcome{reasons: shown.evaluation.Reasons}
	if s != nil {
		outcome.reasons = s.Decision.Reasons
		out.Decision = s.tracedDecision(tx, shown)
		then, err := s.asDecided(ctx, tx)
		if err != nil {
			return out, err
		}
		if then != nil {
			out.Decision.Carried, outcome.judged, outcome.versions = then.carriedApprovals(), then.clauses(), then.versions()
		}
		if then != nil && !in.Now {
			shown, out.AsDecided = *then, true
		}
		releases, err := ReleasesOf(ctx, tx, candidate)
		if err != nil {
			return out, err
		}
		if i := slices.IndexFunc(releases, func(r api.Release) bool { return r.Transition == s.ID }); i >= 0 {
			out.Release, outcome.risks = &releases[i], releases[i].Risks
		}
	}
	uploads := shown.uploads()
	all := shown.commitments(uploads, outcome)
	retired, err := retiredCommitments(ctx, tx, environment, s)
	if err != nil {
		return out, err
	}
	all = append(all, retired...)
	slices.SortStableFunc(all, func(a, b api.TracedCommitment) int { return cmp.Compare(concernOf(a), concernOf(b)) })
	if err := selectCommitments(&out, all, in); err != nil {
		return out, err
	}
	return out, addFiles(ctx, tx, out.Commitments, uploads)
}

// traced picks the environment, and the transition there if the candidate has one.
func traced(tx *service.Tx, revision *facts.Revision, states []State, in api.ReadTrace) (string, *State, error) {
	i := slices.IndexFunc(states, func(s State) bool {
		return s.Decision != nil && cmp.Or(in.Transition, s.ID) == s.ID && cmp.Or(in.Environment, s.Environment) == s.Environment
	})
	switch {
	case i >= 0:
		return states[i].Environment, &states[i], nil
	case in.Transition != "":
		return "", nil, problem.Field("transition", "this candidate has no transition %.120q in %.120s", in.Transition, cmp.Or(in.Environment, "any environment"))
	case in.Environment != "":
		return in.Environment, nil, tx.Environment("environment", in.Environment)
	}
	for _, environment := range slices.Backward(tx.Policy.Names) {
		if len(revision.Governing(environment)) > 0 {
			return environment, nil, nil
		}
	}
	return tx.Policy.Names[len(tx.Policy.Names)-1], nil, nil
}

// asDecided rebuilds what an ended transition's last decision read. It returns nil for one that is held, and
// if the rules do not come to that decision again, so that nothing else is ever shown as what was decided on.
func (s State) asDecided(ctx context.Context, tx *service.Tx) (*moment, error) {
	if s.Status == record.Held || !gate.KnowsRules(s.Decision.Rules) {
		return nil, nil
	}
	project, err := tx.AsRead(ctx, s.Decision.ID)
	if err != nil || project == nil || record.Find(project.Revision(s.Release.Revision).Transitions, s.ID) == nil {
		return nil, err
	}
	then := newMoment(project, facts.SubjectOf(s.Transition), s.Decision.Rules, s.Decision.At)
	if then.evaluation.Basis != s.Decision.Basis || then.evaluation.Outcome != s.Decision.Status {
		return nil, nil
	}
	return &then, nil
}

func (s State) tracedDecision(tx *service.Tx, now moment) *api.TracedDecision {
	d := &api.TracedDecision{Transition: s.ID, Status: s.Status, Reasons: s.Decision.Reasons, At: s.Decision.At, Reviews: s.reviews(tx)}
	if override := now.revision.OverrideOf(s.ID); override != nil {
		d.Override = service.Note(override, override.Comment)
	}
	if s.Status == record.Held {
		d.Carried = now.carriedApprovals()
	}
	return d
}

func (m moment) carriedApprovals() (carried []api.CarriedApproval) {
	given := map[string]time.Time{}
	for _, a := range m.facts.Approvals {
		given[a.Review] = a.At
	}
	seen := map[string]bool{}
	for _, change := range m.evaluation.Changes {
		for _, a := range change.Approvals {
			if (a.From != "" || a.PullRequest != 0) && !seen[a.Review] {
				seen[a.Review] = true
				carried = append(carried, api.CarriedApproval{ChangeApproval: a, At: given[a.Review]})
			}
		}
	}
	return carried
}

// changedPaths returns the first files of a report that counts in an environment, or else of any.
func changedPaths(tx *service.Tx, revision *facts.Revision, environment string) []string {
	reports := candidates.ReportViews(tx, revision)
	if len(reports) == 0 {
		return nil
	}
	report := reports[max(slices.IndexFunc(reports, func(r api.Report) bool { return r.In(environment).Counts }), 0)]
	files := lists.Map(report.Changed[:min(len(report.Changed), mostChangedTraced)], report.File)
	return lists.Map(files, func(file api.ChangedFile) string { return file.Path })
}

// addFiles says of each run what is true of it today: whether its original is kept, and its producer believed.
func addFiles(ctx context.Context, tx *service.Tx, commitments []api.TracedCommitment, uploads map[string]*record.Evidence) error {
	runs := map[string][]*api.TracedRun{}
	ids := []string{}
	for _, c := range commitments {
		for _, check := range c.Checks {
			for i, run := range check.Runs {
				ids = append(ids, run.Evidence)
				runs[run.Evidence] = append(runs[run.Evidence], &check.Runs[i])
			}
		}
	}
	rows, err := tx.Q.ListRemarks(ctx, ids)
	for _, row := range rows {
		upload := uploads[row.Evidence]
		for _, run := range runs[row.Evidence] {
			run.Void = tx.Void(upload)
			if upload.HasFile() && !row.FileExpired && row.Erasure == nil {
				run.FileURL = tx.URL("evidence", upload.ID, "file")
			}
		}
	}
	return err
}

// ReleasesOf returns the releases of a candidate whose revision is loaded, newest first. It may load more revisions.
func ReleasesOf(ctx context.Context, tx *service.Tx, candidate *record.Candidate) ([]api.Release, error) {
	own := lists.Filter(tx.Revision(candidate.Revision).Releases, func(r *record.Release) bool { return r.Candidate == candidate.ID })
	if len(own) == 0 {
		return []api.Release{}, nil
	}
	ids := lists.Map(own, func(r *record.Release) string { return r.ID })
	rows, err := tx.Q.ListReleasesByID(ctx, ids)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(rows, func(a, b db.ListReleasesByIDRow) int {
		return slices.Index(ids, b.Record.ID) - slices.Index(ids, a.Record.ID)
	})
	return releaseViews(ctx, tx, lists.Map(rows, releasedOf)...)
}
