// Package service is what all operations share: the caller, the one way to read and the one way to
// write. The operations themselves are in a package for each area, and apply rules that live elsewhere.
package service

import (
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"assent/db"
	"assent/internal/infra/forge"
	"assent/internal/infra/llm"
	"assent/internal/infra/notify"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/store"
)

// Config is what the operator decided.
type Config struct {
	BaseURL string
	// Issuer is the sign-in provider, as identities and grants name it.
	Issuer string
	// WorkloadIssuers lists those whose CI jobs may be granted roles.
	WorkloadIssuers []string
	// Admins lists the emails of those who may create projects, and are admins in all of them.
	Admins []string
	// IdleTimeout ends a session or a login that lies unused. Zero is none.
	IdleTimeout time.Duration
	// Notify says how notifications are sent.
	Notify notify.Config
	// Forges opens the clients of projects' forges.
	Forges forge.Opener
	// Drafting names the model that drafts requests, if any does.
	Drafting llm.Config
	// Keys sign checkpoints and receipts.
	Keys GivenKeys
	// Local is the one person of a server that has no provider.
	Local *access.Identity
}

// Service is the database, with the operator's settings. It keeps no state that an answer depends on.
type Service struct {
	Config
	// Committed is told the records of each write once they are stored, if it is set.
	Committed func([]record.Record)
	pool      *pgxpool.Pool
	jobs      *river.Client[pgx.Tx]
	store     *store.Store
}

// New returns a service on a migrated database.
func New(pool *pgxpool.Pool, config Config) (*Service, error) {
	jobs, err := river.NewClient(riverpgxv5.New(pool), &river.Config{})
	return &Service{Config: config, pool: pool, jobs: jobs, store: store.New()}, err
}

// Queries runs queries outside any transaction. It must not be used inside one, which could then
// wait for a connection while holding its own.
func (s *Service) Queries() *db.Queries { return db.New(s.pool) }

// Caller is who an operation is for. The zero value is nobody, and may do nothing.
type Caller struct {
	Person *access.Identity
	Job    *access.Identity
	Token  *record.Token
	// Attempt is set for a request that may write.
	Attempt *Attempt
	// Showing is set for a request whose reply is shown as a page.
	Showing  Showing
	system   bool
	byLogin  bool   // through a command line's login
	bySecret bool   // with a local server's secret as a token
	signIn   string // the id of that login, or of the session
}

// Showing says why a page is shown.
type Showing int

// A person has opened the page, or it is shown again: by itself, or with a refused form.
const (
	Opened Showing = iota + 1
	Refreshed
)

// System is Assent itself, acting on what others recorded. It holds no role.
func System() Caller { return Caller{system: true} }

// LocalSecretCaller is a local server's person, for whoever sends its secret as a token.
func (s *Service) LocalSecretCaller() Caller { return Caller{Person: s.Local, bySecret: true} }

// Actor returns the caller as records name them, outside any project.
func (c Caller) Actor() access.Actor {
	switch {
	case c.Person != nil:
		return c.Person.Actor()
	case c.Job != nil:
		return c.Job.Actor()
	case c.Token != nil:
		return c.Token.Member().Actor
	case c.system:
		return access.Assent()
	default:
		return access.Actor{}
	}
}

// IsAdmin reports whether the operator named the caller as an admin of every project.
func (s *Service) IsAdmin(caller Caller) bool {
	return s.isLocal(caller) || caller.Person != nil && slices.ContainsFunc(s.Admins, func(email string) bool {
		return caller.Person.Matches(s.Issuer, map[string]string{"email": email})
	})
}

func (s *Service) isLocal(caller Caller) bool {
	return s.Local != nil && caller.Person != nil && caller.Actor().ID == s.Local.Actor().ID
}

// AdminRights is what IsAdmin stands for. A local server's one admin has every role.
func (s *Service) AdminRights() access.Rights {
	if s.Local != nil {
		return access.EveryRight()
	}
	return access.OperatorRights()
}

// RightsEverywhere returns what the operator's settings give the caller in every project.
func (s *Service) RightsEverywhere(caller Caller) access.Rights {
	if !s.IsAdmin(caller) {
		return nil
	}
	return s.AdminRights()
}
