// Package forge is what Assent asks of GitHub, GitLab and Gitea. Each has a package beneath this one, on its own
// client library, and package clients opens the right one. None knows the database or a rule.
package forge

import (
	"context"
	"net/http"
	"time"

	"assent/internal/model/record"
)

// StatusName is the name of the commit status that a branch can require.
const StatusName = "assent"

// Forge is one repository. Every list is read to its last page, and ErrorOf says why a call failed.
// It is safe for concurrent use.
type Forge interface {
	Repository(ctx context.Context) (Repository, error)
	// Lacks names the permissions that the credential needs and does not have, in the forge's own words.
	// It leaves nothing behind that anyone would see.
	Lacks(ctx context.Context) ([]string, error)
	// Self returns the account under which Assent comments.
	Self(ctx context.Context) (record.ForgeAccount, error)
	Account(ctx context.Context, login string) (record.ForgeAccount, error)
	// Members lists the accounts that have been given access to the repository.
	Members(ctx context.Context) ([]record.ForgeAccount, error)

	OpenPulls(ctx context.Context) ([]Pull, error)
	// MergedAt returns the pull request whose Merge is this very commit, or nil. An unknown commit has none.
	MergedAt(ctx context.Context, commit string) (*Pull, error)
	// History reads the commits before Retargeted, so that a change of target in between shows.
	History(ctx context.Context, pull Pull) (History, error)
	// Reviews lists every verdict, oldest first. It leaves Forks, OtherTarget and Saw empty.
	Reviews(ctx context.Context, number int) ([]record.ForgeReview, error)

	// SetStatus succeeds also if the commit has that status already.
	SetStatus(ctx context.Context, commit string, status Status) error
	Comments(ctx context.Context, number int) ([]Comment, error)
	AddComment(ctx context.Context, number int, body string) (id int64, err error)
	EditComment(ctx context.Context, number int, id int64, body string) error
	// DeleteComment deletes its history of edits too.
	DeleteComment(ctx context.Context, number int, id int64) error
}

// Connection is all that it takes to reach a repository.
type Connection struct {
	Kind record.ForgeKind
	// URL is the address of the forge's pages, with no slash at its end, and Repository a path such as acme/shop.
	URL, Repository string
	Credential      Credential
}

// Credential is a token or, on GitHub, an App.
type Credential struct {
	Token string `json:"token,omitempty"`
	App   *App   `json:"app,omitempty"`
}

// App is a GitHub App, which must be installed on the repository.
type App struct {
	ID   int64  `json:"id"`
	Slug string `json:"slug"`
	Key  string `json:"key"` // PEM
}

// Opener makes clients, and calls no forge to do so.
type Opener interface {
	Open(Connection) (Forge, error)
	// FinishApp exchanges the code of GitHub's manifest flow for the App that it made.
	FinishApp(ctx context.Context, url, code string) (App, error)
}

// Constructor is what each kind's package gives. The client comes from NewHTTPClient.
type Constructor func(Connection, *http.Client) (Forge, error)

// Repository is what the forge says of the repository.
type Repository struct {
	ID int64
	// Name is its path as the forge spells it, and URL its page.
	Name, URL     string
	DefaultBranch string
	// Public is set if it can be read without an account.
	Public bool
}

// Pull is a pull request, or GitLab's merge request.
type Pull struct {
	Number     int
	Title, URL string
	Author     record.ForgeAccount
	// Head is a commit. Branch names its branch, and Target the branch that it is to be merged into.
	Head, Branch, Target string
	// Fork is set if its branch is in another repository.
	Fork    bool
	Updated time.Time
	// Comments counts them where deleting one leaves Updated as it was, as on Gitea.
	Comments int
	// Merge is the commit at which merging it left the target: a merge, a squash, or the last that was rebased.
	Merge string
	// Run is set by OpenPulls where a status belongs to a pipeline, as on GitLab. When it changes, the head needs its status again.
	Run string
}

// History is how a pull request came to be as it is.
type History struct {
	// Commits holds all that its diff shows.
	Commits []Commit
	// Pushes holds those to its branch. Where the forge does not say who pushed a commit, that counts as a
	// push by its committer, from its first parent.
	Pushes []record.Push
	// Retargeted is when its target was last changed to another branch, or force-pushed, if it ever was.
	Retargeted time.Time
}

// Commit is one of a pull request's commits.
type Commit struct {
	ID      string
	Parents []string
	// Email is its author's, and Author their account, whose ID is 0 if the forge knows none.
	Email  string
	Author record.ForgeAccount
}

// State is that of a commit status.
type State string

// The states.
const (
	Pending State = "pending"
	Success State = "success"
	Failure State = "failure"
)

// Status is a commit status. Its Description has at most 140 characters.
type Status struct {
	State            State
	Description, URL string
}

// Comment is a comment on a pull request.
type Comment struct {
	ID   int64
	By   record.ForgeAccount
	Body string
}
