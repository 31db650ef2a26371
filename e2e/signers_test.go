package e2e

import (
	"fmt"
	"net/url"
	"slices"
	"testing"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/reason"
)

func TestProvenanceIsHeldToItsCheckAndToTheArtifacts(t *testing.T) {
	p := parallelProject(t)
	p.requester.accept(p.agent.proposeText(orders, 0, `{title: Builds, obligations: [{id: built, statement: Our builder made it., checks: [
  {id: ours, method: provenance, builder: "https://ci.example.test/builder@*", predicate_type: "https://slsa.dev/provenance/v1"},
  {id: verified, method: provenance, predicate_type: "https://slsa.dev/verification_summary/v1"},
  {id: theirs, method: provenance, builder: "https://other.example.test"}]}]}`).ok()).ok()
	c := p.submit(orders)
	trial := func(digest string) gateReply { return p.gate(c, production+"&artifact=image="+digest) }
	posted := p.ci.upload(c, builtFrom(c, ourImage)).ok()
	wantEqual(t, "the check spoken to", theOnly(t, posted.Results).Check, "ours")
	wantText(t, "the warnings", fmt.Sprint(posted.Warnings), "orders/verified, which asks for the predicate type", "orders/theirs, which asks for the builder")

	summary := func(result string) []byte {
		return fmt.Appendf(nil, `{"_type": "https://in-toto.io/Statement/v1", "subject": [{"digest": {"sha256": %q, "gitCommit": %q}}],
 "predicateType": "https://slsa.dev/verification_summary/v1", "predicate": {"verificationResult": %q}}`, ourImage[7:], c.Revision, result)
	}
	own := func(digest string) []byte {
		return fmt.Appendf(nil, `{"results": [{"contract": "orders", "check": "theirs", "verdict": "satisfies", "artifacts": [%q]}]}`, digest)
	}
	p.ci.upload(c, summary("PASSED")).ok()
	p.ci.upload(c, own(otherImage)).ok()
	p.agent.upload(c, own(ourImage)).ok()
	trial(ourImage).held(reason.EvidenceGradeLow, reason.ApprovalRequired)
	p.ci.upload(c, own(ourImage[7:])).ok()
	trial(ourImage).held(reason.ApprovalRequired)
	another, none := trial(otherImage).ok().Reasons[0], p.gate(c, production).ok().Reasons[0]
	wantTrue(t, "a waiver for one artifact is none for another", another.ID != none.ID && another.ID != trial("sha256:00").ok().Reasons[0].ID)
	wantEqual(t, "who names the artifacts", none.ClearedBy, access.Deployer)

	deployer, page := p.member("deployer", access.Deployer).signIn(), p.path("candidates", c.ID, "gate")+"?environment=production"
	wantText(t, "the page", deployer.open(page).text(), "no artifact is named yet", "Try it with this artifact")
	deployer.open(page + "&artifact=" + url.QueryEscape("image="+ourImage)).form("/transitions").submit().follow().answers(200)
	p.reload(theOnly(t, listOf[api.Transition](p.admin, "/transitions"))).held(reason.ApprovalRequired)

	p.agent.upload(c, summary("FAILED")).ok()
	trial(ourImage).held(reason.EvidenceConflict, reason.ApprovalRequired)
}

func TestASignerIsTheProducerOfWhatItSigned(t *testing.T) {
	p := parallelProject(t)
	c, key, admin := p.built(promising("totals")), newKey(t), p.admin.signIn()
	statement := attestedTests(c.Revision, totalsPassed)
	posts := func(file []byte, state api.SignatureState, grade access.Grade, words string) {
		t.Helper()
		e := p.agent.upload(c, file).ok()
		wantEqual(t, "the signature and the grade", []any{e.Attestation.Signature, e.Grade}, []any{state, grade})
		wantText(t, "the page", admin.open(p.path("evidence", e.ID)).text(), words)
	}
	posts(statement, api.Unsigned, access.SelfReported, "not signed")
	posts(key.sign(statement, ""), api.Unchecked, access.SelfReported, "unchecked, and adds nothing")

	admin.open(p.path("signers")).form("/signers").set("name", "builder").set("key", key.public).set("grade", "deterministic").submit().follow().answers(200)
	signer := theOnly(t, listOf[api.Signer](p.agent, "/signers"))
	post[api.Signer](p.admin, "/signers", api.NewSigner{Name: "twin", Key: key.public}).refused(problem.Conflict)
	post[api.Signer](p.admin, "/signers", api.NewSigner{Name: "none", Key: "a key"}).invalid("key")
	p.agent.upload(c, newKey(t).sign(statement, signer.Fingerprint)).invalid("signatures")
	p.agent.upload(c, slices.Concat(statement, newKey(t).sign(statement, signer.Fingerprint))).invalid("signatures")
	posts(slices.Concat(key.sign(statement, ""), statement), api.Unchecked, access.SelfReported, "unchecked")
	posts(p.signer("tester", staging).sign(statement, "tester"), api.Signed, access.Deterministic, "Signed by tester")
	p.gate(c, production).held(reason.EvidenceGradeLow, reason.ApprovalRequired)

	posts(key.sign(statement, ""), api.Signed, access.Deterministic, "Passed on by agent")
	p.agent.upload(c, key.sign(statement, "")).answers(200)
	p.gate(c, production).held(reason.ApprovalRequired)

	p.admin.delete("/signers/" + signer.ID).ok()
	p.gate(c, production).held(reason.ApprovalRequired)
	posts(key.sign(statement, signer.Fingerprint), api.Unchecked, access.SelfReported, "unchecked")
	admin.open(p.path("signers", signer.ID)).form("/signers/" + signer.ID).submit().follow().answers(200)
	p.gate(c, production).held(reason.EvidenceGradeLow, reason.ApprovalRequired)
	post[api.Signer](p.admin, "/signers", api.NewSigner{Name: "again", Key: key.public}).refused(problem.Conflict)
}

func TestAPosterGetsNoMoreFromASignerThanWasSigned(t *testing.T) {
	p := parallelProject(t)
	key := p.signer("tester")
	signed := func(c api.Candidate) []byte { return key.sign(attestedTests(c.Revision, totalsPassed), "") }

	c := p.built(contractOf(inWords("totals").checked(checkDoc{Variants: []string{"pg17"}})))
	for field, value := range map[string]string{"variant": "pg17", "environment": staging, "shard": "1/2", "check": "totals", "control": "true"} {
		p.agent.upload(c, signed(c), field+"="+value).invalid(field)
	}
	labeller := p.verifier(access.Deterministic)
	labeller.upload(c, signed(c), "variant=pg17").ok()
	p.gate(c, production).held(reason.ApprovalRequired)
	p.admin.delete("/tokens/" + labeller.id + "?compromised=true").ok()
	p.gate(c, production).held(reason.EvidenceMissing, reason.ApprovalRequired)

	p.agree(orders, promising("totals"))
	c = p.agent.submit(api.NewCandidate{Revision: freshRevision(), Contracts: []string{orders}, Assumptions: map[string]string{"model": "next"}}).ok()
	wantText(t, "the warning", theOnly(t, p.agent.upload(c, signed(c)).ok().Warnings), "assumptions")
	p.gate(c, production).held(reason.EvidenceGradeLow, reason.ApprovalRequired)
	p.ci.upload(c, signed(c)).ok()
	p.gate(c, production).held(reason.ApprovalRequired)

	// Posting it again, in another wrapping and beside a new statement, makes it no younger.
	c = p.built(contractOf(inWords("totals").checked(checkDoc{MaxAge: "1s"})))
	p.agent.upload(c, signed(c)).ok()
	eventually(t, "the pass expires", func() bool { return p.ci.checkState(c, production, "totals").Status == reason.EvidenceStale })
	p.agent.upload(c, slices.Concat(key.sign(builtFrom(c, ourImage), ""), signed(c))).answers(201)
	p.gate(c, production).held(reason.EvidenceStale, reason.ApprovalRequired)

	c = p.built(contractOf(inWords("all").checked(checkDoc{Match: []string{}})))
	p.agent.upload(c, key.sign(attestedTests(c.Revision, `"result": "FAILED"`), "")).ok()
	p.gate(c, production).rejected(reason.EvidenceViolated, reason.ApprovalRequired)
}
