package facts

import "assent/internal/model/record"

// Commits returns the revision itself, then the commits that its submissions list. No rule reads them.
func (r *Revision) Commits() []record.Commit {
	commits := []record.Commit{{ID: r.Name, Subject: r.Subject}}
	for _, submission := range r.Submissions {
		commits = append(commits, submission.Commits...)
	}
	return commits
}

// CommitsLeftOut returns the most commits that any submission had no room to list.
func (r *Revision) CommitsLeftOut() (most int) {
	for _, submission := range r.Submissions {
		most = max(most, submission.CommitsLeftOut)
	}
	return most
}
