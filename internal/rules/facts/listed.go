package facts

import (
	"slices"

	"assent/internal/base/lists"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

// A ListedChange is a change of a release, as a page lists it.
type ListedChange struct {
	record.Commit
	// Base is set if it is several commits, to the one that they were put on.
	Base string
}

// ListedChanges returns the changes that the revision brings or brought to an environment on top of an earlier release,
// oldest first. Unlike the gate's list, it outlasts later releases. If no report tells them, the revision is the only one.
func (r *Revision) ListedChanges(environment, since string) []ListedChange {
	changes, reports := r.changes(environment), r.Counting(environment)
	if changes == nil || r.releasedBefore(environment) != since {
		reports = lists.Filter(r.Counted(environment), func(report *record.Report) bool { return since == "" || report.Compares(since) })
		changes = joinRebased(r.agreedChanges(reports, since), mergesIn(reports))
		services := r.project.Policy.Services(environment)
		for i := range changes {
			changes[i].foreign = !bringsHistory(since, i) && services.Foreign(changes[i].paths)
		}
	}
	if len(changes) == 0 {
		return []ListedChange{{Commit: record.Commit{ID: r.Name, Subject: r.Subject}}}
	}
	var listed []ListedChange
	parent := since
	if parent == "" {
		parent = lists.Find(reports, listsChanges).Baseline
	}
	for _, c := range changes {
		one := ListedChange{Commit: record.Commit{ID: c.ID, Subject: c.Subject}}
		if len(c.joined) > 0 {
			one.Base = parent
		}
		if !c.foreign {
			listed = append(listed, one)
		}
		parent = c.ID
	}
	return listed
}

// MergedBy returns, by the commit that merged each, the pull requests of the revision's release to an environment.
func (r *Revision) MergedBy(environment string) map[string]record.PullRequest {
	pulls := map[string]record.PullRequest{}
	for _, pull := range r.saidFor(environment).Merged {
		pulls[pull.Merge] = pull
	}
	return pulls
}

// ForgeApprovals returns the approvals at the forge that count in an evaluation of the revision.
func (r *Revision) ForgeApprovals(environment string, e gate.Evaluation) (approvals []record.ForgeApproval) {
	pulls := r.MergedBy(environment)
	for _, c := range e.Changes {
		if c.PullRequest == nil {
			continue
		}
		pull := pulls[c.ID]
		for _, review := range pull.Reviews {
			counts := func(shown gate.PullReview) bool { return shown.ID == reviewID(&pull, review) && shown.Flaw == "" }
			if review.Verdict == record.ForgeApproved && slices.ContainsFunc(c.PullRequest.Reviews, counts) {
				approvals = append(approvals, record.ForgeApproval{PullRequest: pull.Number, By: review.By, At: review.At})
			}
		}
	}
	return approvals
}
