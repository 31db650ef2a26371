package ingest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"assent/internal/base/glob"
	"assent/internal/evidence"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
)

// mostFindings is how many of a file's findings are kept for people to read.
const mostFindings = 100

// readScans gives an analysis check a case for each tool, and not for each finding, so that a failure, its
// cause and a clean run add up as a test's do.
func readScans(file *evidence.File, l layout) reader {
	return func(check facts.Check) (result record.Result, spoke bool) {
		fails := failsCheck(check, l)
		for _, scan := range file.Scans {
			if scan.NeverStarted() {
				spoke, result.CutShort = true, true
			}
			if !byTool(check, scan) {
				continue
			}
			spoke, result.CutShort = true, result.CutShort || scan.CutShort
			if slices.ContainsFunc(scan.Findings, fails) {
				result.Failed = append(result.Failed, scan.Tool)
			} else if !scan.CutShort {
				result.Passed = append(result.Passed, scan.Tool)
			}
		}
		return result, spoke
	}
}

func byTool(check facts.Check, scan evidence.Scan) bool {
	return check.Tool == "" || glob.Match(strings.ToLower(check.Tool), strings.ToLower(scan.Tool))
}

// failsCheck counts a finding that names no file under any paths.
func failsCheck(check facts.Check, l layout) func(*evidence.Finding) bool {
	level, known := cmp.Or(check.Level, evidence.Error), map[string]bool{}
	counts := func(path string) bool {
		inside, seen := known[path]
		if !seen {
			inside = l.mayBeWithin(check.Paths, path)
			known[path] = inside
		}
		return inside
	}
	severity := check.FailingSeverity()
	return func(f *evidence.Finding) bool {
		return !f.Suppressed && (f.Level.Reaches(level) || f.Severity >= severity) && (len(f.Paths) == 0 || slices.ContainsFunc(f.Paths, counts))
	}
}

// DescribeScans keeps an analyzer's first findings: those that failed a check, then the gravest, and the
// suppressed last. It also lists each tool as a failure that failed a check, or found an error that none covers.
func (in *Interpretation) DescribeScans(kept *record.Messages, file *evidence.File) {
	if len(file.Scans) == 0 {
		return
	}
	failing := in.failingFindings(file)
	ranks, listed := make([][]record.Finding, len(evidence.Levels())+2), map[string]bool{}
	for _, scan := range file.Scans {
		for _, f := range scan.Findings {
			rank := len(evidence.Levels()) - slices.Index(evidence.Levels(), f.Level)
			if failing[f] {
				rank = 0
			} else if f.Suppressed {
				rank = len(ranks) - 1
			}
			if len(ranks[rank]) < mostFindings {
				ranks[rank] = append(ranks[rank], shownFinding(scan.Tool, f, layoutOf(in.upload), failing[f]))
			}
			if rank <= 1 && !listed[scan.Tool] && len(listed) < mostFindings {
				kept.Failures = append(kept.Failures, record.Message{Name: scan.Tool, Text: f.Message})
				listed[scan.Tool] = true
			}
		}
	}
	all := slices.Concat(ranks...)
	kept.Findings = all[:min(len(all), mostFindings)]
}

func (in *Interpretation) failingFindings(file *evidence.File) map[*evidence.Finding]bool {
	failing := map[*evidence.Finding]bool{}
	failed := map[string]bool{}
	for _, result := range in.Results {
		failed[result.Digest] = failed[result.Digest] || len(result.Failed) > 0
	}
	for _, check := range in.checks {
		if !failed[check.Digest] {
			continue
		}
		fails := failsCheck(check, layoutOf(in.upload))
		for _, scan := range file.Scans {
			if !byTool(check, scan) {
				continue
			}
			for _, f := range scan.Findings {
				if !failing[f] && fails(f) {
					failing[f] = true
				}
			}
		}
	}
	return failing
}

func shownFinding(tool string, f *evidence.Finding, l layout, fails bool) record.Finding {
	shown := record.Finding{Tool: tool, Rule: f.Rule, Level: f.Level, Severity: f.Severity, Line: int(f.Line), Message: f.Message, Fails: fails, Suppressed: f.Suppressed}
	if len(f.Paths) > 0 {
		name := placeOf(f.Paths[0], nil, l).name
		shown.Path = fmt.Sprintf("%.500s", strings.ToValidUTF8(strings.ReplaceAll(name, "\x00", ""), ""))
	}
	return shown
}
