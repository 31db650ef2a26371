package bundle

import (
	"errors"
	"maps"
	"slices"

	"golang.org/x/mod/sumdb/tlog"

	"assent/internal/model/record"
)

// leafHash returns what the tree holds for an entry's line. An erased comment whose text was in its
// leaf can only say what that leaf's hash was.
func (r *reader) leafHash(line []byte, rec record.Record) (tlog.Hash, error) {
	comment, ok := rec.(*record.Comment)
	if !ok || comment.Leaf == "" {
		return tlog.RecordHash(line), nil
	}
	hash, err := tlog.ParseHash(comment.Leaf)
	if err != nil || comment.Text != "" || comment.Digest != "" {
		return hash, r.wrong("this is no well-formed erased comment")
	}
	r.Opaque = append(r.Opaque, comment.Entry)
	r.textless[comment.ID] = r.number
	return hash, nil
}

// text checks the line that follows a comment with a digest, and gives the comment its text.
func (r *reader) text(comment *record.Comment) error {
	bare, err := r.next()
	if err != nil {
		return err
	}
	var line Text
	switch {
	case strictly(bare, &line) != nil || line.Comment != comment.ID:
		return r.wrong("the text of %.120s is missing here", comment.ID)
	case line.Text == "" && line.Salt == "":
		r.textless[comment.ID] = r.number
	case record.TextDigest(line.Salt, line.Text) != comment.Digest:
		return r.wrong("this is not the text that %.120s names", comment.ID)
	}
	comment.Text, comment.Salt = line.Text, line.Salt
	return nil
}

// allErased requires an erasure for each comment that came without its text.
func (r *reader) allErased() error {
	if len(r.textless) == 0 {
		return nil
	}
	return &Error{Line: slices.Min(slices.Collect(maps.Values(r.textless))), Cause: errors.New("this comment lacks its text, and no record says that it was erased")}
}
