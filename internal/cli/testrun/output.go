package testrun

import (
	"bytes"

	"assent/internal/evidence"
)

// Output keeps what a command prints, in case it is go test -json or TAP.
type Output struct {
	kept  []byte // one byte more than a report may have, at most
	line  []byte
	signs evidence.StreamSigns
}

func (o *Output) Write(p []byte) (int, error) {
	o.kept = append(o.kept, p[:min(len(p), evidence.MaxBytes+1-len(o.kept))]...)
	for part := range bytes.Lines(p) {
		text, ended := bytes.CutSuffix(part, []byte("\n"))
		o.line = append(o.line, text[:min(len(text), evidence.SignBytes-len(o.line))]...)
		if ended {
			o.endLine()
		}
	}
	return len(p), nil
}

func (o *Output) endLine() {
	o.signs.See(o.line)
	o.line = o.line[:0]
}

// Reports returns nothing if the output is in neither format, and two reports if it has both.
func (o *Output) Reports() [][]byte {
	o.endLine()
	switch {
	case !o.signs.GoTest && !o.signs.TAP:
		return nil
	case o.signs.GoTest != o.signs.TAP, len(o.kept) > evidence.MaxBytes:
		return [][]byte{o.kept}
	}
	var events, rest []byte
	for line := range bytes.Lines(o.kept) {
		if evidence.IsGoEvent(line) {
			events = append(events, line...)
		} else {
			rest = append(rest, line...)
		}
	}
	return [][]byte{events, rest}
}
