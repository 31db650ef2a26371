package web

import (
	"context"
	"fmt"
	"slices"

	"assent/internal/api"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

// A situation is a candidate before one environment's gate, with what its reasons refer to.
type situation struct {
	candidate, environment string
	checks                 []gate.CheckState
	reviews                []api.Review
	evidence               []api.Evidence
	impacts                []api.Impact
	canAttest              api.Permit
	// fresh lists the reasons that the viewer has not seen before.
	fresh []string
	// ended is set when the reasons are history, so that there is nothing left to clear.
	ended bool
}

func situationOf(t api.Transition) situation {
	s := situation{
		candidate: t.Candidate, environment: t.Environment, checks: t.Checks, reviews: t.Reviews, evidence: t.Evidence,
		impacts: t.Impacts, canAttest: t.CanAttest, ended: t.Status != record.Held && t.Status != record.Rejected,
	}
	if t.SinceLook != nil {
		s.fresh = t.SinceLook.Reasons
	}
	return s
}

// A shownReason is a reason with the failing uploads that are shown within it, and the ids of its others.
type shownReason struct {
	reason.Reason
	uploads []api.Evidence
	others  []string
}

// withUploads gives each of the first few failing uploads to the first reason that rests on it, so
// that an upload which fails many checks is shown, and classified, once.
func (s situation) withUploads(reasons []reason.Reason) []shownReason {
	placed := map[string]bool{}
	return mapped(reasons, func(r reason.Reason) shownReason {
		shown := shownReason{Reason: r}
		for _, id := range r.Evidence {
			i := slices.IndexFunc(s.evidence, func(e api.Evidence) bool { return e.ID == id })
			if i < 0 || placed[id] || len(placed) == fewShown || r.Waived || s.ended {
				shown.others = append(shown.others, id)
			} else {
				shown.uploads, placed[id] = append(shown.uploads, s.evidence[i]), true
			}
		}
		return shown
	})
}

// check returns the check that a reason is about, or the zero value.
func (s situation) check(r reason.Reason) gate.CheckState {
	if i := slices.IndexFunc(s.checks, func(c gate.CheckState) bool { return c.Contract == r.Contract && c.Check == r.Check }); i >= 0 {
		return s.checks[i]
	}
	return gate.CheckState{}
}

func (s situation) waivers(r reason.Reason) []api.Review {
	return only(s.reviews, func(review api.Review) bool { return slices.Contains(r.Waivers, review.ID) })
}

// ways lists the pages on which a reason can be understood or cleared.
func (s situation) ways(ctx context.Context, r shownReason) []link {
	switch {
	case r.Impact != "":
		return []link{{"Open the impact", at(ctx, "impacts", r.Impact)}}
	case r.Question != "":
		return []link{{"Open the question", at(ctx, "questions", r.Question)}}
	case r.Code == reason.ClauseUnaccepted:
		return []link{{"See what is to be accepted", api.VersionPath(projectOf(ctx).Key, r.Contract, r.Version)}}
	case r.Code == reason.ControlInsensitive && s.check(r.Reason).Control != nil:
		return []link{{"See the control", at(ctx, "evidence", s.check(r.Reason).Control.Evidence)}}
	case len(r.Evidence) > 0:
		links := make([]link, min(len(r.others), fewShown))
		for i, id := range upTo(r.others, fewShown) {
			links[i] = link{"See the evidence and its cause" + ordinal(i, len(links)), at(ctx, "evidence", id)}
		}
		return links
	case r.Code == reason.ModelVerdictOnly:
		verdicts := upTo(only(s.evidence, func(e api.Evidence) bool {
			return slices.ContainsFunc(e.Results, func(result api.Result) bool { return result.Contract == r.Contract && result.Check == r.Check })
		}), fewShown)
		links := make([]link, len(verdicts))
		for i, e := range verdicts {
			links[i] = link{"Read the verdict" + ordinal(i, len(links)), at(ctx, "evidence", e.ID)}
		}
		return links
	case r.Code == reason.ReportMissing:
		return []link{{"See what a report must cover", inEnvironment(ctx, s.candidate, "baseline", s.environment)}}
	case r.Code == reason.NoContract:
		return []link{{"See the requests", at(ctx, "contracts")}}
	case r.Code == reason.ContractSuperseded:
		return []link{{"See the request", at(ctx, "contracts", r.Contract)}}
	case r.Code == reason.CapabilityUnsupported, r.Code == reason.RuleFailed:
		return []link{{"See the policy", at(ctx, "policy")}}
	case r.Code == reason.PriorEnvironment, r.Check != "" && s.check(r.Reason).Method != contract.Review:
		return []link{{"See the candidate", at(ctx, "candidates", s.candidate)}}
	default:
		return nil
	}
}

// blocking returns the reasons that are not waived: failures first, and the approval last.
func blocking(reasons []reason.Reason) []reason.Reason {
	rank := func(r reason.Reason) int {
		switch {
		case r.Code.Rejects():
			return 0
		case codes.of(r.Code).tone == bad:
			return 1
		default:
			return either(r.Code == reason.ApprovalRequired, 3, 2)
		}
	}
	open := only(reasons, func(r reason.Reason) bool { return !r.Waived })
	slices.SortStableFunc(open, func(a, b reason.Reason) int { return rank(a) - rank(b) })
	return open
}

func waived(reasons []reason.Reason) []reason.Reason {
	return only(reasons, func(r reason.Reason) bool { return r.Waived })
}

// verdict says in one sentence what became of a transition.
func verdict(t api.Transition) (tone, string) {
	open, to := blocking(t.Reasons), " to "+t.Environment
	switch t.Status {
	case record.Admitted:
		if t.Override != nil {
			return caution, "Released" + to + " by emergency override, in spite of what held it."
		}
		if n := len(waived(t.Reasons)); n > 0 {
			return caution, "Released" + to + ", with " + count(n, "requirement") + " waived and not met."
		}
		return good, "Released" + to + ": everything required was in place."
	case record.Rejected:
		failed := slices.ContainsFunc(open, func(r reason.Reason) bool { return r.Code == reason.EvidenceViolated })
		return bad, "Rejected: this was not released" + to + ", because " + either(failed, "a check failed.", "a reviewer said no.")
	case record.Cancelled:
		return quiet, "Cancelled: this was not released" + to + "."
	case record.Superseded:
		return quiet, "Overtaken: something newer was released" + to + " first."
	case record.Expired:
		return quiet, "Expired: this was held too long, and was not released" + to + "."
	default:
		if len(open) > 0 && !slices.ContainsFunc(open, func(r reason.Reason) bool { return r.Code != reason.ApprovalRequired && !r.Code.TakesApproval() }) {
			if slices.ContainsFunc(open, func(r reason.Reason) bool { return r.Code == reason.FailuresUnmatched }) {
				return caution, "Held: tests failed that no commitment covers. A reviewer decides whether this still goes" + to + "."
			}
			return waiting, "Held: this release" + to + " is waiting only for approval."
		}
		return waiting, "Held: " + count(len(open), "thing") + " must be settled before this goes" + to + "."
	}
}

// approvalsNeeded counts the policy's approvals, and the one that some reasons take whatever the policy asks.
func approvalsNeeded(t api.Transition) string {
	have, need := len(t.Approvals.Counted), t.Approvals.Required
	switch {
	case have >= need && slices.ContainsFunc(t.Reasons, func(r reason.Reason) bool { return r.Code.TakesApproval() }):
		return either(have == 0, "One is needed", "One more is needed, for what came later")
	case need == 0:
		return "None needed"
	default:
		return fmt.Sprintf("%d of %d", have, need)
	}
}

// transitionState marks an admission that left reasons unmet, so that it never reads as a clean one.
func transitionState(status record.Status, reasons []reason.Reason) term {
	if status == record.Admitted && len(reasons) > 0 {
		return term{words: either(len(blocking(reasons)) > 0, "Admitted by override", "Admitted with waivers"), tone: caution}
	}
	return statuses.of(status)
}

// unmatched returns the failing cases that no check matches, each once, and the evidence that has them.
func unmatched(all []api.Evidence) ([]api.Failure, []api.Evidence) {
	return failuresWhere(all, func(_ api.Evidence, f api.Failure) bool { return f.Unmatched })
}

// failuresNamed is the same for the cases that a reason names.
func failuresNamed(all []api.Evidence, names []string) ([]api.Failure, []api.Evidence) {
	return failuresWhere(all, func(e api.Evidence, f api.Failure) bool { return !e.Control && slices.Contains(names, caseLabel(e, f)) })
}

// caseLabel spells a case as reasons do.
func caseLabel(e api.Evidence, f api.Failure) string {
	return f.Name + either(e.Variant != "", " ("+e.Variant+")", "")
}

func failuresWhere(all []api.Evidence, wanted func(api.Evidence, api.Failure) bool) (found []api.Failure, sources []api.Evidence) {
	seen := map[string]bool{}
	for _, e := range all {
		before := len(found)
		for _, f := range e.Failures {
			if wanted(e, f) && !seen[f.Name] {
				found, seen[f.Name] = append(found, f), true
			}
		}
		if len(found) > before {
			sources = append(sources, e)
		}
	}
	return found, sources
}
