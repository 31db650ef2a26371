package e2e

import (
	"net/http"
	"strings"
	"testing"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

func TestASpecsQuestionsAreAskedOnceWhoeverPushesIt(t *testing.T) {
	p := parallelProject(t)
	first := p.agent.pushSpec(orders, unsettledSpec).ok()
	question := theOnly(t, first.Questions)
	wantList(t, "what it affects", question.Affects, clauseSaying(p, first, "date").ID)
	again := p.ci.proposeText(orders, 0, "\ufeff"+strings.ReplaceAll(unsettledSpec, "\n", "\r\n")).ok()
	wantEqual(t, "the version", again.Version, 1)

	post[api.Question](p.requester, "/questions/"+question.ID+"/answers", api.NewAnswer{Digest: question.Digest, Text: "UTC"}).ok()
	edited := p.ci.pushSpec(orders, "<!-- moved -->\n\n"+strings.Replace(unsettledSpec, "total", "sum", 1)).ok()
	wantEqual(t, "the only question", theOnly(t, edited.Questions).Status, contract.Answered)
	wantEqual(t, "the place", *clauseSaying(p, edited, "sum").Place, api.Place{File: "spec.md", Line: 9})
	wantEqual(t, "the way in", edited.Via.Way, record.ViaFile)
}

func TestAQuestionThatASpecRaisesCannotBeWithdrawn(t *testing.T) {
	p := parallelProject(t)
	question := theOnly(t, p.agent.pushSpec(orders, ordersSpec+strayDemand).ok().Questions)
	p.agent.proposeText(orders, 1, strings.Replace(p.agent.contract(orders).ok().YAML, "total", "sum", 1)).ok()
	p.agent.withdrawQuestion(question).refused(problem.Conflict)

	p.agent.pushSpec(orders, ordersSpec).ok()
	p.agent.withdrawQuestion(question).ok()
	found := p.ci.matchSpec(ordersSpec + strayDemand)
	wantTrue(t, "the file that raises it is proposed anew", found.Proposed)
	p.requester.dismiss(theOnly(t, stillOpen(p.agent.contract(orders).ok()))).ok()
	p.requester.accept(p.agent.contract(orders).ok()).ok()
	wantEqual(t, "the version that it then stands for", p.ci.matchSpec(ordersSpec+strayDemand).Version, found.Version)
}

func TestChecksAddedToASpecsObligationSurvive(t *testing.T) {
	p := parallelProject(t)
	first := p.agent.pushSpec(orders, ordersSpec).ok()
	total, date := clauseSaying(p, first, "total"), clauseSaying(p, first, "date")
	doc := contract.Document{Title: first.Title, Terms: first.Terms, Obligations: []contract.Obligation{*total.Obligation, *date.Obligation}}
	doc.Obligations[0].Checks = []contract.Check{{ID: "sums", Method: contract.Test, Match: []string{"*sums*"}}}
	p.requester.accept(p.agent.proposeText(orders, 1, string(mustJSON(doc))).ok()).ok()
	wantEqual(t, "what the file stands for", p.ci.matchSpec(ordersSpec).Version, 2)

	p.testSpecs("id")
	next := p.agent.pushSpec(orders, strings.Replace(ordersSpec, "total", "sum", 1)).ok()
	wantList(t, "what waits", unaccepted(next), total.ID)
	wantEqual(t, "its check", theOnly(t, clauseSaying(p, next, "sum").Obligation.Checks).ID, "sums")
}

func TestPolicyMatchesASpecsIDsInTestNames(t *testing.T) {
	t.Parallel()
	for by, names := range map[string][]string{"id": {"TestFR10", "TestNFR1"}, "key_and_id": {"test_orders_fr_10", "test_refunds_fr_1"}} {
		p := newProject(t)
		p.testSpecs(by)
		v := p.requester.accept(p.agent.pushSpec(orders, ordersSpec).ok()).ok()
		c := p.passed(p.submit(orders), names...)
		satisfied := func(words string) bool {
			return p.ci.checkState(c, production, clauseSaying(p, v, words).ID).Status == gate.Satisfied
		}
		wantTrue(t, by+": only FR-10 is shown", satisfied("date") && !satisfied("total"))
		p.ship(p.passed(c, "TestOrders/FR_1"))
	}
}

func TestAnAppliedChangeIsNotProposedAgain(t *testing.T) {
	p := parallelProject(t)
	requirement := func(name, words string) string {
		return "\n### Requirement: " + name + "\nThe page SHALL " + words + ".\n\n#### Scenario: Opened\n- **WHEN** it opens\n- **THEN** that holds\n"
	}
	p.agent.pushSpec(orders, "# Orders\n\n## Requirements\n"+requirement("Totals", "show totals")).ok()
	added := "## ADDED Requirements\n" + requirement("Dates", "show dates")
	wantEqual(t, "the change", p.ci.matchSpec(added).Version, 2)
	later := p.agent.pushSpec(orders, "## MODIFIED Requirements\n"+requirement("Dates", "show local dates")).ok()
	wantEqual(t, "the clauses", len(later.Clauses), 3)
	found := p.ci.matchSpec(added)
	wantTrue(t, "the first change still stands for its own version", found.Version == 2 && !found.Proposed)
}

func TestAnUploadThatIsNoSpecIsRefused(t *testing.T) {
	p := parallelProject(t)
	wantText(t, "the refusal", p.agent.pushSpec(orders, "# Notes\n\nNothing here.\n").refused(problem.Invalid).Detail, "Spec Kit")
	p.agent.pushSpec(orders, strings.Repeat("x", 1<<20+1)).refused(problem.TooLarge)
	p.agent.pushSpec(orders, ordersSpec).ok()
	send[api.Contract](p.agent, http.MethodPost, "/specs?key="+orders, "text/markdown", []byte(unsettledSpec)).refused(problem.Stale)
}

func TestASpecInACheckoutIsClaimedAndNeverOverwritten(t *testing.T) {
	p := parallelProject(t)
	term := newCheckout(t, "shop", "author@example.test")
	assent := "ASSENT_URL=" + p.server.url + " ASSENT_PROJECT=" + p.key + " ASSENT_TOKEN=" + p.ci.token + " assent "
	term.run(0, "mkdir -p .assent/contracts specs/002-refunds")
	term.write("specs/002-refunds/spec.md", ordersSpec)
	wantText(t, "a push", term.run(0, assent+"contract push specs/002-refunds/spec.md"), "version 1 of 002-refunds")

	term.write(".assent/contracts/orders.md", unsettledSpec)
	term.write(".assent/contracts/README.md", "About these files.")
	term.run(0, "git add . && git commit --quiet --message Spec && "+assent+"submit && "+assent+"submit")
	v := p.agent.contract(orders).ok()
	wantTrue(t, "one version is claimed", v.Version == 1 && v.Build != nil)
	wantEqual(t, "the place", *clauseSaying(p, v, "total").Place, api.Place{File: ".assent/contracts/orders.md", Line: 7})

	question := theOnly(t, v.Questions)
	post[api.Question](p.requester, "/questions/"+question.ID+"/answers", api.NewAnswer{Digest: question.Digest, Text: "The customer's own"}).ok()
	term.run(0, assent+"contract pull orders --force --answers answers.md && "+assent+"contract pull orders --answers answers.md")
	wantText(t, "the answers", term.run(0, "cat answers.md"), "time zone", "> The customer's own")
	wantText(t, "over the user's file", term.run(0, "! "+assent+"contract pull orders --answers specs/002-refunds/spec.md"), "left alone")
	term.run(0, "! "+assent+"contract pull orders --answers .assent/contracts/answers.md")
	wantEqual(t, "what changed", strings.TrimSpace(term.run(0, "git status --short")), "?? answers.md")
	wantText(t, "a push of its YAML", term.run(0, assent+"contract pull orders --to orders.yaml && "+assent+"contract push orders.yaml"), "Nothing changed")
}

func TestAContractInYAMLIsNeverTakenForASpec(t *testing.T) {
	p := parallelProject(t)
	const plain = "title: Orders\nobligations:\n  - id: totals\n    statement: Totals show.\n"
	const headed = "    detail: |\n      ## Requirements\n      ### Requirement: Sums\n      - **FR-001**: It MUST add up.\n"
	for key, text := range map[string]string{
		"headed": plain + headed, "commented": "## Ours\n" + plain + "## The end\n", "marked": "---\n" + plain + headed + "...\n",
	} {
		v := p.agent.proposeText(key, 0, text).ok()
		wantTrue(t, key+" is read as it was written", v.Via == nil && len(v.Questions) == 0)
		wantItems(t, "the clauses of "+key, unaccepted(v), contract.TermsID, "totals")
	}
}
