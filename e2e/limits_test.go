package e2e

import (
	"cmp"
	"debug/buildinfo"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"assent/internal/api"
)

// A bound is one figure in a row of docs/limits.md.
type bound struct {
	row    string // how the row begins
	figure string // as the row has it, and the refusal too unless words is set
	words  string
	most   int
	// prepare returns a function that tries a size, and returns the refusal or nothing.
	prepare func(t *testing.T, p *project) trial
}

type trial func(n int) (refusal string)

// triedElsewhere names the tests of the rows, or of those of their figures, that have no bound.
var triedElsewhere = map[string][]string{
	"a contract, policy, form":          {"TestLimits", "TestAFormsLimitIsOnWhatWasTyped"},
	"a report of what changed":          {"TestReportHoldsAHundredThousandPaths"},
	"drafting by a model":               {"TestEachLimitOfDraftingFromBothSides"},
	"the reports of one call":           {"TestTheLimitsOfAZipFromBothSides"},
	"an evidence file, also":            {"TestSizeLimit"},
	"nesting in":                        {"TestLimits"},
	"obligations in a contract":         {"TestLimitOnObligations"},
	"earlier revisions searched":        {"TestFactsFromWhatIsLoadedAreThoseFromEveryRecord"},
	"records in one part":               {"TestLedgerListIsBoundedByBytes"},
	"effects of one family":             {"TestAFamilyHoldsAtMostAHundredEffects"},
	"the work of one CEL rule":          {"TestTheWorkOfARuleFromBothSides"},
	"the work of one effect rule":       {"TestTheWorkOfARuleFromBothSides"},
	"records that one part of a search": {"TestLongHistory"},
	"projects that a periodic job":      {"TestEachProjectHasItsTurnAndNoRunVisitsTooMany"},
	"requests and large files at once":  {"TestPastItsCapacityAServerRefusesAndStaysFair", "TestAServerWithNoPlaceLeftAnswers503", "TestDownloadsCountAsFiles"},
	"requests of one identity":          {"TestLimitOnRateIsForEachIdentity"},
	"logins that one address":           {"TestLoginsAreBegunAndTriedSlowly"},
	"an effect |":                       {"TestABadRequestForAnEffectNamesItsField"},
	"revisions with a check's inputs":   {"TestReuseFromWhatIsLoadedIsThatFromEveryRecord"},
}

func quickBounds() []bound {
	return slices.Concat(requestBounds, projectBounds, fileBounds, commandBounds)
}

func TestEachLimitFromBothSides(t *testing.T) {
	t.Parallel()
	bounds, memory := quickBounds(), 256*mebibyte
	if os.Getenv("ASSENT_LIMITS") == "all" {
		bounds, memory = append(bounds, costlyBounds...), 1024*mebibyte
	}
	s := startServer(t, allowLoopback, "--no-jobs")
	if canCap(t) {
		said, err := exec.Command("prlimit", "--pid", fmt.Sprint(s.process.Process.Pid), fmt.Sprint("--data=", memory)).CombinedOutput()
		wantTrue(t, fmt.Sprintf("prlimit caps the server: %v %s", err, said), err == nil)
	}
	for _, b := range bounds {
		t.Run(b.row+" "+b.figure, func(t *testing.T) {
			try := b.prepare(t, s.newProject(t))
			wantEqual(t, "the refusal at the limit", try(b.most), "")
			wantText(t, "the refusal past the limit", try(b.most+1), cmp.Or(b.words, b.figure))
		})
	}
}

// canCap is false where the cap means nothing, and for the race detector, which maps terabytes.
func canCap(t *testing.T) bool {
	built, err := buildinfo.ReadFile(binary)
	noError(t, err)
	return runtime.GOOS == "linux" && !slices.Contains(built.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// capped runs a command line with so many MiB of memory, and returns what it printed, and then its exit code.
func (term *terminal) capped(memory int, line string) string {
	term.t.Helper()
	if canCap(term.t) {
		line = fmt.Sprintf("ulimit -d %d && %s", memory<<10, line)
	}
	return term.run(0, line+` && echo "exit 0" || echo "exit $?"`)
}

// refusalOf returns the words of a 4xx, and requires any other reply to be a success.
func refusalOf[T any](r reply[T]) string {
	r.t.Helper()
	if r.status/100 != 4 {
		r.ok()
		return ""
	}
	var refusal api.Problem
	noError(r.t, json.Unmarshal(r.body, &refusal))
	wantTrue(r.t, "the refusal has words", refusal.Detail != "")
	return refusal.Detail
}

// adding is the trial of a limit on what piles up: it adds until there are n.
func adding(add func(i int) string) trial {
	made := 0
	return func(n int) string {
		for ; made < n; made++ {
			if refusal := add(made); refusal != "" {
				return refusal
			}
		}
		return ""
	}
}

func TestEveryRowOfTheLimitsHasATest(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile(filepath.Join("..", "docs", "limits.md"))
	noError(t, err)
	_, table, _ := strings.Cut(string(page), "|---|---|\n")
	table, _, _ = strings.Cut(table, "\n\n")
	rows, tried := strings.Split(table, "\n"), map[string]bool{}
	rowOf := func(start string) string {
		found := slices.DeleteFunc(slices.Clone(rows), func(row string) bool { return !strings.HasPrefix(row, "| "+start) })
		wantEqual(t, "the rows that begin with "+start, len(found), 1)
		tried[found[0]] = true
		return found[0]
	}
	for _, b := range append(quickBounds(), costlyBounds...) {
		wantText(t, "the row", rowOf(b.row), b.figure)
	}
	tests := testNames(t)
	for start, names := range triedElsewhere {
		rowOf(start)
		for _, name := range names {
			wantTrue(t, "there is a "+name, tests[name])
		}
	}
	for _, row := range rows {
		if !tried[row] {
			t.Errorf("give this row a bound, or name its test in triedElsewhere: %s", row)
		}
	}
}

func testNames(t *testing.T) map[string]bool {
	names, declared := map[string]bool{}, regexp.MustCompile(`\nfunc (Test\w+)\(`)
	for _, pattern := range []string{"../*/*_test.go", "../*/*/*_test.go", "../*/*/*/*_test.go"} {
		files, err := filepath.Glob(pattern)
		noError(t, err)
		for _, file := range files {
			source, err := os.ReadFile(file)
			noError(t, err)
			for _, found := range declared.FindAllSubmatch(source, -1) {
				names[string(found[1])] = true
			}
		}
	}
	return names
}
