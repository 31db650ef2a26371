package views

import (
	"context"
	"fmt"

	"assent/db"
	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/rules/gate"
)

// findTakenBack gives each sorter its releases whose rejection was taken back, and returns their revisions.
func findTakenBack(ctx context.Context, q *db.Queries, projects []string, byProject map[string]*sorter) (revisions []string, _ error) {
	rows, err := q.ListTakenBackIn(ctx, projects)
	for _, row := range rows {
		s, t := byProject[row.Transition.Project], row.Transition
		environment := s.tx.Policy.Environment(t.Environment)
		if t.Rollback == nil && environment != nil && !environment.HoldTTL.Passed(row.Retraction.At, s.tx.Now) {
			s.takenBack = append(s.takenBack, row)
			revisions = append(revisions, t.Release.Revision)
		}
	}
	return revisions, err
}

// toAskAgain prompts the deployers for each release whose rejection was taken back, unless it would be rejected again.
func (s *sorter) toAskAgain() {
	for _, row := range s.takenBack {
		t := row.Transition
		f := s.tx.Build(facts.Subject{ReleaseSubject: t.Release, Environment: t.Environment, DryRun: true})
		if gate.Evaluate(f, s.tx.Now).Outcome == record.Rejected {
			continue
		}
		s.add(len(s.tx.Member.Rights.In(t.Environment, access.Deployer)) > 0, row.Retraction, api.InboxItem{
			Kind: api.ToAskAgain, ID: t.ID, URL: s.tx.URL("transitions", t.ID), Blocking: true, Subject: api.InboxSubject{Transition: t.ID},
			Title:  fmt.Sprintf("Ask again for %s: %s", t.Environment, s.tx.ChangeName(t.Release.Revision)),
			Detail: row.Retraction.By.Name + " took back its rejection. Nothing happens until a deployer asks for it again, or runs its job again.",
		})
	}
}
