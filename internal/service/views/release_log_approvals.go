package views

import (
	"fmt"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/service"
)

// loggedApprovals returns the approvals that counted when a release was admitted.
func loggedApprovals(revision *facts.Revision, release *record.Release, decision *record.Decision) (approvals []api.LoggedApproval) {
	for _, review := range revision.Reviews {
		given := review.Transition == release.Transition && review.Decision == record.Approve
		if given && !revision.Retracted(review.ID) && revision.Project().Uncounted(review, decision) == "" {
			approvals = append(approvals, api.LoggedApproval{By: service.Who(review.By), Where: "in Assent"})
		}
	}
	for _, a := range release.CarriedApprovals {
		who := api.Who{Name: a.Name, Email: a.Email, Kind: access.Person}
		approvals = append(approvals, api.LoggedApproval{By: who, Where: "in Assent, on " + api.ShortRevision(a.Revision)})
	}
	for _, a := range release.ForgeApprovals {
		approvals = append(approvals, api.LoggedApproval{By: api.Who{Name: a.By.Login, Kind: access.Person}, Where: fmt.Sprintf("in pull request #%d", a.PullRequest)})
	}
	return approvals
}
