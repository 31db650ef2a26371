package views

import (
	"cmp"
	"context"
	"slices"
	"time"

	"assent/db"
	"assent/internal/api"
	"assent/internal/base/lists"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/rules/gate"
	"assent/internal/service"
	"assent/internal/service/contracts"
	"assent/internal/service/transitions"
)

// mostNews bounds an inbox's news, and the live requests whose dates are looked up for it.
const mostNews = 10

// sortWithNews adds what lately became of a person's requests and comments. It is derived from how things stand
// now, so it never calls live what has been taken out since.
func sortWithNews(ctx context.Context, q *db.Queries, group service.Group) ([]*sorter, error) {
	sorters, err := sortAll(ctx, q, group)
	if err != nil || len(sorters) == 0 || sorters[0].tx.Member.Kind != access.Person {
		return sorters, err
	}
	var live []liveRequest
	for _, s := range sorters {
		live = append(live, s.requestNews()...)
	}
	if err := tellLive(ctx, q, live); err != nil {
		return nil, err
	}
	tx := sorters[0].tx
	replies, err := q.ListRepliesTo(ctx, group.Keys(), tx.Now.Add(-toldFor).UTC().Format(time.DateOnly), tx.Member.ID)
	for _, reply := range replies {
		s := lists.Find(sorters, func(s *sorter) bool { return s.tx.Key == reply.Project })
		about, url := s.commentedOn(reply.Subject)
		s.tell(api.News{Title: reply.By.Name + " replied to you on " + about, Text: reply.Text, URL: url, At: reply.At})
	}
	return sorters, err
}

// tell lists news, unless it is old.
func (s *sorter) tell(news api.News) {
	if s.tx.Now.Sub(news.At) <= toldFor {
		news.Project = s.tx.Key
		s.news = append(s.news, news)
	}
}

func (s *sorter) tellOf(history *contract.History, what, detail string, at time.Time) {
	title := what + ": " + history.Definition(history.Latest()).Title
	s.tell(api.News{Title: title, Detail: detail, URL: s.tx.URL("contracts", history.Key), At: at})
}

// A liveRequest is the caller's, and runs in an environment.
type liveRequest struct {
	*sorter
	history *contract.History
	serving facts.Serving
	// release first brought its version there, at releasedAt.
	release    string
	releasedAt time.Time
	// resumedAt is when it was deployed after the last recent deployment that lacked it, if there is one.
	resumedAt time.Time
}

// requestNews tells of the caller's requests that were taken out, and returns those that are live. It looks
// only at the strictest environment that each governs, and only once that has recorded a deployment.
func (s *sorter) requestNews() (live []liveRequest) {
	theirs := lists.Filter(s.tx.Contracts(), func(history *contract.History) bool {
		return !history.Retired() && slices.Contains(transitions.RequestersOf(history), access.FoldEmail(s.tx.Member.Email))
	})
	for _, deployed := range s.deployed {
		if len(theirs) == 0 || deployed.Succeeded == nil {
			continue
		}
		serving := s.tx.Serving(deployed)
		withdrawn := s.tx.Carried(serving.Withdrawn)
		for _, history := range theirs {
			serves := serving.Versions[history.Key]
			version := cmp.Or(serves, withdrawn[history.Key], history.Governing(0, serving.Environment))
			if version == 0 || s.tx.Strictest(history.Definition(version)) != serving.Environment {
				continue
			}
			why, at := s.takenOut(history, serving, withdrawn[history.Key])
			switch {
			case serving.Bypassed() && serving.Released[history.Key] > 0:
				s.tellOf(history, "May not be live in "+serving.Environment, "Something that was not released was deployed there.", serving.Succeeded.At)
			case why != "" && serves > 0:
				s.tellOf(history, "A change was taken out of "+serving.Environment, why, at)
			case why != "":
				s.tellOf(history, "Taken out of "+serving.Environment, why, at)
			case serves > 0:
				release, releasedAt := contracts.BroughtBy(history, serving)
				live = append(live, liveRequest{sorter: s, history: history, serving: serving, release: release, releasedAt: releasedAt})
			}
		}
	}
	return live
}

// takenOut says why and when a request, or its last change, left an environment. It says nothing if it has not.
// withdrawn is its version in the release that was deployed last, if that was withdrawn.
func (s *sorter) takenOut(history *contract.History, serving facts.Serving, withdrawn int) (why string, at time.Time) {
	const rolledBack = "Its release was rolled back."
	serves, running := serving.Versions[history.Key], serving.Release
	standing := record.Claim{Contract: history.Key, Version: history.Governing(0, serving.Environment)}
	switch {
	case withdrawn > 0 && withdrawn != serves && serving.Rollback != nil:
		return rolledBack, serving.Rollback.At
	case withdrawn > 0 && withdrawn != serves:
		revision := s.tx.Revision(serving.Withdrawn.Revision)
		for _, w := range revision.Withdrawals {
			if record.Find(revision.Releases, w.Release).Environment == serving.Environment {
				at = w.At
			}
		}
		return "Its release was withdrawn.", at
	case running == nil || standing.Version == serves:
	case running.Rollback != nil && slices.Contains(running.Rollback.PromisedSince, standing):
		return rolledBack, running.At
	case serves == 0 && s.tx.Revision(running.Revision).Deletion(history.Key) != nil:
		return "The release that runs there now does not have it.", serving.Succeeded.At
	}
	return "", at
}

// findResumptions sets when each request went live after its last break, such as a rollback. It reads only recent
// deployments, so that an inbox does not slow down with a project's history.
func findResumptions(ctx context.Context, q *db.Queries, live []liveRequest) error {
	type place struct{ project, environment string }
	var projects, environments []string
	recent := map[place][]db.ListRecentDeploymentsRow{}
	for _, l := range live {
		where := place{l.tx.Key, l.serving.Environment}
		if _, listed := recent[where]; !listed {
			recent[where], projects, environments = nil, append(projects, where.project), append(environments, where.environment)
		}
	}
	rows, err := q.ListRecentDeployments(ctx, projects, environments)
	for _, row := range rows {
		where := place{row.Project, row.Environment}
		recent[where] = append(recent[where], row)
	}
	for i, l := range live {
		deployments := recent[place{l.tx.Key, l.serving.Environment}]
		lastBreak := slices.IndexFunc(deployments, func(d db.ListRecentDeploymentsRow) bool {
			return d.Origin == nil || d.Origin.At.Before(l.releasedAt) || d.Withdrawn || slices.Contains(d.Deleted, l.history.Key)
		})
		if lastBreak > 0 {
			live[i].resumedAt = deployments[lastBreak-1].Deployment.At
		}
	}
	return err
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// tellLive tells of the requests that went live last, each dated by when its version did so, or did so again.
func tellLive(ctx context.Context, q *db.Queries, live []liveRequest) error {
	if len(live) == 0 {
		return nil
	}
	if err := findResumptions(ctx, q, live); err != nil {
		return err
	}
	slices.SortStableFunc(live, func(a, b liveRequest) int {
		return later(b.releasedAt, b.resumedAt).Compare(later(a.releasedAt, a.resumedAt))
	})
	live = live[:min(len(live), mostNews)]
	rows, err := q.ListFirstDeployments(ctx, service.Map(live, func(l liveRequest) string { return l.release }))
	if err != nil {
		return err
	}
	doubts := map[string]map[string]gate.Doubt{} // by release
	for _, l := range live {
		row := lists.Find(rows, func(row db.ListFirstDeploymentsRow) bool { return row.Release == l.release })
		first := cmp.Or(row.Record, l.serving.Succeeded).At
		since := later(first, l.resumedAt)
		if l.tx.Now.Sub(since) > toldFor {
			continue
		}
		running := cmp.Or(l.serving.Release, l.serving.Withdrawn)
		if doubts[running.ID] == nil {
			doubts[running.ID] = l.tx.Doubts(running, l.tx.Now)
		}
		what, detail := "Live in ", "You can try it there now."
		if since.After(first) {
			what = "Live again in "
		}
		if doubt := doubts[running.ID][l.history.Key]; doubt != "" {
			what, detail = "Deployed to ", doubtDetails[doubt]
		}
		l.tellOf(l.history, what+l.serving.Environment, detail, since)
	}
	return nil
}

var doubtDetails = map[gate.Doubt]string{
	gate.Unverified: "The release there has not passed a required check, so it may not work.",
	gate.Reverted:   "The release there now takes out work on it, so it may no longer be there.",
}
