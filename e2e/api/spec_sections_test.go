package api_test

import (
	"strconv"
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/model/contract"
)

func TestWhateverASpecSaysNeedsAccepting(t *testing.T) {
	p := ParallelProject(t)
	const purpose = "## Purpose\n\nCustomers look back.\n\n"
	text := "# Requirements Document\n\n" + purpose + "### User Story 1 - Look back\n\n1. Given an order, then it shows for a year\n\n" +
		"### Edge Cases\n\n- A refund stays listed.\n"
	first := p.Requester.Accept(p.Agent.PushSpec(Orders, text).OK()).OK()
	WantEqual(t, "the title", first.Title, "Orders")
	push := func(old, with string, waits string) string {
		t.Helper()
		text = strings.Replace(text, old, with, 1)
		next := p.Agent.PushSpec(Orders, text).OK()
		WantList(t, "what waits once “"+old+"” is changed", Unaccepted(next), waits)
		page := p.Requester.SignIn().Open(p.Path("contracts", Orders, "versions", strconv.Itoa(next.Version))).Text()
		p.Requester.Accept(next).OK()
		return page
	}
	WantText(t, "the page", push("a year", "a day", "US-1"), "drops a scenario of US-1", "for a year")
	WantText(t, "the page", push("stays listed", "is hidden", contract.TermsID), "What changed", "Edge Cases", "A refund is hidden.")
	push(purpose, "", contract.TermsID)
}
