package gate

import "assent/internal/pattern"

// OldTests is what the environment's last release had, for a check that needs a new test.
type OldTests struct {
	// Passed lists the cases that passed there and that the check may match, sorted.
	Passed []string `json:"passed,omitempty"`
	// Unknown is set if it had tests that no check matched, whose names are in no record.
	Unknown bool `json:"unknown,omitempty"`
}

// countNew returns how many of some passing cases the last release did not have. One that only takes the
// place of another case of its test is not new, or a name that changes with each run always would be.
func (old *OldTests) countNew(passing map[testCase]bool) (count int) {
	if old.Unknown {
		return 0
	}
	names, gained := map[string]bool{}, map[string]int{}
	for c := range passing {
		names[c.name] = true
	}
	for name := range names {
		gained[pattern.WithoutParameters(name)]++
	}
	for _, name := range old.Passed {
		gained[pattern.WithoutParameters(name)]--
	}
	for _, more := range gained {
		count += max(more, 0)
	}
	return count
}

// explain says why passing tests may not be enough.
func (old *OldTests) explain() (sentence, remedy string) {
	if old.Unknown {
		return "It needs a test that the last release did not have, and no check there took every test, so Assent cannot tell which are new.",
			"A reviewer who has seen that the test is new can waive this. A standing contract that every test passes settles it for later fixes."
	}
	return "It needs a test that the last release did not have, so those that passed there do not count.",
		"Add a test that fails without this change, with a name that the check matches, and post the report."
}
