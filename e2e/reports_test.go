package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/service"
)

const workflow = ".github/workflows/ci.yml"

func wantFlaws(t *testing.T, report api.Report, inStaging, inProduction facts.Flaw) {
	t.Helper()
	wantList(t, "the flaws", pluck(report.Standing, func(s api.ReportStanding) facts.Flaw { return facts.Flaw(s.Flaw) }), inStaging, inProduction)
}

func (p *project) reread(report api.Report) api.Report {
	return get[api.Report](p.admin, "/reports/"+report.ID).ok()
}

func TestReportSaysWhereItCounts(t *testing.T) {
	p := parallelProject(t)
	first := p.tested(promising("totals"))
	wantFlaws(t, p.ci.report(first, changesSince(strings.ToUpper(first.Revision))).ok(), facts.OwnBaseline, facts.OwnBaseline)
	wantFlaws(t, p.ci.report(first, changesSince(anyBaseline)).ok(), "", "")
	p.ci.withdrawRelease(p.ship(first).Release).ok()

	c := p.passed(p.submit(), "totals")
	brief := func(environment string) string {
		return get[api.ReportBrief](p.ci, "/candidates/"+c.ID+"/baseline?environment="+environment).ok().Baseline
	}
	wantList(t, "the baselines", []string{brief(staging), brief(production)}, "", first.Revision)
	elsewhere := p.ci.report(c, changesSince(anyBaseline)).ok()
	wantFlaws(t, elsewhere, "", facts.OtherBaseline)
	wantText(t, "the warning", theOnly(t, elsewhere.Warnings), production, api.ShortRevision(first.Revision))

	right := changesSince(first.Revision)
	wantFlaws(t, p.agent.report(c, right).ok(), "", facts.GradeLow)
	wantFlaws(t, p.verifier(access.SeparateContext).report(c, right).ok(), "", facts.GradeLow)
	wantFlaws(t, p.verifier(access.Deterministic, staging).report(c, right).ok(), "", facts.GradeLow)
	p.gate(c, production).held(reason.ReportMissing, reason.ApprovalRequired)
	wantList(t, "the warnings", p.ci.report(c, right).ok().Warnings)
	p.gate(c, production).held(reason.ApprovalRequired)
	wantEqual(t, "the reports", len(listOf[api.Report](p.admin, "/candidates/"+c.ID+"/reports")), 5)
}

func TestRepeatedReportIsMergedUnlessItWouldCountAnew(t *testing.T) {
	p := parallelProject(t)
	first := p.tested(promising("totals"))
	p.ship(first)
	c := p.passed(p.submit(orders), "totals")
	report := p.ci.report(c, changesSince(first.Revision, "b", "+a")).answers(http.StatusCreated)
	again := changesSince(first.Revision, "+a", "b", "b")
	p.ci.request(c, staging).admitted()
	wantEqual(t, "the repeat", p.ci.report(c, again).answers(http.StatusOK).ID, report.ID)

	p.ship(p.passed(p.submit(), "totals"))
	p.ship(first)
	wantFlaws(t, p.reread(report), "", facts.Overtaken)
	p.gate(c, production).held(reason.ReportMissing, reason.ApprovalRequired)
	ids := make([]string, 2)
	together(func() { ids[0] = p.ci.report(c, again).ok().ID }, func() { ids[1] = p.ci.report(c, again).ok().ID })
	wantTrue(t, "one new report is made", ids[0] == ids[1] && ids[0] != report.ID)
	p.gate(c, production).held(reason.ApprovalRequired)
}

func TestReportStaysOvertakenAfterItsOwnRevisionIsReleased(t *testing.T) {
	p := parallelProject(t)
	p.setProduction("waivable: [report_missing]")
	c := p.tested(promising("totals"))
	report := p.ci.report(c, changesSince(anyBaseline)).ok()
	other := p.passed(p.submit(orders), "totals")
	p.ci.withdrawRelease(p.ship(other).Release).ok()
	for range 2 {
		held := p.ci.request(c, production).held(reason.ReportMissing, reason.ApprovalRequired)
		p.ci.withdrawRelease(p.reviewer.waive(held, reason.ReportMissing).admitted().Release).ok()
	}
	wantFlaws(t, p.reread(report), "", facts.Overtaken)

	pool, err := pgxpool.New(t.Context(), p.server.sql(t).Config().ConnString())
	noError(t, err)
	defer pool.Close()
	s, err := service.New(pool, service.Config{})
	noError(t, err)
	tx, err := service.Read(t.Context(), s, service.System(), p.key, func(tx *service.Tx) (*service.Tx, error) {
		return tx, tx.LoadRevisions(t.Context(), c.Revision)
	})
	noError(t, err)
	p.wantReplayed()
	all := p.everyRecord()
	all.Policy, all.Records.Entries = tx.Policy, tx.Records.Entries
	subject := facts.Subject{ReleaseSubject: record.ReleaseSubject{Candidate: c.ID, Revision: c.Revision}, Environment: production}
	wantEqual(t, "the facts", string(mustJSON(tx.Build(subject))), string(mustJSON(all.Build(subject))))
	wantEqual(t, "what was read", tx.Read(c.Revision), all.Read(c.Revision))
}

func TestReportThatComesAfterTheReleaseHoldsNothingThere(t *testing.T) {
	p := parallelProject(t)
	c := p.tested(promising("totals"))
	p.ci.request(c, staging).admitted()
	wantFlaws(t, p.ci.report(c, changesSince(anyBaseline)).ok(), facts.OtherBaseline, "")
	p.gate(c, staging).admitted()
}

func TestDiscreditingAReportClearsNoHold(t *testing.T) {
	p := parallelProject(t)
	c := p.tested(promising("totals"))
	p.agent.report(c, changesSince(anyBaseline, workflow)).ok()
	p.gate(c, production).held(reason.ApprovalRequired)

	analyst := p.memberWith("analyst", api.NewGrant{Role: access.Verifier, Grade: access.Deterministic})
	analyst.report(c, changesSince(anyBaseline, workflow)).ok()
	p.gate(c, production).held(reason.ControlPlaneChanged, reason.ApprovalRequired)
	p.agent.submit(api.NewCandidate{Revision: c.Revision, Authors: api.Names{p.email("analyst")}}).ok()
	p.gate(c, production).held(reason.ReportMissing, reason.ApprovalRequired)

	c, leaked := p.passed(p.submit(orders), "totals"), p.verifier(access.Deterministic)
	report := leaked.report(c, changesSince(anyBaseline, workflow)).ok()
	p.admin.delete("/tokens/" + leaked.id + "?compromised=true").answers(http.StatusNoContent)
	wantFlaws(t, p.reread(report), facts.Compromised, facts.Compromised)
	p.gate(c, production).held(reason.ReportMissing, reason.ApprovalRequired)
}

func TestScopeIsTheUnionOfTheClaims(t *testing.T) {
	p := parallelProject(t)
	guarded := writingOnly("orders/**")
	guarded.Scope.Protected = []string{"billing/keys/**"}
	p.agree(orders, guarded)
	p.agree("mail", writingOnly("mail/**"))
	p.agree("anything", promising("totals"))
	p.agree("trial", promising("totals").onlyIn(staging))
	outside := func(claims ...string) (paths []string) {
		c := p.submit(claims...)
		p.ci.report(c, changesSince(anyBaseline, "orders/a", "mail/b")).ok()
		p.ci.report(c, changesSince(anyBaseline, "-billing/c", "billing/keys/d", "mail/b")).ok()
		for _, r := range p.gate(c, production).ok().Reasons {
			paths = append(paths, r.Paths...)
		}
		return paths
	}
	wantItems(t, "with one claim", outside(orders), "mail/b", "billing/c", "billing/keys/d")
	wantItems(t, "with two", outside(orders, "mail"), "billing/c", "billing/keys/d")
	wantItems(t, "with one that does not govern there", outside(orders, "trial"), "mail/b", "billing/c", "billing/keys/d")
	wantItems(t, "with one that has no scope", outside(orders, "anything"), "billing/keys/d")
	wantItems(t, "with only that", outside("anything"))
	wantItems(t, "with none", outside())
}

func TestReviewClearsOnlyThePathsThatItSaw(t *testing.T) {
	p := parallelProject(t)
	p.setProduction("waivable: [scope_violation, control_plane_changed]")
	c := p.built(writingOnly("orders/**", ".github/**"))
	p.ci.report(c, changesSince(anyBaseline, append(numbered("billing/", 150), numbered(".github/workflows/", 150)...)...)).ok()
	held := p.ci.request(c, production).held(reason.EvidenceMissing, reason.ScopeViolation, reason.ControlPlaneChanged, reason.ApprovalRequired)
	wantText(t, "the reason", reasonWith(t, held.Reasons, reason.ScopeViolation).Message, "billing/000000", "and 147 more")
	p.reviewer.waive(held, reason.ScopeViolation).held(reason.EvidenceMissing)

	p.ci.report(c, changesSince(anyBaseline, "orders/list.go", "billing/000001")).ok()
	p.reload(held).held(reason.EvidenceMissing)
	p.ci.report(c, changesSince(anyBaseline, "billing/last", ".github/workflows/last")).ok()
	p.reload(held).held(reason.EvidenceMissing, reason.ScopeViolation, reason.ControlPlaneChanged)
}

func TestPolicyEditsTheControlPlane(t *testing.T) {
	p := parallelProject(t)
	p.setProduction(`control_plane: {add: [Makefile, web/.gitignore], except: ["**/.gitignore"]}`, "require_report: true")
	c := p.tested(promising("totals").withRisk(contract.Low))
	p.ci.report(c, changesSince(anyBaseline, "Makefile", ".gitignore", "web/.gitignore", workflow, "orders/list.go")).ok()
	wantList(t, "in production", p.gate(c, production).held(reason.ControlPlaneChanged).Reasons[0].Paths, workflow, "Makefile", "web/.gitignore")
	wantList(t, "in staging", p.gate(c, staging).held(reason.ControlPlaneChanged).Reasons[0].Paths, workflow, ".gitignore", "web/.gitignore")
	wantText(t, "the policy's page", p.admin.signIn().open(p.path("policy")).text(), "except to **/.gitignore", "Makefile", "A trusted report must say")

	refusal := p.admin.postPolicy(get[api.Policy](p.admin, "/policy").ok().Version, policyWith("control_plane: {add: [/Makefile]}")).
		invalid("document.environments.production.control_plane.add[0]")
	wantText(t, "the refusal", refusal.Detail, "/Makefile")
}

func TestPagesShowWhatChanged(t *testing.T) {
	p := parallelProject(t)
	c := p.tested(writingOnly("orders/**"))
	in := changesSince(anyBaseline, append(numbered("orders/", 300), "-<b>old</b>.go")...)
	in.Unresolved = []string{"The adapter is chosen at run time."}
	report := p.ci.report(c, in).ok()
	held, v := p.ci.request(c, production).held(reason.ScopeViolation, reason.ApprovalRequired), p.reviewer.signIn()
	for _, address := range []string{p.path("candidates", c.ID), p.path("transitions", held.ID), p.path("reports", report.ID)} {
		text := v.open(address).answers(http.StatusOK).text()
		wantText(t, address, text, "301 files changed", "<b>old</b>.go", "orders/000003", in.Unresolved[0], "Search all 301 files")
		wantTrue(t, address+" leaves out the rest", !strings.Contains(text, "orders/000200"))
	}
	wantText(t, "a search", v.open(p.path("reports", report.ID, "paths")+"?q=000200").text(), "orders/000200")
	wantText(t, "the timeline", v.open(p.path("candidates", c.ID)).text(), "What changed was reported")
	wantText(t, "the lineage", string(mustJSON(held.Lineage)), `"kind":"report"`, `"from":"`+report.ID+`"`)
}

func TestAnotherReportDoesNotExcuseWhatAListedAuthorReported(t *testing.T) {
	p := parallelProject(t)
	d := promising("totals")
	d.Scope = &contract.Scope{Write: []string{"orders/**"}}
	c := p.tested(d)
	p.ci.report(c, changesSince(anyBaseline)).ok()
	p.memberWith("analyst", api.NewGrant{Role: access.Verifier, Grade: access.Deterministic}).report(c, changesSince(anyBaseline, workflow)).ok()
	p.gate(c, production).held(reason.ScopeViolation, reason.ControlPlaneChanged, reason.ApprovalRequired)
	p.agent.submit(api.NewCandidate{Revision: c.Revision, Authors: api.Names{p.email("analyst")}}).ok()
	p.gate(c, production).held(reason.ScopeViolation, reason.ControlPlaneChanged, reason.ApprovalRequired)
}
