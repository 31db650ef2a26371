package evidence

import (
	"bufio"
	"bytes"
	"errors"
	"math"
	"strconv"
	"strings"

	"assent/internal/base/text"
	"assent/internal/evidence/coverage"
)

// maxPath is the length, in bytes, of the longest name of a source file.
const maxPath = 4096

// Measures is what a coverage or a mutation report holds.
type Measures struct {
	// Folders are those from which the report's relative names start.
	Folders []string
	Covered []coverage.File
	Mutated []MutatedFile
}

// Figure returns the counts of a coverage or a mutation report, and false for any other.
func (s Summary) Figure() (coverage.Figure, bool) {
	unit := s.Format.Unit()
	return coverage.Figure{Unit: unit, Reached: s.Passed, Missed: s.Failed}, unit != ""
}

// measuredSummary never violates: only a check's minimum says how much is too little.
func (f *File) measuredSummary() Summary {
	figure := coverage.Sum(f.Measures.Covered)
	sum := Summary{Format: f.Format, Passed: figure.Reached, Failed: figure.Missed, Verdict: Satisfies}
	for _, file := range f.Measures.Mutated {
		sum.Passed, sum.Failed, sum.Skipped = sum.Passed+file.Caught, sum.Failed+file.Missed, sum.Skipped+file.Invalid+file.Pending
	}
	if sum.Passed == 0 || len(f.Broken) > 0 {
		sum.Verdict = Unresolved
	}
	return sum
}

// sourceFiles gathers the spans of a coverage report, which may come back to a file.
type sourceFiles struct {
	format Format
	byName map[string]*coverage.Builder
	all    []*coverage.Builder
}

func newSourceFiles(format Format) *sourceFiles {
	return &sourceFiles{format: format, byName: map[string]*coverage.Builder{}}
}

func (s *sourceFiles) named(name string, line int) (*coverage.Builder, error) {
	name = plain(name)
	if name == "" || len(name) > maxPath {
		return nil, unreadable(line, "A source file needs a name, of at most 4,096 bytes.")
	}
	if s.byName[name] == nil {
		if len(s.all) == maxSourceFiles {
			return nil, tooManySourceFiles()
		}
		s.byName[name] = coverage.NewBuilder(name, s.format.Unit())
		s.all = append(s.all, s.byName[name])
	}
	return s.byName[name], nil
}

func (s *sourceFiles) finish() *File {
	covered := make([]coverage.File, len(s.all))
	for i, file := range s.all {
		covered[i] = file.File()
	}
	return &File{Format: s.format, Measures: &Measures{Covered: covered}}
}

// lineSpan reads a line's number, and how often it ran.
func lineSpan(number, hits []byte) (coverage.Span, bool) {
	line, numbered := position(number)
	covered, counted := ran(hits)
	return coverage.Span{Line: line, Weight: 1, Covered: covered}, numbered && counted
}

func position(digits []byte) (uint32, bool) {
	n, err := strconv.ParseUint(string(bytes.TrimSpace(digits)), 10, 32)
	return uint32(n), err == nil
}

// ran reads a count of any size. Some tools write a large one as 1e+21, and one that overflowed as
// negative, which shows nothing.
func ran(count []byte) (covered, ok bool) {
	n, err := strconv.ParseFloat(string(bytes.TrimSpace(count)), 64)
	return n > 0, errors.Is(err, strconv.ErrRange) || err == nil && !math.IsNaN(n) && !math.IsInf(n, 0)
}

// eachEntry calls read for each line of a coverage file that is not blank, and returns the last one's number.
func eachEntry(content *bufio.Reader, read func(entry []byte, line int) error) (last int, err error) {
	lines := scanLines(content)
	for line := 1; lines.Scan(); line++ {
		entry := bytes.TrimSpace(text.TrimBOM(lines.Bytes()))
		if bytes.IndexByte(entry, '\r') >= 0 {
			return line, unreadable(line, "The lines end in a carriage return alone. Save the file with LF or CRLF.")
		}
		if bytes.IndexByte(entry, '\x1b') >= 0 {
			entry = []byte(plain(string(entry)))
		}
		if len(entry) > 0 {
			if last, err = line, read(entry, line); err != nil {
				return last, err
			}
		}
	}
	return last, lines.Err()
}

// firstEntry returns the first line of a file's start that is neither blank nor a comment.
func firstEntry(start []byte) string {
	for line := range strings.Lines(string(start)) {
		line = plain(line)
		if line != "" && line[0] != '#' {
			return line
		}
	}
	return ""
}
