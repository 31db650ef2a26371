package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/evidence"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

const asControl = "control=true"

func TestControlIsNeitherAPassNorAFailure(t *testing.T) {
	p := parallelProject(t)
	c := p.built(contractOf(testedBy("totals"), inWords("tone")))
	p.requester.upload(c, verdictOn("tone", evidence.Violates), asControl).refused(problem.Invalid)
	p.requester.upload(c, verdictOn("tone", evidence.Satisfies)).ok()
	wantText(t, "the warning", theOnly(t, p.ci.upload(c, passing("totals"), asControl).ok().Warnings), "does not show")
	report := failing("totals", "unrelated")
	control := p.ci.upload(c, report, asControl).ok()
	wantEqual(t, "the stage", p.gate(c, staging).held(reason.EvidenceMissing).Stage, gate.Implemented)

	wantTrue(t, "no failure is stray", control.Control && !slices.ContainsFunc(control.Failures, func(f api.Failure) bool { return f.Unmatched }))
	p.reviewer.classify(control, record.TestDefect).refused(problem.Conflict)
	wantEqual(t, "failing uploads", len(listOf[api.Evidence](p.ci, "/candidates/"+c.ID+"/evidence?verdict=violates")), 0)
	released := p.ship(p.passed(c, "totals"))
	wantTrue(t, "the lineage has no failure", !slices.ContainsFunc(released.Lineage.Nodes, func(n api.Node) bool { return n.State == api.NodeFailed }))
	wantText(t, "its page", p.reviewer.signIn().open(control.URL).answers(200).text(), "This is a control", "Caught the fault")

	wantTrue(t, "the same bytes as a real run are no repeat", p.ci.upload(c, report).ok().ID != control.ID)
	p.gate(c, staging).held(reason.EvidenceConflict, reason.FailuresUnmatched)
}

func TestControlStandsForLaterRevisions(t *testing.T) {
	p := parallelProject(t)
	p.setProduction("negative_controls: true")
	older, first, prober := p.tested(promising("totals")), p.submit(orders), p.verifier(access.Deterministic)
	later := p.passed(p.submit(orders), "totals")
	asked := p.ci.request(later, production).held(reason.ControlMissing, reason.ApprovalRequired)
	control := prober.upload(first, failing("totals"), asControl).ok()

	asked = p.reload(asked).held(reason.ApprovalRequired)
	wantEqual(t, "the control", *asked.Checks[0].Control, gate.Control{Evidence: control.ID, Caught: true, Revision: first.Revision})
	wantTrue(t, "it is in the lineage", slices.Contains(asked.Lineage.Edges, api.Edge{From: control.ID, To: later.ID, Relation: "stands_for"}))
	wantText(t, "the page", p.reviewer.signIn().open(asked.URL).text(), "Caught a deliberate fault back at revision "+api.ShortRevision(first.Revision))
	p.gate(older, production).held(reason.ControlMissing, reason.ApprovalRequired)

	blind := p.passed(p.submit(orders), "totals")
	p.agent.upload(blind, passing("totals"), asControl).ok()
	p.gate(blind, production).held(reason.ApprovalRequired)
	p.ci.upload(blind, passing("totals"), asControl).ok()
	p.gate(blind, production).held(reason.ControlInsensitive, reason.ApprovalRequired)
	p.gate(p.passed(p.submit(orders), "totals"), production).held(reason.ControlInsensitive, reason.ApprovalRequired)

	p.admin.delete("/tokens/" + prober.id + "?compromised=true").answers(204)
	p.reload(asked).held(reason.ControlMissing, reason.ApprovalRequired)

	p.ci.upload(blind, failing("totals"), asControl).ok()
	p.agree(orders, contractOf(testedBy("totals").saying("Totals leave out tax.")))
	p.gate(p.passed(p.submit(orders), "totals"), production).held(reason.ControlMissing, reason.ApprovalRequired)
}

func TestVanishedCasesAreThoseOfTheLastReleaseThatStands(t *testing.T) {
	p := parallelProject(t)
	p.setProduction("watch_cases: true")
	first := p.passed(p.built(promising("totals", "dates")), "totals a", "totals b", "dates")
	p.agent.upload(first, passing("totals on my machine")).ok()
	p.ship(first)
	second := p.passed(p.submit(), "totals a", "dates")
	p.agent.upload(second, passing("totals b")).ok()
	asked := p.ci.request(second, production).held(reason.CasesVanished, reason.ApprovalRequired)
	wantList(t, "the cases", reasonWith(t, asked.Reasons, reason.CasesVanished).Cases, "totals b")
	released := p.reviewer.approve(asked).admitted()
	wantEqual(t, "asking again", p.ci.request(second, production).admitted().ID, released.ID)

	p.agree(orders, promising("totals"))
	third := p.submit(orders)
	p.gate(third, production).held(reason.EvidenceMissing, reason.ApprovalRequired)
	asked = p.ci.request(p.passed(third, "totals a"), production).held(reason.ApprovalRequired)
	p.ci.withdrawRelease(released.Release).ok()
	p.reload(asked).held(reason.CasesVanished, reason.ApprovalRequired)
}

func TestApprovalClearsOnlyTheVanishedCasesThatItSaw(t *testing.T) {
	p := parallelProject(t)
	p.setProduction("watch_cases: true")
	first := p.passed(p.built(promising("totals", "dates")), "totals a", "totals b", "dates")
	p.ship(first)
	asked := p.ci.request(p.passed(p.submit(), "totals a"), production).held(reason.EvidenceMissing, reason.CasesVanished, reason.ApprovalRequired)
	p.reviewer.approve(asked).held(reason.EvidenceMissing)
	p.passed(first, "totals c")
	p.reload(asked).held(reason.EvidenceMissing, reason.CasesVanished)
}

func TestIndependentReviewIsOfThisVeryRevision(t *testing.T) {
	p := parallelProject(t)
	p.setProduction("independent_review: true")
	tested := p.tested(promising("dates"))
	missing := p.reviewer.approve(p.ci.request(tested, production).ok()).held(reason.IndependentReviewMissing)
	wantText(t, "the way out", missing.Reasons[0].Remedy, "revmux", "add a commitment")

	first := p.built(contractOf(inWords("totals")))
	p.requester.attest(first, evidence.Satisfies).ok()
	p.ship(first)

	later := p.writtenBy(p.submit(), p.email("requester"))
	p.requester.attest(later, evidence.Satisfies).ok()
	asked := p.ci.request(later, production).held(reason.IndependentReviewMissing, reason.ApprovalRequired)
	page := p.reviewer.signIn().open(asked.URL)
	wantTrue(t, "the page offers to check it", strings.Contains(page.text(), "I have checked this myself"))
	p.reviewer.attest(later, evidence.Satisfies).ok()
	p.reload(asked).held(reason.ApprovalRequired)
}

func TestCleanRevmuxRunIsAnIndependentReview(t *testing.T) {
	p := parallelProject(t)
	p.setProduction("independent_review: true")
	run := func(reported int, findings string) []byte {
		return fmt.Appendf(nil, `{"sources": {"expected": 2, "reported": %d}, "findings": [%s]}`, reported, findings)
	}
	c, second := p.tested(promising("totals")), p.verifier(access.SeparateContext)
	asked := p.reviewer.approve(p.ci.request(c, production).ok()).held(reason.IndependentReviewMissing)
	p.agent.upload(c, run(2, "")).ok()
	second.upload(c, run(1, "")).ok()
	p.reload(asked).held(reason.IndependentReviewMissing)

	found := second.upload(c, run(2, `{"severity": "major", "title": "The sum overflows.", "file": "sum.go", "line": 3}`)).ok()
	second.upload(c, run(2, "")).ok()
	asked = p.reload(asked).held(reason.IndependentReviewMissing)
	wantList(t, "what to classify", asked.Reasons[0].Evidence, found.ID)
	wantList(t, "the reviewer's inbox", p.reviewer.inbox(), api.ToReview)
	p.reviewer.signIn().open(asked.URL).form("/classifications").set("class", string(record.VerifierDefect)).set("reason", "It cannot overflow.").submit().answers(303)
	p.reload(asked).admitted()
}
