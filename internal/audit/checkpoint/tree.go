// Package checkpoint says what a project's ledger commits to: the leaves of its RFC 6962 tree, the
// signed note that names the tree's root, and the keys that may sign one. It does no I/O.
package checkpoint

import (
	"slices"
	"strconv"

	"golang.org/x/mod/sumdb/tlog"
)

// Leaf returns the bytes that the tree holds for an entry, given the record's canonical body. They
// are canonical JSON too: {"entry":7,"kind":"grant","record":{...}}.
func Leaf(entry int64, kind string, body []byte) []byte {
	leaf := make([]byte, 0, len(body)+len(kind)+64)
	leaf = strconv.AppendInt(append(leaf, `{"entry":`...), entry, 10)
	leaf = strconv.AppendQuote(append(leaf, `,"kind":`...), kind)
	return append(append(append(leaf, `,"record":`...), body...), '}')
}

// Tree computes the root of leaves as they go by, and keeps one hash for each level. The zero value
// is the empty tree.
type Tree struct {
	size int64
	edge []tlog.Hash // the roots of the complete subtrees, largest first
}

// Add appends a leaf.
func (t *Tree) Add(leaf []byte) { t.AddHash(tlog.RecordHash(leaf)) }

// AddHash appends a leaf by its hash.
func (t *Tree) AddHash(hash tlog.Hash) {
	for n := t.size; n&1 == 1; n >>= 1 {
		last := len(t.edge) - 1
		hash, t.edge = tlog.NodeHash(t.edge[last], hash), t.edge[:last]
	}
	t.size, t.edge = t.size+1, append(t.edge, hash)
}

// Size is the number of leaves so far.
func (t *Tree) Size() int64 { return t.size }

// Root is the hash of the leaves so far.
func (t *Tree) Root() tlog.Hash {
	if t.size == 0 {
		empty, _ := tlog.TreeHash(0, nil) // which reads nothing
		return empty
	}
	last := len(t.edge) - 1
	root := t.edge[last]
	for _, left := range slices.Backward(t.edge[:last]) {
		root = tlog.NodeHash(left, root)
	}
	return root
}
