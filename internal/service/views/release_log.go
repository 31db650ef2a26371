package views

import (
	"cmp"
	"context"
	"slices"

	"assent/db"
	"assent/internal/api"
	"assent/internal/audit/narrate"
	"assent/internal/base/lists"
	"assent/internal/base/validate"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/service"
	"assent/internal/service/candidates"
	"assent/internal/service/transitions"
)

// ReleaseLog lists the releases of a period, and the deployments that went round the gate, newest first.
func (o Ops) ReleaseLog(ctx context.Context, caller service.Caller, in api.ListReleaseLog) (api.List[api.LoggedRelease], error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (none api.List[api.LoggedRelease], _ error) {
		until, within, err := entriesWithin(ctx, tx, in.Since, in.Before)
		if err != nil {
			return none, err
		}
		rows, next, err := service.SearchPage(ctx, tx, in.Paging, service.Search{Within: within}, func(w service.Window) ([]db.ListReleaseLogRow, error) {
			return tx.Q.ListReleaseLog(ctx, db.ListReleaseLogParams{
				Project: tx.Key, Environment: in.Environment, Since: in.Since, Until: until, After: w.After, Before: w.Before, Most: int(w.Most),
			})
		}, func(row db.ListReleaseLogRow) int64 { return row.Entry })
		if err != nil {
			return none, err
		}
		if len(rows) == 0 && in.Environment != "" && in.Cursor == "" { // a misspelt one must not read as no releases
			if err := tx.Environment("environment", in.Environment); err != nil {
				return none, err
			}
		}
		log, err := loadReleaseLog(ctx, tx, rows)
		if err != nil {
			return none, err
		}
		return api.List[api.LoggedRelease]{Items: service.Map(rows, log.row), Next: next}, nil
	})
}

// releaseLog holds what a part of the log is made from.
type releaseLog struct {
	tx        *service.Tx
	records   *facts.Project
	decisions map[string]*record.Decision
	titles    map[string][]narrate.Title
}

func loadReleaseLog(ctx context.Context, tx *service.Tx, rows []db.ListReleaseLogRow) (releaseLog, error) {
	set := record.NewSet()
	set.Policy, set.Forge, set.Grants, set.Revocations = tx.Records.Policy, tx.Records.Forge, tx.Records.Grants, tx.Records.Revocations
	log := releaseLog{tx: tx, records: &facts.Project{Records: set, Policy: tx.Policy}, decisions: map[string]*record.Decision{}}
	entries, err := tx.Q.ListReleaseLogEntries(ctx,
		validate.Set(service.Map(rows, func(row db.ListReleaseLogRow) string { return row.Revision })),
		tx.Key, service.Map(rows, func(row db.ListReleaseLogRow) string { return row.Decision }))
	if err != nil {
		return log, err
	}
	var keys []string
	for _, entry := range entries {
		rec, err := record.Decode(record.Kind(entry.Kind), entry.ID, entry.Body)
		if err != nil {
			return log, err
		}
		set.Add(rec)
		switch r := rec.(type) {
		case *record.Decision:
			log.decisions[r.ID] = r
		case *record.Submission:
			keys = append(keys, lists.Map(r.Claims, func(c record.Claim) string { return c.Contract })...)
		}
	}
	log.titles, err = titlesOf(ctx, tx, keys)
	return log, err
}

func (l releaseLog) row(row db.ListReleaseLogRow) api.LoggedRelease {
	revision := l.records.Revision(row.Revision)
	out := api.LoggedRelease{Revision: row.Revision, Subject: revision.Subject}
	if release := lists.Find(revision.Releases, func(r *record.Release) bool { return r.Entry == row.Entry }); release != nil {
		l.addRelease(&out, revision, release, l.decisions[row.Decision])
	} else {
		deployment := lists.Find(revision.Deployments, func(d *record.Deployment) bool { return d.Entry == row.Entry })
		out.At, out.Environment, out.Artifacts = deployment.At, deployment.Environment, deployment.Artifacts
		out.Exceptions, out.URL = []api.ReleaseException{api.ExceptionWithoutGate}, l.tx.URL("ledger", deployment.ID)
		out.Deployments = []api.Deployment{transitions.DeploymentView(deployment)}
	}
	out.Authors = loggedAuthors(revision, out.Environment, row.Entry)
	for _, claim := range claimsBefore(revision, row.Entry) {
		title := lists.Find(l.titles[claim.Contract], func(t narrate.Title) bool { return t.Version == claim.Version })
		out.Requests = append(out.Requests, api.Claim{Claim: claim, Title: title.Text})
	}
	for _, e := range revision.Evidence {
		if e.Entry < row.Entry && !e.Control && cmp.Or(e.Environment, out.Environment) == out.Environment {
			out.Evidence = append(out.Evidence, api.LoggedEvidence{ID: e.ID, Name: e.Name, Verdict: e.Summary.Verdict, By: service.Who(e.By)})
		}
	}
	return out
}

func (l releaseLog) addRelease(out *api.LoggedRelease, revision *facts.Revision, release *record.Release, decision *record.Decision) {
	out.At, out.Environment, out.Artifacts = release.At, release.Environment, release.Artifacts
	out.Release, out.URL = release.ID, l.tx.URL("releases", release.ID)
	out.Approvals = loggedApprovals(revision, release, decision)
	out.ReusedFrom = validate.Set(slices.Concat(
		lists.Map(release.Reused, func(r record.Reuse) string { return r.Revision }),
		lists.Map(release.SameTree, func(s record.SameTree) string { return s.Revision }),
	))
	messages := func(keep func(reason.Reason) bool) []string {
		return service.Map(lists.Filter(decision.Reasons, keep), func(r reason.Reason) string { return r.Message })
	}
	for _, review := range revision.Reviews {
		if waived := messages(func(r reason.Reason) bool { return r.Waived && slices.Contains(r.Waivers, review.ID) }); len(waived) > 0 {
			out.Waivers = append(out.Waivers, api.LoggedWaiver{Reasons: waived, Note: *service.Note(review, review.Comment)})
		}
	}
	if override := revision.OverrideOf(release.Transition); override != nil {
		out.Override = &api.LoggedWaiver{Reasons: messages(func(r reason.Reason) bool { return !r.Waived }), Note: *service.Note(override, override.Comment)}
	}
	if back := release.Rollback; back != nil {
		out.Rollback = service.Note(&record.Header{By: back.By, At: release.At}, back.Comment)
	}
	if withdrawal := revision.Withdrawal(release.ID); withdrawal != nil {
		out.Withdrawn = service.Note(withdrawal, withdrawal.Comment)
	}
	out.Deployments = lists.Map(lists.Filter(revision.Deployments, func(d *record.Deployment) bool { return d.Release == release.ID }), transitions.DeploymentView)
	for _, e := range []struct {
		exception api.ReleaseException
		applies   bool
	}{
		{api.ExceptionOverride, out.Override != nil}, {api.ExceptionWaiver, len(out.Waivers) > 0}, {api.ExceptionSelfReview, decision.SelfReview},
		{api.ExceptionRollback, out.Rollback != nil}, {api.ExceptionWithdrawn, out.Withdrawn != nil},
	} {
		if e.applies {
			out.Exceptions = append(out.Exceptions, e.exception)
		}
	}
}

// claimsBefore returns what a revision claimed before an entry. A later claim was no part of that release.
func claimsBefore(revision *facts.Revision, entry int64) []record.Claim {
	then := record.NewSet()
	then.Revisions[revision.Name] = &record.Revision{
		Submissions: lists.Filter(revision.Submissions, func(s *record.Submission) bool { return s.Entry < entry }),
		Strikes:     lists.Filter(revision.Strikes, func(s *record.Strike) bool { return s.Entry < entry }),
	}
	return (&facts.Project{Records: then}).Revision(revision.Name).Claims()
}

// loggedAuthors returns the revision's authors, with those of the changes that its reports list since the release before.
func loggedAuthors(revision *facts.Revision, environment string, entry int64) []string {
	authors := revision.Authors()
	for _, report := range revision.Reports {
		start, covers := report.After(cmp.Or(report.Live[environment], report.Baseline))
		if report.Entry > entry || !covers {
			continue
		}
		for _, change := range report.Changes[start:] {
			authors = append(authors, change.Authors...)
		}
	}
	authors = slices.DeleteFunc(authors, func(author string) bool {
		return slices.ContainsFunc(revision.Strikes, func(s *record.Strike) bool { return s.Author == author })
	})
	return validate.Set(lists.Map(authors, func(author string) string { return candidates.AuthorName(revision, author) }))
}
