package cli

import "testing"

func TestALineIsNoCommandToATerminalOrARunner(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"Zoë's “orders” of std::vec #1 [a]": "Zoë's “orders” of std::vec #1 [a]",
		"\x1b[2Jgone\a\x7f\u009b":           "[2Jgone",
		"one\r\n::error::two\u2028three":    "one  ::error::two three",
		"::add-mask::x":                     ": :add-mask::x",
		" \t\x1b:\x00::error::x":            "  : ::error::x",
		"see ##[error]x and ###vso[task]":   "see # #[error]x and ## #vso[task]",
		"held \u202edettimda":               "held dettimda",
		"caf\xe9 100%":                      "caf\uFFFD 100%",
	} {
		if got := string(line("%s", text)); got != want+"\n" {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
