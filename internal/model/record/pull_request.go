package record

import (
	"time"

	"assent/internal/model/reason"
)

// PullRequests is what the forge said of the changes in a revision's reports. A revision's newest replaces the others.
type PullRequests struct {
	Header
	Revision string `json:"revision"`
	// Forge is the address of the forge, whose accounts these name.
	Forge  string        `json:"forge"`
	Merged []PullRequest `json:"merged,omitempty"`
	// Direct lists the commits that merged no pull request. Of a commit in neither list the forge has said nothing.
	Direct []string `json:"direct,omitempty"`
}

// PullRequest is a pull request, or GitLab's merge request, that was merged.
type PullRequest struct {
	Number int    `json:"number"`
	Title  string `json:"title"`
	URL    string `json:"url"`
	// Head is its last head, and Merge the commit at which merging it left the target branch.
	Head  string `json:"head"`
	Merge string `json:"merge"`
	// Forks lists the commits that it builds on: the parents of its commits that its diff does not show.
	Forks []string `json:"forks,omitempty"`
	// Authors holds whoever opened it, and then the authors of its commits, merges aside.
	Authors []ForgeAccount `json:"authors"`
	// Names holds its other writers: its commits' emails, and whoever answers for a submission of one of its heads.
	Names  []string `json:"names,omitempty"`
	Pushes []Push   `json:"pushes,omitempty"`
	// Reviews holds each account's last verdict, oldest first.
	Reviews []ForgeReview `json:"reviews,omitempty"`
	// Stacked holds the pull requests that were merged into its branch against a request for changes.
	Stacked []StackedPull `json:"stacked,omitempty"`
	// Unconfirmed is set if the forge did not answer when it was last asked, so that a review may have been dismissed.
	Unconfirmed bool `json:"unconfirmed,omitempty"`
}

// StackedPull is a pull request that was merged into another's branch, with the requests for changes that still stood.
type StackedPull struct {
	Number   int           `json:"number"`
	Title    string        `json:"title"`
	Requests []ForgeReview `json:"requests"`
}

// Push moved a pull request's branch. Before is empty if that is not known, or if it made the branch.
type Push struct {
	By     ForgeAccount `json:"by"`
	Before string       `json:"before,omitempty"`
	After  string       `json:"after"`
}

// ForgeVerdict is what a review at a forge says. A mere comment is none.
type ForgeVerdict string

// The verdicts.
const (
	ForgeApproved         ForgeVerdict = "approved"
	ForgeChangesRequested ForgeVerdict = "changes_requested"
	ForgeDismissed        ForgeVerdict = "dismissed"
)

// ForgeReview is a verdict on a pull request.
type ForgeReview struct {
	// ID is the forge's, and is unique within the pull request.
	ID      string       `json:"id"`
	By      ForgeAccount `json:"by"`
	Verdict ForgeVerdict `json:"verdict"`
	At      time.Time    `json:"at"`
	// Commit is the head that it was given for. It is empty if the forge does not say.
	Commit string `json:"commit,omitempty"`
	// Comment is the start of its text, and is kept only for a request for changes.
	Comment string `json:"comment,omitempty"`
	URL     string `json:"url,omitempty"`
	// Forks are as the pull request's, for the diff as it was then. If its target branch has changed since and Assent
	// had not seen that diff, OtherTarget is set instead.
	Forks       []string `json:"forks,omitempty"`
	OtherTarget bool     `json:"other_target,omitempty"`
	// Saw holds what Assent's comment had shown for that head by then.
	Saw []Look `json:"saw,omitempty"`
}

// Look is a reason that takes one look, as a comment showed it.
type Look struct {
	ID    string      `json:"id"`
	Code  reason.Code `json:"code"`
	Paths []string    `json:"paths,omitempty"`
}

// Merge is what git shows of a change that merged a pull request.
type Merge struct {
	Commit  string            `json:"commit" doc:"The one of the report's changes at which the merge left the branch."`
	First   string            `json:"first" doc:"The first of the changes that it brought: the same, unless it was rebased in. The parent of this one is the base."`
	Tree    string            `json:"tree" doc:"The commit's tree."`
	Trees   map[string]string `json:"trees,omitempty" doc:"For each head that merges into the base without a conflict, the tree that this gives."`
	Has     []string          `json:"has,omitempty" doc:"Those of the pull request's forks that the base contains."`
	Authors []string          `json:"authors,omitempty" doc:"The emails of whoever wrote the commits of its last head."`
}
