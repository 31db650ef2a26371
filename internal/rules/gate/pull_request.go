package gate

import (
	"fmt"
	"slices"
	"strings"

	"assent/internal/base/lists"
	"assent/internal/model/record"
)

// PullRequest is the one that a change merged.
type PullRequest struct {
	Number int    `json:"number"`
	Title  string `json:"title"`
	URL    string `json:"url"`
	// Reviews holds each account's last verdict.
	Reviews     []PullReview `json:"reviews"`
	Unconfirmed bool         `json:"unconfirmed,omitempty" doc:"Set if the forge did not answer when it was last asked."`
}

// PullReview is a verdict that was given at the forge.
type PullReview struct {
	ID      string              `json:"id"`
	Login   string              `json:"login"`
	Verdict record.ForgeVerdict `json:"verdict" doc:"approved, changes_requested or dismissed."`
	URL     string              `json:"url,omitempty"`
	// Flaw is set if it counts for nothing here, and Why then says so in a sentence.
	Flaw ReviewFlaw `json:"flaw,omitempty"`
	Why  string     `json:"why,omitempty"`
}

// A ReviewFlaw is why a verdict at the forge does not count.
type ReviewFlaw string

// The flaws. A review is known by the first that it has.
const (
	ReviewDismissed   ReviewFlaw = "dismissed"
	ReviewByBot       ReviewFlaw = "bot"
	ReviewUnlinked    ReviewFlaw = "not_a_reviewer"
	ReviewTooEarly    ReviewFlaw = "not_a_reviewer_then"
	ReviewByWriter    ReviewFlaw = "writer"
	ReviewNoCommit    ReviewFlaw = "no_commit"
	ReviewUnconfirmed ReviewFlaw = "unconfirmed"
	ReviewUnproven    ReviewFlaw = "not_compared"
	ReviewOutdated    ReviewFlaw = "outdated"
	ReviewLeftOut     ReviewFlaw = "commits_left_out"
	ReviewGrantEnded  ReviewFlaw = "grant_ended"
)

var reviewFlaws = map[ReviewFlaw]string{
	ReviewDismissed:   "it was dismissed",
	ReviewByBot:       "that account is a bot",
	ReviewUnlinked:    "no reviewer's grant for this environment names that account",
	ReviewTooEarly:    "they were not a reviewer for this environment when they gave it",
	ReviewByWriter:    "they are one of the change's writers",
	ReviewNoCommit:    "the forge does not say which commit it was for",
	ReviewUnconfirmed: "the forge does not answer, and it may have been dismissed",
	ReviewUnproven:    "no report that counts has compared the head that they approved with what was merged. Running assent gate again does that",
	ReviewOutdated:    "what was merged is not the head that they approved, cleanly merged",
	ReviewLeftOut:     "the merge may bring commits that their diff left out, as when its target branch is changed",
	ReviewGrantEnded:  "their grant has ended",
}

// weighForge gives a change its pull request, and has someone look at it while the forge does not say how it came in.
func (t *evaluator) weighForge(c Change, state *ChangeState) {
	state.Direct, state.Unanswered = c.Direct, c.Unanswered
	if c.Unanswered {
		state.Required = max(state.Required, 1)
	}
	if c.PullRequest == nil {
		return
	}
	pull := *c.PullRequest
	pull.Reviews = append([]PullReview{}, pull.Reviews...)
	for i := range pull.Reviews {
		review := &pull.Reviews[i]
		if review.Flaw == "" && t.grantEnded(review.ID) {
			review.Flaw = ReviewGrantEnded
		}
		if review.Flaw != "" {
			review.Why = fmt.Sprintf("The review by %s does not count, because %s.", review.Login, reviewFlaws[review.Flaw])
		}
	}
	state.PullRequest = &pull
}

func (t *evaluator) grantEnded(review string) bool {
	if t.ended == nil {
		t.ended = map[string]bool{}
		for _, a := range t.Approvals {
			t.ended[a.Review] = !a.Validity.Lasts(t.now)
		}
	}
	return t.ended[review]
}

// Uncompared reports whether the forge has answered, and the change waits only for a report that compares its pull request.
func (c ChangeState) Uncompared() bool {
	return c.Unanswered && c.PullRequest != nil && !c.PullRequest.Unconfirmed
}

// WhyInMessage returns WhyNotByForge as the message of approval_required has it, after a space.
func (c ChangeState) WhyInMessage(oneOfSeveral bool) string {
	switch why := c.WhyNotByForge(); {
	case why == "":
		return ""
	case oneOfSeveral:
		return " " + c.title() + ": " + why
	default:
		return " " + why
	}
}

// WhyNotByForge says why the reviews at the forge are not enough for a change that lacks approvals. It says
// nothing in a project that has no forge.
func (c ChangeState) WhyNotByForge() string {
	switch {
	case c.Uncompared():
		return fmt.Sprintf("No report that counts has compared its pull request, #%d, with what was merged. Running assent gate again does that.", c.PullRequest.Number)
	case c.Unanswered && c.ID == "": // a release that is a single change
		return "The forge has not said how each of its commits was reviewed, or no report has compared one of their pull requests with its merge."
	case c.Unanswered:
		return "The forge has not said how it was reviewed. Assent keeps asking, and an admin can see why on the project's Forge page."
	case c.Direct:
		return "It came in with no pull request."
	case c.PullRequest == nil:
		return ""
	}
	approvals := lists.Filter(c.PullRequest.Reviews, func(r PullReview) bool { return r.Verdict != record.ForgeChangesRequested })
	switch flawed := slices.IndexFunc(approvals, func(r PullReview) bool { return r.Flaw != "" }); {
	case flawed >= 0:
		return approvals[flawed].Why
	case len(approvals) == 0:
		return fmt.Sprintf("Nobody approved its pull request, #%d.", c.PullRequest.Number)
	case !c.OpenToAnyReviewer() && len(c.AreasLacking) > 0:
		return fmt.Sprintf("Nobody who approved its pull request, #%d, is a reviewer for %s.", c.PullRequest.Number, strings.Join(c.AreasLacking, " or "))
	default:
		return fmt.Sprintf("Its pull request, #%d, has too few approvals.", c.PullRequest.Number)
	}
}
