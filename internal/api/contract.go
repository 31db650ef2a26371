package api

import (
	"assent/internal/access"
	"assent/internal/contract"
	"assent/internal/gate"
	"assent/internal/record"
)

// InContract addresses a contract.
type InContract struct {
	InProject
	Key string `path:"key" json:"-"`
}

// InVersion addresses one version of a contract.
type InVersion struct {
	InContract
	Version int `path:"version" json:"-"`
}

// NewVersion proposes a version. Base 0 creates the contract.
type NewVersion struct {
	InContract
	Base     int      `json:"base"`
	Document Document `json:"document"`
}

// NewContract creates a contract. It is NewVersion with base 0, for a form that asks for the key.
type NewContract struct {
	InProject
	Key      string   `json:"key"`
	Document Document `json:"document"`
}

// FindVersion asks which version a checkout's file stands for, and proposes it if there is none.
type FindVersion struct {
	InContract
	Document Document `json:"document"`
}

// FoundVersion is the newest version that equals a document.
type FoundVersion struct {
	Key      string `json:"key"`
	Version  int    `json:"version"`
	Proposed bool   `json:"proposed"`
	// Claim is unset for a version that is standing wherever it governs, or is retired.
	Claim   bool `json:"claim"`
	Retired bool `json:"retired"`
}

// Accept commits to clauses of a version, all or none.
type Accept struct {
	InContract
	Version int      `json:"version"`
	Clauses []string `json:"clauses" doc:"Digests."`
}

// Refuse declines clauses of a version, or retires the contract.
type Refuse struct {
	InContract
	Version int      `json:"version"`
	Clauses []string `json:"clauses,omitempty" doc:"Digests to decline. None is all that wait for the caller."`
	Comment string   `json:"comment"`
}

// Progress is a request's stage, in a requester's words.
type Progress string

// The steps of a request, in order.
const (
	Asked    Progress = "asked"
	Agreed   Progress = "agreed"
	Built    Progress = "built"
	Verified Progress = "verified"
	Live     Progress = "live"
)

// ContractSummary is one version of a contract, in brief.
type ContractSummary struct {
	Key      string     `json:"key"`
	Title    string     `json:"title"`
	Version  int        `json:"version"`
	Latest   int        `json:"latest"`
	Accepted bool       `json:"accepted"`
	Draft    bool       `json:"draft"`
	Stage    gate.Stage `json:"stage"`
	// StandingIn lists the environments in which this is the standing version.
	StandingIn    []string `json:"standing_in"`
	OpenQuestions int      `json:"open_questions"`
	Retired       *Note    `json:"retired,omitempty"`
	URL           string   `json:"url"`
	// Act says who proposed the version, or gave the answer that opened it.
	Act
}

// Contract is one version of a contract, whole.
type Contract struct {
	ContractSummary
	Document Document `json:"document"`
	YAML     string   `json:"yaml"`
	// Terms are the document's, with the defaults filled in.
	Terms     contract.Terms    `json:"terms"`
	Clauses   []Clause          `json:"clauses"`
	Questions []Question        `json:"questions"`
	Versions  []ContractSummary `json:"versions"`
	Progress  Progress          `json:"progress"`
	// Build is the newest candidate that claims this version, if one does.
	Build     *Build `json:"build,omitempty"`
	CanRetire Permit `json:"can_retire"`
}

// Build is a candidate's evidence on one contract, in the strictest environment that it governs.
type Build struct {
	Candidate   Candidate         `json:"candidate"`
	Environment string            `json:"environment"`
	Checks      []gate.CheckState `json:"checks"`
}

// Clause is a part of a version that is accepted on its own.
type Clause struct {
	ID       string              `json:"id"`
	Digest   string              `json:"digest"`
	Accepted bool                `json:"accepted"`
	Kind     contract.ClauseKind `json:"kind"`
	// Obligation is the one promised or, for a removal, the one dropped.
	Obligation *contract.Obligation `json:"obligation,omitempty"`
	// Before and TermsBefore are what was last accepted, where this clause would replace it. They
	// read the same as now if only an answer changed.
	Before      *contract.Obligation `json:"before,omitempty"`
	TermsBefore *contract.Terms      `json:"terms_before,omitempty"`
	// Areas are those that its signer needs.
	Areas []string `json:"areas,omitempty"`
	// RestsOn lists the questions whose answers the digest covers, and WaitsFor the open ones.
	RestsOn    []string    `json:"rests_on,omitempty"`
	WaitsFor   []string    `json:"waits_for,omitempty"`
	Commitment *Commitment `json:"commitment,omitempty"`
	Declined   *Note       `json:"declined,omitempty"`
	// SignAs is the role under which the caller would sign, if they are entitled.
	SignAs     access.Role `json:"sign_as,omitempty"`
	CanAccept  Permit      `json:"can_accept"`
	CanDecline Permit      `json:"can_decline"`
}

// Commitment is someone's acceptance of one clause.
type Commitment struct {
	ID      string      `json:"id"`
	Version int         `json:"version"`
	Clause  string      `json:"clause"`
	Digest  string      `json:"digest"`
	Role    access.Role `json:"role"`
	Grants  []string    `json:"grants"`
	Act
}

// NewQuestion asks on a contract's latest version.
type NewQuestion struct {
	InContract
	Text          string   `json:"text"`
	Why           string   `json:"why,omitempty"`
	Options       []Option `json:"options,omitempty"`
	Affects       []string `json:"affects,omitempty" doc:"Obligation ids. None is every clause."`
	Environments  Names    `json:"environments,omitempty"`
	Revision      string   `json:"revision,omitempty"`
	Consequential *bool    `json:"consequential,omitempty" doc:"True unless given."`
}

// Option is an answer that a new question offers.
type Option struct {
	ID          string `json:"id,omitempty" doc:"Its place in the list, from 1, unless given."`
	Label       string `json:"label"`
	Consequence string `json:"consequence,omitempty"`
}

// Question is a question, as it stands for one version of its contract.
type Question struct {
	ID            string                  `json:"id"`
	Digest        string                  `json:"digest"`
	Status        contract.QuestionStatus `json:"status"`
	Contract      string                  `json:"contract"`
	Version       int                     `json:"version"`
	Text          string                  `json:"text"`
	Why           string                  `json:"why,omitempty"`
	Options       []record.Option         `json:"options"`
	Affects       []string                `json:"affects"`
	Environments  []string                `json:"environments,omitempty"`
	Revision      string                  `json:"revision,omitempty"`
	Consequential bool                    `json:"consequential"`
	Answer        *Answer                 `json:"answer,omitempty"`
	Closed        *Note                   `json:"closed,omitempty"`
	// Title and Intent are the request's, and Statements those of the obligations named in Affects.
	Title      string   `json:"title"`
	Intent     string   `json:"intent,omitempty"`
	Statements []string `json:"statements,omitempty"`
	// Next is where the caller's turn goes on in this contract: another question, or accepting.
	Next        *Step  `json:"next,omitempty"`
	CanAnswer   Permit `json:"can_answer"`
	CanDismiss  Permit `json:"can_dismiss"`
	CanWithdraw Permit `json:"can_withdraw"`
	URL         string `json:"url"`
	Act
}

// Step is the next thing for the caller to do.
type Step struct {
	Kind  InboxKind `json:"kind"`
	Title string    `json:"title"`
	URL   string    `json:"url"`
}

// NewAnswer answers a question with one of its options, or in the requester's own words.
type NewAnswer struct {
	ByID
	Digest string `json:"digest"`
	Option string `json:"option,omitempty"`
	Text   string `json:"text,omitempty"`
}

// Answer is a requester's choice.
type Answer struct {
	ID     string `json:"id"`
	Option string `json:"option,omitempty"`
	Label  string `json:"label,omitempty"`
	Text   string `json:"text,omitempty"`
	Act
}
