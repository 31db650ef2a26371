package testrun

import (
	"bytes"

	"assent/internal/base/lazyregexp"
	"assent/internal/evidence"
)

// These are stricter than the readers, which are handed files that someone calls reports. A test that
// prints "ok" has written no TAP.
var (
	goEvent  = lazyregexp.Regexp(`^\{("(Time|ImportPath)":"[^"]*",)?"Action":"`)
	tapStart = lazyregexp.Regexp(`^(TAP version \d+|(not )?ok 1( .*)?)\s*$`)
	tapPlan  = lazyregexp.Regexp(`^1\.\.\d+\s*$`)
	tapPoint = lazyregexp.Regexp(`^(not )?ok($| [^ ]|\r)`)
)

// lineStart is as much of a line as tells what it is.
const lineStart = 512

// Output keeps what a command prints, in case it is go test -json or TAP.
type Output struct {
	kept                 []byte // one byte more than a report may have, at most
	line                 []byte
	goTest, tap, planned bool
}

func (o *Output) Write(p []byte) (int, error) {
	o.kept = append(o.kept, p[:min(len(p), evidence.MaxBytes+1-len(o.kept))]...)
	for part := range bytes.Lines(p) {
		text, ended := bytes.CutSuffix(part, []byte("\n"))
		o.line = append(o.line, text[:min(len(text), lineStart-len(o.line))]...)
		if ended {
			o.endLine()
		}
	}
	return len(p), nil
}

func (o *Output) endLine() {
	o.goTest = o.goTest || goEvent().Match(o.line)
	o.tap = o.tap || tapStart().Match(o.line) || o.planned && tapPoint().Match(o.line)
	o.planned = o.planned || tapPlan().Match(o.line)
	o.line = o.line[:0]
}

// Reports returns nothing if the output is in neither format, and two reports if it has both.
func (o *Output) Reports() [][]byte {
	o.endLine()
	switch {
	case !o.goTest && !o.tap:
		return nil
	case o.goTest != o.tap, len(o.kept) > evidence.MaxBytes:
		return [][]byte{o.kept}
	}
	var events, rest []byte
	for line := range bytes.Lines(o.kept) {
		if goEvent().Match(line) {
			events = append(events, line...)
		} else {
			rest = append(rest, line...)
		}
	}
	return [][]byte{events, rest}
}
