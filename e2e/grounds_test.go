package e2e

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/evidence"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

func recipe(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("..", "docs", "examples", name))
	noError(t, err)
	return data
}

func TestTheManualsRecipesDecideAGate(t *testing.T) {
	p := parallelProject(t)
	p.setProduction("approvals: 0", "negative_controls: true")
	version := p.agent.proposeText("refunds", 0, string(recipe(t, "recipes.yaml"))).ok()
	wantText(t, "the accept page", p.requester.signIn().open(api.VersionPath(p.key, "refunds", 1)).text(), "fail the example “bare refusal”", "only “propext” and “Quot.sound” on trust")
	p.requester.accept(version).ok()
	c, reviewer := p.submit("refunds"), p.reviewer.signIn()

	proof := p.ci.upload(c, recipe(t, "lean-proof.json")).ok()
	wantText(t, "the proof's page", reviewer.open(p.path("evidence", proof.ID)).text(),
		"A refund never exceeds", "Revision "+api.ShortRevision(c.Revision), "lake build", "not the running service", "refund_le_paid", "Lean 4", "propext", "Producer", "Grade", "Passed")
	wantEqual(t, "the proof alone", p.ci.checkState(c, production, "bounded").Status, reason.PremiseOpen)

	review := p.ci.upload(c, recipe(t, "second-model.json")).ok()
	wantEqual(t, "the review, less its fixtures", review.Summary, evidence.Summary{Format: evidence.Assent, Passed: 2, Verdict: evidence.Satisfies})
	wantEqual(t, "its failures", len(review.Failures), 0)
	p.passed(c, "TestRefundTwice")
	p.gate(c, production).held(reason.ModelVerdictOnly, reason.ControlMissing)
	p.ci.upload(c, recipe(t, "break-the-test.json"), "control=true").ok()

	// The policy asks for no approval, and yet one is needed.
	asked := p.ci.request(c, production).held(reason.ModelVerdictOnly)
	wantEqual(t, "the stage", p.gate(c, production).ok().Stage, gate.Tested)
	wantList(t, "the reviewer's inbox", p.reviewer.inbox(), api.ToReview)
	page := reviewer.open(p.path("transitions", asked.ID))
	wantText(t, "the held page", page.text(), "waiting only for approval", "second-model@2027-01", "Read the verdict", "One is needed", "Approve and release")
	page.form("/reviews").submit().answers(http.StatusSeeOther)
	p.reload(asked).admitted()
	wantEqual(t, "the judgment, once approved", p.ci.checkState(c, production, "tone").Status, gate.Satisfied)

	for fixture, says := range map[string]string{`"bare refusal", "status": "passed"`: "misjudged", `"another", "status": "failed"`: "Left out"} {
		next := p.submit("refunds")
		bad := p.ci.upload(next, bytes.Replace(recipe(t, "second-model.json"), []byte(`"bare refusal", "status": "failed"`), []byte(fixture), 1)).ok()
		wantText(t, "the reason", reasonWith(t, p.gate(next, staging).ok().Reasons, reason.EvidenceUnresolved).Message, says, "“bare refusal”")
		p.ci.upload(next, recipe(t, "second-model.json")).ok()
		wantEqual(t, "after a retry", p.ci.checkState(next, staging, "tone").Status, reason.EvidenceUnresolved)
		p.reviewer.classify(bad, record.VerifierDefect).ok()
		wantEqual(t, "once explained", p.ci.checkState(next, staging, "tone").Status, reason.ModelVerdictOnly)
	}
}

func TestWhoMayJudgeAndOnWhatGrounds(t *testing.T) {
	p := parallelProject(t)
	c := p.built(contractOf(byMethod("tone", contract.Judgment, contract.Criteria{}), byMethod("closing", contract.State, contract.Criteria{})))
	status := func(check string) reason.Code { return p.ci.checkState(c, production, check).Status }
	unnamed, named := passOn("tone", evidence.Grounds{}), passOn("tone", evidence.Grounds{Evaluator: "judge@1"})

	p.ci.upload(c, unnamed).invalid("results[0].evaluator")
	p.ci.upload(c, passOn("closing", evidence.Grounds{Premises: []string{"tone", "nothing"}})).invalid("results[0].premises[1]")
	p.ci.upload(c, resultsFile(pluck([]string{"a", "b"}, func(evaluator string) resultDoc {
		return resultDoc{Contract: orders, Check: "tone", Verdict: evidence.Satisfies, Grounds: evidence.Grounds{Evaluator: evaluator}}
	})...)).invalid("results[1].evaluator")
	p.reviewer.upload(c, unnamed).refused(problem.Forbidden)

	editor := p.memberWith("editor", api.NewGrant{Role: access.Verifier, Grade: access.SeparateContext})
	editor.upload(c, named).ok()
	wantEqual(t, "a model's word, passed on by a person", status("tone"), reason.ModelVerdictOnly)
	editor.upload(c, unnamed).ok()
	wantEqual(t, "a person's own", status("tone"), gate.Satisfied)

	posted := p.ci.upload(c, certificateOf("does_not_match", "orders.close")).ok()
	wantEqual(t, "a state that does not match", status("closing"), reason.EvidenceViolated)
	wantText(t, "the certificate's page", p.reviewer.signIn().open(p.path("evidence", posted.ID)).text(), "with AgentSkeptic", "orders.close", "One <b>row</b>.")
}

func mailAsksForAPersonsWord(t *testing.T, p *project, box *mailbox) {
	c := p.built(contractOf(byMethod("tone", contract.Judgment, contract.Criteria{})))
	p.ci.upload(c, passOn("tone", evidence.Grounds{Evaluator: "judge@1"})).ok()
	asked := p.ci.request(c, staging).held(reason.ModelVerdictOnly)
	wantText(t, "the reviewer's mail", box.await(t, p.email("reviewer"), 1)[0].body, "judge@1", p.path("transitions", asked.ID))
}
