package views

import (
	"cmp"
	"fmt"
	"slices"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/service"
	"assent/internal/service/transitions"
)

// timelineBuilder gathers events. Those of one moment are added in the order of cause and effect.
type timelineBuilder struct {
	tx       *service.Tx
	revision *facts.Revision
	events   []api.Event
}

// timeline returns what happened to a candidate, newest first.
func timeline(tx *service.Tx, candidate *record.Candidate, states []transitions.State) []api.Event {
	c := &timelineBuilder{tx: tx, revision: tx.Revision(candidate.Revision)}
	c.add(candidate, api.EventSubmitted, "", "", "ledger", candidate.ID)
	for _, strike := range c.revision.Strikes {
		c.add(strike, api.EventStruck, "", strike.Reason, "ledger", strike.ID)
	}
	for _, report := range c.revision.Reports {
		c.add(report, api.EventReported, "", "Compared with "+api.ShortRevision(report.Baseline), "reports", report.ID)
	}
	for _, upload := range c.revision.Evidence {
		c.add(upload, api.EventEvidence, upload.Environment, upload.Name, "evidence", upload.ID)
	}
	for _, cause := range c.revision.Classifications {
		c.add(cause, api.EventClassified, "", cause.Reason, "evidence", cause.Evidence)
	}
	for _, impact := range c.revision.Impacts {
		c.add(impact, api.EventImpact, "", impact.Reason, "impacts", impact.ID)
	}
	for _, assessment := range c.revision.Assessments {
		c.add(assessment, api.EventAssessed, "", assessment.Reason, "impacts", assessment.Impact)
	}
	if said := c.revision.PullRequests; len(said) > 0 {
		c.forgeReviews(said[len(said)-1])
	}
	for _, s := range slices.Backward(states) {
		c.transition(s)
	}
	for _, release := range c.revision.Releases {
		if release.Candidate == candidate.ID {
			c.release(release)
		}
	}
	slices.SortStableFunc(c.events, func(a, b api.Event) int { return a.At.Compare(b.At) })
	slices.Reverse(c.events)
	return c.events
}

func (c *timelineBuilder) add(rec record.Record, kind api.EventKind, environment, detail string, page ...string) {
	c.events = append(c.events, api.Event{Kind: kind, Environment: environment, Detail: detail, URL: c.tx.URL(page...), Act: service.Act(rec)})
}

// forgeReviews adds each verdict that stands at the forge. Whether it counts is for a release to say.
func (c *timelineBuilder) forgeReviews(said *record.PullRequests) {
	kinds := map[record.ForgeVerdict]api.EventKind{record.ForgeApproved: api.EventForgeApproved, record.ForgeChangesRequested: api.EventForgeRefused}
	for _, pull := range said.Merged {
		for _, review := range pull.Reviews {
			if kind, stands := kinds[review.Verdict]; stands {
				c.events = append(c.events, api.Event{
					Kind: kind, Detail: fmt.Sprintf("#%d %s", pull.Number, pull.Title), URL: cmp.Or(review.URL, pull.URL, c.tx.URL("ledger", said.ID)),
					Act: api.Act{By: api.Who{Name: review.By.Login, Kind: access.Person}, At: review.At},
				})
			}
		}
	}
}

func (c *timelineBuilder) transition(s transitions.State) {
	add := func(of string, rec record.Record, kind api.EventKind, detail string) {
		if of == s.ID {
			c.add(rec, kind, s.Environment, detail, "transitions", s.ID)
		}
	}
	add(s.ID, s.Transition, api.EventRequested, "")
	for _, review := range c.revision.Reviews {
		if review.Transition == s.ID {
			add(s.ID, review, reviewKind(s.ReviewView(c.tx, review)), review.Comment)
		}
	}
	for _, retraction := range c.revision.Retractions {
		add(retraction.Transition, retraction, api.EventRetracted, retraction.Comment)
	}
	for _, override := range c.revision.Overrides {
		add(override.Transition, override, api.EventOverridden, override.Comment)
	}
	if s.Ending != nil {
		add(s.ID, s.Ending, api.EventKind(s.Status), s.Ending.Comment)
	} else if s.Status == record.Rejected {
		add(s.ID, s.Decision, api.EventKind(s.Status), "")
	}
}

func reviewKind(review api.Review) api.EventKind {
	switch {
	case review.Decision == record.Reject:
		return api.EventRefused
	case review.Flaw != "":
		return api.EventUncounted
	case len(review.Waive) > 0:
		return api.EventWaived
	default:
		return api.EventApproved
	}
}

func (c *timelineBuilder) release(release *record.Release) {
	add := func(rec record.Record, kind api.EventKind, detail string) {
		c.add(rec, kind, release.Environment, detail, "releases", release.ID)
	}
	add(release, api.EventReleased, "")
	for _, deployment := range c.revision.Deployments {
		switch {
		case deployment.Release != release.ID:
		case deployment.Succeeded:
			add(deployment, api.EventDeployed, "")
		default:
			add(deployment, api.EventDeployFailed, "")
		}
	}
	for _, withdrawal := range c.revision.Withdrawals {
		if withdrawal.Release == release.ID {
			add(withdrawal, api.EventWithdrawn, withdrawal.Comment)
		}
	}
	for _, restoration := range c.revision.Restorations {
		if restoration.Release == release.ID {
			add(restoration, api.EventRestored, restoration.Comment)
		}
	}
}
