package views

import (
	"context"
	"encoding/json"

	"golang.org/x/mod/sumdb/tlog"

	"assent/internal/api"
	"assent/internal/audit/checkpoint"
	"assent/internal/base/problem"
	"assent/internal/model/record"
	"assent/internal/service"
	"assent/internal/store/ledger"
)

// LedgerKey returns the instance's public key.
func (o Ops) LedgerKey(ctx context.Context, _ service.Caller, _ api.None) (api.LedgerKey, error) {
	key, rotations, err := o.PublicKey(ctx)
	return api.LedgerKey{Key: key, Rotations: rotations}, err
}

// NewCheckpoint signs all that the project has acknowledged.
func (o Ops) NewCheckpoint(ctx context.Context, caller service.Caller, in api.InProject) (api.Checkpoint, error) {
	signed, err := o.Checkpoint(ctx, caller, in.Project)
	if err != nil {
		return api.Checkpoint{}, err
	}
	return signed.View(), nil
}

// Inclusion proves that a record is in the tree.
func (o Ops) Inclusion(ctx context.Context, caller service.Caller, in api.AskInclusion) (api.Inclusion, error) {
	proof, err := o.proofFor(ctx, caller, in.Project, in.Size)
	if err != nil {
		return api.Inclusion{}, err
	}
	leaf, err := o.Queries().GetLeaf(ctx, in.Project, in.ID)
	if err != nil {
		return api.Inclusion{}, service.Found(err, "record", in.ID)
	}
	if leaf.Position >= proof.Size {
		return api.Inclusion{}, problem.Field("size", "the record came later: it is in trees of size %d and up", leaf.Position+1)
	}
	hashes, err := tlog.ProveRecord(proof.Size, leaf.Position, ledger.Hashes(ctx, o.Queries(), in.Project))
	proof.Hashes = service.Map(hashes, tlog.Hash.String)
	text := checkpoint.Leaf(leaf.ID, leaf.Kind, leaf.Body)
	out := api.Inclusion{Index: leaf.Position, Leaf: string(text), LeafHash: tlog.RecordHash(text).String(), Proof: proof}
	var comment record.Comment
	if leaf.Kind == "comment" && json.Unmarshal(leaf.Body, &comment) == nil && comment.Leaf != "" {
		out.Leaf, out.LeafHash = "", comment.Leaf
	}
	return out, err
}

// Consistency proves that the tree was only appended to since it had some size.
func (o Ops) Consistency(ctx context.Context, caller service.Caller, in api.AskConsistency) (api.Consistency, error) {
	proof, err := o.proofFor(ctx, caller, in.Project, in.Size)
	switch {
	case err != nil:
		return api.Consistency{}, err
	case in.From > proof.Size && in.Size == 0:
		return api.Consistency{}, beyond("from", in.From, proof.Size)
	case in.From < 0 || in.From > proof.Size:
		return api.Consistency{}, problem.Field("from", "this must be the size of a kept checkpoint, at most %d", proof.Size)
	case in.From == 0: // every tree starts with the empty one
		proof.Hashes = []string{}
		return api.Consistency{Proof: proof}, nil
	}
	hashes, err := tlog.ProveTree(proof.Size, in.From, ledger.Hashes(ctx, o.Queries(), in.Project))
	proof.Hashes = service.Map(hashes, tlog.Hash.String)
	return api.Consistency{From: in.From, Proof: proof}, err
}

// proofFor starts a proof that leads to the tree of a size, or to the newest for 0. It signs no other
// size, which could end in the middle of an operation.
func (o Ops) proofFor(ctx context.Context, caller service.Caller, project string, size int64) (api.Proof, error) {
	signed, err := o.Checkpoint(ctx, caller, project)
	switch {
	case err != nil:
		return api.Proof{}, err
	case size < 0:
		return api.Proof{}, problem.Field("size", "this must be the size of a kept checkpoint, from 1 to %d", signed.Size)
	case size > signed.Size:
		return api.Proof{}, beyond("size", size, signed.Size)
	case size == 0, size == signed.Size:
		return api.Proof{Size: signed.Size, Note: signed.Note}, nil
	default:
		return api.Proof{Size: size}, nil
	}
}

func beyond(field string, asked, size int64) error {
	return problem.Field(field, "the ledger has only %d entries. If you kept a checkpoint of %d, the store has lost some since, as when a backup is restored", size, asked)
}
