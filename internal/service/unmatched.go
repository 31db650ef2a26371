package service

import (
	"strings"

	"assent/internal/base/lists"
	"assent/internal/model/access"
)

// Unmatched says, to a person who has no role, what their sign-in lacks that a grant could ask for.
// It reads no project, and so does not tell whether one exists.
func (c Caller) Unmatched() []string {
	if c.Person == nil {
		return nil
	}
	reasons := c.Person.Unmatchable()
	hasProvider := c.Person.Issuer != access.BuiltinIssuer && c.Person.Issuer != access.LocalIssuer
	if hasProvider && len(c.Person.Claims["groups"])+len(c.Person.Withheld) == 0 {
		reasons = append(reasons, "Your sign-in provider sent no groups, so no role that is given by groups reaches you.")
	}
	return reasons
}

// Explain adds to the refusal of a role what the caller's provider left out, which may be why they lack it.
func (c Caller) Explain(refusal string) string {
	if c.Person == nil {
		return refusal
	}
	return strings.Join(append([]string{refusal}, c.Person.Unmatchable()...), " ")
}

// AdminsOtherThan lists whom a caller can ask for a role. One whose email is not verified may be named among the admins.
func (s *Service) AdminsOtherThan(caller Caller) []string {
	return lists.Filter(s.Admins, func(email string) bool { return access.FoldEmail(email) != caller.Actor().Email })
}
