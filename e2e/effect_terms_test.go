package e2e

import (
	"encoding/json"
	"testing"

	"assent/internal/api"
	"assent/internal/model/contract"
)

// permitting is a contract of one tested obligation, with an effects section in YAML's flow style.
func permitting(effects string) string {
	return "title: Orders\neffects: " + effects + "\nobligations:\n  - id: totals\n    statement: Totals are right.\n" +
		"    checks: [{id: totals, method: test}]\n"
}

func TestAContractsEffectsAreShownAndLooseningThemIsCalledOut(t *testing.T) {
	p := parallelProject(t)
	p.agent.proposeText(orders, 0, permitting("{allow: [{operation: read}]}")).invalid("effects.allow[0].target")

	first := p.agent.proposeText(orders, 0, permitting(`{
    allow: [{operation: shell, target: "go test*"}, {operation: migrate, target: db/reports, approval: required}],
    forbid: [{operation: fetch}], verify: [No row is lost.], budget: {effects: 20, time: 2h, cost: 1.5}}`)).ok()
	v := p.requester.signIn()
	shown := []string{"Run any command that starts with “go test”.", "needs an approval to", "Do “migrate” on “db/reports”.",
		"Fetch anything.", "No row is lost.", "At most 20 effects, 2 hours and a cost of 1.5"}
	wantPlainWords(t, v.open(first.URL).says(shown...))
	wantPlainWords(t, v.open(first.URL+"/versions/1").says(shown...))
	p.requester.accept(first).ok()

	post[api.Contract](p.requester, "/contracts/orders/obligations/totals", json.RawMessage(`{"base": 1, "statement": "Totals include tax."}`)).ok()
	v.open(first.URL).form("/obligations").set("statement", "Dates are local.").submit().follow().says(shown...)
	edited := p.agent.contract(orders).ok()
	wantList(t, "what the edits leave to accept", unaccepted(edited), "totals", edited.Clauses[1].ID)

	looser := p.agent.proposeText(orders, edited.Version, permitting(`{
    allow: [{operation: shell, target: "*"}, {operation: migrate, target: db/reports}], budget: {effects: 30, time: 2h, cost: 1}}`)).ok()
	wantList(t, "the terms' weakenings", pluck(looser.Clauses[1].Weakenings, func(w contract.Weakening) contract.WeakeningKind { return w.Kind }),
		contract.WiderEffects, contract.ForbidDropped, contract.ApprovalDropped, contract.ConditionDropped, contract.LargerBudget)
	wantPlainWords(t, v.open(looser.URL+"/versions/4").says("A run may now run any command, without asking anyone.", "no longer always forbidden to fetch anything.",
		"no longer always takes an approval to do “migrate” on “db/reports”.", "“No row is lost.”", "goes up from 20 to 30."))
}

func TestThePolicyPageSaysWhatIsAskedOfEffects(t *testing.T) {
	p := parallelProject(t)
	p.setProduction("nonce_ttl: 2m", "observe_within: 3h", `effect_rules: [{name: costly, expr: effect.cost > 9, message: It costs a lot., then: hold}]`)
	wantPlainWords(t, p.requester.signIn().open(p.path("policy")).says("must begin within 2 minutes.", "reported within 3 hours.", "Held for approval: It costs a lot."))
}
