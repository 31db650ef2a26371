package server_test

import (
	"cmp"
	"debug/buildinfo"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "assent/e2e/harness"
)

// A bound is one figure in a row of docs/reference/limits.md.
type bound struct {
	row    string // how the row begins
	figure string // as the row has it, and the refusal too unless words is set
	words  string
	most   int
	// prepare returns a function that tries a size, and returns the refusal or nothing.
	prepare func(t *testing.T, p *Project) attempt
}

type attempt func(n int) (refusal string)

// triedElsewhere names the tests of the rows, or of those of their figures, that have no bound.
var triedElsewhere = map[string][]string{
	"a contract, policy, form":          {"TestLimits", "TestAFormsLimitIsOnWhatWasTyped"},
	"a report of what changed":          {"TestReportHoldsAHundredThousandPaths", "TestAReportListsFiveThousandChanges"},
	"refused revisions that":            {"TestABriefNamesTheLastThousandRefusals"},
	"a page of an agent's inbox":        {"TestAnAgentWithOnlyAShellHearsTheRequester"},
	"drafting by a model":               {"TestEachLimitOfDraftingFromBothSides"},
	"the reports of one call":           {"TestTheLimitsOfAZipFromBothSides"},
	"[attachments]":                     {"TestAttachmentsPastTheirLimitsAreLeftOut"},
	"an evidence file, also":            {"TestSizeLimit"},
	"nesting in":                        {"TestLimits"},
	"obligations in a contract":         {"TestLimitOnObligations"},
	"earlier revisions searched":        {"TestFactsFromWhatIsLoadedAreThoseFromEveryRecord"},
	"records in one part":               {"TestLedgerListIsBoundedByBytes"},
	"effects of one family":             {"TestAFamilyHoldsAtMostAHundredEffects"},
	"the work of one CEL rule":          {"TestTheWorkOfARuleFromBothSides"},
	"the work of a [`data`":             {"TestTheLimitsOfADataCheckFromBothSides"},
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
	bounds, memory := quickBounds(), 256*Mebibyte
	if os.Getenv("ASSENT_LIMITS") == "all" {
		bounds, memory = append(bounds, costlyBounds...), 1024*Mebibyte
	}
	s := StartServer(t, AllowLoopback, "--no-jobs")
	if canCap(t) {
		said, err := exec.Command("prlimit", "--pid", fmt.Sprint(s.Process.Process.Pid), fmt.Sprint("--data=", memory)).CombinedOutput()
		WantTrue(t, fmt.Sprintf("prlimit caps the server: %v %s", err, said), err == nil)
	}
	for _, b := range bounds {
		t.Run(b.row+" "+b.figure, func(t *testing.T) {
			try := b.prepare(t, s.NewProject(t))
			WantEqual(t, "the refusal at the limit", try(b.most), "")
			WantText(t, "the refusal past the limit", try(b.most+1), cmp.Or(b.words, b.figure))
		})
	}
}

// canCap is false where the cap means nothing, and for the race detector, which maps terabytes.
func canCap(t *testing.T) bool {
	built, err := buildinfo.ReadFile(Binary)
	NoError(t, err)
	return runtime.GOOS == "linux" && !slices.Contains(built.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// capped runs a command line with so many MiB of memory, and returns what it printed, and then its exit code.
func capped(term *Terminal, memory int, line string) string {
	term.T.Helper()
	if canCap(term.T) {
		line = fmt.Sprintf("ulimit -d %d && %s", memory<<10, line)
	}
	return term.Run(0, line+` && echo "exit 0" || echo "exit $?"`)
}

// adding is the attempt at a limit on what piles up: it adds until there are n.
func adding(add func(i int) string) attempt {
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
	page, err := os.ReadFile(filepath.Join("../..", "docs", "reference", "limits.md"))
	NoError(t, err)
	_, table, _ := strings.Cut(string(page), "|---|---|\n")
	table, _, _ = strings.Cut(table, "\n\n")
	rows, tried := strings.Split(table, "\n"), map[string]bool{}
	rowOf := func(start string) string {
		found := slices.DeleteFunc(slices.Clone(rows), func(row string) bool { return !strings.HasPrefix(row, "| "+start) })
		WantEqual(t, "the rows that begin with "+start, len(found), 1)
		tried[found[0]] = true
		return found[0]
	}
	for _, b := range append(quickBounds(), costlyBounds...) {
		WantText(t, "the row", rowOf(b.row), b.figure)
	}
	tests := testNames(t)
	for start, names := range triedElsewhere {
		rowOf(start)
		for _, name := range names {
			WantTrue(t, "there is a "+name, tests[name])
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
	for _, pattern := range []string{"../../*/*_test.go", "../../*/*/*_test.go", "../../*/*/*/*_test.go"} {
		files, err := filepath.Glob(pattern)
		NoError(t, err)
		for _, file := range files {
			source, err := os.ReadFile(file)
			NoError(t, err)
			for _, found := range declared.FindAllSubmatch(source, -1) {
				names[string(found[1])] = true
			}
		}
	}
	return names
}

func letters(n int) string { return strings.Repeat("a", n) }

// accents is n characters, in twice as many bytes.
func accents(n int) string { return strings.Repeat("é", n) }

// joined writes n items, each with its number in place of #.
func joined(n int, item, between string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = strings.ReplaceAll(item, "#", strconv.Itoa(i+1))
	}
	return strings.Join(items, between)
}

// filled puts spaces between two texts, to make n bytes.
func filled(n int, start, end string) string {
	return start + strings.Repeat(" ", n-len(start)-len(end)) + end
}
