package gate

import "slices"

// OldTests is what the environment's last release had, for a check that needs a new test.
type OldTests struct {
	// Passed lists the cases that passed there, sorted.
	Passed []string `json:"passed,omitempty"`
	// Unknown is set if it had tests that no check matched, whose names are in no record.
	Unknown bool `json:"unknown,omitempty"`
}

// isNew reports whether a passing case is known to be one that the last release did not pass.
func (old *OldTests) isNew(name string) bool {
	if old == nil {
		return true
	}
	_, had := slices.BinarySearch(old.Passed, name)
	return !had && !old.Unknown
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
