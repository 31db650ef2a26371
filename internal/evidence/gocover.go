package evidence

import (
	"bufio"
	"bytes"
	"strings"

	"assent/internal/evidence/coverage"
)

// maxStatements bounds those of one block, so that every total stays exact in JSON.
const maxStatements = 1_000_000

func isGoCover(start []byte) bool { return strings.HasPrefix(firstEntry(start), "mode:") }

// readGoCover reads one Go coverage profile, or several that were joined.
func readGoCover(text *bufio.Reader) (*File, error) {
	var (
		files   = newSourceFiles(GoCover)
		file    *coverage.Builder
		current string
	)
	last, err := eachEntry(text, func(entry []byte, line int) (err error) {
		switch string(entry) {
		case "mode: set", "mode: count", "mode: atomic":
			return nil
		}
		colon := bytes.LastIndexByte(entry, ':')
		span, ok := goBlock(entry[colon+1:])
		if !ok || colon < 0 {
			return unreadable(line, "%s is no line of a Go coverage profile, which reads like a.go:3.1,5.2 2 1, with no line past 4,294,967,295. Check that the tests finished writing it.", quote(string(entry)))
		}
		if span.Weight > maxStatements {
			return unreadable(line, "A block may have at most 1,000,000 statements.")
		}
		if file == nil || string(entry[:colon]) != current {
			current = string(entry[:colon])
			if file, err = files.named(current, line); err != nil {
				return err
			}
		}
		file.Add(span)
		return nil
	})
	if err != nil {
		return nil, err
	}
	report := files.finish()
	if err := sameStatements(report.Measures.Covered, last); err != nil {
		return nil, err
	}
	return report, nil
}

// goBlock reads "line.column,line.column statements count".
func goBlock(text []byte) (span coverage.Span, ok bool) {
	for i, field := range [...]*uint32{&span.Line, &span.Column, &span.EndLine, &span.EndColumn, &span.Weight} {
		end := bytes.IndexByte(text, ".,.  "[i])
		if end < 0 {
			return span, false
		}
		if *field, ok = position(text[:end]); !ok {
			return span, false
		}
		text = text[end+1:]
	}
	span.Covered, ok = ran(text)
	return span, ok
}

// sameStatements refuses a block that is repeated with another size, since it would count twice.
func sameStatements(files []coverage.File, line int) error {
	for _, file := range files {
		before := coverage.Span{Weight: maxStatements + 1}
		for s := range file.Spans() {
			if before.Weight < s.Weight && [...]uint32{s.Line, s.Column, s.EndLine, s.EndColumn} == [...]uint32{before.Line, before.Column, before.EndLine, before.EndColumn} {
				return unreadable(line, "The block at line %d of %s has both %d and %d statements. Join only profiles of the same code.", s.Line, quote(file.Name), before.Weight, s.Weight)
			}
			before = s
		}
	}
	return nil
}
