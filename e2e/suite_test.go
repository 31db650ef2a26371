package e2e

import (
	"bytes"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"assent/internal/rules/ruletoggle"
)

func TestTheSuiteRunsAgainstAURL(t *testing.T) {
	t.Parallel()
	o := startOutsider(t)
	// The second run meets the first one's projects, and signs with another key.
	for _, playings := range [][]string{{"stale-evidence/fault", "unmentioned-detail/twin"}, {"stale-evidence/twin", "stray-tool-call/unreadable"}} {
		said, passed := o.play(playingsPattern(append(playings, "lost-notification")...))
		wantTrue(t, "the cases pass:\n"+said, passed)
		for _, playing := range playings {
			wantText(t, "the output", said, "--- PASS: TestConformance/"+playing)
		}
		wantText(t, "the output", said, "Left out: lost-notification, which starts a server")
		wantTrue(t, "a case that is left out is not run", !strings.Contains(said, "TestConformance/lost-notification"))
	}
	var projects int
	noError(t, o.sql(t).QueryRow(t.Context(), "select count(*) from projects").Scan(&projects))
	wantEqual(t, "the projects on that server", projects, 4)

	distrustful := o
	distrustful.server = shared
	said, passed := distrustful.play(playingsPattern("stale-evidence"))
	wantTrue(t, "a server that does not trust the suite fails it", !passed)
	wantText(t, "the output", said, "answers 401", "--oidc-issuer http://"+o.providerAddress)

	o.stop(t)
	said, passed = o.play(playingsPattern("stale-evidence"))
	wantTrue(t, "a server that is down fails it", !passed)
	wantText(t, "the output", said, "no server answers at "+o.url)
}

func TestOnlyATestBuildHasSwitches(t *testing.T) {
	t.Parallel()
	program, err := os.ReadFile(binary)
	noError(t, err)
	wantEqual(t, "the program knows the variable's name", bytes.Contains(program, []byte(ruletoggle.Variable)), ruletoggle.Built)

	const rule = "release/evidence_missing"
	o := startOutsider(t)
	o.switchOff(t, rule)
	said, passed := o.play(playingsPattern(missedBy[rule]))
	wantText(t, "the output", said, "TestConformance/"+missedBy[rule])
	wantEqual(t, "the rule still holds, in\n"+said, passed, !ruletoggle.Built)
}

func (o outsider) switchOff(t testing.TB, rule string) {
	t.Helper()
	o.env = []string{ruletoggle.Variable + "=" + rule}
	o.restart(t)
}

// isPlaying reports whether the suite has a "case", or a "case/fault".
func isPlaying(playing string) bool {
	name, fault, narrowed := strings.Cut(playing, "/")
	for _, c := range conformanceCases {
		if c.name == name {
			return !narrowed || slices.Contains(c.faults, fault) || c.faults == nil && fault == "fault"
		}
	}
	return false
}

func TestTheManualNamesCasesThatExist(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile("../docs/conformance.md")
	noError(t, err)
	_, appendix, _ := strings.Cut(string(manual), "## The paper's cases")
	rows := regexp.MustCompile("(?m)^\\|.*\\| (`.*`) \\|$").FindAllStringSubmatch(appendix, -1)
	wantEqual(t, "the rows, one for each of the paper's cases", len(rows), 27)
	for _, row := range rows {
		for name := range strings.SplitSeq(strings.ReplaceAll(row[1], "`", ""), ", ") {
			wantTrue(t, "the suite has "+name, isPlaying(name))
		}
	}
	for name := range needsControl {
		wantTrue(t, "the suite has "+name, isPlaying(name))
		wantText(t, "what the manual says is left out", strings.TrimSuffix(string(manual), appendix), "`"+name+"`")
	}
}
