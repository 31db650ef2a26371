package api_test

import (
	"fmt"
	"net/http"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/base/problem"
	agents "assent/internal/cli/hook"
	"assent/internal/model/access"
	"assent/internal/model/action"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

func TestIncludedVersionsGovernAndRatchet(t *testing.T) {
	p := ParallelProject(t)
	base := p.Propose("base", Promising("logs").OnlyIn("staging"))
	p.Agree(HouseRules, Promising("secure").Including("base@1"))
	c := p.Passed(p.Built(Promising("totals").Including("house-rules@1")), "totals", "secure")
	held := p.Gate(c, Production).Held(reason.ClauseUnaccepted, reason.EvidenceMissing, reason.ApprovalRequired)
	WantEqual(t, "what lacks evidence", ReasonWith(t, held.Reasons, reason.EvidenceMissing).Contract, "base")

	p.Requester.Accept(base).OK()
	question := p.Agent.Ask("base", YesOrNo()).OK()
	p.Gate(p.Passed(c, "logs"), Production).Held(reason.QuestionOpen, reason.ApprovalRequired)
	p.Requester.Dismiss(question).OK()
	p.Ship(c)

	hotfix := p.Passed(p.Submit(), "totals", "secure")
	p.Gate(hotfix, Production).Held(reason.EvidenceMissing, reason.ApprovalRequired)

	without := p.Propose(Orders, Promising("totals"))
	WantText(t, "the accept page", p.Requester.SignIn().Open(api.VersionPath(p.Key, Orders, 2)).Text(), "It no longer includes “house-rules”")
	next := p.Passed(p.Submit(Orders), "totals")
	p.Gate(next, Production).Held(reason.ClauseUnaccepted, reason.ApprovalRequired)
	p.Requester.Accept(without).OK()
	p.Ship(next)
	p.Ship(p.Passed(p.Submit(), "totals"))
	p.WantReplayed()
	verifiesOffline(t, p)
}

func TestTheNewerOfTwoIncludedVersionsGoverns(t *testing.T) {
	p := ParallelProject(t)
	p.Agree("base", Promising("logs"))
	p.Agree(HouseRules, Promising("old").Including("base@1"))
	second := p.Propose(HouseRules, Promising("new"))
	p.Agree("team", Promising("style").Including("house-rules@2"))
	p.Agree(Orders, Promising("totals").Including("house-rules@1"))
	alone := p.Passed(p.Submit(Orders), "totals", "old", "logs")
	both := p.Passed(p.Submit(Orders, "team"), "totals", "style", "new")
	p.Gate(both, Production).Held(reason.ClauseUnaccepted, reason.ApprovalRequired)
	p.Requester.Accept(second).OK()
	p.Gate(alone, Production).Held(reason.ContractSuperseded, reason.ApprovalRequired)
	p.Ship(both)
	p.Gate(alone, Production).Held(reason.EvidenceMissing, reason.ApprovalRequired)

	repinned := p.Propose(Orders, Promising("totals").Including("house-rules@2"))
	WantEqual(t, "what is called out", TheOnly(t, repinned.Clauses[1].Weakenings).Kind, contract.IncludeChanged)
	p.WantReplayed()
}

func TestAnIncludeThatCanNoLongerBeAcceptedNamesItsSuccessor(t *testing.T) {
	p := ParallelProject(t)
	p.Propose(HouseRules, Promising("old"))
	c := p.Passed(p.Built(Promising("totals").Including("house-rules@1")), "totals", "old")
	p.Agree(HouseRules, Promising("new"))
	p.Gate(c, Production).Held(reason.ClauseUnaccepted, reason.ContractSuperseded, reason.ApprovalRequired)
	WantText(t, "what moves it on", p.Agent.Contract(Orders).OK().ReadinessNext, "include version 2")
}

func TestUnsoundIncludesAreRefused(t *testing.T) {
	p := ParallelProject(t)
	p.Propose(Orders, Promising("totals"))
	p.Propose("level-0", Promising("a").Including("orders@1"))
	for level := 1; level < 8; level++ {
		p.Propose(fmt.Sprint("level-", level), Promising("a").Including(fmt.Sprintf("level-%d@1", level-1)))
	}
	p.Requester.Retire(p.Agree("gone", Promising("a"))).OK()
	for pin, why := range map[string]string{
		"orders@1": "cycle", "level-3@1": "cycle", "nothing@1": "no contract nothing", "level-0@2": "no version 2",
		"level-0": "house-rules@2", "level-0@01": "house-rules@2", "level-0@0": "house-rules@2", "gone@1": "retired",
	} {
		WantText(t, pin, p.Agent.Propose(Orders, 1, Promising("totals").Including(pin)).Refused(problem.Invalid).Detail, why)
	}
	WantText(t, "too deep", p.Agent.Propose("top", 0, Promising("a").Including("level-7@1")).Refused(problem.Invalid).Detail, "8 levels")
	WantText(t, "twice", p.Agent.Propose("top", 0, Promising("a").Including("orders@1", "orders@1")).Refused(problem.Invalid).Detail, "already")
	WantEqual(t, "the latest version", p.Agent.Contract(Orders).OK().Version, 1)
}

func TestIncludedTermsBindRuns(t *testing.T) {
	p := ParallelProject(t)
	rules := p.Propose(HouseRules, Promising("secure").WithEffects(OrdinaryEffects()))
	own := contract.Effects{Allow: []action.Permit{{Operation: "list", Target: "account/*"}}}
	c := p.Built(Promising("totals").Including("house-rules@1").WithEffects(own))
	run := p.Agent.StartRun(OnOrders).OK()
	secrets := api.EffectSpec{Operation: "list", Target: "account/ours/secrets"}
	p.Agent.AskEffect(run, secrets).Is(record.EffectDenied, reason.EffectForbidden)
	p.Agent.AskEffect(run, ReadList).Is(record.EffectDenied, reason.ClauseUnaccepted)
	p.Requester.Accept(rules).OK()
	p.Agent.AskEffect(run, ReadList).Is(record.EffectAllowed)

	p.Ship(p.Passed(c, "totals", "secure"))
	released := p.Agent.StartRun(api.NewRun{Release: p.Releases(Production)[0].ID}).OK()
	p.Agent.AskEffect(released, ReadList).Is(record.EffectAllowed)
	p.Agree("other", Promising("a").WithEffects(own))
	other := p.Agent.StartRun(api.NewRun{Contract: "other", Environment: Production}).OK()
	p.Agent.AskEffect(other, secrets).Is(record.EffectDenied, reason.EffectForbidden)
	p.Agent.AskEffect(other, ReadList).Is(record.EffectDenied, reason.EffectNotAllowed)
	p.WantRunsConsistent()
}

func TestRetiringAnIncludedContractTakesAuthorityOverItsIncluders(t *testing.T) {
	p := ParallelProject(t)
	rules := p.Agree(HouseRules, Promising("secure").OnlyIn("staging"))
	c := p.Tested(Promising("totals").Including("house-rules@1"))
	p.MemberWith("sam", api.NewGrant{Role: access.Requester, Environments: []string{"staging"}}).Retire(rules).Refused(problem.Forbidden)
	p.Requester.Retire(rules).OK()
	p.Ship(c)
	p.Propose(Orders, Promising("totals", "sorting").Including("house-rules@1"))
}

func TestAnImportKeepsIncludes(t *testing.T) {
	p, theirs := twoProjects(t)
	theirs.Agree("rules", Promising("secure").WithEffects(contract.Effects{Forbid: []action.Ban{{Operation: "send"}}}))
	own := Promising("totals").Including("rules@1").WithEffects(contract.Effects{Allow: []action.Permit{{Operation: "send", Target: "*"}}})
	theirs.Requester.Dismiss(TheOnly(t, theirs.Propose(Orders, own).Questions)).OK()
	theirs.Requester.Accept(theirs.Agent.Contract(Orders).OK()).OK()
	c := theirs.Passed(theirs.Submit(Orders), "totals", "secure")

	p.CI.Imports(theirs.ImportFile()).Answers(http.StatusCreated)
	p.Requester.Dismiss(TheOnly(t, p.Agent.Contract(Orders).OK().Questions)).OK()
	c = p.Adopt(c)
	p.Gate(c, Production).Held(reason.ClauseUnaccepted, reason.ApprovalRequired)
	p.Requester.Accept(p.Agent.Contract("rules").OK()).OK()
	p.Ship(c)
	verifiesOffline(t, p)

	renumbered := NewProject(t)
	renumbered.Propose("rules", Promising("lax"))
	renumbered.Agent.ProposeText("rules", 1, theirs.Agent.Contract("rules").OK().YAML).OK()
	WantText(t, "the refusal", renumbered.CI.Imports(theirs.ImportFile()).Refused(problem.Conflict).Detail, "includes rules@1")
}

func TestReadinessSaysWhatMovesAVersionOn(t *testing.T) {
	p := ParallelProject(t)
	is := func(version int, state contract.Readiness, words, next string) {
		t.Helper()
		got := p.Agent.Version(Orders, version).OK()
		WantEqual(t, "the readiness", got.Readiness, state)
		WantText(t, "what moves it on", got.ReadinessNext, next)
		WantText(t, "the page", p.Requester.SignIn().Open(api.VersionPath(p.Key, Orders, version)).Text(), words, got.ReadinessNext)
	}
	p.Propose(Orders, ContractOf())
	is(1, contract.Drafted, "Still a draft", "at least one commitment")
	second := p.Propose(Orders, Promising("totals"))
	is(1, contract.Replaced, "No longer current", "version 2")
	is(2, contract.FieldComplete, "not yet agreed", "must accept")
	question := p.Agent.Ask(Orders, YesOrNo()).OK()
	is(2, contract.DispatchBlocked, "Not ready to build", "open question")
	p.Requester.Dismiss(question).OK()
	p.Requester.Accept(second).OK()
	third := p.Propose(Orders, Promising("totals").WithEffects(OrdinaryEffects()))
	is(2, contract.Validated, "Clear and agreed", "")
	is(3, contract.AuthorityInferred, "Asks for new permissions", "general terms")
	p.Requester.Decline(third, "Too much.").OK()
	is(3, contract.DispatchBlocked, "Not ready to build", "declined")
	p.Propose(HouseRules, Promising("secure"))
	p.Agree(Orders, Promising("totals").Including("house-rules@1"))
	is(4, contract.DispatchBlocked, "Included requests", "which it includes")
}

func TestAnIncludedContractProtectsFilesFromARun(t *testing.T) {
	p := ParallelProject(t)
	rules := Promising("secure")
	rules.Scope = &contract.Scope{Protected: []string{"src/keys.go"}}
	p.Agree(HouseRules, rules)
	a := p.Hooked(agents.Claude, string(Promising("totals").Including("house-rules@1").JSON()))
	a.Write("src/list.go").Passes()
	a.Write("src/keys.go").Objects("house-rules protects src/keys.go")
	p.WantReplayed()
}

func TestPushPrintsReadinessAndASpecKeepsIncludes(t *testing.T) {
	p, term := ParallelProject(t), NewTerminal(t, "shop")
	p.Propose(HouseRules, Promising("secure"))
	push := "ASSENT_URL=" + p.Server.URL + " ASSENT_PROJECT=" + p.Key + " ASSENT_TOKEN=" + p.Agent.Token + " assent contract push "
	term.Write("orders.yaml", string(Promising("totals").Including("house-rules@1").JSON()))
	WantText(t, "the push", term.Run(0, push+"orders.yaml"), "A requester must accept version 1")
	term.Write("orders.md", "# Feature Specification: Orders\n\n## Requirements\n\n### Functional Requirements\n\n- **FR-001**: The shop MUST list orders.\n")
	term.Run(0, push+"orders.md --key orders")
	WantList(t, "the includes", p.Agent.Version(Orders, 2).OK().Terms.Includes, "house-rules@1")
}
