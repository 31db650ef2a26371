package evidence

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// maxFindingText is the number of bytes kept of a finding's message, and of a tool's name.
const maxFindingText = 500

// Scan is one run of an analyzer.
type Scan struct {
	Tool     string
	Findings []*Finding
	// CutShort is set if the tool did not examine all that it should have. File.Broken says why.
	CutShort bool
}

// NeverStarted reports whether a run broke off before it named its tool, so that it may be any tool's.
func (s Scan) NeverStarted() bool { return s.CutShort && s.Tool == unnamed }

// Finding is a problem that an analyzer reports.
type Finding struct {
	Rule, Message string
	Level         Level
	// Severity is its security-severity, from 0 for none to 10.
	Severity float64
	// Paths are the files in which it lies, if it names any. Line is in the first, and 0 if unknown.
	Paths []string
	Line  int32
	// Suppressed is set if the file itself says that it does not count.
	Suppressed bool
}

// Reaches reports whether a level is as grave as another.
func (l Level) Reaches(other Level) bool {
	return slices.Index(Levels(), l) >= slices.Index(Levels(), other)
}

func (f *File) addScan(scan Scan) {
	f.Scans, f.Tools = append(f.Scans, scan), addNote(f.Tools, scan.Tool)
}

func (f *File) cutScanShort(scan *Scan, why string) {
	scan.CutShort = true
	f.cutShort(why)
}

func (f *File) scanSummary() Summary {
	sum, clean := Summary{Format: f.Format, Verdict: Satisfies}, true
	severe := false
	for _, scan := range f.Scans {
		for _, finding := range scan.Findings {
			severe = severe || !finding.Suppressed && finding.Severity >= HighSeverity
			switch {
			case finding.Suppressed:
				sum.Skipped++
			case finding.Level == Error:
				sum.Failed++
			default:
				sum.Lesser++
				// A review vouches for a revision only if revmux itself would exit 0.
				clean = clean && (f.Format != Revmux || finding.Level == Note)
			}
		}
	}
	switch {
	case sum.Failed > 0 || severe:
		sum.Verdict = Violates
	case len(f.Broken) > 0 || !clean:
		sum.Verdict = Unresolved
	}
	return sum
}

// FindingsInWords counts a summary's findings, for a format that has them.
func (s Summary) FindingsInWords() string {
	var parts []string
	add := func(n int, one, several string) {
		if n == 1 {
			parts = append(parts, "1 "+one)
		} else if n > 1 {
			parts = append(parts, strconv.Itoa(n)+" "+several)
		}
	}
	add(s.Failed, "error", "errors")
	add(s.Lesser, "warning or note", "warnings or notes")
	add(s.Skipped, "suppressed finding", "suppressed findings")
	return cmp.Or(strings.Join(parts, ", "), "0 findings")
}
