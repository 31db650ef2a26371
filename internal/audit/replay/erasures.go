package replay

import (
	"cmp"
	"errors"
	"fmt"

	"assent/internal/model/access"
	"assent/internal/model/record"
)

// firstRulesWithErasure is the gate's rules in the release that began to keep comments' text out of the tree.
const firstRulesWithErasure = 4

// erasures checks that an erasure took away nothing that a rule reads.
//
// A comment with a digest stays in the tree when its text goes, so it is known to be a comment. One that
// the first release stored leaves only its leaf's hash, which could be that of any record. Such an
// opaque entry is accepted only where that release could have written it, and only while all that the
// decisions say they read is still there.
func (r *Replay) erasures(rec record.Record) error {
	switch rec := rec.(type) {
	case *record.Project:
		r.digests = rec.CommentDigests
	case *record.Comment:
		if rec.Leaf != "" {
			r.opaque[rec.Entry] = true
		}
		if rec.Leaf != "" && r.digests {
			return errors.New("only its hash is left, but a comment this late keeps its entry when it is erased, so another record was removed")
		}
		r.digests = r.digests || rec.Digest != ""
	case *record.Decision:
		r.digests = r.digests || rec.Rules >= firstRulesWithErasure
		return r.allRead(rec)
	case *record.Erasure:
		r.digests = true
		return r.erasure(rec)
	}
	return nil
}

// allRead does not rely on an opaque entry's number, which its hash cannot confirm.
func (r *Replay) allRead(d *record.Decision) error {
	if len(r.opaque) == 0 {
		return nil
	}
	for _, entry := range d.Read {
		if r.opaque[entry] || !r.entries[entry] {
			return fmt.Errorf("it read entry %d, which is gone: no decision reads a comment, so another record was erased", entry)
		}
	}
	return nil
}

func (r *Replay) erasure(e *record.Erasure) error {
	if !e.Rights.Has(access.Admin) {
		return errors.New("it takes the role of admin, which is not what it cites")
	}
	entitled := r.holds(e.By, e.At, e.Rights)
	if e.File != "" {
		return cmp.Or(entitled, names(r, e.Subject, func(upload *record.Evidence) bool { return upload.File == e.File }))
	}
	return cmp.Or(entitled, names(r, e.Subject, func(c *record.Comment) bool { return c.Leaf == e.Leaf }))
}
