package spec

import "testing"

func TestClarifiedReplacesMarkersThatWereAsked(t *testing.T) {
	outcomes := map[string]string{"which zone?": "Answer: UTC", "What is still to be clarified here?": "Answer: none", "how?": Unsettled}
	for text, want := range map[string]string{
		"Dates [NEEDS CLARIFICATION: which zone?] show.":                      "Dates (which zone? Answer: UTC) show.",
		"[NEEDS CLARIFICATION: how many?] [NEEDS CLARIFICATION: which zone?]": "[NEEDS CLARIFICATION: how many?] (which zone? Answer: UTC)",
		"Sign in by [NEEDS CLARIFICATION: how?].":                             "Sign in by (to be clarified).",
		"Limits [NEEDS CLARIFICATION]":                                        "Limits (Answer: none)",
		"Write `[NEEDS CLARIFICATION: which zone?]`":                          "Write `[NEEDS CLARIFICATION: which zone?]`",
	} {
		if got := Clarified(text, func(question string) string { return outcomes[question] }); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}
