package evidence

import (
	"fmt"
	"slices"
)

// NoReport is the format of the evidence that stands for a run which wrote no report.
const NoReport Format = "none"

// firstSignal is the exit code from which shells report a signal.
const firstSignal = 128

// WithoutReport returns what is known of a run that wrote no report: it was cut short.
func WithoutReport() *File {
	file := &File{Format: NoReport}
	file.cutRunShort("The command wrote no report.")
	return file
}

// ApplyExitCode cuts short the reports of a command that failed for a reason which they do not show.
//
// A failed test explains the exit for the whole run. An analyzer's findings and surviving mutants explain it
// only for their own file, so that a lint warning cannot cover for tests that crashed. Nothing explains a
// signal, though Mocha's exit code, which counts its failures, can look like one.
func ApplyExitCode(code int, files ...*File) {
	if code == 0 {
		return
	}
	summaries, failed := make([]Summary, len(files)), 0
	for i, file := range files {
		summaries[i] = file.Summary()
		if file.Measures == nil && !file.Format.HasFindings() {
			failed += summaries[i].Failed
		}
	}
	killed := code < 0 || code >= firstSignal && failed < code
	for i, file := range files {
		ownFault := (file.Format.HasFindings() || file.Format == Mutation) && summaries[i].Failed+summaries[i].Lesser > 0
		switch {
		case killed:
			file.cutRunShort(fmt.Sprintf("The command was killed or crashed, with the exit code %d.", code))
		case failed == 0 && !ownFault:
			file.cutRunShort(fmt.Sprintf("The command exited with %d, and no failed case explains that.", code))
		}
	}
	if !slices.ContainsFunc(files, func(f *File) bool { return f.Format.HasTests() }) {
		if i := slices.IndexFunc(files, func(f *File) bool { return f.RunCutShort }); i >= 0 {
			files[i].TestsUnreported = true
		}
	}
}

func (f *File) cutRunShort(why string) {
	f.RunCutShort = true
	f.Broken = append([]string{why}, f.Broken...)
}
