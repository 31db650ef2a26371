package service

import (
	"context"
	"errors"
	"strings"

	"github.com/jackc/pgx/v5"

	"assent/db"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/store"
)

// Tx is one operation's transaction in one project: what is loaded, and who is acting.
type Tx struct {
	*store.Tx
	Member access.Member

	service    *Service
	caller     Caller
	conn       *db.Tx
	made       bool
	woken      bool
	wakeIf     WakeRule
	forgeWoken bool
}

// Environment refuses a name that the policy lacks.
func (tx *Tx) Environment(field, name string) error {
	if tx.Policy.Environment(name) != nil {
		return nil
	}
	known := strings.Join(tx.Policy.Names, ", ")
	if name == "" {
		return problem.Field(field, "this is required: one of %s", known)
	}
	return problem.Field(field, "the project's policy has no environment %.120q; it has %s", name, known)
}

// Append stores records as the caller's, each with its ledger entry, and adds them to what is loaded.
func (tx *Tx) Append(ctx context.Context, records ...record.Record) error {
	return tx.AppendAs(ctx, tx.Member.Actor, records...)
}

// AppendAs is Append for what follows from the records by rule, whoever happened to cause it.
func (tx *Tx) AppendAs(ctx context.Context, by access.Actor, records ...record.Record) error {
	for _, rec := range records {
		rec.Head().By = by
	}
	return tx.Store(ctx, records...)
}

// Make is Append for the thing that the caller asked to have made, so that the reply says so.
func (tx *Tx) Make(ctx context.Context, records ...record.Record) error {
	return tx.MakeAs(ctx, tx.Member.Actor, records...)
}

// MakeAs is Make for what the caller only passes on.
func (tx *Tx) MakeAs(ctx context.Context, by access.Actor, records ...record.Record) error {
	tx.made = true
	return tx.AppendAs(ctx, by, records...)
}

// MakeEach is Make for records that say whose they are.
func (tx *Tx) MakeEach(ctx context.Context, records ...record.Record) error {
	tx.made = true
	return tx.Store(ctx, records...)
}

// URL returns the address of a page of the project.
func (tx *Tx) URL(parts ...string) string {
	return tx.service.BaseURL + api.ProjectPath(tx.Key, parts...)
}

// ForPage reports whether the reply is shown as a page.
func (tx *Tx) ForPage() bool { return tx.caller.Showing != 0 }

// Missing is the refusal for something that the project does not have.
func Missing(what, name string) error {
	return problem.New(problem.NotFound, "This project has no %s %.120q.", what, name)
}

// Found turns a query's lack of a row into Missing.
func Found(err error, what, name string) error {
	if errors.Is(err, pgx.ErrNoRows) {
		return Missing(what, name)
	}
	return err
}
