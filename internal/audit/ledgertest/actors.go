package ledgertest

import (
	"assent/internal/model/access"
	"assent/internal/model/record"
)

// Actor is a person or a token.
type Actor struct {
	l *Ledger
	// Grant is the id of the grant or the token.
	Grant  string
	member func() access.Member
}

// Email returns the address of the person with a name.
func Email(name string) string { return name + "@example.test" }

// Person grants a role. Grants under one name are one person's.
func (l *Ledger) Person(name string, grant record.Grant) *Actor {
	grant.Issuer, grant.Claims = access.BuiltinIssuer, map[string]string{"email": Email(name)}
	l.add(access.Assent(), &grant)
	identity := access.Identity{Issuer: grant.Issuer, Subject: name, Name: name, Email: Email(name), EmailVerified: true}
	return &Actor{l, grant.ID, func() access.Member { return l.Records.Member(identity, l.Now) }}
}

// Assent returns the server itself, for the records that nobody asks for.
func (l *Ledger) Assent() *Actor {
	return &Actor{l: l, member: func() access.Member { return access.Member{Actor: access.Assent()} }}
}

// Token makes a machine.
func (l *Ledger) Token(token record.Token) *Actor {
	l.add(access.Assent(), &token)
	return &Actor{l, token.ID, token.Member}
}

// Verifier makes a verifier's token, for some environments or else for all.
func (l *Ledger) Verifier(grade access.Grade, environments ...string) *Actor {
	return l.Token(record.Token{Name: "verifier", Roles: []access.Role{access.Verifier}, Grade: grade, Environments: environments})
}

// Member returns the actor with the rights that it has now.
func (a *Actor) Member() access.Member {
	member := a.member()
	member.Environments = member.Rights.Reach()
	return member
}

// Add stores a record as the actor's, and fills in its header.
func (a *Actor) Add(rec record.Record) {
	a.l.t.Helper()
	a.l.add(a.Member().Actor, rec)
}

// Revoke ends the actor's grant or token.
func (a *Actor) Revoke() { a.l.add(access.Assent(), &record.Revocation{Subject: a.Grant}) }

// Compromise revokes it as compromised.
func (a *Actor) Compromise() {
	a.l.add(access.Assent(), &record.Revocation{Subject: a.Grant, Compromised: true})
}
