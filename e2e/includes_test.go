package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"assent/internal/api"
	"assent/internal/base/problem"
	agents "assent/internal/cli/hook"
	"assent/internal/model/access"
	"assent/internal/model/action"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

const houseRules = "house-rules"

func (d contractDoc) including(pins ...string) contractDoc {
	d.Includes = pins
	return d
}

func TestIncludedVersionsGovernAndRatchet(t *testing.T) {
	p := parallelProject(t)
	base := p.propose("base", promising("logs").onlyIn("staging"))
	p.agree(houseRules, promising("secure").including("base@1"))
	c := p.passed(p.built(promising("totals").including("house-rules@1")), "totals", "secure")
	held := p.gate(c, production).held(reason.ClauseUnaccepted, reason.EvidenceMissing, reason.ApprovalRequired)
	wantEqual(t, "what lacks evidence", reasonWith(t, held.Reasons, reason.EvidenceMissing).Contract, "base")

	p.requester.accept(base).ok()
	question := p.agent.ask("base", yesOrNo()).ok()
	p.gate(p.passed(c, "logs"), production).held(reason.QuestionOpen, reason.ApprovalRequired)
	p.requester.dismiss(question).ok()
	p.ship(c)

	hotfix := p.passed(p.submit(), "totals", "secure")
	p.gate(hotfix, production).held(reason.EvidenceMissing, reason.ApprovalRequired)

	without := p.propose(orders, promising("totals"))
	wantText(t, "the accept page", p.requester.signIn().open(api.VersionPath(p.key, orders, 2)).text(), "It no longer includes “house-rules”")
	next := p.passed(p.submit(orders), "totals")
	p.gate(next, production).held(reason.ClauseUnaccepted, reason.ApprovalRequired)
	p.requester.accept(without).ok()
	p.ship(next)
	p.ship(p.passed(p.submit(), "totals"))
	p.wantReplayed()
	verifiesOffline(t, p)
}

func TestTheNewerOfTwoIncludedVersionsGoverns(t *testing.T) {
	p := parallelProject(t)
	p.agree("base", promising("logs"))
	p.agree(houseRules, promising("old").including("base@1"))
	second := p.propose(houseRules, promising("new"))
	p.agree("team", promising("style").including("house-rules@2"))
	p.agree(orders, promising("totals").including("house-rules@1"))
	alone := p.passed(p.submit(orders), "totals", "old", "logs")
	both := p.passed(p.submit(orders, "team"), "totals", "style", "new")
	p.gate(both, production).held(reason.ClauseUnaccepted, reason.ApprovalRequired)
	p.requester.accept(second).ok()
	p.gate(alone, production).held(reason.ContractSuperseded, reason.ApprovalRequired)
	p.ship(both)
	p.gate(alone, production).held(reason.EvidenceMissing, reason.ApprovalRequired)

	repinned := p.propose(orders, promising("totals").including("house-rules@2"))
	wantEqual(t, "what is called out", theOnly(t, repinned.Clauses[1].Weakenings).Kind, contract.IncludeChanged)
	p.wantReplayed()
}

func TestAnIncludeThatCanNoLongerBeAcceptedNamesItsSuccessor(t *testing.T) {
	p := parallelProject(t)
	p.propose(houseRules, promising("old"))
	c := p.passed(p.built(promising("totals").including("house-rules@1")), "totals", "old")
	p.agree(houseRules, promising("new"))
	p.gate(c, production).held(reason.ClauseUnaccepted, reason.ContractSuperseded, reason.ApprovalRequired)
	wantText(t, "what moves it on", p.agent.contract(orders).ok().ReadinessNext, "include version 2")
}

func TestUnsoundIncludesAreRefused(t *testing.T) {
	p := parallelProject(t)
	p.propose(orders, promising("totals"))
	p.propose("level-0", promising("a").including("orders@1"))
	for level := 1; level < 8; level++ {
		p.propose(fmt.Sprint("level-", level), promising("a").including(fmt.Sprintf("level-%d@1", level-1)))
	}
	p.requester.retire(p.agree("gone", promising("a"))).ok()
	for pin, why := range map[string]string{
		"orders@1": "cycle", "level-3@1": "cycle", "nothing@1": "no contract nothing", "level-0@2": "no version 2",
		"level-0": "house-rules@2", "level-0@01": "house-rules@2", "level-0@0": "house-rules@2", "gone@1": "retired",
	} {
		wantText(t, pin, p.agent.propose(orders, 1, promising("totals").including(pin)).refused(problem.Invalid).Detail, why)
	}
	wantText(t, "too deep", p.agent.propose("top", 0, promising("a").including("level-7@1")).refused(problem.Invalid).Detail, "8 levels")
	wantText(t, "twice", p.agent.propose("top", 0, promising("a").including("orders@1", "orders@1")).refused(problem.Invalid).Detail, "already")
	wantEqual(t, "the latest version", p.agent.contract(orders).ok().Version, 1)
}

func TestAnIncludedScopeOnlyProtects(t *testing.T) {
	p := parallelProject(t)
	rules, own := promising("secure"), promising("totals").including("house-rules@1")
	rules.Scope, own.Scope = &contract.Scope{Write: []string{"**"}, Protected: []string{"src/keys/**"}}, &contract.Scope{Write: []string{"src/**"}}
	p.agree(houseRules, rules)
	p.agree(orders, own)
	for path, codes := range map[string][]reason.Code{"src/a": nil, "src/keys/a": {reason.ScopeViolation}, "billing/a": {reason.ScopeViolation}} {
		c := p.passed(p.submit(orders), "totals", "secure")
		p.ci.report(c, changesSince(freshRevision(), path)).ok()
		p.gate(c, production).held(append(codes, reason.ApprovalRequired)...)
	}
}

func TestIncludedTermsBindRuns(t *testing.T) {
	p := parallelProject(t)
	rules := p.propose(houseRules, promising("secure").withEffects(ordinaryEffects()))
	own := contract.Effects{Allow: []action.Permit{{Operation: "list", Target: "account/*"}}}
	c := p.built(promising("totals").including("house-rules@1").withEffects(own))
	run := p.agent.startRun(onOrders).ok()
	secrets := api.EffectSpec{Operation: "list", Target: "account/ours/secrets"}
	p.agent.askEffect(run, secrets).is(record.EffectDenied, reason.EffectForbidden)
	p.agent.askEffect(run, readList).is(record.EffectDenied, reason.ClauseUnaccepted)
	p.requester.accept(rules).ok()
	p.agent.askEffect(run, readList).is(record.EffectAllowed)

	p.ship(p.passed(c, "totals", "secure"))
	released := p.agent.startRun(api.NewRun{Release: p.releases(production)[0].ID}).ok()
	p.agent.askEffect(released, readList).is(record.EffectAllowed)
	p.agree("other", promising("a").withEffects(own))
	other := p.agent.startRun(api.NewRun{Contract: "other", Environment: production}).ok()
	p.agent.askEffect(other, secrets).is(record.EffectDenied, reason.EffectForbidden)
	p.agent.askEffect(other, readList).is(record.EffectDenied, reason.EffectNotAllowed)
	p.wantRunsConsistent()
}

func TestRetiringAnIncludedContractTakesAuthorityOverItsIncluders(t *testing.T) {
	p := parallelProject(t)
	rules := p.agree(houseRules, promising("secure").onlyIn("staging"))
	c := p.tested(promising("totals").including("house-rules@1"))
	p.memberWith("sam", api.NewGrant{Role: access.Requester, Environments: []string{"staging"}}).retire(rules).refused(problem.Forbidden)
	p.requester.retire(rules).ok()
	p.ship(c)
	p.propose(orders, promising("totals", "sorting").including("house-rules@1"))
}

func TestAnImportKeepsIncludes(t *testing.T) {
	p, theirs := twoProjects(t)
	theirs.agree("rules", promising("secure").withEffects(contract.Effects{Forbid: []action.Ban{{Operation: "send"}}}))
	own := promising("totals").including("rules@1").withEffects(contract.Effects{Allow: []action.Permit{{Operation: "send", Target: "*"}}})
	theirs.requester.dismiss(theOnly(t, theirs.propose(orders, own).Questions)).ok()
	theirs.requester.accept(theirs.agent.contract(orders).ok()).ok()
	c := theirs.passed(theirs.submit(orders), "totals", "secure")

	p.ci.imports(theirs.parcel()).answers(http.StatusCreated)
	p.requester.dismiss(theOnly(t, p.agent.contract(orders).ok().Questions)).ok()
	c = p.adopt(c)
	p.gate(c, production).held(reason.ClauseUnaccepted, reason.ApprovalRequired)
	p.requester.accept(p.agent.contract("rules").ok()).ok()
	p.ship(c)
	verifiesOffline(t, p)

	renumbered := newProject(t)
	renumbered.propose("rules", promising("lax"))
	renumbered.agent.proposeText("rules", 1, theirs.agent.contract("rules").ok().YAML).ok()
	wantText(t, "the refusal", renumbered.ci.imports(theirs.parcel()).refused(problem.Conflict).Detail, "includes rules@1")
}

func TestReadinessSaysWhatMovesAVersionOn(t *testing.T) {
	p := parallelProject(t)
	is := func(version int, state contract.Readiness, words, next string) {
		t.Helper()
		got := p.agent.version(orders, version).ok()
		wantEqual(t, "the readiness", got.Readiness, state)
		wantText(t, "what moves it on", got.ReadinessNext, next)
		wantText(t, "the page", p.requester.signIn().open(api.VersionPath(p.key, orders, version)).text(), words, got.ReadinessNext)
	}
	p.propose(orders, contractOf())
	is(1, contract.Drafted, "Still a draft", "at least one commitment")
	second := p.propose(orders, promising("totals"))
	is(1, contract.Replaced, "No longer current", "version 2")
	is(2, contract.FieldComplete, "not yet agreed", "must accept")
	question := p.agent.ask(orders, yesOrNo()).ok()
	is(2, contract.DispatchBlocked, "Not ready to build", "open question")
	p.requester.dismiss(question).ok()
	p.requester.accept(second).ok()
	third := p.propose(orders, promising("totals").withEffects(ordinaryEffects()))
	is(2, contract.Validated, "Clear and agreed", "")
	is(3, contract.AuthorityInferred, "Asks for new permissions", "general terms")
	p.requester.decline(third, "Too much.").ok()
	is(3, contract.DispatchBlocked, "Not ready to build", "declined")
	p.propose(houseRules, promising("secure"))
	p.agree(orders, promising("totals").including("house-rules@1"))
	is(4, contract.DispatchBlocked, "Included requests", "which it includes")
}

func TestAnIncludedContractProtectsFilesFromARun(t *testing.T) {
	p := parallelProject(t)
	rules := promising("secure")
	rules.Scope = &contract.Scope{Protected: []string{"src/keys.go"}}
	p.agree(houseRules, rules)
	a := p.hooked(agents.Claude, string(promising("totals").including("house-rules@1").json()))
	a.write("src/list.go").passes()
	a.write("src/keys.go").objects("house-rules protects src/keys.go")
	p.wantReplayed()
}

func TestPushPrintsReadinessAndASpecKeepsIncludes(t *testing.T) {
	p, term := parallelProject(t), newTerminal(t, "shop")
	p.propose(houseRules, promising("secure"))
	push := "ASSENT_URL=" + p.server.url + " ASSENT_PROJECT=" + p.key + " ASSENT_TOKEN=" + p.agent.token + " assent contract push "
	term.write("orders.yaml", string(promising("totals").including("house-rules@1").json()))
	wantText(t, "the push", term.run(0, push+"orders.yaml"), "Readiness: dispatch_blocked. A requester must accept version 1")
	term.write("orders.md", "# Feature Specification: Orders\n\n## Requirements\n\n### Functional Requirements\n\n- **FR-001**: The shop MUST list orders.\n")
	term.run(0, push+"orders.md --key orders")
	wantList(t, "the includes", p.agent.version(orders, 2).ok().Terms.Includes, "house-rules@1")
}
