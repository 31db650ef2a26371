package service

import (
	"strings"

	"assent/internal/base/lists"
	"assent/internal/model/access"
)

// unmatchable says which grants cannot match a person for what their provider left out, and what to do about it.
func unmatchable(person *access.Identity) (reasons []string) {
	switch {
	case person.Email == "":
		reasons = append(reasons, "Your sign-in provider sent no email, so no role that is given by email reaches you. Whoever runs the provider can have it sent.")
	case !person.EmailVerified:
		reasons = append(reasons, "Your sign-in provider does not say that "+person.Email+" is verified, so no role that is given to that email reaches you, "+
			"not even the server's admin. Verify it there and sign in again. If it is verified, the manual's page on sign-in says how to have each provider say so.")
	}
	for _, claim := range person.Withheld {
		reasons = append(reasons, "Your sign-in provider left out your "+claim+", as it does when there are too many, so no role that is given by "+claim+
			" reaches you. Ask for the role by your email, or have the provider send only those that Assent needs.")
	}
	return reasons
}

// Unmatched says, to a person who has no role, what their sign-in lacks that a grant could ask for.
// It reads no project, and so does not tell whether one exists.
func (c Caller) Unmatched() []string {
	if c.Person == nil {
		return nil
	}
	reasons := unmatchable(c.Person)
	hasProvider := c.Person.Issuer != access.BuiltinIssuer && c.Person.Issuer != access.LocalIssuer
	if hasProvider && len(reasons) == 0 && len(c.Person.Claims["groups"]) == 0 {
		reasons = append(reasons, "Your sign-in provider sent no groups, so no role that is given by groups reaches you.")
	}
	return reasons
}

// Explain adds to the refusal of a role what the caller's provider left out, which may be why they lack it.
func (c Caller) Explain(refusal string) string {
	if c.Person == nil {
		return refusal
	}
	return strings.Join(append([]string{refusal}, unmatchable(c.Person)...), " ")
}

// AdminsOtherThan lists whom a caller can ask for a role. One whose email is not verified may be named among the admins.
func (s *Service) AdminsOtherThan(caller Caller) []string {
	return lists.Filter(s.Admins, func(email string) bool { return access.FoldEmail(email) != caller.Actor().Email })
}
