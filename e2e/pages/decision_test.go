package pages_test

import (
	"fmt"
	"net/http"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

func TestEachFailureCanBeReadAndOnlyThoseTickedAreClassified(t *testing.T) {
	p := ParallelProject(t)
	c := p.Built(Promising("totals"))
	chromium := CaseElement("stray_slow", `<flakyFailure message="timed out"/>`)
	for i := range 8 {
		chromium += CaseElement(fmt.Sprint("totals_", i), `<failure message="no button"/>`)
	}
	firefox := CaseElement("totals_0", `<failure message="wrong colour"/>`)
	report := fmt.Sprintf(`<testsuites><testsuite hostname="chromium">%s</testsuite><testsuite hostname="firefox">%s</testsuite></testsuites>`, chromium, firefox)
	upload := p.CI.Upload(c, []byte(report)).OK()
	WantEqual(t, "the failing tests", len(upload.Failures), 8)
	v := p.Reviewer.SignIn()
	v.Open(upload.URL).Says("no button", "wrong colour", "What passed only on a retry", "stray_slow")

	page := v.Open(p.CI.Request(c, Production).HasStatus(record.Rejected).URL).Says("no button", "wrong colour", "totals_7")
	form := page.Form("/classifications").Set("class", string(record.TestDefect)).Set("reason", "It looks too soon.")
	refused := form.Submit().Answers(http.StatusUnprocessableEntity).Says("at least one failure")
	refused.Form("/classifications").Set("cases", upload.Failures[7].Name).Submit().Answers(http.StatusSeeOther)
	WantList(t, "what was classified", TheOnly(t, ListOf[api.Classification](p.CI, "/evidence/"+upload.ID+"/classifications")).Cases, upload.Failures[7].Name)
}

func TestADecisionLeadsToTheNextAndItsPageFollowsTheRelease(t *testing.T) {
	p := ParallelProject(t)
	older := p.CI.Request(p.Tested(Promising("totals")), Production).Held(reason.ApprovalRequired)
	newer := p.CI.Request(p.Passed(p.Submit(Orders), "totals"), Production).Held(reason.ApprovalRequired)
	v := p.Reviewer.SignIn()

	done := neverSays(v.Open(older.URL), "Next decision").Form("/reviews").Submit().Follow().Says("everything required", "Next decision")
	WantText(t, "the page's links", done.HTML, newer.URL)
	p.CI.WithdrawRelease(p.Reload(older).Admitted().Release).OK()
	neverSays(v.Open(older.URL).Says("It has since been withdrawn", "Withdrawn by"), "everything required")

	v.Open(newer.URL).Form("/reviews").Submit().Follow().Says("Nothing else in this project waits for your approval")
}
