package api_test

import (
	"net/http"
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

func TestASpecsQuestionsAreAskedOnceWhoeverPushesIt(t *testing.T) {
	p := ParallelProject(t)
	first := p.Agent.PushSpec(Orders, UnsettledSpec).OK()
	question := TheOnly(t, first.Questions)
	WantList(t, "what it affects", question.Affects, ClauseSaying(p, first, "date").ID)
	again := p.CI.ProposeText(Orders, 0, "\ufeff"+strings.ReplaceAll(UnsettledSpec, "\n", "\r\n")).OK()
	WantEqual(t, "the version", again.Version, 1)
	shown := ClauseSaying(p, again, "(to be clarified)")
	sentBack := Post[api.Contract](p.Requester, "/contracts/"+Orders+"/obligations/"+shown.ID, api.Rewording{Base: 1, Statement: shown.Obligation.Statement}).OK()
	WantEqual(t, "the version once the shown words are sent back", sentBack.Version, 1)
	WantText(t, "why CI may not accept it", shown.CanAccept.Why, shown.Obligation.Statement)

	Post[api.Question](p.Requester, "/questions/"+question.ID+"/answers", api.NewAnswer{Digest: question.Digest, Text: "UTC"}).OK()
	edited := p.CI.PushSpec(Orders, "<!-- moved -->\n\n"+strings.Replace(UnsettledSpec, "total", "sum", 1)).OK()
	WantEqual(t, "the only question", TheOnly(t, edited.Questions).Status, contract.Answered)
	WantEqual(t, "the place", *ClauseSaying(p, edited, "sum").Place, api.Place{File: "spec.md", Line: 9})
	WantEqual(t, "the way in", edited.Via.Way, record.ViaFile)
}

func TestAQuestionThatASpecRaisesCannotBeWithdrawn(t *testing.T) {
	p := ParallelProject(t)
	question := TheOnly(t, p.Agent.PushSpec(Orders, OrdersSpec+StrayDemand).OK().Questions)
	p.Agent.ProposeText(Orders, 1, strings.Replace(p.Agent.Contract(Orders).OK().YAML, "total", "sum", 1)).OK()
	p.Agent.WithdrawQuestion(question).Refused(problem.Conflict)

	p.Agent.PushSpec(Orders, OrdersSpec).OK()
	p.Agent.WithdrawQuestion(question).OK()
	found := p.CI.MatchSpec(OrdersSpec + StrayDemand)
	WantTrue(t, "the file that raises it is proposed anew", found.Proposed)
	p.Requester.Dismiss(TheOnly(t, StillOpen(p.Agent.Contract(Orders).OK()))).OK()
	p.Requester.Accept(p.Agent.Contract(Orders).OK()).OK()
	WantEqual(t, "the version that it then stands for", p.CI.MatchSpec(OrdersSpec+StrayDemand).Version, found.Version)
}

func TestChecksAddedToASpecsObligationSurvive(t *testing.T) {
	p := ParallelProject(t)
	first := p.Agent.PushSpec(Orders, OrdersSpec).OK()
	total, date := ClauseSaying(p, first, "total"), ClauseSaying(p, first, "date")
	doc := contract.Document{Title: first.Title, Terms: first.Terms, Obligations: []contract.Obligation{*total.Obligation, *date.Obligation}}
	doc.Obligations[0].Checks = []contract.Check{{ID: "sums", Method: contract.Test, Match: []string{"*sums*"}}}
	p.Requester.Accept(p.Agent.ProposeText(Orders, 1, string(MustJSON(doc))).OK()).OK()
	WantEqual(t, "what the file stands for", p.CI.MatchSpec(OrdersSpec).Version, 2)

	p.TestSpecs("id")
	next := p.Agent.PushSpec(Orders, strings.Replace(OrdersSpec, "total", "sum", 1)).OK()
	WantList(t, "what waits", Unaccepted(next), total.ID)
	WantEqual(t, "its check", TheOnly(t, ClauseSaying(p, next, "sum").Obligation.Checks).ID, "sums")
}

func TestPolicyMatchesASpecsIDsInTestNames(t *testing.T) {
	t.Parallel()
	for by, names := range map[string][]string{"id": {"TestFR10", "TestNFR1"}, "key_and_id": {"test_orders_fr_10", "test_refunds_fr_1"}} {
		p := NewProject(t)
		p.TestSpecs(by)
		v := p.Requester.Accept(p.Agent.PushSpec(Orders, OrdersSpec).OK()).OK()
		c := p.Passed(p.Submit(Orders), names...)
		satisfied := func(words string) bool {
			return p.CI.CheckState(c, Production, ClauseSaying(p, v, words).ID).Status == gate.Satisfied
		}
		WantTrue(t, by+": only FR-10 is shown", satisfied("date") && !satisfied("total"))
		p.Ship(p.Passed(c, "TestOrders/FR_1"))
	}
}

func TestAnAppliedChangeIsNotProposedAgain(t *testing.T) {
	p := ParallelProject(t)
	requirement := func(name, words string) string {
		return "\n### Requirement: " + name + "\nThe page SHALL " + words + ".\n\n#### Scenario: Opened\n- **WHEN** it opens\n- **THEN** that holds\n"
	}
	p.Agent.PushSpec(Orders, "# Orders\n\n## Requirements\n"+requirement("Totals", "show totals")).OK()
	added := "## ADDED Requirements\n" + requirement("Dates", "show dates")
	WantEqual(t, "the change", p.CI.MatchSpec(added).Version, 2)
	later := p.Agent.PushSpec(Orders, "## MODIFIED Requirements\n"+requirement("Dates", "show local dates")).OK()
	WantEqual(t, "the clauses", len(later.Clauses), 3)
	found := p.CI.MatchSpec(added)
	WantTrue(t, "the first change still stands for its own version", found.Version == 2 && !found.Proposed)
}

func TestAnUploadThatIsNoSpecIsRefused(t *testing.T) {
	p := ParallelProject(t)
	WantText(t, "the refusal", p.Agent.PushSpec(Orders, "# Notes\n\nNothing here.\n").Refused(problem.Invalid).Detail, "Spec Kit")
	p.Agent.PushSpec(Orders, strings.Repeat("x", 1<<20+1)).Refused(problem.TooLarge)
	p.Agent.PushSpec(Orders, OrdersSpec).OK()
	Send[api.Contract](p.Agent, http.MethodPost, "/specs?key="+Orders, "text/markdown", []byte(UnsettledSpec)).Refused(problem.Stale)
}

func TestASpecInACheckoutIsClaimedAndNeverOverwritten(t *testing.T) {
	p := ParallelProject(t)
	term := NewCheckout(t, "shop", "author@example.test")
	assent := "ASSENT_URL=" + p.Server.URL + " ASSENT_PROJECT=" + p.Key + " ASSENT_TOKEN=" + p.CI.Token + " assent "
	term.Run(0, "mkdir -p .assent/contracts specs/002-refunds")
	term.Write("specs/002-refunds/spec.md", OrdersSpec)
	WantText(t, "a push", term.Run(0, assent+"contract push specs/002-refunds/spec.md"), "version 1 of 002-refunds")

	term.Write(".assent/contracts/orders.md", UnsettledSpec)
	term.Write(".assent/contracts/README.md", "About these files.")
	term.Run(0, "git add . && git commit --quiet --message Spec && "+assent+"submit && "+assent+"submit")
	v := p.Agent.Contract(Orders).OK()
	WantTrue(t, "one version is claimed", v.Version == 1 && v.Build != nil)
	WantEqual(t, "the place", *ClauseSaying(p, v, "total").Place, api.Place{File: ".assent/contracts/orders.md", Line: 7})

	question := TheOnly(t, v.Questions)
	Post[api.Question](p.Requester, "/questions/"+question.ID+"/answers", api.NewAnswer{Digest: question.Digest, Text: "The customer's own"}).OK()
	term.Run(0, assent+"contract pull orders --force --answers answers.md && "+assent+"contract pull orders --answers answers.md")
	WantText(t, "the answers", term.Run(0, "cat answers.md"), "time zone", "> The customer's own")
	WantText(t, "over the user's file", term.Run(0, "! "+assent+"contract pull orders --answers specs/002-refunds/spec.md"), "left alone")
	term.Run(0, "! "+assent+"contract pull orders --answers .assent/contracts/answers.md")
	WantEqual(t, "what changed", strings.TrimSpace(term.Run(0, "git status --short")), "?? answers.md")
	WantText(t, "a push of its YAML", term.Run(0, assent+"contract pull orders --to orders.yaml && "+assent+"contract push orders.yaml"), "Nothing changed")
}

func TestAContractInYAMLIsNeverTakenForASpec(t *testing.T) {
	p := ParallelProject(t)
	const plain = "title: Orders\nobligations:\n  - id: totals\n    statement: Totals show.\n"
	const headed = "    detail: |\n      ## Requirements\n      ### Requirement: Sums\n      - **FR-001**: It MUST add up.\n"
	for key, text := range map[string]string{
		"headed": plain + headed, "commented": "## Ours\n" + plain + "## The end\n", "marked": "---\n" + plain + headed + "...\n",
	} {
		v := p.Agent.ProposeText(key, 0, text).OK()
		WantTrue(t, key+" is read as it was written", v.Via == nil && len(v.Questions) == 0)
		WantItems(t, "the clauses of "+key, Unaccepted(v), contract.TermsID, "totals")
	}
}
