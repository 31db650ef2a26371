package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/stats"
)

func (p *project) worth(query string) api.Worth { return get[api.Worth](p.admin, "/worth?"+query).ok() }

// knownHistory asks for eight releases, of which one is to staging.
func knownHistory(p *project) {
	p.setProduction("require_report: false")
	p.propose(orders, inFolders("totals", "dates"))
	p.agent.withdrawQuestion(p.agent.ask(orders, yesOrNo()).ok()).ok()
	p.requester.answer(p.agent.ask(orders, yesOrNo("dates")).ok(), "yes").ok()
	p.requester.accept(p.agent.contract(orders).ok()).ok()

	first := p.having(p.submit(orders), "totals=1", "dates=1")
	p.ci.upload(first, junitReport(passedCase("totals"), flakyCase("dates"))).ok()
	p.ci.upload(first, failing("totals"), asControl).ok()
	p.ci.request(first, staging).admitted()
	p.ship(first)
	p.ship(p.passed(p.having(p.submit(), "totals=1", "dates=2"), "dates")) // reuses totals

	p.reviewer.waive(p.ci.request(p.passed(p.submit(), "dates"), production).hasStatus(record.Held), reason.EvidenceMissing).admitted()
	forced := p.member("oncall", access.Deployer).override(p.ci.request(p.submit(), production).hasStatus(record.Held)).hasStatus(record.Admitted)
	p.ci.withdrawRelease(forced.Release).ok()

	broken := p.submit()
	p.ci.upload(broken, failing("totals")).ok()
	p.ci.request(broken, production).hasStatus(record.Rejected)
	p.ci.cancel(p.ci.request(p.passed(p.submit(), "totals", "dates"), production).held(reason.ApprovalRequired)).ok()
	shaky := p.passed(p.submit(), "totals", "dates")
	p.ci.upload(shaky, failing("dates")).ok()
	p.ci.request(shaky, production).held(reason.EvidenceConflict, reason.ApprovalRequired)
}

func TestTheFiguresOfAKnownHistory(t *testing.T) {
	p := parallelProject(t)
	before := p.worth("").Until
	knownHistory(p)
	f := p.worth("")
	o := f.Outcomes
	for name, pair := range map[string]struct {
		got  stats.Share
		want string
	}{
		"admitted": {o.Admitted, "{5 8}"}, "held": {o.Held, "{1 8}"}, "rejected": {o.Rejected, "{1 8}"}, "ended": {o.Ended, "{1 8}"},
		"at once": {o.AtOnce, "{1 5}"}, "by a check": {o.ByCheck, "{1 1}"}, "ever held": {f.TimeHeld.Releases, "{6 8}"},
		"answered": {f.ToAnswer.Done, "{1 2}"}, "unanswered": {f.ToAnswer.Waiting, "{0 2}"}, "reviewed": {f.ToReview.Done, "{3 6}"}, "unreviewed": {f.ToReview.Waiting, "{1 6}"},
		"reusing": {f.ReusingReleases, "{1 5}"}, "reused": {f.ReusedChecks, "{1 7}"},
		"waived": {f.Waived, "{1 5}"}, "overridden": {f.Overridden, "{1 5}"}, "withdrawn": {f.Withdrawn, "{1 5}"}, "flaky": {f.FlakyChecks, "{1 2}"},
		"today": {f.Timeline[29].Outcomes.Admitted, "{5 8}"}, "in production": {p.worth("environment=production").Outcomes.Admitted, "{4 7}"},
		"before it all": {p.worth("until=" + url.QueryEscape(before.Format(time.RFC3339Nano))).Outcomes.Admitted, "{0 0}"},
	} {
		wantEqual(t, name, fmt.Sprint(pair.got), pair.want)
	}
	wantEqual(t, "the flakiest", fmt.Sprint(f.Flakiest), "[{orders dates {2 5}}]")
	wantItems(t, "the reasons", pluck(f.TimeHeld.Reasons, func(r stats.ReasonTime) string { return fmt.Sprint(r.Code, r.Releases) }),
		"approval_required{6 6}", "evidence_missing{2 6}", "evidence_conflict{1 6}")
	wantTrue(t, "the times are within the test's", f.ToAnswer.Median > 0 && f.ToReview.P90 > 0 && f.TimeHeld.Median > 0 && f.TimeHeld.Seconds < f.Until.Sub(before).Seconds())

	wantText(t, "the page", p.requester.signIn().open(p.path("worth")).answers(http.StatusOK).text(), "8 releases asked for", "5 of 8 (63%)", "orders/dates", "2 of 5 revisions")
	for query, field := range map[string]string{"period=367d": "period", "period=soon": "period", "period=0s": "period", "environment=moon": "environment", "until=x": "until", "until=0002-01-01": "until"} {
		get[api.Worth](p.admin, "/worth?"+query).invalid(field)
	}
}

func TestHindsightTakesAFixedNumberOfQueries(t *testing.T) {
	t.Parallel()
	s, counter := startCountedServer(t)
	p := s.newProject(t)
	costs := func() string {
		p.try(policyWith())
		return fmt.Sprint(counter.again(func() { p.worth("") }), counter.again(func() { p.try(policyWith()) }))
	}
	p.ship(p.tested(promising("totals")))
	few := costs()
	for range 5 {
		p.ship(p.passed(p.submit(), "totals"))
	}
	wantEqual(t, "the queries of the figures and of a preview", costs(), few)
}
