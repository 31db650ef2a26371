package e2e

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

// attest gives a person's word on the check "totals".
func (c *caller) attest(candidate api.Candidate, verdict evidence.Verdict) reply[api.Evidence] {
	return post[api.Evidence](c, "/candidates/"+candidate.ID+"/attestations", api.NewAttestation{Check: "orders/totals", Verdict: verdict, Summary: "I tried it."})
}

func TestAttestationIsARequestersOrReviewersWord(t *testing.T) {
	p := parallelProject(t)
	c := p.passed(p.built(contractOf(inWords("totals"))), "totals")
	for _, unfit := range []*caller{p.ci, p.agent, p.admin} {
		unfit.attest(c, evidence.Satisfies).refused(problem.Forbidden)
		unfit.upload(c, verdictOn("totals", evidence.Satisfies)).refused(problem.Forbidden)
	}
	p.gate(c, staging).held(reason.EvidenceMissing)

	wantEqual(t, "a reviewer's grade", p.reviewer.upload(c, verdictOn("totals", evidence.Satisfies)).ok().Grade, access.SeparateContext)
	wantEqual(t, "a requester's grade", p.requester.attest(c, evidence.Satisfies).ok().Grade, access.SeparateContext)
	p.ship(c)
}

func TestAttestationByAnAuthorIsSelfReported(t *testing.T) {
	p := parallelProject(t)
	c := p.writtenBy(p.built(contractOf(inWords("totals"))), p.email("requester"))
	wantEqual(t, "the grade", p.requester.attest(c, evidence.Satisfies).ok().Grade, access.SelfReported)
	p.gate(c, production).held(reason.EvidenceGradeLow, reason.ApprovalRequired)
}

func TestAttestationIsNoTestResult(t *testing.T) {
	p := parallelProject(t)
	c := p.built(promising("totals"))
	p.requester.upload(c, verdictOn("totals", evidence.Satisfies)).refused(problem.Forbidden)
	p.reviewer.upload(c, passing("totals")).refused(problem.Forbidden)
	p.gate(c, staging).held(reason.EvidenceMissing)
}

func TestJudgmentNeedsNoMoreThanASeparateContext(t *testing.T) {
	p := parallelProject(t)
	c := p.built(totalsChecked(checkDoc{Method: contract.Judgment}))
	p.verifier(access.SeparateContext).upload(c, passOn("totals", evidence.Grounds{Evaluator: "judge@1"})).ok()
	p.reviewer.approve(p.ci.request(c, production).held(reason.ModelVerdictOnly, reason.ApprovalRequired)).admitted()
}

func TestAttestationOfAReleasedRevisionStandsForLaterOnes(t *testing.T) {
	p := parallelProject(t)
	first := p.built(contractOf(inWords("totals")))
	p.requester.attest(first, evidence.Satisfies).ok()
	p.gate(p.submit(orders), staging).held(reason.EvidenceMissing)

	p.ship(first)
	later := p.submit()
	wantEqual(t, "attested on", p.admin.checkState(later, production, "totals").AttestedOn, first.Revision)
	p.ship(later)
	p.ship(p.submit())
}

func TestAttestationStopsStanding(t *testing.T) {
	t.Parallel()
	for name, row := range map[string]struct {
		check checkDoc
		then  func(*project)
	}{
		"with every_revision": {checkDoc{EveryRevision: true}, func(*project) {}},
		"once reworded": {checkDoc{}, func(p *project) {
			p.agree(orders, contractOf(inWords("totals").saying("Totals leave out tax.")))
		}},
		"once a failure is attested": {checkDoc{}, func(p *project) { p.reviewer.attest(p.submit(), evidence.Violates).ok() }},
		"once expired": {checkDoc{MaxAge: "2s"}, func(p *project) {
			later := p.submit()
			eventually(p.t, "it expires", func() bool { return p.gate(later, production).ok().Checks[0].AttestedOn == "" })
		}},
	} {
		t.Run(name, func(t *testing.T) {
			p := parallelProject(t)
			row.check.Method = contract.Review
			first, onCall := p.built(totalsChecked(row.check)), p.member("on-call", access.Deployer)
			p.requester.attest(first, evidence.Satisfies).ok()
			// An override releases it even if a slow machine has let the attestation expire already.
			onCall.override(onCall.request(first, production).ok()).hasStatus(record.Admitted)
			row.then(p)

			later := p.submit(orders)
			p.gate(later, production).held(reason.EvidenceMissing, reason.ApprovalRequired)
		})
	}
}
