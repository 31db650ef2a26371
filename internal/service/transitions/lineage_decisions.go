package transitions

import (
	"fmt"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/record"
)

var decisionWords = map[record.Status]string{record.Held: "Held for ", record.Admitted: "Admitted to ", record.Rejected: "Rejected for "}

func (t *tracer) transition(s State, evidence []string) {
	if s.Decision == nil {
		return
	}
	decision, url := s.Decision, t.tx.URL("transitions", s.ID)
	label := decisionWords[decision.Status] + s.Environment
	if s.Ending != nil {
		label += ", then " + string(s.Ending.Status)
	}
	t.node(decision, api.Node{Kind: api.DecisionNode, State: decisionState(s), Label: label, URL: url})
	t.edge(t.candidate.ID, "decided_by", decision.ID)
	for _, id := range evidence {
		if upload := record.Find(t.revision.Evidence, id); upload == nil || !upload.At.After(decision.At) {
			t.edge(id, "weighed_in", decision.ID)
		}
	}
	for _, review := range t.revision.Reviews {
		if review.Transition == s.ID {
			t.node(review, reviewNode(review, s.ReviewView(t.tx, review), url))
			t.edge(t.candidate.ID, "reviewed_by", review.ID)
			t.edge(review.ID, "weighed_in", decision.ID)
		}
	}
	for _, a := range s.forgeApprovals(t.tx) {
		review := &record.Header{ID: fmt.Sprintf("pull_%d_%d", a.PullRequest, a.By.ID), By: access.Actor{Name: a.By.Login, Kind: access.Person}, At: a.At}
		t.node(review, api.Node{Kind: api.ReviewNode, State: api.NodePassed, Label: fmt.Sprintf("Approved in pull request #%d", a.PullRequest), URL: url})
		t.edge(t.candidate.ID, "reviewed_by", review.ID)
		t.edge(review.ID, "weighed_in", decision.ID)
	}
	for _, release := range t.revision.Releases {
		if release.Transition == s.ID {
			t.node(release, api.Node{Kind: api.ReleaseNode, State: t.releaseState(release), Label: t.releaseLabel(release), URL: t.tx.URL("releases", release.ID)})
			t.edge(decision.ID, "admits", release.ID)
		}
	}
}

func decisionState(s State) api.NodeState {
	switch {
	case s.Decision.Status == record.Rejected:
		return api.NodeFailed
	case s.Ending != nil:
		return ""
	case s.Decision.Status != record.Admitted:
		return api.NodeOpen
	case len(s.Decision.Reasons) > 0: // waived or overridden
		return api.NodeException
	default:
		return api.NodePassed
	}
}

// reviewNode never has an approval that did not count pass.
func reviewNode(review *record.Review, view api.Review, url string) api.Node {
	node := api.Node{Kind: api.ReviewNode, State: reviewState(review), Label: reviewLabel(review), URL: url, Stale: !view.Stands}
	if view.Flaw != "" {
		node.State = ""
		node.Label += ". " + view.Why
	}
	return node
}

func reviewState(review *record.Review) api.NodeState {
	switch {
	case review.Decision == record.Reject:
		return api.NodeFailed
	case len(review.Waives) > 0:
		return api.NodeException
	default:
		return api.NodePassed
	}
}

func (t *tracer) releaseState(release *record.Release) api.NodeState {
	if release.Overridden || release.Waivers > 0 || release.Rollback != nil || t.revision.Withdrawal(release.ID) != nil {
		return api.NodeException
	}
	return api.NodePassed
}

func reviewLabel(review *record.Review) string {
	switch {
	case review.Decision == record.Reject:
		return "Rejected for " + review.Environment
	case len(review.Waives) > 0:
		return "Approved for " + review.Environment + ", with a waiver"
	default:
		return "Approved for " + review.Environment
	}
}

func (t *tracer) releaseLabel(release *record.Release) string {
	label := "Released to " + release.Environment
	if release.Rollback != nil {
		label = "Returned to " + release.Environment + " in a rollback"
	}
	if release.Overridden {
		label += " by breaking the glass"
	} else if release.Waivers > 0 {
		label += " with a waiver"
	}
	if t.revision.Withdrawal(release.ID) != nil {
		label += ", then withdrawn"
	}
	return label
}
