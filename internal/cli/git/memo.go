package git

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"sync"
)

// memo keeps what git has said about objects named by their hashes, which only a fetch can change.
type memo struct {
	commits sync.Map // full hashes that git has
	outputs sync.Map // by a command's input and arguments
	blobs   sync.Map // the working tree's contracts, by the hash that git would give each
}

func (m *memo) hasCommit(hash string) bool {
	if m == nil {
		return false
	}
	_, found := m.commits.Load(hash)
	return found
}

func (m *memo) addCommit(hash string) {
	if m != nil {
		m.commits.Store(hash, true)
	}
}

// addBlob notes a file's content, so that git need not unpack it for a commit that has the same.
// The commit's hash tells which kind of hash the repository uses.
func (m *memo) addBlob(data []byte, commit Commit) {
	if m == nil {
		return
	}
	sum := sha1.New()
	if len(commit) == hex.EncodedLen(sha256.Size) {
		sum = sha256.New()
	}
	sum.Write(fmt.Appendf(nil, "blob %d\x00", len(data)))
	sum.Write(data)
	m.blobs.Store(hex.EncodeToString(sum.Sum(nil)), data)
}

// blob returns nil for a hash that is not known.
func (m *memo) blob(hash string) []byte {
	if m == nil {
		return nil
	}
	kept, _ := m.blobs.Load(hash)
	data, _ := kept.([]byte)
	return data
}

func (m *memo) clear() {
	if m != nil {
		m.outputs.Clear()
	}
}

// once is git for a command that names only hashes, and so need not run again.
func (c *Checkout) once(ctx context.Context, input string, args ...string) ([]byte, error) {
	if c.memo == nil {
		return c.git(ctx, input, args...)
	}
	key := [2]string{input, strings.Join(args, "\x00")}
	kept, found := c.memo.outputs.Load(key)
	if found {
		return bytes.Clone(kept.([]byte)), nil
	}
	out, err := c.git(ctx, input, args...)
	if err == nil {
		c.memo.outputs.Store(key, bytes.Clone(out))
	}
	return out, err
}
