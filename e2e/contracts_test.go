package e2e

import (
	"testing"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/rules/gate"
)

const plainContract = `title: Order history
obligations:
  - id: totals
    statement: Totals include tax.
`

func TestContractInPlainWordsTakesTheDefaults(t *testing.T) {
	p := parallelProject(t)
	version := p.requester.proposeText(orders, 0, plainContract).answers(201)
	totals := version.Clauses[0].Obligation
	wantEqual(t, "the risk", version.Terms.Risk, contract.Standard)
	wantEqual(t, "the origin", totals.Origin, contract.Inferred)
	wantEqual(t, "the strength", totals.Strength, contract.Must)
	wantEqual(t, "the check", theOnly(t, totals.Checks), contract.Check{ID: "totals", Method: contract.Review, MinCases: new(1)})
	wantItems(t, "what waits, though a requester wrote it", unaccepted(version), "totals", "terms")
}

func TestContractEqualToTheLatestMakesNoVersion(t *testing.T) {
	p := parallelProject(t)
	p.agent.proposeText(orders, 0, plainContract).answers(201)
	p.storesNothing(func() {
		for _, same := range []string{
			plainContract,
			"\ufeff# Saved on Windows.\r\nobligations: [{statement: Totals include tax., id: totals}]\r\ntitle: 'Order history'\r\n",
			`{"title": "Order history", "obligations": [{"id": "totals", "statement": "Totals include tax."}]}`,
		} {
			wantEqual(t, "the version", p.agent.proposeText(orders, 1, same).answers(200).Version, 1)
		}
	})
}

func TestContractBaseMustBeTheLatest(t *testing.T) {
	p := parallelProject(t)
	first := p.propose(orders, promising("totals"))
	p.propose(orders, promising("sorting"))
	p.storesNothing(func() {
		for _, base := range []int{0, 1, 3} {
			p.agent.propose(orders, base, promising("refunds")).refused(problem.Stale)
		}
	})
	wantEqual(t, "the first version", p.agent.version(orders, 1).ok().Document, first.Document)
}

func TestContractKeepsAndIgnoresExtensionFields(t *testing.T) {
	p := parallelProject(t)
	p.requester.accept(p.agent.proposeText(orders, 0, plainContract).ok()).ok()
	extended := p.agent.proposeText(orders, 1, plainContract+"    x-ticket: SHOP-12\nx-approved: {by: everyone}\n").answers(201)
	wantText(t, "the document", string(extended.Document), "SHOP-12", "everyone")
	wantItems(t, "what waits", unaccepted(extended))
}

func TestContractDraftCannotBeAcceptedOrReleased(t *testing.T) {
	p := parallelProject(t)
	draft := p.propose(orders, contractOf())
	wantTrue(t, "it is an unaccepted draft", draft.Draft && !draft.Accepted)
	p.requester.accept(draft).refused(problem.Conflict)
	wantItems(t, "acceptances to do", p.requester.inboxOf(api.ToAccept))
	p.gate(p.submit(orders), staging).held(reason.ClauseUnaccepted)
}

func TestClausesCarryOverWhileUnchanged(t *testing.T) {
	p := parallelProject(t)
	d := promising("totals", "sorting")
	wantEqual(t, "the stage before", p.propose(orders, d).Stage, gate.Requested)
	wantEqual(t, "the stage after", p.agree(orders, d).Stage, gate.Scoped)
	for _, row := range []struct {
		name  string
		edit  func()
		waits []string
	}{
		{"a title", func() { d.Title = "Past orders" }, nil},
		{"the order", func() { d.Obligations[0], d.Obligations[1] = d.Obligations[1], d.Obligations[0] }, nil},
		{"the intent", func() { d.Intent = "Something else." }, []string{"terms"}},
		{"the risk", func() { d.Risk = contract.Low }, []string{"terms"}},
		{"a detail", func() { d.Obligations[0].Detail = "Newest first." }, []string{"sorting"}},
		{"a strength", func() { d.Obligations[1].Strength = contract.Should }, []string{"totals"}},
		{"a max_age", func() { d.Obligations[0].Checks[0].MaxAge = "9d" }, []string{"sorting"}},
		{"a rename", func() { d.Obligations[1] = testedBy("sums") }, []string{"sums", "removed:totals"}},
		{"a removed obligation's return", func() { d.Obligations = append(d.Obligations, testedBy("totals")) }, []string{"totals"}},
	} {
		row.edit()
		version := p.propose(orders, d)
		wantItems(t, "what waits after "+row.name, unaccepted(version), row.waits...)
		if row.waits != nil {
			wantTrue(t, "accepted", p.requester.accept(version).ok().Accepted)
		}
	}
}

func TestRemovalWaitsOnEveryLaterVersion(t *testing.T) {
	p := parallelProject(t)
	p.agree(orders, promising("totals", "sorting"))
	p.propose(orders, promising("totals", "never-accepted"))
	wantItems(t, "what waits", unaccepted(p.propose(orders, promising("totals"))), "removed:sorting")
}

func TestCommitmentNamesWhoUnderWhichGrantAndWhat(t *testing.T) {
	p := parallelProject(t)
	old := p.propose(orders, promising("totals"))
	version := p.propose(orders, contractOf(testedBy("totals").saying("Totals leave out tax.")))
	old.Version = version.Version
	p.storesNothing(func() {
		p.requester.accept(old).refused(problem.Stale)
		p.requester.postRaw("/contracts/orders/commitments", `{"version": 2, "clauses": []}`).invalid("clauses")
	})

	p.requester.accept(version, "totals").answers(201)
	p.requester.accept(version, "totals").answers(200)
	made := theOnly(t, listOf[api.Commitment](p.agent, "/contracts/orders/commitments"))
	wantEqual(t, "who", made.By.Email, p.email("requester"))
	wantList(t, "under which grant", made.Grants, p.requester.id)
	wantEqual(t, "what", made.Digest, version.Clauses[0].Digest)
}

func TestVersionIsOpenUntilALaterOneIsFullyAccepted(t *testing.T) {
	p := parallelProject(t)
	first, second, third := p.propose(orders, promising("totals")), p.propose(orders, promising("sorting")), p.propose(orders, promising("refunds"))
	p.requester.accept(third, "refunds").ok()
	p.requester.accept(first).ok()
	p.gate(p.passed(p.submit("orders@1"), "totals"), staging).admitted()

	p.requester.accept(p.requester.contract(orders).ok()).ok()
	wantEqual(t, "accepting a closed version", p.requester.accept(second, "sorting").status, 409)
	wantEqual(t, "declining a closed version", p.requester.decline(second, "No.", "sorting").status, 409)
}

func TestDeclineSaysWhyAndHoldsUntilAccepted(t *testing.T) {
	p := parallelProject(t)
	version := p.propose(orders, promising("totals"))
	c := p.passed(p.submit(orders), "totals")
	p.requester.accept(version, "terms").ok()
	p.requester.decline(version, "", "totals").invalid("comment")
	p.requester.decline(version, "On second thoughts, no.", "terms").refused(problem.Conflict)
	p.agent.decline(version, "Too hard.", "totals").refused(problem.Forbidden)

	declined := p.requester.decline(version, "Say which tax.", "totals").ok()
	wantEqual(t, "the comment", declined.Clauses[0].Declined.Comment, "Say which tax.")
	wantItems(t, "the requester's inbox", p.requester.inbox())
	p.gate(c, staging).held(reason.ClauseUnaccepted)

	p.requester.accept(version, "totals").ok()
	p.gate(c, staging).admitted()
}

func TestRetiredContractStopsGoverningAndChanging(t *testing.T) {
	p := parallelProject(t)
	version := p.agree("returns", promising("refunds"))
	p.agree(orders, promising("totals"))
	p.ci.request(p.passed(p.submit(orders, "returns"), "totals", "refunds"), staging).admitted()
	c := p.passed(p.submit(), "totals")
	p.gate(c, staging).held(reason.EvidenceMissing)

	p.agent.retire(version).refused(problem.Forbidden)
	wantTrue(t, "it shows as retired", p.requester.retire(version).ok().Retired != nil)
	p.gate(c, staging).admitted()
	p.agent.propose("returns", 1, promising("exchanges")).refused(problem.Conflict)
	p.agent.ask("returns", yesOrNo()).refused(problem.Conflict)

	p.requester.retire(p.requester.contract(orders).ok()).ok()
	p.gate(c, staging).held(reason.NoContract)
}

func TestMatchFindsTheVersionThatAFileStandsFor(t *testing.T) {
	p := parallelProject(t)
	match := func(d contractDoc) api.FoundVersion {
		return post[api.FoundVersion](p.ci, "/contracts/orders/match", api.FindVersion{Document: d.json()}).ok()
	}
	wantEqual(t, "a new file", match(promising("totals")), api.FoundVersion{Key: orders, Version: 1, Proposed: true, Claim: true})
	c := p.tested(promising("totals"))
	p.propose(orders, promising("totals", "sorting"))
	p.ci.request(c, staging).admitted()
	wantEqual(t, "standing in one environment", match(promising("totals")), api.FoundVersion{Key: orders, Version: 1, Claim: true, Unvisited: []string{production}})
	p.ship(c)
	wantEqual(t, "standing in all", match(promising("totals")), api.FoundVersion{Key: orders, Version: 1})
}
