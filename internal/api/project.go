package api

import (
	"encoding/json"
	"time"

	"assent/internal/model/access"
	"assent/internal/model/policy"
	"assent/internal/model/record"
)

// Me is the caller.
type Me struct {
	Who
	// Admin is set for those who may create projects, and are admins in all of them.
	Admin bool `json:"admin"`
}

// NewProject creates a project.
type NewProject struct {
	Key  string `json:"key"`
	Name string `json:"name,omitempty"`
}

// Project is a project, as the caller sees it.
type Project struct {
	Key   string        `json:"key"`
	Name  string        `json:"name"`
	Roles []access.Role `json:"roles" doc:"The caller's own."`
	// Environments is left out of lists.
	Environments []string         `json:"environments,omitempty"`
	Forge        record.ForgeKind `json:"forge,omitempty" doc:"The kind of forge that it is connected to, if it is. Left out of lists."`
	SelfReview   []string         `json:"self_review,omitempty" doc:"The environments in which authors may approve their own change. Left out of lists."`
	URL          string           `json:"url"`
}

// ReadProject asks for a project's overview.
type ReadProject struct {
	InProject
	Brief bool `query:"brief" json:"-" doc:"Give only the project's own fields. What is live, held and open is then left empty."`
}

// ListProjects asks for the caller's projects.
type ListProjects struct {
	Paging
	Search string      `query:"q" json:"-" doc:"Words that must all occur in the key or the name, in any letter case."`
	Role   access.Role `query:"role" json:"-" doc:"Only those in which the caller has this role."`
}

// NewGrant gives one role to whoever has every one of the claims.
type NewGrant struct {
	InProject
	Role         access.Role       `json:"role"`
	Claims       map[string]string `json:"claims"`
	Issuer       string            `json:"issuer,omitempty" doc:"A workload issuer, for CI jobs. The sign-in provider unless given."`
	Environments Names             `json:"environments,omitempty"`
	Areas        Names             `json:"areas,omitempty"`
	Grade        access.Grade      `json:"grade,omitempty"`
	AnyRevision  bool              `json:"any_revision,omitempty" doc:"Lets CI jobs vouch for other revisions than they run for."`
	ForgeAccount string            `json:"forge_account,omitempty" doc:"A reviewer's login at the project's forge. Their reviews of pull requests then count."`
	Aliases      Names             `json:"aliases,omitempty"`
	ExpiresAt    *time.Time        `json:"expires_at,omitempty"`
}

// Validity is the state of a grant or a token.
type Validity string

// The states of a grant or a token.
const (
	Active      Validity = "active"
	Expired     Validity = "expired"
	Revoked     Validity = "revoked"
	Compromised Validity = "compromised"
)

// Grant is a grant.
type Grant struct {
	ID string `json:"id"`
	NewGrant
	Workload bool         `json:"workload,omitempty" doc:"Set if it is for the issuer's CI jobs."`
	Status   Validity     `json:"status"`
	Caveats  []string     `json:"caveats,omitempty" doc:"What it names and does not give, and why."`
	AlsoHeld []OtherGrant `json:"also_held,omitempty" doc:"What else gives its holders the same role. Left out of lists."`
	Loss     Loss         `json:"loss,omitempty" doc:"What the caller would lose with it: admin, or access to the project. Left out of lists."`
	Act
}

// OtherGrant is another way in which someone has a role.
type OtherGrant struct {
	Name string `json:"name" doc:"Whom it is for."`
	HeldRole
}

// Loss is what an admin loses by revoking a grant of their own.
type Loss string

// The losses that they cannot undo.
const (
	LosesAdmin  Loss = "admin"
	LosesAccess Loss = "access"
)

// Grants is a page of the grants.
type Grants struct {
	List[Grant]
	// ForgeMembers is for the form of a grant.
	ForgeMembers []string `json:"-"`
}

// LinkAccount replaces a reviewer's grant by one that names their account at the forge.
type LinkAccount struct {
	ByID
	ForgeAccount string `json:"forge_account" doc:"Their login."`
}

// NewToken makes a machine.
type NewToken struct {
	InProject
	Name         string        `json:"name"`
	Roles        []access.Role `json:"roles"`
	Grade        access.Grade  `json:"grade,omitempty"`
	Environments Names         `json:"environments,omitempty"`
	Owner        string        `json:"owner,omitempty" doc:"The email of whoever answers for it. For an implementer's token, its maker's unless given."`
	ExpiresAt    *time.Time    `json:"expires_at,omitempty"`
}

// Token is a service token.
type Token struct {
	ID string `json:"id"`
	NewToken
	Token    string   `json:"token,omitempty" doc:"The secret, shown only when the token is made."`
	Replaces string   `json:"replaces,omitempty" doc:"In the reply to a retry, the token that the earlier try made, which is now revoked."`
	Status   Validity `json:"status"`
	Caveats  []string `json:"caveats,omitempty" doc:"What it names and does not give, and why."`
	Act
}

// RevokeToken ends a token, a signer or a grant.
type RevokeToken struct {
	ByID
	Compromised bool `query:"compromised" json:"-" doc:"Also void its passes and classifications."`
}

// GetPolicy asks for a version of the policy.
type GetPolicy struct {
	InProject
	Version int `query:"version" json:"-" doc:"The latest unless given."`
}

// NewPolicy replaces the policy.
type NewPolicy struct {
	InProject
	Base     int      `json:"base"`
	Document Document `json:"document"`
}

// Policy is one version of a project's policy.
type Policy struct {
	Version      int                 `json:"version"`
	Latest       int                 `json:"latest"`
	Document     Document            `json:"document"`
	YAML         string              `json:"yaml"`
	Environments []PolicyEnvironment `json:"environments" doc:"What each asks, with the defaults filled in."`
	PreAccept    []policy.PreAccept  `json:"pre_accept,omitempty"`
	Act
}

// PolicyEnvironment is what one environment asks.
type PolicyEnvironment struct {
	Name string `json:"name"`
	policy.Settings
}

// PolicyChange is a version of the policy, as a difference from the one before.
type PolicyChange struct {
	Version      int           `json:"version"`
	Environments []string      `json:"environments,omitempty" doc:"Those that it added, removed or changed."`
	PreAccept    bool          `json:"pre_accept,omitempty" doc:"Whether it changed what is accepted by rule."`
	Lines        []ChangedLine `json:"lines"`
	Act
}

// LineChange is what became of a line.
type LineChange string

// The changes to a line. LinesSkipped stands for a run of kept ones.
const (
	LineAdded    LineChange = "added"
	LineRemoved  LineChange = "removed"
	LineKept     LineChange = "kept"
	LinesSkipped LineChange = "skipped"
)

// ChangedLine is a line of a difference.
type ChangedLine struct {
	Change LineChange `json:"change" doc:"added, removed, kept, or skipped for a run of kept lines."`
	Text   string     `json:"text"`
}

// ListEntries asks for a project's records.
type ListEntries struct {
	SearchIn
	EntryFilter
}

// Entry is one record, as the ledger keeps it.
type Entry struct {
	ID         string          `json:"id"`
	Kind       string          `json:"kind"`
	Gist       string          `json:"gist,omitempty" doc:"What happened, in a sentence. Its wording may change."`
	SubjectURL string          `json:"subject_url" doc:"The page of what it is about."`
	Record     json.RawMessage `json:"record"`
	Erased     *Note           `json:"erased,omitempty" doc:"Who erased a comment's text or an upload's file, when and why. Left out of lists."`
	Act
}

// InboxKind is what an inbox item asks for.
type InboxKind string

// The kinds of inbox item.
const (
	ToAnswer    InboxKind = "question"
	ToAccept    InboxKind = "acceptance"
	ToTry       InboxKind = "check"
	ToRetire    InboxKind = "retirement"
	ToReview    InboxKind = "review"
	ToAssess    InboxKind = "impact"
	ToDeploy    InboxKind = "deployment"
	ToAskAgain  InboxKind = "release_request"
	ToConfirm   InboxKind = "problem"
	ToClose     InboxKind = "residual"
	ToBuild     InboxKind = "work"
	AtRisk      InboxKind = "at_risk"
	ToRespond   InboxKind = "run"
	ToReconcile InboxKind = "in_doubt"
	ToReconnect InboxKind = "forge"
)

// InboxItem is something that waits for somebody.
type InboxItem struct {
	Kind        InboxKind `json:"kind"`
	Project     string    `json:"project"`
	ProjectName string    `json:"project_name"`
	ID          string    `json:"id"`
	Title       string    `json:"title"`
	// Key stays the same until there is something new to do.
	Key string `json:"key"`
	// Detail is a sentence on what is asked, and of whom.
	Detail string `json:"detail"`
	URL    string `json:"url"`
	// Text is what the person who waits wrote. Since it can be erased, no notification has it.
	Text string `json:"text,omitempty"`
	// Blocking is set if a release or a run is held for it.
	Blocking bool `json:"blocking"`
	// Effect is set if it is about one.
	Effect  string       `json:"effect,omitempty"`
	Subject InboxSubject `json:"subject,omitzero" doc:"The contract, question, problem or transition that it is about, if it is about one."`
	Comment bool         `json:"comment,omitempty" doc:"Set if it is a comment on its subject, which waits for a reply. Its id is then the comment's."`
	// Glance is set for a held release or action, unless the caller only makes requests.
	Glance *Glance `json:"glance,omitempty"`
	// Act says who is waiting, and since when.
	Act
}

// InboxSubject names the one record that an item is about.
type InboxSubject struct {
	Contract   string `json:"contract,omitempty"`
	Version    int    `json:"version,omitempty" doc:"Set if the item is about one version of the contract."`
	Question   string `json:"question,omitempty"`
	Problem    string `json:"problem,omitempty"`
	Transition string `json:"transition,omitempty"`
}

// News tells a person that their request went live or was taken out, or that their comment has a reply.
type News struct {
	Project     string    `json:"project"`
	ProjectName string    `json:"project_name"`
	Title       string    `json:"title"`
	Detail      string    `json:"detail,omitempty"`
	Text        string    `json:"text,omitempty" doc:"The reply, if it is one."`
	URL         string    `json:"url"`
	At          time.Time `json:"at"`
}

// Inbox lists what the caller can act on now, the most blocking first.
type Inbox struct {
	List[InboxItem]
	// Waiting is what others must act on, in the caller's projects.
	Waiting  []InboxItem `json:"waiting"`
	News     []News      `json:"news" doc:"What lately became of the caller's requests and comments, newest first. It asks nothing of them."`
	Projects []Project   `json:"projects"`
	// Ask lists whom to ask for a grant, for a caller who has none.
	Ask       []string `json:"ask,omitempty"`
	Unmatched []string `json:"unmatched,omitempty" doc:"For such a caller, what their sign-in lacks that a grant could ask for."`
}
