package service

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"assent/db"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/access"
)

// SessionLife is how long a sign-in lasts, and so how long the provider's word on someone is taken.
const SessionLife = 12 * time.Hour

func (s *Service) idleSeconds() int { return int(cmp.Or(s.IdleTimeout, SessionLife).Seconds()) }

// StartSession signs a person in, and returns the secret for their cookie.
func (s *Service) StartSession(ctx context.Context, person access.Identity, browser string) (string, error) {
	if err := s.Queries().RememberPerson(ctx, person.Actor().ID, person, true); err != nil {
		return "", err
	}
	secret := rand.Text() + rand.Text()
	return secret, s.Queries().InsertSession(ctx, db.InsertSessionParams{Hash: hash(secret), Identity: person, Browser: browser, Seconds: int(SessionLife.Seconds())})
}

// SessionCaller returns who is signed in. A session of another provider than today's is none.
// Only a request that the person made themselves puts off the idle timeout.
func (s *Service) SessionCaller(ctx context.Context, secret string, byHand bool) (Caller, error) {
	row, err := s.Queries().GetSession(ctx, hash(secret), s.idleSeconds())
	if errors.Is(err, pgx.ErrNoRows) || err == nil && row.Identity.Issuer != s.Issuer {
		err = problem.New(problem.Unauthenticated, "Your sign-in has ended.")
	}
	if err == nil && byHand && row.NoteUse {
		err = s.Queries().NoteSessionUse(ctx, row.ID)
	}
	if err != nil && !db.DiskFull(err) { // they can still read
		return Caller{}, err
	}
	return Caller{Person: &row.Identity, signIn: row.ID}, nil
}

// EndSession signs a person out, on every server at once.
func (s *Service) EndSession(ctx context.Context, secret string) error {
	return s.Queries().DeleteSession(ctx, hash(secret))
}

// Account returns the caller, with their sessions and logins.
func (s *Service) Account(ctx context.Context, caller Caller, _ api.None) (api.Account, error) {
	account := api.Account{Me: api.Me{Who: Who(caller.Actor()), Admin: s.IsAdmin(caller)}, Logins: []api.Login{}, Sessions: []api.Session{}}
	if caller.Person == nil {
		return account, nil
	}
	logins, err := s.Queries().ListLogins(ctx, caller.Actor().ID, s.idleSeconds())
	if err != nil {
		return api.Account{}, err
	}
	account.Logins = append(account.Logins, Map(logins, loginView)...)
	sessions, err := s.Queries().ListSessions(ctx, caller.Person.Subject, caller.Person.Issuer, s.idleSeconds())
	for _, row := range sessions {
		account.Sessions = append(account.Sessions, api.Session{
			ID: row.ID, Browser: row.Browser, Current: row.ID == caller.signIn,
			CreatedAt: row.CreatedAt.UTC(), UsedAt: row.UsedAt.UTC(), ExpiresAt: row.ExpiresAt.UTC(),
		})
	}
	return account, err
}

// EndOwnSession signs one of the caller's browsers out, unless it already is.
func (s *Service) EndOwnSession(ctx context.Context, caller Caller, in api.EndSession) (api.None, error) {
	if caller.Person == nil {
		return api.None{}, problem.New(problem.Forbidden, "Only a person has browsers to sign out.")
	}
	return api.None{}, s.Queries().DeleteOwnSession(ctx, in.ID, caller.Person.Subject, caller.Person.Issuer)
}

// EndOtherSignIns ends all the caller's sessions and logins but the one that asks.
func (s *Service) EndOtherSignIns(ctx context.Context, caller Caller, _ api.None) (api.None, error) {
	if caller.Person == nil {
		return api.None{}, problem.New(problem.Forbidden, "Only a person has browsers and command lines to sign out.")
	}
	return api.None{}, s.Queries().DeleteOtherSignIns(ctx, caller.signIn, caller.Person.Subject, caller.Person.Issuer)
}

// SignOut ends someone's sessions and logins, or everyone's, but never the one that asks. They
// belong to no project, so a project's admin may not.
func (s *Service) SignOut(ctx context.Context, caller Caller, in api.SignOut) (api.SignedOut, error) {
	if !s.IsAdmin(caller) {
		return api.SignedOut{}, problem.New(problem.Forbidden, "Only an admin of the whole server may sign others out. To keep someone out of a project, revoke their grants there.")
	}
	person := strings.TrimSpace(in.Person)
	if in.Everyone == (person != "") {
		return api.SignedOut{}, problem.Field("person", "name one person, or choose everyone, but not both")
	}
	if err := validate.Optional("person", person, validate.Line); err != nil {
		return api.SignedOut{}, err
	}
	ended, err := s.Queries().DeleteSignInsOf(ctx, db.DeleteSignInsOfParams{Kept: caller.signIn, Everyone: in.Everyone, Person: person, Idle: s.idleSeconds()})
	return api.SignedOut{Sessions: ended.Sessions, Logins: ended.Logins}, err
}
