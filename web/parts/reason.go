package parts

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assent/internal/api"
	"assent/internal/base/lists"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
	"assent/web/ui"
)

// A Situation is a candidate before one environment's gate, with what its reasons refer to.
type Situation struct {
	Candidate, Environment string
	Checks                 []gate.CheckState
	// Revision and Repository are for links to files.
	Revision   string
	Repository api.Repository
	reviews    []api.Review
	evidence   []api.Evidence
	impacts    []api.Impact
	canAttest  api.Permit
	// listed holds the changes that the page lists, each with why it needs approval.
	listed []api.ReleaseChange
	// fresh lists the reasons that the viewer has not seen before.
	fresh []string
	// ended is set when the reasons are history, so that there is nothing left to clear.
	ended bool
	// again is set for a rejected release, whose reasons can be cleared for the next time.
	again *api.Again
}

// SituationOf returns the situation that a transition was decided in.
func SituationOf(t api.Transition) Situation {
	s := Situation{
		Candidate: t.Candidate, Environment: t.Environment, Checks: t.Checks, reviews: t.Reviews, evidence: t.Evidence,
		Revision: t.Revision, Repository: t.Repository, impacts: t.Impacts, canAttest: t.CanAttest, again: t.Again,
		ended: t.Status != record.Held && (t.Again == nil || t.Again.Transition != ""),
	}
	if t.Status == record.Held {
		s.listed = t.Changes
	}
	if t.SinceLook != nil {
		s.fresh = t.SinceLook.Reasons
	}
	return s
}

// clearable reports whether someone can still do anything about a reason.
func (s Situation) clearable(r reason.Reason) bool {
	return !r.Waived && !s.ended && (s.again == nil || slices.ContainsFunc(s.again.Reasons, func(now reason.Reason) bool {
		return now.Code == r.Code && now.Contract == r.Contract && now.Check == r.Check
	}))
}

// remedy says who can clear a reason, and how. It does not ask for a cause that has been given.
func (s Situation) remedy(r reason.Reason) string {
	failing := ui.Only(s.evidence, func(e api.Evidence) bool { return slices.Contains(r.Evidence, e.ID) })
	if (r.Code == reason.EvidenceConflict || r.Code == reason.EvidenceViolated) && len(failing) > 0 && len(ui.Only(failing, explained)) == len(failing) {
		return "Its cause is recorded, and the failure still counts. It takes a new revision to mend it."
	}
	return "For " + Someone(r.ClearedBy) + " to clear" + ui.Either(r.Waivable, ", or reviewers to waive", "") + ". " + r.Remedy
}

// sameWay reports whether two reasons are cleared in the same way, and on the same pages.
func (s Situation) sameWay(ctx context.Context, a, b shownReason) bool {
	return s.clearable(a.Reason) && s.remedy(a.Reason) == s.remedy(b.Reason) && slices.Equal(s.ways(ctx, a), s.ways(ctx, b))
}

// A shownReason is a reason with the failing uploads that are shown within it, and the ids of its others.
type shownReason struct {
	reason.Reason
	uploads []api.Evidence
	others  []string
}

// withUploads gives each of the first few failing uploads to the first reason that rests on it, so
// that an upload which fails many checks is shown, and classified, once.
func (s Situation) withUploads(reasons []reason.Reason) []shownReason {
	placed := map[string]bool{}
	return ui.Mapped(reasons, func(r reason.Reason) shownReason {
		shown := shownReason{Reason: r}
		for _, id := range r.Evidence {
			i := slices.IndexFunc(s.evidence, func(e api.Evidence) bool { return e.ID == id })
			if i < 0 || placed[id] || len(placed) == ui.FewShown || r.Waived {
				shown.others = append(shown.others, id)
			} else {
				shown.uploads, placed[id] = append(shown.uploads, s.evidence[i]), true
			}
		}
		return shown
	})
}

// message returns a reason's, less what the list of changes says too.
func (s Situation) message(r reason.Reason) string {
	message := r.Message
	if r.Code == reason.ApprovalRequired {
		for _, c := range s.listed {
			message = strings.Replace(message, c.WhyInMessage(len(s.listed) > 1), "", 1)
		}
	}
	return message
}

// A phrase is a part of a reason's message, and then the path that follows it, if any.
type phrase struct{ words, path string }

// phrases splits a message at the paths that it lists, and returns the other paths.
func phrases(message string, paths []string) (split []phrase, others []string) {
	for _, path := range paths {
		at := listedAt(message, path)
		if at < 0 {
			others = append(others, path)
			continue
		}
		split, message = append(split, phrase{message[:at], path}), message[at+len(path):]
	}
	return append(split, phrase{words: message}), others
}

// listedAt finds a path as a whole item of a list in a sentence, or returns -1.
func listedAt(message, path string) int {
	for _, before := range []string{": ", ", "} {
		for _, after := range []string{", ", ". ", " and "} {
			if at := strings.Index(message+" ", before+path+after); at >= 0 {
				return at + len(before)
			}
		}
	}
	return -1
}

// check returns the check that a reason is about, or the zero value.
func (s Situation) check(r reason.Reason) gate.CheckState {
	return lists.Find(s.Checks, func(c gate.CheckState) bool { return c.Contract == r.Contract && c.Check == r.Check })
}

func (s Situation) waivers(r reason.Reason) []api.Review {
	return ui.Only(s.reviews, func(review api.Review) bool { return slices.Contains(r.Waivers, review.ID) })
}

// ways lists the pages on which a reason can be understood or cleared.
func (s Situation) ways(ctx context.Context, r shownReason) []ui.Link {
	switch {
	case r.Impact != "":
		return []ui.Link{{Label: "Open the impact", Href: ui.Path(ctx, "impacts", r.Impact)}}
	case r.Problem != "":
		return []ui.Link{{Label: "Read the problem", Href: ui.Path(ctx, "problems", r.Problem)}}
	case r.Question != "":
		return []ui.Link{{Label: "Open the question", Href: ui.Path(ctx, "questions", r.Question)}}
	case r.Code == reason.ClauseUnaccepted:
		return []ui.Link{{Label: "See what is to be accepted", Href: api.VersionPath(ui.ProjectOf(ctx).Key, r.Contract, r.Version)}}
	case r.Code == reason.ControlInsensitive && s.check(r.Reason).Control != nil:
		return []ui.Link{{Label: "See the control", Href: ui.Path(ctx, "evidence", s.check(r.Reason).Control.Evidence)}}
	case len(r.Evidence) > 0:
		links := make([]ui.Link, min(len(r.others), ui.FewShown))
		for i, id := range ui.UpTo(r.others, ui.FewShown) {
			links[i] = ui.Link{Label: "See the evidence and its cause" + ui.Ordinal(i, len(links)), Href: ui.Path(ctx, "evidence", id)}
		}
		return links
	case r.Code == reason.ModelVerdictOnly:
		verdicts := ui.UpTo(ui.Only(s.evidence, func(e api.Evidence) bool {
			return slices.ContainsFunc(e.Results, func(result api.Result) bool { return result.Contract == r.Contract && result.Check == r.Check })
		}), ui.FewShown)
		links := make([]ui.Link, len(verdicts))
		for i, e := range verdicts {
			links[i] = ui.Link{Label: "Read the verdict" + ui.Ordinal(i, len(links)), Href: ui.Path(ctx, "evidence", e.ID)}
		}
		return links
	case r.Code == reason.ReportMissing:
		return []ui.Link{{Label: "See what a report must cover", Href: ui.InEnvironment(ctx, s.Candidate, "baseline", s.Environment)}}
	case r.Code == reason.NoContract:
		return []ui.Link{{Label: "See the requests", Href: ui.Path(ctx, "contracts")}}
	case r.Code == reason.ContractSuperseded, r.FileDeleted:
		return []ui.Link{{Label: "See the request", Href: ui.Path(ctx, "contracts", r.Contract)}}
	case r.Code == reason.CapabilityUnsupported, r.Code == reason.RuleFailed:
		return []ui.Link{{Label: "See the policy", Href: ui.Path(ctx, "policy")}}
	case r.Code == reason.PriorEnvironment, r.Check != "" && s.check(r.Reason).Method != contract.Review:
		return []ui.Link{{Label: "See the candidate", Href: ui.Path(ctx, "candidates", s.Candidate)}}
	default:
		return nil
	}
}

// Blocking returns the reasons that are not waived: failures first, and the approval last.
func Blocking(reasons []reason.Reason) []reason.Reason {
	rank := func(r reason.Reason) int {
		switch {
		case r.Code.Rejects():
			return 0
		case Codes.Of(r.Code).Tone == ui.Bad:
			return 1
		default:
			return ui.Either(r.Code == reason.ApprovalRequired, 3, 2)
		}
	}
	open := ui.Only(reasons, func(r reason.Reason) bool { return !r.Waived })
	slices.SortStableFunc(open, func(a, b reason.Reason) int { return rank(a) - rank(b) })
	return open
}

func waived(reasons []reason.Reason) []reason.Reason {
	return ui.Only(reasons, func(r reason.Reason) bool { return r.Waived })
}

// Verdict says in one sentence what became of a transition.
func Verdict(t api.Transition) (ui.Tone, string) {
	open, to := Blocking(t.Reasons), " to "+t.Environment
	switch t.Status {
	case record.Admitted:
		return releaseVerdict(t)
	case record.Rejected:
		if t.RejectionTakenBack() {
			return ui.Quiet, "Its rejection was taken back. That did not release it" + to + "."
		}
		failed := slices.ContainsFunc(open, func(r reason.Reason) bool { return r.Code == reason.EvidenceViolated })
		return ui.Bad, "Rejected: this was not released" + to + ", because " + ui.Either(failed, "a check failed.", "a reviewer said no.")
	case record.Cancelled:
		return ui.Quiet, "Cancelled: this was not released" + to + "."
	case record.Superseded:
		return ui.Quiet, "Overtaken: something else was released" + to + " first."
	case record.Expired:
		return ui.Quiet, "Expired: this was held too long, and was not released" + to + "."
	default:
		if len(open) > 0 && !slices.ContainsFunc(open, func(r reason.Reason) bool { return r.Code != reason.ApprovalRequired && !r.Code.TakesApproval() }) {
			if slices.ContainsFunc(open, func(r reason.Reason) bool { return r.Code == reason.FailuresUnmatched }) {
				return ui.Caution, "Held: tests failed that no commitment covers. A reviewer decides whether this still goes" + to + "."
			}
			if slices.ContainsFunc(open, func(r reason.Reason) bool { return r.Code == reason.OlderThanLive || r.Code == reason.RefusedBefore }) {
				return ui.Caution, "Held: this may undo a release, or bring back what was refused. A reviewer decides whether it still goes" + to + "."
			}
			if slices.ContainsFunc(open, func(r reason.Reason) bool { return r.Code == reason.ProblemOpen }) {
				return ui.Caution, "Held: something new in this has an open problem. A reviewer decides whether it still goes" + to + "."
			}
			return ui.Waiting, "Held: this release" + to + " is waiting only for approval."
		}
		return ui.Waiting, "Held: " + ui.Count(len(open), "thing") + " must be settled before this goes" + to + "."
	}
}

// releaseVerdict is green only for a clean release that nothing has happened to since.
func releaseVerdict(t api.Transition) (ui.Tone, string) {
	tone, how := ui.Caution, "Released to "+t.Environment
	switch n := len(waived(t.Reasons)); {
	case t.Override != nil:
		how += " by emergency override, in spite of what held it"
	case t.Rollback != nil:
		how = "Rolled back: this was returned to " + t.Environment + " as it was first admitted"
	case n > 0:
		how += ", with " + ui.Count(n, "requirement") + " waived and not met"
	default:
		tone = ui.Good
	}
	if now := t.ReleaseNow; now != nil {
		switch {
		case now.Status == api.ReleaseWithdrawn:
			return ui.Bad, how + ". It has since been withdrawn."
		case now.AtRisk:
			return ui.Bad, how + ". It is now at risk."
		case now.Status == api.ReleaseSuperseded:
			return ui.Either(tone == ui.Good, ui.Quiet, tone), how + ". A later release has replaced it."
		case now.Deployment == api.Failed:
			return ui.Caution, how + ". Its last deployment failed."
		}
	}
	return tone, how + ui.Either(tone == ui.Good, ": everything required was in place.", ".")
}

// ApprovalsNeeded counts the policy's approvals, and the one that some reasons take whatever the policy asks.
func ApprovalsNeeded(t api.Transition) string {
	have, need := len(t.Approvals.Counted), t.Approvals.Required
	left := len(ui.Only(t.Changes, func(c api.ReleaseChange) bool { return c.Lacking() > 0 }))
	if len(t.Changes) > 0 && left == 0 {
		have = need // some may have been given on an earlier release
	}
	switch {
	case len(t.Approvals.AreasLacking) > 0:
		return "Still needed from " + ui.And(t.Approvals.AreasLacking)
	case len(t.Changes) > 1 && left > 0:
		return fmt.Sprintf("Still needed for %d of %d changes", left, len(t.Changes))
	case have >= need && slices.ContainsFunc(t.Reasons, func(r reason.Reason) bool { return r.Code.TakesApproval() }):
		return ui.Either(have == 0, "One is needed", "One more is needed, for what still holds it")
	case need == 0:
		return "None needed"
	case len(t.Changes) > 1:
		return "Every change has its approvals"
	case len(t.Changes) == 1:
		return fmt.Sprintf("%d of %d", len(t.Changes[0].Approvals), need)
	default:
		return fmt.Sprintf("%d of %d", have, need)
	}
}

// TransitionState marks an admission that left reasons unmet, so that it never reads as a clean one.
func TransitionState(status record.Status, reasons []reason.Reason) ui.Term {
	if status == record.Admitted && len(reasons) > 0 {
		return ui.Term{Words: ui.Either(len(Blocking(reasons)) > 0, "Admitted by override", "Admitted with waivers"), Tone: ui.Caution}
	}
	return Statuses.Of(status)
}
