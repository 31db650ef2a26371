package facts_test

import (
	"fmt"
	"strings"
	"testing"

	lt "assent/internal/audit/ledgertest"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

func TestTwoSuitesShardsDoNotCompleteEachOther(t *testing.T) {
	const short = "held approval_required evidence_unresolved"
	type row struct {
		firsts, seconds []string // the jobs that sent the shards 1/2 and 2/2
		want            string
	}
	rows(t, map[string]row{
		"one matrix":                      {[]string{"unit"}, []string{"unit"}, unapproved},
		"jobs that are numbered by hand":  {[]string{"linux"}, []string{"macos"}, unapproved},
		"a shard that is run again":       {[]string{"unit", "unit", ""}, []string{"unit"}, unapproved},
		"two suites, both whole":          {[]string{"unit", "e2e"}, []string{"unit", "e2e"}, unapproved},
		"two suites, one without its end": {[]string{"unit", "e2e"}, []string{"unit"}, short},
		"a parallel job":                  {[]string{"unit 1/2"}, []string{"unit 2/2"}, unapproved},
		"half of two parallel jobs":       {[]string{"unit 1/2"}, []string{"e2e 2/2"}, short},
		"half of two matrices":            {[]string{"unit: [a]"}, []string{"e2e: [b]"}, short},
	}, func(t *testing.T, r row) {
		l, c := built(t, totals)
		for i, jobs := range [][]string{r.firsts, r.seconds} {
			for _, job := range jobs {
				l.CI.Upload(c, passing, lt.Shard(i+1, 2), func(e *record.Evidence) { e.Job.Name = job })
			}
		}
		c.Want(production, r.want)
	})
}

func TestAnAggregateBesideItsModulesCountsEachLineOnce(t *testing.T) {
	source := func(name string, hits ...int) string {
		text := `<sourcefile name="` + name + `">`
		for i, hit := range hits {
			text += fmt.Sprintf(`<line nr="%d" ci="%d"/>`, i+1, hit)
		}
		return text + "</sourcefile>"
	}
	jacoco := func(files ...string) string {
		return `<report name="shop"><package name="com/shop">` + strings.Join(files, "") + `</package></report>`
	}
	from := func(folders ...string) lt.Option { return func(e *record.Evidence) { e.Folders = folders } }
	l, c := built(t, lt.Checked("reach", "method: coverage, minimum: 60"))
	l.CI.Upload(c, jacoco(source("Cart.java", 1, 1)), from("api/src/main/java"))
	// The module web has no tests, and so no report of its own.
	l.CI.Upload(c, jacoco(source("Cart.java", 1, 1), source("Page.java", 0, 0)), from("api/src/main/java", "web/src/main/java"))
	message := c.Want(production, "rejected approval_required evidence_violated").Reason(reason.EvidenceViolated).Message
	want(t, message, strings.Contains(message, "2 of 4 lines"), "true")
}

func TestAHoldSaysThatNoTestHasTheName(t *testing.T) {
	says := func(c lt.Candidate) bool {
		message := c.Want(production, "held approval_required evidence_missing").Reason(reason.EvidenceMissing).Message
		return strings.Contains(message, "No test that ran counts for it. It needs one with a name like")
	}
	l, c := built(t, totals)
	want(t, "before any test ran", says(c), "false")
	want(t, "after other tests ran", says(c.Passed("sorting")), "true")

	early := l.Submit().Passed("totals")
	early.Claim(orders)
	want(t, "when the report came before the claim", says(early), "false")
}
