package evidence

import (
	"bufio"
	"bytes"
	"strings"

	"assent/internal/evidence/coverage"
)

func isLCOV(start []byte) bool {
	first := firstEntry(start)
	return strings.HasPrefix(first, "TN:") || strings.HasPrefix(first, "SF:")
}

// lcovReport reads a tracefile's DA entries. Its totals, functions and branches count for nothing.
type lcovReport struct {
	files *sourceFiles
	file  *coverage.Builder // from SF to end_of_record
	begun bool              // a record has started, if only with its TN
}

func readLCOV(text *bufio.Reader) (*File, error) {
	report := lcovReport{files: newSourceFiles(LCOV)}
	last, err := eachEntry(text, report.read)
	if err != nil {
		return nil, err
	}
	if report.begun && len(report.files.all) > 0 {
		return nil, unreadable(last, "The LCOV file is cut off here, before its end_of_record. Check that the tool finished writing it.")
	}
	return report.files.finish(), nil
}

func (r *lcovReport) read(entry []byte, line int) (err error) {
	// Where files without a last line end were joined, the next one starts on the same line.
	if rest, ended := bytes.CutPrefix(entry, []byte("end_of_record")); ended {
		r.file, r.begun, entry = nil, false, rest
	}
	if len(entry) == 0 || entry[0] == '#' {
		return nil
	}
	key, value, keyed := bytes.Cut(entry, []byte(":"))
	switch starts := string(key) == "TN" || string(key) == "SF"; {
	case !keyed || len(key) == 0 || bytes.ContainsFunc(key, func(r rune) bool { return r < 'A' || r > 'Z' }):
		return unreadable(line, "%s is no entry of an LCOV file. Check that the tool finished writing it, and that nothing else wrote to it.", quote(string(entry)))
	case starts && r.file != nil:
		return unreadable(line, "The record before this one is cut off: it has no end_of_record.")
	case !starts && r.file == nil:
		return unreadable(line, "%s belongs to no source file: an SF entry must come first.", quote(string(entry)))
	case string(key) == "SF":
		r.file, err = r.files.named(string(value), line)
	case string(key) == "DA":
		number, rest, _ := bytes.Cut(value, []byte(","))
		hits, _, _ := bytes.Cut(rest, []byte(",")) // a checksum may follow
		span, ok := lineSpan(number, hits)
		if !ok {
			return unreadable(line, "%s must give a line's number, up to 4,294,967,295, and how often it ran, as in DA:12,3.", quote(string(entry)))
		}
		if span.Line > 0 { // some tools put generated code on line 0
			r.file.Add(span)
		}
	}
	r.begun = true
	return err
}
