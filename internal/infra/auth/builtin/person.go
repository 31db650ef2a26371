package builtin

import (
	"cmp"
	"net/mail"
	"strings"
	"unicode"
	"unicode/utf8"

	"assent/internal/base/problem"
	"assent/internal/infra/auth/internal/issuer"
	"assent/internal/model/access"
)

const (
	maxEmailBytes = 254
	maxNameRunes  = 100
)

// Person is someone to sign in as.
type Person struct {
	Name  string
	Email string
	About string // a line for the sign-in form, saying who they are
}

// Identity returns exactly what signing in as this person gives.
func (p Person) Identity() access.Identity {
	email := access.FoldEmail(p.Email)
	name := cmp.Or(strings.TrimSpace(p.Name), email)
	return access.Identity{
		Issuer:        access.BuiltinIssuer,
		Subject:       email,
		Name:          name,
		Email:         email,
		EmailVerified: true,
		Claims:        map[string][]string{"sub": {email}, "name": {name}, "email": {email}, "email_verified": {"true"}},
	}
}

func (p Person) claims() issuer.Claims {
	id := p.Identity()
	return issuer.Claims{"sub": id.Subject, "name": id.Name, "email": id.Email, "email_verified": id.EmailVerified}
}

func (p Person) check() *problem.Error {
	email, name := access.FoldEmail(p.Email), strings.TrimSpace(p.Name)
	if address, err := mail.ParseAddress(email); err != nil || address.Address != email || len(email) > maxEmailBytes || !isOneLine(email) {
		return problem.Field("email", "Enter one email address, such as you@example.com.")
	}
	if utf8.RuneCountInString(name) > maxNameRunes || !isOneLine(name) {
		return problem.Field("name", "Enter a name on one line, in at most %d characters.", maxNameRunes)
	}
	return nil
}

func isOneLine(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r == utf8.RuneError || unicode.IsControl(r) })
}
