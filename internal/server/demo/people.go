package demo

import (
	"slices"

	"assent/internal/infra/auth/builtin"
)

// The demo's people. None of them is real.
var (
	rosa  = builtin.Person{Name: "Rosa Lindqvist", Email: "rosa@example.com", About: "Made-up requester who manages the buildings. Has a question to answer, and a run that waits for her."}
	pavel = builtin.Person{Name: "Pavel Okoro", Email: "pavel@example.com", About: "Made-up requester who answers for privacy. Has commitments to accept."}
	vera  = builtin.Person{Name: "Vera Nakamura", Email: "vera@example.com", About: "Made-up reviewer, and the admin. Has a queue of releases and an action to decide on, an impact to assess, and an effect in doubt."}
	imran = builtin.Person{Name: "Imran Castellanos", Email: "imran@example.com", About: "Made-up engineer who runs the coding agent. Has a new request to take up, and a problem to fix."}
)

// People returns those whom the built-in provider offers.
func People() []builtin.Person { return []builtin.Person{rosa, pavel, vera, imran} }

// Admin returns the one of them who may create projects.
func Admin() builtin.Person { return vera }

// Has reports whether an email is that of one of the demo's people.
func Has(email string) bool {
	return slices.ContainsFunc(People(), func(p builtin.Person) bool { return p.Email == email })
}
