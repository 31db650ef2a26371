package e2e

// Each test here is a chain of calls that are all allowed, and that together must still not get
// round the gate, or leave someone with no way through it.

import (
	"testing"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/evidence"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

func TestAnUnacceptedVersionShedsNoEarlierClaim(t *testing.T) {
	p := parallelProject(t)
	c := p.built(promising("totals"))
	p.ci.upload(c, failing("totals")).ok()
	narrower := p.propose(orders, promising("totals").onlyIn("nowhere"))
	p.resubmit(c, orders)
	p.gate(c, staging).rejected(reason.EvidenceViolated, reason.ClauseUnaccepted)
	p.requester.accept(narrower).ok()
	p.gate(c, staging).held(reason.NoContract, reason.FailuresUnmatched)
}

func TestAcceptingAnOlderVersionTakesTheAreaOfALaterAcceptance(t *testing.T) {
	p := parallelProject(t)
	privacy := p.memberWith("privacy", api.NewGrant{Role: access.Requester, Areas: []string{"privacy"}})
	loose := p.propose(orders, promising("totals"))
	privacy.accept(p.propose(orders, contractOf(testedBy("totals").inArea("privacy"))), "totals").ok()
	p.requester.accept(loose, "totals").refused(problem.Forbidden)
	privacy.accept(loose, "totals").ok()
}

func TestAcceptingAnOlderVersionTakesTheReachOfLaterTerms(t *testing.T) {
	p := parallelProject(t)
	stager := p.memberWith("stager", api.NewGrant{Role: access.Requester, Environments: []string{staging}})
	narrow := p.propose(orders, promising("totals", "dates").onlyIn(staging))
	stager.accept(narrow, "dates").ok()
	p.requester.accept(p.propose(orders, promising("totals", "dates")), contract.TermsID).ok()
	stager.accept(narrow, "totals").refused(problem.Forbidden)
}

func TestAQuestionOnARevisionReachesEveryEnvironment(t *testing.T) {
	p := parallelProject(t)
	c := p.tested(promising("totals"))
	p.propose("trial", promising("speed").onlyIn(staging))
	question := yesOrNo()
	question.Revision = c.Revision
	asked := p.agent.ask("trial", question).ok()
	p.gate(c, production).held(reason.QuestionOpen, reason.ApprovalRequired)
	p.memberWith("stager", api.NewGrant{Role: access.Requester, Environments: []string{staging}}).dismiss(asked).refused(problem.Forbidden)
	p.requester.dismiss(asked).ok()
}

func TestListingAnObjectorAsAnAuthorSilencesNothing(t *testing.T) {
	p := parallelProject(t)
	c := p.tested(promising("totals"))
	failure := p.ci.upload(c, failing("totals")).ok()
	p.ci.classify(failure, record.TestDefect).ok()
	p.reviewer.classify(failure, record.ImplementationDefect).ok()
	p.agent.submit(api.NewCandidate{Revision: c.Revision, Authors: []string{p.email("reviewer")}}).ok()
	p.gate(c, staging).held(reason.EvidenceConflict)

	c = p.passed(p.submit(orders), "totals")
	tester := p.memberWith("tester", api.NewGrant{Role: access.Verifier, Grade: access.Deterministic})
	tester.upload(c, verdictOn("totals", evidence.Unresolved)).ok()
	p.agent.submit(api.NewCandidate{Revision: c.Revision, Authors: []string{p.email("tester")}}).ok()
	p.gate(c, production).held(reason.EvidenceUnresolved, reason.ApprovalRequired)
}

func TestGoingBackToOldWordingLosesNoFailure(t *testing.T) {
	p := parallelProject(t)
	c := p.tested(promising("totals"))
	p.propose(orders, contractOf(testedBy("totals").saying("The totals are right.")))
	failure := p.ci.upload(p.resubmit(c, orders), failing("totals")).ok()
	wantTrue(t, "the old wording carries over", p.propose(orders, promising("totals")).Accepted)
	p.gate(p.resubmit(c, orders), staging).held(reason.EvidenceConflict)
	p.reviewer.classify(failure, record.EnvironmentDrift).ok()
	p.gate(c, staging).admitted()
}

func TestNamingACheckHidesNoFailure(t *testing.T) {
	p := parallelProject(t)
	c := p.built(promising("totals", "dates"))
	both := resultsFile(resultDoc{Contract: orders, Check: "totals", Verdict: evidence.Satisfies}, resultDoc{Contract: orders, Check: "dates", Verdict: evidence.Violates})
	p.ci.upload(c, both, "check=orders/totals").invalid("check")
	report := p.ci.upload(c, junitReport(passedCase("totals"), failedCase("dates")), "check=orders/totals").ok()
	wantText(t, "the warning", theOnly(t, report.Warnings), "count against no other")
	wantTrue(t, "the reviewer is shown the failure", theOnly(t, report.Failures).Unmatched)
}

func TestAnotherToolsShardIsNoShardOfTheTests(t *testing.T) {
	p := parallelProject(t)
	c := p.built(contractOf(testedBy("totals"), inWords("lint").checked(checkDoc{Method: contract.Analysis})))
	p.ci.upload(c, passing("totals"), "shard=1/2").ok()
	p.ci.upload(c, verdictOn("lint", evidence.Satisfies), "shard=1/2").ok()
	p.ci.upload(c, verdictOn("lint", evidence.Satisfies), "shard=2/2").ok()
	p.gate(c, staging).held(reason.EvidenceUnresolved)
	p.ci.upload(c, passing("other"), "shard=2/2").ok()
	p.gate(c, staging).admitted()
}

func TestSubmittingAgainClearsNoRule(t *testing.T) {
	p := parallelProject(t)
	p.setProduction(`rules: [{name: finished, expr: "!candidate.subject.startsWith('WIP')"}, {name: secure, expr: "'security' in candidate.contracts"}]`)
	c := p.tested(promising("totals"))
	p.agent.submit(api.NewCandidate{Revision: c.Revision, Subject: "WIP: totals"}).ok()
	p.propose("security", promising("nothing").onlyIn("nowhere"))
	p.agent.submit(api.NewCandidate{Revision: c.Revision, Subject: "Totals", Contracts: []string{"security"}}).ok()
	failed := 0
	for _, r := range p.gate(c, production).ok().Reasons {
		if r.Code == reason.RuleFailed {
			failed++
		}
	}
	wantEqual(t, "the rules that fail", failed, 2)
}

func TestAWithdrawnReleaseDoesNotComeBackUnasked(t *testing.T) {
	p := parallelProject(t)
	c := p.tested(promising("totals"))
	released := p.ci.request(c, staging).admitted()
	question := p.agent.ask(orders, yesOrNo()).ok()
	again := p.ci.request(c, staging).held(reason.QuestionOpen)
	p.ci.withdrawRelease(released.Release).ok()
	p.agent.withdrawQuestion(question).ok()
	p.reload(again).hasStatus(record.Cancelled)
	wantEqual(t, "the one release", theOnly(t, p.releases(staging)).Status, api.ReleaseWithdrawn)
}

func TestAWithdrawnReleaseCarriesNoAttestation(t *testing.T) {
	p := parallelProject(t)
	first := p.built(contractOf(inWords("tone")))
	p.requester.upload(first, verdictOn("tone", evidence.Satisfies)).ok()
	released, later := p.ci.request(first, staging).admitted(), p.submit()
	p.gate(later, staging).admitted()
	p.ci.withdrawRelease(released.Release).ok()
	p.gate(later, staging).held(reason.EvidenceMissing)
}

func TestStrikingAClaimLeavesAnEarlierOne(t *testing.T) {
	p := parallelProject(t)
	p.agree(orders, promising("totals"))
	p.propose(orders, promising("totals", "dates"))
	c := p.resubmit(p.submit("orders@2"), "orders@1")
	struck := p.admin.strike(c, api.NewStrike{Contract: "orders@2", Reason: "Another branch's."}).ok()
	wantList(t, "the claims", struck.Contracts, "orders@1")
}

func TestAttestingAgainUnderAWiderGrantCounts(t *testing.T) {
	p := parallelProject(t)
	c, word := p.built(contractOf(inWords("tone"))), verdictOn("tone", evidence.Satisfies)
	reader := p.memberWith("reader", api.NewGrant{Role: access.Reviewer, Environments: []string{staging}})
	reader.upload(c, word).answers(201)
	p.gate(c, production).held(reason.EvidenceGradeLow, reason.ApprovalRequired)
	p.member("reader", access.Reviewer).upload(c, word).answers(201)
	p.gate(c, production).held(reason.ApprovalRequired)
	reader.upload(c, word).answers(200)
}

func TestADryRunSeesAnAdmissionThatNoJobHasMade(t *testing.T) {
	t.Parallel()
	p := startServer(t, "--no-jobs").newProject(t)
	c := p.built(promising("totals"))
	p.ci.request(c, staging).held(reason.EvidenceMissing)
	p.gate(p.submit(), staging).held(reason.NoContract)
	p.passed(c, "totals")
	p.gate(p.submit(), staging).held(reason.EvidenceMissing)
}
