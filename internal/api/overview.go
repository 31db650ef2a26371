package api

import "assent/internal/model/access"

// Overview is a project with how things stand in it. Its lists are oldest first.
type Overview struct {
	Project
	// Empty is set while nothing has been requested, held or released.
	Empty       bool                `json:"empty"`
	Standing    []Standing          `json:"standing" doc:"One for each environment."`
	Held        []TransitionSummary `json:"held" doc:"Each has been held since its at."`
	HeldEffects []TransitionSummary `json:"held_effects"`
	Questions   []OpenQuestion      `json:"open_questions"`
	Residuals   []Residual          `json:"open_residuals"`
	Gaps        []string            `json:"gaps" doc:"What nobody here can do, as the project's access has it."`
}

// Standing is what is live in one environment.
type Standing struct {
	Environment string   `json:"environment"`
	Release     *Release `json:"release,omitempty" doc:"The active one, if there is one."`
	Deployed    *Release `json:"deployed,omitempty" doc:"The last that was reported deployed, if that is another."`
	Unadmitted  string   `json:"unadmitted,omitempty" doc:"The revision that was last deployed, if the gate did not admit it."`
	Held        int      `json:"held"`
	// Problems holds the reported problems that are not closed, of the requests that are released or live there.
	Problems []ReportedProblem `json:"problems,omitempty"`
}

// OpenQuestion is a question that waits for its answer.
type OpenQuestion struct {
	ID       string `json:"id"`
	Text     string `json:"text"`
	Contract string `json:"contract"`
	Title    string `json:"title" doc:"The contract's."`
	Blocking bool   `json:"blocking" doc:"Whether a release is held for it."`
	URL      string `json:"url"`
	Act
}

// Access says who can do what in a project now.
type Access struct {
	Abilities []Ability `json:"abilities"`
	Holders   []Holder  `json:"holders"`
	// ForgeMembers is for the form of a grant.
	ForgeMembers []string `json:"-"`
}

// Action is a step that a project needs someone to be able to take.
type Action string

// The actions, in the order of the work.
const (
	Accepting     Action = "accept"
	Submitting    Action = "submit"
	Verifying     Action = "verify"
	Releasing     Action = "release"
	Approving     Action = "approve"
	Overriding    Action = "override"
	Administering Action = "administer"
)

// Ability is an action in one place, with those who can take it.
type Ability struct {
	Action       Action   `json:"action" doc:"accept, submit, verify, release, approve, override or administer."`
	Environments []string `json:"environments,omitempty"`
	Areas        []string `json:"areas,omitempty"`
	Needed       int      `json:"needed" doc:"How many it can take."`
	Who          []string `json:"who" doc:"The holders' names."`
	Gap          string   `json:"gap,omitempty" doc:"Set if they are too few: what follows, and what to do."`
}

// HolderKind says how many people a holder is: one, any number, or none.
type HolderKind string

// The kinds of holder.
const (
	OnePerson  HolderKind = "person"
	Group      HolderKind = "group"
	Machine    HolderKind = "machine"
	Jobs       HolderKind = "jobs"
	SigningKey HolderKind = "signer"
)

// Holder is whoever some grants match, or a token, with the roles that have not ended.
type Holder struct {
	Name  string     `json:"name"`
	Kind  HolderKind `json:"kind"`
	Roles []HeldRole `json:"roles"`
}

// HeldRole is a role with its limits.
type HeldRole struct {
	access.Right
	URL     string   `json:"url,omitempty" doc:"Of the grant or token. Left out for what the server's operator gave."`
	Caveats []string `json:"caveats,omitempty" doc:"What it names and does not give, and why."`
}
