// Package access decides who may do what: identities, grants, roles and grades.
// It does no I/O and reads no clock.
package access

import (
	"slices"
	"strings"
	"unicode"
)

// BuiltinIssuer stands for the built-in provider in identities and grants, so that they outlive a
// change of the server's address.
const BuiltinIssuer = "builtin"

// Identity is a person whom the sign-in provider vouches for, or a CI job that a workload issuer does.
type Identity struct {
	Issuer  string `json:"issuer"`
	Subject string `json:"subject"`
	Name    string `json:"name"`
	Email   string `json:"email,omitempty"`
	// EmailVerified is set when the provider says so, or the operator trusts its emails.
	EmailVerified bool `json:"email_verified,omitempty"`
	// Claims holds each claim's values as text. A nested claim is under its dotted path.
	Claims map[string][]string `json:"claims,omitempty"`
	// Withheld names the claims that the provider has, and left out of the sign-in for their size.
	Withheld []string `json:"withheld,omitempty"`
	// Workload is set for a CI job.
	Workload bool `json:"workload,omitempty"`
}

// Matches reports whether the identity has every one of the claims. No claims match nobody.
func (id Identity) Matches(issuer string, claims map[string]string) bool {
	if issuer != id.Issuer || len(claims) == 0 {
		return false
	}
	for name, want := range claims {
		if !id.has(name, want) {
			return false
		}
	}
	return true
}

func (id Identity) has(claim, want string) bool {
	switch claim {
	case "email":
		return id.EmailVerified && id.Email != "" && FoldEmail(id.Email) == FoldEmail(want)
	case "sub":
		return id.Subject == want
	default:
		return slices.Contains(id.Claims[claim], want)
	}
}

// FoldEmail lowers an address's letter case. Only a letter's own capital is lowered, so that the
// Kelvin sign cannot pass for a K, nor the Angstrom sign for an Å.
func FoldEmail(email string) string {
	return strings.Map(func(r rune) rune {
		if lower := unicode.ToLower(r); unicode.ToUpper(lower) == r {
			return lower
		}
		return r
	}, strings.TrimSpace(email))
}
