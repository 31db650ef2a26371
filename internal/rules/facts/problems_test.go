package facts_test

import (
	"strings"
	"testing"

	"assent/internal/audit/ledgertest"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

// fixedBy returns the cases by which an evaluation shows its one problem fixed.
func fixedBy(t *testing.T, e ledgertest.Evaluation) string {
	t.Helper()
	if len(e.Problems) != 1 {
		t.Fatalf("want one problem, got %+v", e.Problems)
	}
	return strings.Join(e.Problems[0].Cases, ", ")
}

func wantFix(t *testing.T, e ledgertest.Evaluation, cases string) {
	t.Helper()
	if got := fixedBy(t, e); got != cases {
		t.Fatalf("want a fix shown by %q, got %q", cases, got)
	}
}

func withBrokenRelease(t *testing.T) (*ledgertest.Ledger, ledgertest.Candidate, *record.Problem) {
	t.Helper()
	l := ledgertest.New(t)
	l.Agree("orders", ledgertest.Tested("totals"), ledgertest.Tested("dates"))
	broken := l.Submit("orders").Passed("totals", "totals[seed 1]", "dates")
	broken.Ship()
	return l, broken, l.ReportProblem("orders/totals", broken)
}

func TestAProblemHoldsOnlyTheReleaseThatFirstBringsItsCommitment(t *testing.T) {
	t.Parallel()
	l, _, problem := withBrokenRelease(t)
	typo := l.Submit().Passed("totals", "totals[seed 1]", "dates")
	wantFix(t, typo.Want("production", "held approval_required"), "")

	elsewhere := l.Submit("orders").Passed("totals", "dates")
	held := elsewhere.Request("staging")
	held.Want("held problem_open")
	l.Requester.CloseProblem(problem)
	elsewhere.Want("staging", "admitted")
	l.Requester.ReopenProblem(problem)
	if elsewhere.Want("staging", "held problem_open").Reason(reason.ProblemOpen).ID == held.Reason(reason.ProblemOpen).ID {
		t.Error("an approval from before the reopening would clear it")
	}
	l.Reviewer.Approve(held).Want("held problem_open")
	l.Reviewer.Approve(held).Want("admitted")
	l.Submit("orders").Passed("totals", "dates").Want("staging", "admitted")
}

func TestAProblemHoldsANewCommitmentOfAReleasedRequest(t *testing.T) {
	t.Parallel()
	l := ledgertest.New(t)
	l.Agree("orders", ledgertest.Tested("totals"))
	l.Submit("orders").Passed("totals").Request("staging").Want("admitted")
	l.Agree("orders", ledgertest.Tested("totals"), ledgertest.Tested("dates"))
	c := l.Submit("orders").Passed("totals", "dates")
	l.ReportProblem("orders", c)
	c.Want("staging", "admitted")
	problem := l.ReportProblem("orders/dates", c)
	c.Want("staging", "held problem_open")
	l.Submit("orders").Fixing(problem).Passed("totals", "dates").Want("staging", "held problem_open")
	l.Submit("orders").Fixing(problem).Passed("totals", "dates", "dates in May").Want("staging", "admitted")
}

func TestAFixTakesAClaimAndANewCaseAtTheGrade(t *testing.T) {
	t.Parallel()
	l, broken, problem := withBrokenRelease(t)
	fix := func(cases ...string) ledgertest.Evaluation {
		return l.Submit().Fixing(problem).Passed(append(cases, "totals", "dates")...).Gate("production")
	}
	wantFix(t, fix("totals[seed 1]"), "")
	wantFix(t, fix("totals[seed 2]"), "")
	wantFix(t, fix("dates in May"), "")
	wantFix(t, fix("totals of page two", "FAIL totals of none"), "")
	wantFix(t, fix("totals of page two"), "totals of page two")
	wantFix(t, l.Submit().Passed("totals", "dates", "totals of page two").Gate("production"), "")

	own := l.Submit().Fixing(problem).Passed("totals", "dates")
	l.Agent.Upload(own, ledgertest.JUnit("totals", "totals of page two"))
	wantFix(t, own.Gate("production"), "")
	wantFix(t, broken.Fixing(problem).Passed("totals of page three").Gate("production"), "")
}

func TestATestThatOtherWorkReleasedSinceTheReportShowsNoFix(t *testing.T) {
	t.Parallel()
	l, _, problem := withBrokenRelease(t)
	cases := []string{"totals", "totals[seed 1]", "dates", "totals of another thing"}
	l.Submit().Passed(cases...).Ship()
	wantFix(t, l.Submit().Fixing(problem).Passed(cases...).Gate("production"), "")
	wantFix(t, l.Submit().Fixing(problem).Passed(append(cases, "totals of page two")...).Gate("production"), "totals of page two")
}

func TestLaterReleasesHaveAFixWhileItsTestPasses(t *testing.T) {
	t.Parallel()
	l, _, problem := withBrokenRelease(t)
	cases := []string{"totals", "totals[seed 1]", "dates", "totals of page two"}
	l.Submit().Fixing(problem).Passed(cases...).Ship()
	next := l.Submit().Passed(cases...)
	next.Ship()
	if fixes := l.Problems(l.Contract("orders"))[0].Fixes; len(fixes) != 2 || fixes[1].Revision != next.Revision {
		t.Fatalf("want a fix for each release, got %+v", fixes)
	}
	wantFix(t, l.Submit().Passed("totals", "dates", "totals of another thing").Gate("production"), "")

	l.Requester.ReopenProblem(problem, next)
	wantFix(t, l.Submit().Fixing(problem).Passed(cases...).Gate("production"), "")
	wantFix(t, l.Submit().Fixing(problem).Passed(append(cases, "totals of page three")...).Gate("production"), "totals of page three")
}

func TestAnOldTestThatNoCheckMatchedShowsNoFix(t *testing.T) {
	t.Parallel()
	l := ledgertest.New(t)
	l.Agree("orders", ledgertest.Tested("totals"))
	broken := l.Submit("orders").Passed("totals", "dates")
	broken.Ship()
	problem := l.ReportProblem("orders", broken)
	l.Agree("orders", ledgertest.Tested("totals"), ledgertest.Tested("dates"))
	wantFix(t, l.Submit("orders").Fixing(problem).Passed("totals", "dates").Gate("production"), "")
}

func TestAnImpactThatNeedsRepairIsAProblemUntilThatIsTakenBack(t *testing.T) {
	t.Parallel()
	l := ledgertest.New(t)
	l.Agree("orders", ledgertest.Tested("totals"))
	impact := l.Submit("orders").Passed("totals").Raise("orders/totals")
	l.Reviewer.Assess(impact, record.Repair)
	l.Reviewer.Assess(impact, record.Repair)
	typo := l.Submit("orders").Passed("totals")
	e := typo.Want("staging", "held problem_open")
	wantFix(t, e, "")
	if message := e.Reason(reason.ProblemOpen).Message; !strings.Contains(message, "I read the trace.") {
		t.Errorf("the assessor is not quoted: %s", message)
	}
	l.Reviewer.Assess(impact, record.Retain)
	typo.Want("staging", "admitted")
}

func TestTheSameOldCaseIsNoNewTest(t *testing.T) {
	t.Parallel()
	l := ledgertest.New(t)
	l.Agree("orders", ledgertest.Tested("totals"))
	c := l.Submit("orders").Passed("totals")
	l.Reviewer.Assess(c.Raise("orders/totals"), record.NewTest)
	message := c.Passed("totals").Want("staging", "held evidence_unresolved").Reason(reason.EvidenceUnresolved).Message
	if !strings.Contains(message, "I read the trace.") {
		t.Errorf("the assessor is not quoted: %s", message)
	}
	l.Submit("orders").Passed("totals").Want("staging", "held problem_open")
	l.Submit("orders").Passed("totals", "totals of page two").Want("staging", "admitted")
	wantFix(t, c.Passed("totals of page two").Want("staging", "admitted"), "totals of page two")
}

func TestAnOldTestThatAWiderCheckMatchesIsNoFix(t *testing.T) {
	t.Parallel()
	l := ledgertest.New(t)
	l.Agree("orders", ledgertest.Tested("totals"))
	broken := l.Submit("orders").Passed("totals", "sums")
	broken.Ship()
	problem := l.ReportProblem("orders/totals", broken)

	l.Agree("orders", ledgertest.Reworded(ledgertest.Tested("totals")))
	wantFix(t, l.Submit("orders").Fixing(problem).Passed("totals", "sums", "totals of page two").Gate("production"), "totals of page two")
	l.Agree("orders", ledgertest.Checked("totals", "method: test", "match: ['totals*', 'sums']"))
	wantFix(t, l.Submit("orders").Fixing(problem).Passed("totals", "sums").Gate("production"), "")
}
