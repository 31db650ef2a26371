package e2e

import (
	"strings"
	"testing"

	"assent/internal/base/problem"
	agents "assent/internal/cli/hook"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
)

// choreWith is the chore with one more parameter, and one more line in its contract.
func choreWith(parameter, line string) string {
	return strings.NewReplacer("parameters:\n", "parameters:\n  - "+parameter+"\n", "contract:\n", "contract:\n  "+line+"\n").Replace(choreText)
}

func TestARuleTakesOnlyListedArgumentsOutsideProse(t *testing.T) {
	t.Parallel()
	for argument, c := range map[string]struct{ text, left string }{
		"pin=other@1":   {choreWith("{name: pin, default: house-rules@1}", `includes: ["{{pin}}"]`), contract.TermsID},
		"where=staging": {choreWith("{name: where, default: production}", `environments: ["{{where}}"]`), contract.TermsID},
		"risk=low":      {strings.Replace(choreText, "type: choice, default: low, values: [low, standard]", "default: high", 1), contract.TermsID},
		"area=legal":    {strings.Replace(choreWith(`{name: area, default: ""}`, "intent: Tidy up."), "statement: Dates", `area: "{{area}}", statement: Dates`, 1), "dates"},
	} {
		t.Run(argument, func(t *testing.T) {
			p := parallelProject(t)
			p.routine()
			p.chore(houseRules)
			p.chore("other")
			p.requester.acceptChore(p.publishChore(c.text)).ok()
			name, _, _ := strings.Cut(argument, "=")
			p.wantLeft(p.chore(orders, argument), "given for "+name, c.left)
			p.wantReplayed()
		})
	}
}

func TestARuleAcceptsNothingThatItsTemplateIncludes(t *testing.T) {
	p := parallelProject(t)
	p.sponsoredBy("requester")
	for key, risk := range map[string]contract.Risk{houseRules: contract.Low, "vault": contract.High} {
		rules := promising("secure")
		rules.Risk = risk
		p.propose(key, rules)
	}
	p.requester.acceptChore(p.publishChore(choreWith("{name: pin, default: house-rules@1, values: [vault@1]}", `includes: ["{{pin}}"]`))).ok()
	wantTrue(t, "the request itself is accepted", p.chore(orders).Accepted)
	built := p.passed(p.submit(orders), "totals", "dates", "secure")
	p.ci.report(built, changesSince(freshRevision(), "docs/a.md")).ok()
	held := p.gate(built, staging).ok()
	wantList(t, "what waits", pluck(held.Reasons, func(r reason.Reason) string { return r.Contract + " " + string(r.Code) }),
		"house-rules clause_unaccepted", "house-rules clause_unaccepted")
	p.wantLeft(p.chore("risky", "pin=vault@1"), "is of high risk", "done", "dates", contract.TermsID)
	p.wantReplayed()
}

func TestARuleDoesNotReplaceAnIncludedVersion(t *testing.T) {
	p := parallelProject(t)
	p.routine()
	p.propose(houseRules, promising("secure"))
	p.agree(orders, promising("totals").including("house-rules@1"))
	p.wantLeft(p.chore(houseRules), "a version that orders includes", "done", "dates", contract.TermsID)
	p.propose("alone", promising("secure"))
	wantTrue(t, "one that nothing includes is accepted", p.chore("alone").Accepted)
	p.wantReplayed()
}

func TestAnUnacceptedNewerPinTakesNothingFromARun(t *testing.T) {
	p := parallelProject(t)
	rules := promising("secure")
	rules.Scope = &contract.Scope{Protected: []string{"src/keys.go"}}
	p.agree(houseRules, rules)
	lax := p.propose(houseRules, promising("secure"))
	p.agree("team", promising("style").including("house-rules@2"))
	a := p.hooked(agents.Claude, string(promising("totals").including("house-rules@1", "team@1").json()))
	a.write("src/list.go").passes()
	a.write("src/keys.go").objects("house-rules protects src/keys.go")
	p.requester.accept(lax).ok()
	a.write("src/keys.go").passes()
	p.wantReplayed()
}

func TestLettingAnIncludeGoTakesItsAreas(t *testing.T) {
	t.Parallel()
	for name, next := range map[string]contractDoc{
		"dropped":  promising("totals"),
		"older":    promising("totals").including("house-rules@1"),
		"narrower": promising("totals").including("house-rules@2").onlyIn(staging),
	} {
		t.Run(name, func(t *testing.T) {
			p := parallelProject(t)
			officer := p.forAreas("officer", access.Requester, "privacy")
			officer.accept(p.propose("base", contractOf(testedBy("consent").inArea("privacy")))).ok()
			p.agree(houseRules, promising("secure"))
			p.agree(houseRules, promising("secure").including("base@1"))
			p.agree(orders, promising("totals").including("house-rules@2"))
			riskier := promising("totals").including("house-rules@2")
			riskier.Risk = contract.High
			p.agree(orders, riskier)
			p.requester.retire(p.requester.contract(orders).ok()).refused(problem.Forbidden)

			version := p.propose(orders, next)
			p.requester.accept(version).refused(problem.Forbidden)
			wantTrue(t, "the area's requester accepts it", officer.accept(version).ok().Accepted)
			p.wantReplayed()
		})
	}
}
