package e2e

import (
	"encoding/json"
	"fmt"
	"testing"

	"assent/internal/api"
	"assent/internal/model/contract"
)

func limitedTo(scope, dependsOn string) string {
	return fmt.Sprintf("title: Orders\nscope: %s\nobligations:\n  - id: totals\n    statement: Totals are right.\n"+
		"    checks: [{id: totals, method: test, depends_on: %s}]\n", scope, dependsOn)
}

func TestAContractsFilesAreShownAndLooseningThemIsCalledOut(t *testing.T) {
	p := parallelProject(t)
	p.agent.proposeText(orders, 0, limitedTo("{write: [../src]}", "[]")).invalid("scope.write[0]")
	p.agent.proposeText(orders, 0, limitedTo("{}", "[/src]")).invalid("obligations[0].checks[0].depends_on[0]")

	first := p.agent.proposeText(orders, 0, limitedTo("{write: [src/**], protected: [src/keys/**]}", "[src/**, go.mod]")).ok()
	v := p.requester.signIn()
	shown := []string{"May add or change anything in src/.", "May delete no file.", "Must not touch anything in src/keys/.", "until anything in src/ or go.mod changes"}
	wantPlainWords(t, v.open(first.URL).says(shown[:3]...))
	wantPlainWords(t, v.open(first.URL+"/versions/1").says(shown[3]).says(shown[:3]...))
	p.requester.accept(first).ok()

	post[api.Contract](p.requester, "/contracts/orders/obligations/totals", json.RawMessage(`{"base": 1, "statement": "Totals include tax."}`)).ok()
	v.open(first.URL).form("/obligations").set("statement", "Dates are local.").submit().follow()
	edited := p.agent.contract(orders).ok()
	wantList(t, "what the edits leave to accept", unaccepted(edited), "totals", edited.Clauses[1].ID)
	wantList(t, "what the check depends on", edited.Clauses[0].Obligation.Checks[0].DependsOn, "src/**", "go.mod")
	wantList(t, "what is protected", edited.Terms.Scope.Protected, "src/keys/**")

	looser := p.agent.proposeText(orders, edited.Version, limitedTo("{write: [src/**, billing/**]}", "[src/**]")).ok()
	kinds := func(c api.Clause) []contract.WeakeningKind {
		return pluck(c.Weakenings, func(w contract.Weakening) contract.WeakeningKind { return w.Kind })
	}
	wantList(t, "the check's weakenings", kinds(looser.Clauses[0]), contract.FewerDependencies)
	wantList(t, "the terms' weakenings", kinds(looser.Clauses[1]), contract.WiderScope, contract.WiderScope)
	wantPlainWords(t, v.open(looser.URL+"/versions/4").says("checked again: go.mod.").says("More files may be changed: billing/**.", "no longer off limits: src/keys/**."))
}
