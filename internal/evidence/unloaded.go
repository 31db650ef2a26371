package evidence

import (
	"slices"
	"strings"
)

// fileCrashed starts the message of a TAP point that stands for a whole file.
const fileCrashed = "The file exited with an error of its own."

// Runners report code that did not build or load as a failed case, with one of these names or messages.
var (
	unloadedNames    = []string{"TestMain", "[build failed]", "[setup failed]", "Test suite failed to run"}
	unloadedMessages = []string{fileCrashed, "collection failure", "● Test suite failed to run"}
)

func (c Case) unloaded() bool {
	return c.Status == Failed && (slices.Contains(unloadedNames, c.Name) ||
		slices.ContainsFunc(unloadedMessages, func(start string) bool { return strings.HasPrefix(c.Message, start) }))
}

// TestsThatRan returns the file without the failures that no test need have noticed. A control is
// read so, since a build that does not load shows nothing about its tests.
func (f *File) TestsThatRan() *File {
	ran := *f
	ran.Cases = slices.DeleteFunc(slices.Clone(f.Cases), Case.unloaded)
	ran.Attestations = slices.Clone(f.Attestations)
	for i, a := range ran.Attestations {
		if a.Listless && a.Verdict == Violates {
			ran.Attestations[i].Verdict = Unresolved
		}
	}
	return &ran
}
