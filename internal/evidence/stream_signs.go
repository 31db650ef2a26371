package evidence

import "assent/internal/base/lazyregexp"

var (
	goEventSign  = lazyregexp.Regexp(`^\{("(Time|ImportPath)":"[^"]*",)?"Action":"`)
	tapStartSign = lazyregexp.Regexp(`^(TAP version \d+|(not )?ok 1( .*)?)\s*$`)
	tapPlanSign  = lazyregexp.Regexp(`^1\.\.\d+\s*$`)
	tapPointSign = lazyregexp.Regexp(`^(not )?ok($| [^ ]|\r)`)
)

// SignBytes is as much of a line as tells what it is.
const SignBytes = 512

// StreamSigns tells whether some output holds go test -json or TAP. It is stricter than the readers, which
// are handed files that someone calls reports. A test that prints "ok" has written no TAP.
type StreamSigns struct {
	GoTest, TAP bool
	planned     bool
}

// See takes the start of the next line, without its line feed.
func (s *StreamSigns) See(line []byte) {
	s.GoTest = s.GoTest || IsGoEvent(line)
	s.TAP = s.TAP || tapStartSign().Match(line) || s.planned && tapPointSign().Match(line)
	s.planned = s.planned || tapPlanSign().Match(line)
}

// IsGoEvent reports whether a line starts as go test -json writes one.
func IsGoEvent(line []byte) bool { return goEventSign().Match(line) }
