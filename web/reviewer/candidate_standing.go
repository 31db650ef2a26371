package reviewer

import (
	"slices"

	"assent/internal/api"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
	"assent/web/parts"
	"assent/web/ui"
)

// A standing is where a candidate stands in one environment: what happened there, or else what would.
type standing struct {
	api.Evaluation
	// release is its last there, and asked its last transition there. Either may be nil.
	release *api.Release
	asked   *api.TransitionSummary
}

func standingIn(c api.CandidateDetail, e api.Evaluation) standing {
	s := standing{Evaluation: e}
	if i := slices.IndexFunc(c.Releases, func(r api.Release) bool { return r.Environment == e.Environment }); i >= 0 {
		s.release = &c.Releases[i]
	}
	if i := slices.IndexFunc(c.Transitions, func(t api.TransitionSummary) bool { return t.Environment == e.Environment }); i >= 0 {
		s.asked = &c.Transitions[i]
	}
	return s
}

func (s standing) active() bool { return s.release != nil && s.release.Status == api.ReleaseActive }

func (s standing) held() bool { return s.asked != nil && s.asked.Status == record.Held }

// past reports whether its release there is over, and no other is asked for.
func (s standing) past() bool { return s.release != nil && !s.active() && !s.held() }

// verdict is the row's sentence. A dry run is the sentence only where the candidate was never released.
func (s standing) verdict() ui.Term {
	switch {
	case s.held() && !s.active():
		return ui.Term{Words: "Held for " + s.Environment + ".", Tone: ui.Waiting}
	case s.release != nil:
		return releaseSentence(*s.release)
	case s.Outcome == record.Admitted && len(s.Reasons) == 0 && record.SnapshotOf(s.Revision) == "":
		return ui.Term{Words: parts.Stages.Of(gate.ReleaseEligible).Words + " to " + s.Environment + ".", Tone: ui.Good}
	case s.Outcome == record.Rejected && s.asked != nil && s.asked.Status == record.Rejected:
		return ui.Term{Words: "Rejected for " + s.Environment + ".", Tone: ui.Bad}
	default:
		return ui.Term{Words: forecast(s.Evaluation).Words + " for " + s.Environment + ".", Tone: forecast(s.Evaluation).Tone}
	}
}

// wrong is what stands against the candidate there now.
func (s standing) wrong() []reason.Reason {
	switch {
	case s.active():
		return s.release.Risks
	case s.held():
		return s.asked.Reasons
	case s.release != nil:
		return s.release.WithdrawnFor
	default:
		return s.Reasons
	}
}

// releaseSentence says how a release came about, and what has become of it.
func releaseSentence(r api.Release) ui.Term {
	words := "Released to " + r.Environment
	switch {
	case r.Overridden:
		words += " by emergency override"
	case r.Rollback != nil:
		words = "Returned to " + r.Environment + " in a rollback"
	case r.Waivers > 0:
		words += " with " + ui.Count(r.Waivers, "requirement") + " waived"
	}
	fate := releaseFate(r)
	return ui.Term{Words: words + fate.About + ".", Tone: fate.Tone}
}

// releaseFate is what has become of a release: in a word, and in About as the end of a sentence.
func releaseFate(r api.Release) ui.Term {
	tone := ui.Either(r.Overridden || r.Waivers > 0 || r.Rollback != nil, ui.Caution, ui.Good)
	switch {
	case r.Status == api.ReleaseWithdrawn:
		return ui.Term{Words: "Withdrawn", Tone: ui.Bad, About: ", then withdrawn"}
	case r.AtRisk:
		return ui.Term{Words: "At risk", Tone: ui.Bad, About: ", and now at risk"}
	case r.Live:
		return ui.Term{Words: "Live", Tone: tone, About: ", and live"}
	case r.Status == api.ReleaseSuperseded:
		return ui.Term{Words: "Replaced", Tone: ui.Quiet, About: ", then replaced"}
	case r.Deployment == api.Failed:
		return ui.Term{Words: "Deployment failed", Tone: ui.Bad, About: ", but its deployment failed"}
	default:
		return ui.Term{Words: "Released", Tone: tone}
	}
}
