package ledger

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/mod/sumdb/tlog"

	"assent/db"
	"assent/internal/audit/checkpoint"
)

// One step of sequencing takes at most so many entries, and so many bytes of them.
const (
	stepEntries = 1000
	stepBytes   = 8 << 20
)

// Sequence moves the lowest of a project's pending entries into its tree, and returns the tree's size.
// It is done once no entry that it could see is left, and only then does the tree hold each operation
// whole. The transaction must be READ COMMITTED. Its lock is one that no write takes.
func Sequence(ctx context.Context, q *db.Queries, project string) (size int64, done bool, err error) {
	if err := q.LockExclusive(ctx, "tree "+project); err != nil {
		return 0, false, err
	}
	if size, err = q.GetTreeSize(ctx, project); err != nil {
		return 0, false, err
	}
	rows, err := q.ListPendingEntries(ctx, stepBytes, project, stepEntries)
	if err != nil || len(rows) == 0 {
		return size, true, err
	}
	done = len(rows) < stepEntries
	if cut := slices.IndexFunc(rows, func(row db.ListPendingEntriesRow) bool { return row.Body == nil }); cut > 0 {
		rows, done = rows[:cut], false
	}
	tree, leaves := Hashes(ctx, q, project), db.InsertLeavesParams{Project: project}
	for _, row := range rows {
		hashes, err := tlog.StoredHashes(size, checkpoint.Leaf(row.ID, row.Kind, row.Body), tree)
		if err != nil {
			return 0, false, err
		}
		var joined []byte
		for _, hash := range hashes {
			joined = append(joined, hash[:]...)
		}
		leaves.Positions = append(leaves.Positions, size)
		tree.known[size], size = joined, size+1
		leaves.Entries, leaves.Hashes = append(leaves.Entries, row.ID), append(leaves.Hashes, joined)
	}
	return size, done, q.InsertLeaves(ctx, leaves)
}

// HashReader reads a project's tree for tlog. The tree only grows, so it needs no snapshot.
type HashReader struct {
	fetch func(positions []int64) ([]db.ListLeafHashesRow, error)
	known map[int64][]byte
}

// Hashes returns a reader for one operation.
func Hashes(ctx context.Context, q *db.Queries, project string) *HashReader {
	return &HashReader{known: map[int64][]byte{}, fetch: func(positions []int64) ([]db.ListLeafHashesRow, error) {
		return q.ListLeafHashes(ctx, project, positions)
	}}
}

// ReadHashes implements tlog.HashReader, in at most one query.
func (r *HashReader) ReadHashes(indexes []int64) ([]tlog.Hash, error) {
	var missing []int64
	for _, index := range indexes {
		if position, _ := place(index); r.known[position] == nil {
			missing = append(missing, position)
		}
	}
	if len(missing) > 0 {
		rows, err := r.fetch(missing)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			r.known[row.Position] = row.Hashes
		}
	}
	hashes := make([]tlog.Hash, len(indexes))
	for i, index := range indexes {
		position, offset := place(index)
		if len(r.known[position]) < offset+tlog.HashSize {
			return nil, fmt.Errorf("the tree lacks a hash of leaf %d", position)
		}
		copy(hashes[i][:], r.known[position][offset:])
	}
	return hashes, nil
}

// place returns the leaf that completes a subtree, and where among its hashes the subtree's is.
func place(index int64) (position int64, offset int) {
	level, n := tlog.SplitStoredHashIndex(index)
	return (n+1)<<level - 1, level * tlog.HashSize
}
