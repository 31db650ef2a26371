package api

import "time"

// EntryFilter narrows the ledger's list.
type EntryFilter struct {
	Kinds  Names     `query:"kind" json:"-" doc:"Only records of these kinds, with commas between."`
	By     string    `query:"by" json:"-" doc:"Only those of a person or a token: an email, an id, or words of a name."`
	Record string    `query:"record" json:"-" doc:"Only the record with this id, and those that name it. A contract's key or a whole revision serves too."`
	Since  time.Time `query:"since" json:"-" doc:"Only those from this time on. A date or a time without a zone is UTC."`
	Before time.Time `query:"before" json:"-" doc:"Only those before this time."`
}

// ExportEntries asks for all of the ledger's list, as CSV.
type ExportEntries struct {
	InProject
	Search string `query:"q" json:"-" doc:"Words that must all occur."`
	EntryFilter
}

// NewErasure erases a comment's text, or an upload's file with its messages.
type NewErasure struct {
	ByID
	Reason string `json:"reason" doc:"It stays in the ledger for good."`
}

// LedgerKey is the public key that signs checkpoints, bundles and receipts.
type LedgerKey struct {
	Key       string   `json:"key" doc:"A note verifier key (Ed25519)."`
	Rotations []string `json:"rotations" doc:"The signed notes in which each key took over from the one before, oldest first."`
}

// Checkpoint commits to all that a project had acknowledged when it was asked for.
type Checkpoint struct {
	Size int64  `json:"size" doc:"The number of leaves in the tree."`
	Root string `json:"root" doc:"The tree's RFC 6962 hash, in base64."`
	Note string `json:"checkpoint" doc:"The signed note, which is what to keep."`
	Key  string `json:"key" doc:"The key that signed it."`
}

// AskInclusion asks for proof that a record is in the tree.
type AskInclusion struct {
	ByID
	Size int64 `query:"size" json:"-" doc:"The size of a kept checkpoint. Without it, the proof is for a new one."`
}

// Inclusion proves that a record is in the tree of some size.
type Inclusion struct {
	Index    int64  `json:"index" doc:"The leaf's position, from 0."`
	Leaf     string `json:"leaf" doc:"The text that was hashed, which holds the record. Empty for an erased comment of which only the hash is left."`
	LeafHash string `json:"leaf_hash" doc:"In base64."`
	Proof
}

// AskConsistency asks for proof that the tree was only appended to.
type AskConsistency struct {
	InProject
	From int64 `query:"from" json:"-" doc:"The size of a kept checkpoint."`
	Size int64 `query:"size" json:"-" doc:"The size of a later one. Without it, the proof is for a new one."`
}

// Consistency proves that the tree of some size starts with the tree of a smaller one.
type Consistency struct {
	From int64 `json:"from"`
	Proof
}

// Proof is a path of RFC 6962.
type Proof struct {
	Size   int64    `json:"size" doc:"The size of the tree that the proof leads to."`
	Hashes []string `json:"hashes" doc:"In base64."`
	Note   string   `json:"checkpoint,omitempty" doc:"The checkpoint of that size, if it is the newest."`
}
