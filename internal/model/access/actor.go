package access

import (
	"net/url"
	"slices"
)

// Kind tells people from machines.
type Kind string

// The kinds of actor. System is Assent itself, acting on what others recorded.
const (
	Person  Kind = "person"
	Machine Kind = "machine"
	System  Kind = "system"
)

// Actor is who made a record.
type Actor struct {
	ID    string `json:"id"`
	Kind  Kind   `json:"kind"`
	Name  string `json:"name"`
	Email string `json:"email,omitempty"` // folded, and perhaps unverified: it shows authorship, and grants nothing
	// Aliases are a person's other addresses, from the grants that matched them.
	Aliases []string `json:"aliases,omitempty"`
	// Owner is the email of whoever answers for a machine.
	Owner string `json:"owner,omitempty"`
	// Environments is set if all of the actor's roles were limited to these.
	Environments []string `json:"environments,omitempty"`
}

// Assent is the actor of the records that no caller asked for, such as an expiry.
func Assent() Actor { return Actor{ID: "assent", Kind: System, Name: "Assent"} }

// Actor returns the person or job as records name them.
func (id Identity) Actor() Actor {
	if id.Workload {
		return id.machine()
	}
	return Actor{ID: id.Issuer + "#" + url.PathEscape(id.Subject), Kind: Person, Name: id.Name, Email: FoldEmail(id.Email)}
}

// Names lists what the actor may be listed under as an author: its id and its own addresses.
func (a Actor) Names() []string {
	return slices.DeleteFunc(append([]string{a.ID, a.Email}, a.Aliases...), func(name string) bool { return name == "" })
}
