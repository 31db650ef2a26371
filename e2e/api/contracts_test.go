package api_test

import (
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/rules/gate"
)

func TestContractInPlainWordsTakesTheDefaults(t *testing.T) {
	p := ParallelProject(t)
	version := p.Requester.ProposeText(Orders, 0, PlainContract).Answers(201)
	totals := version.Clauses[0].Obligation
	WantEqual(t, "the risk", version.Terms.Risk, contract.Standard)
	WantEqual(t, "the origin", totals.Origin, contract.Inferred)
	WantEqual(t, "the strength", totals.Strength, contract.Must)
	WantEqual(t, "the check", TheOnly(t, totals.Checks), contract.Check{ID: "totals", Method: contract.Review, MinCases: new(1)})
	WantItems(t, "what waits, though a requester wrote it", Unaccepted(version), "totals", "terms")
}

func TestContractEqualToTheLatestMakesNoVersion(t *testing.T) {
	p := ParallelProject(t)
	p.Agent.ProposeText(Orders, 0, PlainContract).Answers(201)
	p.StoresNothing(func() {
		for _, same := range []string{
			PlainContract,
			"\ufeff# Saved on Windows.\r\nobligations: [{statement: Totals include tax., id: totals}]\r\ntitle: 'Order history'\r\n",
			`{"title": "Order history", "obligations": [{"id": "totals", "statement": "Totals include tax."}]}`,
		} {
			WantEqual(t, "the version", p.Agent.ProposeText(Orders, 1, same).Answers(200).Version, 1)
		}
	})
}

func TestContractBaseMustBeTheLatest(t *testing.T) {
	p := ParallelProject(t)
	first := p.Propose(Orders, Promising("totals"))
	p.Propose(Orders, Promising("sorting"))
	p.StoresNothing(func() {
		for _, base := range []int{0, 1, 3} {
			p.Agent.Propose(Orders, base, Promising("refunds")).Refused(problem.Stale)
		}
	})
	WantEqual(t, "the first version", p.Agent.Version(Orders, 1).OK().Document, first.Document)
}

func TestContractKeepsAndIgnoresExtensionFields(t *testing.T) {
	p := ParallelProject(t)
	p.Requester.Accept(p.Agent.ProposeText(Orders, 0, PlainContract).OK()).OK()
	extended := p.Agent.ProposeText(Orders, 1, PlainContract+"    x-ticket: SHOP-12\nx-approved: {by: everyone}\n").Answers(201)
	WantText(t, "the document", string(extended.Document), "SHOP-12", "everyone")
	WantItems(t, "what waits", Unaccepted(extended))
}

func TestContractDraftCannotBeAcceptedOrReleased(t *testing.T) {
	p := ParallelProject(t)
	draft := p.Propose(Orders, ContractOf())
	WantTrue(t, "it is an unaccepted draft", draft.Draft && !draft.Accepted)
	p.Requester.Accept(draft).Refused(problem.Conflict)
	WantItems(t, "acceptances to do", p.Requester.InboxOf(api.ToAccept))
	p.Gate(p.Submit(Orders), Staging).Held(reason.ClauseUnaccepted)
}

func TestClausesCarryOverWhileUnchanged(t *testing.T) {
	p := ParallelProject(t)
	d := Promising("totals", "sorting")
	WantEqual(t, "the stage before", p.Propose(Orders, d).Stage, gate.Requested)
	WantEqual(t, "the stage after", p.Agree(Orders, d).Stage, gate.Scoped)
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
		{"a rename", func() { d.Obligations[1] = TestedBy("sums") }, []string{"sums", "removed:totals"}},
		{"a removed obligation's return", func() { d.Obligations = append(d.Obligations, TestedBy("totals")) }, []string{"totals"}},
	} {
		row.edit()
		version := p.Propose(Orders, d)
		WantItems(t, "what waits after "+row.name, Unaccepted(version), row.waits...)
		if row.waits != nil {
			WantTrue(t, "accepted", p.Requester.Accept(version).OK().Accepted)
		}
	}
}

func TestRemovalWaitsOnEveryLaterVersion(t *testing.T) {
	p := ParallelProject(t)
	p.Agree(Orders, Promising("totals", "sorting"))
	p.Propose(Orders, Promising("totals", "never-accepted"))
	WantItems(t, "what waits", Unaccepted(p.Propose(Orders, Promising("totals"))), "removed:sorting")
}

func TestCommitmentNamesWhoUnderWhichGrantAndWhat(t *testing.T) {
	p := ParallelProject(t)
	old := p.Propose(Orders, Promising("totals"))
	version := p.Propose(Orders, ContractOf(TestedBy("totals").Saying("Totals leave out tax.")))
	old.Version = version.Version
	p.StoresNothing(func() {
		p.Requester.Accept(old).Refused(problem.Stale)
		p.Requester.PostRaw("/contracts/orders/commitments", `{"version": 2, "clauses": []}`).Invalid("clauses")
	})

	p.Requester.Accept(version, "totals").Answers(201)
	p.Requester.Accept(version, "totals").Answers(200)
	made := TheOnly(t, ListOf[api.Commitment](p.Agent, "/contracts/orders/commitments"))
	WantEqual(t, "who", made.By.Email, p.Email("requester"))
	WantList(t, "under which grant", made.Grants, p.Requester.ID)
	WantEqual(t, "what", made.Digest, version.Clauses[0].Digest)
}

func TestVersionIsOpenUntilALaterOneIsFullyAccepted(t *testing.T) {
	p := ParallelProject(t)
	first, second, third := p.Propose(Orders, Promising("totals")), p.Propose(Orders, Promising("sorting")), p.Propose(Orders, Promising("refunds"))
	p.Requester.Accept(third, "refunds").OK()
	p.Requester.Accept(first).OK()
	p.Gate(p.Passed(p.Submit("orders@1"), "totals"), Staging).Admitted()

	p.Requester.Accept(p.Requester.Contract(Orders).OK()).OK()
	WantEqual(t, "accepting a closed version", p.Requester.Accept(second, "sorting").Status, 409)
	WantEqual(t, "declining a closed version", p.Requester.Decline(second, "No.", "sorting").Status, 409)
}

func TestDeclineSaysWhyAndHoldsUntilAccepted(t *testing.T) {
	p := ParallelProject(t)
	version := p.Propose(Orders, Promising("totals"))
	c := p.Passed(p.Submit(Orders), "totals")
	p.Requester.Accept(version, "terms").OK()
	p.Requester.Decline(version, "", "totals").Invalid("comment")
	p.Requester.Decline(version, "On second thoughts, no.", "terms").Refused(problem.Conflict)
	p.Agent.Decline(version, "Too hard.", "totals").Refused(problem.Forbidden)

	declined := p.Requester.Decline(version, "Say which tax.", "totals").OK()
	WantEqual(t, "the comment", declined.Clauses[0].Declined.Comment, "Say which tax.")
	WantItems(t, "the requester's inbox", p.Requester.Inbox())
	p.Gate(c, Staging).Held(reason.ClauseUnaccepted)

	p.Requester.Accept(version, "totals").OK()
	p.Gate(c, Staging).Admitted()
}

func TestRetiredContractStopsGoverningAndChanging(t *testing.T) {
	p := ParallelProject(t)
	version := p.Agree("returns", Promising("refunds"))
	p.Agree(Orders, Promising("totals"))
	p.CI.Request(p.Passed(p.Submit(Orders, "returns"), "totals", "refunds"), Staging).Admitted()
	c := p.Passed(p.Submit(), "totals")
	p.Gate(c, Staging).Held(reason.EvidenceMissing)

	p.Agent.Retire(version).Refused(problem.Forbidden)
	WantTrue(t, "it shows as retired", p.Requester.Retire(version).OK().Retired != nil)
	p.Gate(c, Staging).Admitted()
	p.Agent.Propose("returns", 1, Promising("exchanges")).Refused(problem.Conflict)
	p.Agent.Ask("returns", YesOrNo()).Refused(problem.Conflict)

	p.Requester.Retire(p.Requester.Contract(Orders).OK()).OK()
	p.Gate(c, Staging).Held(reason.NoContract)
}

func TestMatchFindsTheVersionThatAFileStandsFor(t *testing.T) {
	p := ParallelProject(t)
	match := func(d ContractDoc) api.FoundVersion {
		parsed, err := contract.Parse(d.JSON())
		NoError(t, err)
		files := []api.ContractFile{
			{Key: Orders, Document: d.JSON()}, {Key: Orders, Digest: parsed.Digest},
			{Key: Orders, Document: Promising("other").JSON()}, {Key: Orders, Document: api.TextDocument("title: [")}, {Key: "unknown", Digest: parsed.Digest},
		}
		together := Post[api.List[api.FoundVersion]](p.CI, "/matches", api.FindVersions{Files: files}).OK().Items
		alone := Post[api.FoundVersion](p.CI, "/contracts/orders/match", api.FindVersion{Document: d.JSON()}).OK()
		if alone.Proposed {
			WantEqual(t, "the files that need no proposal", len(together), 0)
		} else {
			WantEqual(t, "the same among other files, by its text and by its digest", together, []api.FoundVersion{alone, alone})
		}
		return alone
	}
	Post[api.List[api.FoundVersion]](p.CI, "/matches", api.FindVersions{Files: []api.ContractFile{{Key: Orders}}}).Refused(problem.Invalid)
	WantEqual(t, "a new file", match(Promising("totals")), api.FoundVersion{Key: Orders, Version: 1, Proposed: true, Claim: true})
	c := p.Tested(Promising("totals"))
	p.Propose(Orders, Promising("totals", "sorting"))
	p.CI.Request(c, Staging).Admitted()
	WantEqual(t, "standing in one environment", match(Promising("totals")), api.FoundVersion{Key: Orders, Version: 1, Claim: true, Unvisited: []string{Production}})
	p.Ship(c)
	WantEqual(t, "standing in all", match(Promising("totals")), api.FoundVersion{Key: Orders, Version: 1})
}
