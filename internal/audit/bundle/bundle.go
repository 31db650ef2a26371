// Package bundle writes and reads a project's export, one line at a time. A bundle is JSON Lines: a
// Header, an Entry for each leaf of the ledger's tree, and a Seal. Its Text follows a comment and,
// if the bundle has files, their Parts follow the evidence. docs/reference/audit.md describes the format.
package bundle

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"hash"

	"assent/internal/model/record"
)

// Format and Version say what a file is. The version rises if an older reader would misread it.
const (
	Format  = "assent-bundle"
	Version = 1
)

// Header is the first line.
type Header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Project string `json:"project"`
	// Server is the address that the instance gives as its own.
	Server string `json:"server"`
	// Files is set if every upload's file is in the bundle, but for those imported without theirs and those that are no longer kept.
	Files bool `json:"files"`
	// Checkpoint is the signed note of the tree whose leaves follow.
	Checkpoint string `json:"checkpoint"`
	// Rotations are the notes in which each of the instance's keys took over, oldest first.
	Rotations []string `json:"rotations,omitempty"`
	Summed
}

// Entry is one record. Without its sum, the line is the tree's leaf.
type Entry struct {
	Entry  int64           `json:"entry"`
	Kind   record.Kind     `json:"kind"`
	Record json.RawMessage `json:"record"`
	Summed
}

// Text is that of the comment before it. Once that is erased, it has only the comment's id.
type Text struct {
	Comment string `json:"comment"`
	Text    string `json:"text,omitempty"`
	Salt    string `json:"salt,omitempty"`
	Summed
}

// Part is the next piece of an evidence file.
type Part struct {
	File string `json:"file"` // digest
	Data []byte `json:"data"`
	Summed
}

// Expired stands for the parts of a file that has expired or was erased, or for the rest of them.
type Expired struct {
	Expired string `json:"expired"` // digest
	Summed
}

// Seal is the last line: a signed note with the hash of all the others.
type Seal struct {
	Seal string `json:"seal"`
	Summed
}

// Summed ends every line.
type Summed struct {
	// Sum starts the hash of the lines so far. It proves nothing, since anyone can compute it, but
	// it tells at which line a file was damaged, where a signature tells only that it was.
	Sum string `json:"sum,omitempty"`
}

const (
	sumBytes  = 8
	sumMember = `,"sum":"`
	endLength = len(sumMember) + 2*sumBytes + len(`"}`)
)

// chain hashes lines as they go by, each without its sum and with a newline.
type chain struct {
	hash  hash.Hash
	lines int64
}

func newChain() chain { return chain{hash: sha256.New()} }

// add takes a line without its sum, and returns what stands in place of its closing brace.
func (c *chain) add(bare []byte) string {
	c.hash.Write(bare)
	c.hash.Write([]byte{'\n'})
	c.lines++
	return sumMember + hex.EncodeToString(c.hash.Sum(nil)[:sumBytes]) + `"}`
}

// sealText is what a seal after the lines so far must sign.
func (c *chain) sealText() string {
	return fmt.Sprintf("assent bundle\n%d\n%x\n", c.lines, c.hash.Sum(nil))
}

// Error is the first thing that is wrong with a bundle. Any other error is one of reading.
type Error struct {
	Line  int64
	Cause error
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Cause) }

func (e *Error) Unwrap() error { return e.Cause }
