package conformance_test

import (
	"bytes"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/rules/ruletoggle"
)

func TestTheSuiteRunsAgainstAURL(t *testing.T) {
	t.Parallel()
	o := StartExternalServer(t)
	// The second run meets the first one's projects, and signs with another key.
	for _, subtests := range [][]string{{"stale-evidence/fault", "unmentioned-detail/twin"}, {"stale-evidence/twin", "stray-tool-call/unreadable"}} {
		said, passed := o.Play(SubtestPattern(append(subtests, "lost-notification")...))
		WantTrue(t, "the cases pass:\n"+said, passed)
		for _, subtest := range subtests {
			WantText(t, "the output", said, "--- PASS: TestConformance/"+subtest)
		}
		WantText(t, "the output", said, "Left out: lost-notification, which starts a server")
		WantTrue(t, "a case that is left out is not run", !strings.Contains(said, "TestConformance/lost-notification"))
	}
	var projects int
	NoError(t, o.SQL(t).QueryRow(t.Context(), "select count(*) from projects").Scan(&projects))
	WantEqual(t, "the projects on that server", projects, 4)

	distrustful := o
	distrustful.Server = Shared
	said, passed := distrustful.Play(SubtestPattern("stale-evidence"))
	WantTrue(t, "a server that does not trust the suite fails it", !passed)
	WantText(t, "the output", said, "answers 401", "--oidc-issuer http://"+o.ProviderAddress)

	o.Stop(t)
	said, passed = o.Play(SubtestPattern("stale-evidence"))
	WantTrue(t, "a server that is down fails it", !passed)
	WantText(t, "the output", said, "no server answers at "+o.URL)
}

func TestOnlyATestBuildHasSwitches(t *testing.T) {
	t.Parallel()
	program, err := os.ReadFile(Binary)
	NoError(t, err)
	WantEqual(t, "the program knows the variable's name", bytes.Contains(program, []byte(ruletoggle.Variable)), ruletoggle.Built)

	const rule = "release/evidence_missing"
	o := StartExternalServer(t)
	switchOff(o, t, rule)
	said, passed := o.Play(SubtestPattern(missedBy[rule]))
	WantText(t, "the output", said, "TestConformance/"+missedBy[rule])
	WantEqual(t, "the rule still holds, in\n"+said, passed, !ruletoggle.Built)
}

func switchOff(o ExternalServer, t testing.TB, rule string) {
	t.Helper()
	o.Env = []string{ruletoggle.Variable + "=" + rule}
	o.Restart(t)
}

// isSubtest reports whether the suite has a "case", or a "case/fault".
func isSubtest(subtest string) bool {
	name, fault, narrowed := strings.Cut(subtest, "/")
	for _, c := range conformanceCases {
		if c.name == name {
			return !narrowed || slices.Contains(c.faults, fault) || c.faults == nil && fault == "fault"
		}
	}
	return false
}

func TestTheManualNamesCasesThatExist(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile("../../docs/reference/conformance.md")
	NoError(t, err)
	_, appendix, _ := strings.Cut(string(manual), "## The paper's cases")
	rows := regexp.MustCompile("(?m)^\\|.*\\| (`.*`) \\|$").FindAllStringSubmatch(appendix, -1)
	WantEqual(t, "the rows, one for each of the paper's cases", len(rows), 27)
	for _, row := range rows {
		for name := range strings.SplitSeq(strings.ReplaceAll(row[1], "`", ""), ", ") {
			WantTrue(t, "the suite has "+name, isSubtest(name))
		}
	}
	for name := range NeedsControl {
		WantTrue(t, "the suite has "+name, isSubtest(name))
		WantText(t, "what the manual says is left out", strings.TrimSuffix(string(manual), appendix), "`"+name+"`")
	}
}
