package cli

import (
	"slices"

	"assent/internal/base/problem"
	"assent/internal/cli/testrun"
)

// watchedReports is where a command's reports may turn up. Either field may be nil.
type watchedReports struct {
	files   *testrun.Watch
	printed *testrun.Output
	named   bool // by --report
}

func watchReports(patterns []string) (w *watchedReports, err error) {
	w = &watchedReports{named: len(patterns) > 0}
	globs := slices.DeleteFunc(slices.Clone(patterns), func(glob string) bool { return glob == standardInput })
	if !w.named || len(globs) < len(patterns) {
		w.printed = &testrun.Output{}
	}
	if !w.named || len(globs) > 0 {
		w.files, err = testrun.Start(".", globs)
	}
	return w, err
}

// collect returns the reports that can be posted, and what is wrong with the others.
func (w *watchedReports) collect(b *batch) (found []checkedReport, faults []error) {
	var (
		names, unmatched []string
		printed          [][]byte
		partCovered      bool
		err              error
	)
	if w.files != nil {
		if names, unmatched, err = w.files.Written(); err != nil {
			return nil, []error{err}
		}
	}
	if w.printed != nil {
		printed = w.printed.Reports()
	}
	if w.named && w.printed != nil && len(printed) == 0 {
		unmatched = append(unmatched, standardInput)
	}
	check := func(name string, data []byte) {
		report, err := b.check(name, name, data)
		switch {
		case err == nil:
			found = append(found, report)
		case !w.named && testrun.IsCoverage(name):
			b.console.warn("%v", err)
			partCovered = true
		default:
			faults = append(faults, err)
		}
	}
	for _, name := range names {
		data, err := readingFile(name, evidenceStart)
		if err != nil {
			faults = append(faults, inFile(name, err))
			continue
		}
		check(name, data)
		printed = slices.DeleteFunc(printed, func(text []byte) bool { return slices.Equal(text, data) }) // as with tee
	}
	for _, text := range printed {
		check(printedLabel, text)
	}
	if partCovered {
		// An unreadable coverage file that no flag named does not fail the run. Drop the other coverage files too, or
		// their total could be too high.
		b.console.warn("No coverage is posted, since not all of it could be read. Name the reports to post with --report.")
		found = slices.DeleteFunc(found, func(report checkedReport) bool { return testrun.IsCoverage(report.label) })
	}
	if len(unmatched) > 0 && len(found)+len(faults) > 0 {
		faults = append(faults, problem.Field("--report", "the command wrote nothing that matches %s", some(unmatched)))
	}
	return found, faults
}

// printedLabel is the name under which a report is posted that the command printed.
const printedLabel = "stdout"
