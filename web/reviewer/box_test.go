package reviewer

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"assent/internal/api"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	files "assent/internal/model/scope"
	"assent/internal/rules/gate"
	"assent/web/ui"
)

const openLine = `<details open><summary class="topic`

func withPassingChecks(status record.Status, reasons ...reason.Reason) api.Transition {
	t := transition(status, reasons...)
	for _, name := range []string{"dates", "taxes", "totals"} {
		t.Checks = append(t.Checks, gate.CheckState{Contract: "orders", Check: name, Statement: "About " + name, Status: gate.Satisfied})
	}
	return t
}

func TestOnlyWhatIsWrongIsOpenAndEvidenceComesBeforeTheButton(t *testing.T) {
	t.Parallel()
	held := withPassingChecks(record.Held, reason.Reason{Code: reason.ApprovalRequired})
	page := html(t, ui.Env{}, TransitionPage(held))
	expect(t, page, map[string]int{"3 of 3 passed": 1, "About taxes": 1, "Nothing stands out": 1, "<details open": 0})
	if strings.Index(page, "About taxes") > strings.Index(page, "Approve and release") {
		t.Error("the button comes before the checks")
	}

	held.Checks[0].Flaky = []string{"suite.slow_dates"}
	expect(t, html(t, ui.Env{}, TransitionPage(held)), map[string]int{"1 test retried": 1, openLine + " caution": 1, openLine: 1})
}

func TestEveryReasonHasALine(t *testing.T) {
	t.Parallel()
	for _, code := range []reason.Code{reason.QuestionOpen, reason.CasesVanished, reason.RuleFailed, reason.ReviewerRejected, "a_later_one"} {
		held := withPassingChecks(record.Held, reason.Reason{ID: "r", Code: code, Message: "The obstacle."})
		held.AfterApproval = []string{"r"}
		expect(t, html(t, ui.Env{}, TransitionPage(held)), map[string]int{"The obstacle.": 1, openLine: 1})
	}
}

func TestAChangedFileIsListedOnce(t *testing.T) {
	t.Parallel()
	paths := []string{"ci/a.yml", "ci/b.yml", "ci/c.yml", "ci/d.yml"}
	held := transition(record.Held, reason.Reason{
		Code: reason.ScopeViolation, Waivable: true, Paths: paths, Message: "Outside the scope: ci/a.yml, ci/b.yml, ci/c.yml and 1 more.",
	})
	report := api.Report{Changed: ui.Mapped(append(paths, "main.go"), func(path string) files.Change { return files.Change{Path: path, Kind: files.Modified} })}
	held.Reports = []api.Report{report, report}
	expect(t, html(t, ui.Env{}, TransitionPage(held)), map[string]int{
		"ci/a.yml": 1, "ci/c.yml": 1, "ci/d.yml": 1, "main.go": 1, "scope: <code>ci/a.yml</code>, <code>": 1,
	})
}

func TestOnlyASoundReleaseHasAGreenBanner(t *testing.T) {
	t.Parallel()
	for words, now := range map[string]api.Release{
		"It has since been withdrawn.":     {Status: api.ReleaseWithdrawn},
		"It is now at risk.":               {Status: api.ReleaseActive, AtRisk: true},
		"Its last deployment failed.":      {Status: api.ReleaseActive, Deployment: api.Failed},
		"A later release has replaced it.": {Status: api.ReleaseSuperseded},
	} {
		admitted := transition(record.Admitted)
		admitted.ReleaseNow = &now
		expect(t, html(t, ui.Env{}, TransitionPage(admitted)), map[string]int{words: 1, "banner good": 0, "everything required": 0})
	}
	expect(t, html(t, ui.Env{}, TransitionPage(transition(record.Admitted))), map[string]int{"banner good": 1})
}

func withFailures(status record.Status, n int) api.Transition {
	t := transition(status,
		reason.Reason{Code: reason.EvidenceConflict, Check: "totals", Evidence: []string{"e"}, Remedy: "Classify it."},
		reason.Reason{Code: reason.ApprovalRequired, Message: "A reviewer must approve."})
	upload := api.Evidence{ID: "e", CanClassify: api.Permit{Allowed: true}}
	for i := range n {
		upload.Failures = append(upload.Failures, api.Failure{Name: fmt.Sprint("case", i), Message: "got 3" + strings.Repeat("\n  at frame", 20)})
	}
	t.Evidence = []api.Evidence{upload}
	return t
}

func TestAStackTraceFoldsAndEachFailureIsOffered(t *testing.T) {
	t.Parallel()
	expect(t, html(t, ui.Env{}, TransitionPage(withFailures(record.Held, 1))), map[string]int{
		"got 3</pre>": 1, "<details><summary>More of it": 1, "at frame": 20,
	})
	expect(t, html(t, ui.Env{}, TransitionPage(withFailures(record.Held, 8))), map[string]int{`name="cases"`: 8, `value="cases" checked`: 1})
}

func TestNoInstructionOutlivesItsUse(t *testing.T) {
	t.Parallel()
	classified := withFailures(record.Held, 2)
	classified.Evidence[0].Classifications = []api.Classification{{Class: record.ImplementationDefect, Cases: []string{"case0"}}}
	expect(t, html(t, ui.Env{}, TransitionPage(classified)), map[string]int{"Classify it.": 1, "Its cause is recorded": 0})
	classified.Evidence[0].Classifications[0].Cases = nil
	expect(t, html(t, ui.Env{}, TransitionPage(classified)), map[string]int{"Classify it.": 0, "Its cause is recorded": 1, "Say what caused this": 0})

	cleared, askedAgain := withFailures(record.Rejected, 1), withFailures(record.Rejected, 1)
	cleared.Again = &api.Again{Outcome: record.Admitted}
	askedAgain.Again = &api.Again{Outcome: record.Rejected, Reasons: askedAgain.Reasons, Transition: "later"}
	for _, ended := range []api.Transition{cleared, askedAgain, withFailures(record.Cancelled, 1), withFailures(record.Expired, 1)} {
		expect(t, html(t, ui.Env{}, TransitionPage(ended)), map[string]int{"got 3": 1, "Classify it.": 0, "/classifications": 0, "must approve": 0, "to clear": 0})
	}
}

func TestAnUncoveredTestShowsItsMessageFromEachVariant(t *testing.T) {
	t.Parallel()
	held := transition(record.Held)
	for _, browser := range []string{"firefox", "webkit"} {
		held.Evidence = append(held.Evidence, api.Evidence{Variant: browser, Failures: []api.Failure{{Name: "cart", Message: "no button", Unmatched: true}}})
	}
	expect(t, html(t, ui.Env{}, TransitionPage(held)), map[string]int{"firefox: no button": 1, "webkit: no button": 1, "1 other test failed": 1})
}

func TestARemedyIsSaidOnceAndLongChecksHideNoWarning(t *testing.T) {
	t.Parallel()
	missing := func(check string) reason.Reason {
		return reason.Reason{Code: reason.EvidenceMissing, Check: check, Message: "Nothing shows it.", Remedy: "Run the checks."}
	}
	held := transition(record.Held, missing("dates"), missing("taxes"), reason.Reason{Code: reason.ControlPlaneChanged, Message: "It alters the pipeline."})
	page := html(t, ui.Env{}, TransitionPage(held))
	expect(t, page, map[string]int{"Nothing shows it.": 2, "Run the checks.": 1, "It alters the pipeline.": 1})
	if strings.Index(page, "It alters the pipeline.") > strings.Index(page, "Nothing shows it.") {
		t.Error("the unmet checks come before the warning")
	}
}

func TestARiskNeedsAttention(t *testing.T) {
	t.Parallel()
	admitted := transition(record.Admitted)
	admitted.ReleaseNow = &api.Release{AtRisk: true, Risks: []reason.Reason{{Code: reason.EvidenceConflict, Message: "It failed last night."}}}
	expect(t, html(t, ui.Env{}, TransitionPage(admitted)), map[string]int{"It failed last night.": 1, openLine + " bad": 1, "Nothing stands out": 0})
}

func TestAnOptionalCheckOpensItsLineOnlyIfItWentWrong(t *testing.T) {
	t.Parallel()
	held := withPassingChecks(record.Held, reason.Reason{Code: reason.ApprovalRequired})
	held.Checks[0].Strength, held.Checks[0].Status = contract.Should, reason.EvidenceMissing
	expect(t, html(t, ui.Env{}, TransitionPage(held)), map[string]int{"1 optional check not met": 1, openLine: 0})
	held.Checks[0].Status = reason.EvidenceViolated
	expect(t, html(t, ui.Env{}, TransitionPage(held)), map[string]int{"1 optional check not met": 1, openLine: 1})
}

func TestWaiversAreFoldedUnlessOneIsTicked(t *testing.T) {
	t.Parallel()
	const open = "<details open><summary>Waive this requirement"
	held := transition(record.Held, reason.Reason{ID: "r", Code: reason.EvidenceMissing, Waivable: true})
	expect(t, html(t, ui.Env{}, TransitionPage(held)), map[string]int{"Waive this requirement": 1, open: 0})
	refused := refusedRejection()
	refused.Values = url.Values{"decision": {"approve"}, "waive": {"r"}}
	expect(t, html(t, ui.Env{Form: refused}, TransitionPage(held)), map[string]int{open: 1})
}

func TestAKnownProblemComesBeforeOtherOpenLines(t *testing.T) {
	t.Parallel()
	for _, obstacle := range []reason.Reason{
		{Code: reason.EvidenceMissing, Check: "dates", Message: "The obstacle."}, {Code: reason.QuestionOpen, Message: "The obstacle."},
	} {
		held := transition(record.Held, obstacle)
		held.Problems = []api.ReportedProblem{{}}
		page := html(t, ui.Env{}, TransitionPage(held))
		expect(t, page, map[string]int{"Known problems": 1, "The obstacle.": 1})
		if strings.Index(page, "Known problems") > strings.Index(page, "The obstacle.") {
			t.Errorf("%s comes before the known problem", obstacle.Code)
		}
	}
}

func TestAnAuthorGoesByNameWhereOneIsKnown(t *testing.T) {
	t.Parallel()
	held := transition(record.Held)
	held.Authors, held.Names = []string{"lee@example.com", "new@example.com"}, map[string]string{"lee@example.com": "Lee Park"}
	expect(t, html(t, ui.Env{}, TransitionPage(held)), map[string]int{"Lee Park and new@example.com": 1, "lee@example.com": 0})
}
