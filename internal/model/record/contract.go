package record

import (
	"encoding/json"

	"assent/internal/model/access"
)

// Version is one numbered, immutable definition of a contract.
type Version struct {
	Header
	Contract string          `json:"contract"`
	Number   int             `json:"number"`
	Digest   string          `json:"digest"`
	Document json.RawMessage `json:"document,omitempty"`
	Source   string          `json:"source,omitempty"`
	// Parents is set for a version that a branch's file made. Any other follows the version before it.
	Parents []int `json:"parents,omitempty"`
	// Answer is set when an answer, and no proposal, opened the version.
	Answer   string  `json:"answer,omitempty"`
	Imported *Origin `json:"imported,omitempty"`
	// Via is nil for a document that was written by hand.
	Via *Via `json:"via,omitempty"`
	// ByRequester says whether a requester wrote or chose what it changes. Imported and older versions lack it.
	ByRequester *bool `json:"by_requester,omitempty"`
	// Renames is set if it only gives another title to the version before it, which was accepted.
	Renames bool `json:"renames,omitempty"`
}

// Question is asked on a contract's latest version, and applies from there on.
type Question struct {
	Header
	// ToBuilders is set if a requester asked it, so that it first waits for one of those who build to reply.
	ToBuilders bool `json:"to_builders,omitempty"`

	Contract      string   `json:"contract"`
	Version       int      `json:"version"`
	Text          string   `json:"text"`
	Why           string   `json:"why,omitempty"`
	Options       []Option `json:"options,omitempty"`
	Affects       []string `json:"affects,omitempty"`
	Environments  []string `json:"environments,omitempty"`
	Revision      string   `json:"revision,omitempty"`
	Consequential bool     `json:"consequential"`
	// Areas are those of what it affected when it was asked. No later proposal sheds them.
	Areas    []string `json:"areas,omitempty"`
	Imported *Origin  `json:"imported,omitempty"`
}

// FirstID returns the id that the question had where it was first asked. Digests cover this one, so
// that imported evidence applies once the question is answered here as it was there.
func (r *Question) FirstID() string {
	if r.Imported != nil {
		return r.Imported.Record
	}
	return r.ID
}

// Answer is a requester's choice on a question.
type Answer struct {
	Header
	Contract string `json:"contract"`
	Question string `json:"question"`
	Digest   string `json:"digest"`
	Option   string `json:"option,omitempty"`
	Text     string `json:"text,omitempty"`
	// From is the first version that takes the answer. Earlier ones keep the answers they had.
	From   int      `json:"from"`
	Grants []string `json:"grants"`
}

// Closure ends a question without an answer.
type Closure struct {
	Header
	Contract string `json:"contract"`
	Question string `json:"question"`
	// Withdrawn is set when its asker took it back. Otherwise a requester dismissed it.
	Withdrawn bool     `json:"withdrawn,omitempty"`
	Comment   string   `json:"comment,omitempty"`
	Grants    []string `json:"grants,omitempty"`
}

// Commitment is someone's acceptance of some clauses of a version.
type Commitment struct {
	Header
	Contract string     `json:"contract"`
	Version  int        `json:"version"`
	Clauses  []Accepted `json:"clauses"`
	// Rule is set if a rule of the policy made it. The grants of its clauses are then the sponsor's.
	Rule *ByRule `json:"rule,omitempty"`
}

// Decline says why some clauses of a version were not accepted.
type Decline struct {
	Header
	Contract string   `json:"contract"`
	Version  int      `json:"version"`
	Clauses  []string `json:"clauses"` // digests
	Comment  string   `json:"comment"`
	// IDs are those of the same clauses. Older declines lack them.
	IDs []string `json:"ids,omitempty"`
}

// Agreement marks the moment at which a version was first fully accepted.
type Agreement struct {
	Header
	Contract string `json:"contract"`
	Version  int    `json:"version"`
}

// Retirement stops a contract from governing.
type Retirement struct {
	Header
	Contract string   `json:"contract"`
	Version  int      `json:"version"`
	Comment  string   `json:"comment"`
	Grants   []string `json:"grants"`
}

// Promise says that a release brought a claimed version to an environment.
type Promise struct {
	Header
	Contract    string `json:"contract"`
	Version     int    `json:"version"`
	Environment string `json:"environment"`
	Revision    string `json:"revision"`
	Release     string `json:"release"`
	// Standing is set if the version was fully accepted then, so that it goes on governing there.
	Standing bool `json:"standing"`
}

// Option is one answer that a question offers.
type Option struct {
	ID          string `json:"id"`
	Label       string `json:"label"`
	Consequence string `json:"consequence,omitempty"`
	// Statement is the wording that choosing it proposes for the one obligation affected.
	Statement string `json:"statement,omitempty"`
}

// Accepted is one clause of a commitment, and the authority by which it was accepted.
type Accepted struct {
	ID     string `json:"id"`
	Digest string `json:"digest"`
	// Wording is the digest of an obligation less its checks.
	Wording string      `json:"wording,omitempty"`
	Role    access.Role `json:"role"`
	Grants  []string    `json:"grants"`
}

// Option returns one of the question's options, which is empty if there is no such.
func (r *Question) Option(id string) Option {
	for _, offered := range r.Options {
		if offered.ID == id {
			return offered
		}
	}
	return Option{}
}

// Label returns the words of one of the question's options, or nothing.
func (r *Question) Label(option string) string { return r.Option(option).Label }
