package service

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"golang.org/x/mod/sumdb/tlog"

	"assent/db"
	"assent/internal/api"
	"assent/internal/audit/checkpoint"
	"assent/internal/store/ledger"
)

// Signed is a checkpoint with its note, and the key that signed it.
type Signed struct {
	checkpoint.Checkpoint
	Note string
	Signing
}

// Sequence puts all that a project has acknowledged into its tree, and returns the tree's size. The
// table `leaves` then holds the positions below that size, for good. Call it outside any transaction.
func (s *Service) Sequence(ctx context.Context, project string) (size int64, err error) {
	for done := false; !done && err == nil; {
		err = pgx.BeginTxFunc(ctx, s.pool, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(conn pgx.Tx) (err error) {
			size, done, err = ledger.Sequence(ctx, db.New(conn), project)
			return err
		})
	}
	return size, err
}

// SequenceAll is Sequence for each project that has something pending.
func (s *Service) SequenceAll(ctx context.Context) error {
	projects, err := s.Queries().ListPendingProjects(ctx)
	for _, project := range projects {
		_, failed := s.Sequence(ctx, project)
		err = errors.Join(err, failed)
	}
	return err
}

// Checkpoint is Sequence for a caller who has a role in the project, and signs what was committed.
func (s *Service) Checkpoint(ctx context.Context, caller Caller, project string) (Signed, error) {
	signing, err := Read(ctx, s, caller, project, func(tx *Tx) (Signing, error) { return tx.Signing(ctx) })
	if err != nil {
		return Signed{}, err
	}
	signed := Signed{Signing: signing, Checkpoint: checkpoint.Checkpoint{Project: project}}
	if signed.Size, err = s.Sequence(ctx, project); err != nil {
		return Signed{}, err
	}
	if signed.Root, err = tlog.TreeHash(signed.Size, ledger.Hashes(ctx, s.Queries(), project)); err != nil {
		return Signed{}, err
	}
	signed.Note, err = signing.Key.SignNote(signed.Text())
	return signed, err
}

// View returns the checkpoint as the API and webhooks give it.
func (s Signed) View() api.Checkpoint {
	return api.Checkpoint{Size: s.Size, Root: s.Root.String(), Note: s.Note, Key: s.Key.Public()}
}
