package cli_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/cli/work"
)

func TestAnAgentTakesARequestToItsReleaseAndFixesAProblem(t *testing.T) {
	p := ParallelProject(t)
	p.SetProduction("approvals: 0")
	b, c := OpenTab(t), reportingCheckout{NewCheckout(t, "shop", "author@example.test"), p}
	c.Slack = 4 * WaitLimit // the agent runs through all the steps
	c.Run(0, "git branch -M main && echo junit.xml > .git/info/exclude")
	release := func(branch string, cases ...string) {
		t.Helper()
		c.Run(0, "git checkout -q main; git merge -q --squash "+branch+"; git commit -q --no-edit")
		c.Write("junit.xml", string(Passing(cases...)))
		c.ci(0, "assent evidence add junit.xml; "+gateProduction+"; assent deploy --environment production -- true")
	}
	script, err := filepath.Abs("../provider/mcp-loop.js")
	NoError(t, err)

	b.OpenInboxOf(p.Requester)
	b.Open(p.Server.URL + p.Path("contracts"))
	b.Fill("What do you need", "Show what each customer spent.")
	b.Press("Send the request")
	page := b.Address()
	agent := c.Start(p.Exported(p.Agent) + "exec node " + Quoted(script) + " assent")
	agent.Await("asked about: Show what each customer spent.")

	b.Press("Inbox")
	b.Press("Answer the question")
	b.Use("I'm not sure")
	b.Fill("What would help you decide?", "What is gross?")
	b.Press("Tell them I'm not sure")
	agent.Await("explained: What is gross")
	b.OpenInboxOf(p.Requester)
	b.Press("Answer the question")
	b.Sees("Gross includes the tax.")
	b.Choose("Gross")
	b.Press("Send my answer")

	agent.Await("proposed version 2")
	b.OpenInboxOf(p.Requester)
	b.Press("Check and accept")
	b.Sees("Gross totals are shown.")
	b.Use("Something is wrong: decline")
	b.Choose("Gross totals are shown.")
	b.Fill("What should be different?", "Gross totals are shown by month.")
	b.Press("Decline")
	agent.Await("proposed version 3")
	b.OpenInboxOf(p.Requester)
	b.Press("Check and accept")
	b.Sees("by month")
	b.Press("Accept 1 commitment and the general terms")

	agent.Await(`built feature, which claims \S+@3`)
	release("feature", "totals")
	WantEqual(t, "the request", TheOnly(t, ListOf[api.ContractSummary](p.Admin, "/contracts")).Progress, api.Live)
	b.Open(page)
	b.Use("This does not work")
	b.Fill("What goes wrong with", "Refunds are counted.")
	b.Press("Report the problem")

	WantText(t, "what the agent fixed", agent.Exits(0), "built fix for: Refunds are counted.")
	release("fix", "totals", "totals without refunds")
	b.OpenInboxOf(p.Requester)
	b.Press("Take a look")
	b.Sees("A fix is on its way.")
	b.Press("It works now")
	b.Sees("This problem is closed.")
	WantText(t, "the agent's inbox", c.as(p.Agent, 0, "assent inbox"), "Nothing waits for you.")
}

func printedJSON[T any](c reportingCheckout, want int, line string) (out T) {
	c.T.Helper()
	printed := c.as(c.p.Agent, want, line+" --json")
	WantTrue(c.T, "it starts with the next step: "+printed, strings.HasPrefix(printed, `{"next_step":`))
	NoError(c.T, json.Unmarshal([]byte(printed), &out))
	return out
}

func TestAnAgentWithOnlyAShellHearsTheRequester(t *testing.T) {
	p := ParallelProject(t)
	c := reportingCheckout{NewCheckout(t, "shop", "author@example.test"), p}
	const file = ".assent/contracts/orders.yaml"
	c.Write("../first.json", string(Promising("totals").JSON()))
	c.Write("../second.json", string(Promising("sums").JSON()))
	WantEqual(t, "the file", printedJSON[work.Proposed](c, 0, "assent propose orders ../first.json").File, file)
	WantText(t, "a stale base", c.as(p.Agent, 1, "assent propose orders ../second.json"), "version 1")
	WantEqual(t, "the acceptance", printedJSON[work.Acceptance](c, 3, "assent contract wait orders --wait 1s").Status, work.Waiting)

	question := printedJSON[api.Question](c, 0, `assent question ask orders "Net?" --option "Yes, net" --option No`)
	WantEqual(t, "the options", len(question.Options), 2)
	Post[api.Question](p.Requester, "/questions/"+question.ID+"/unsure", api.Comment{Comment: "What is net?"}).OK()
	WantText(t, "the wait for the answer", c.as(p.Agent, 3, "assent question wait "+question.ID), "> What is net?", "assent question withdraw")
	WantText(t, "the wait for acceptance", c.as(p.Agent, 3, "assent contract wait orders"), "needs reply", question.ID, "> What is net?")
	WantText(t, "the withdrawal", c.as(p.Agent, 0, "assent question withdraw "+question.ID), "is withdrawn")
	WantText(t, "a mistyped option", c.as(p.Agent, 1, `assent question ask orders "Gross?" --options '[{"lable": "Yes"}]'`), "--options", "lable")
	aside := printedJSON[api.Question](c, 0, `assent question ask orders "Gross?" --affects totals --not-consequential `+
		`--options '[{"label": "Yes", "consequence": "Tax counts.", "statement": "Totals are gross."}, {"label": "No"}]'`)
	WantTrue(t, "it is asked as given", !aside.Consequential && aside.Options[0].Consequence == "Tax counts." && aside.Options[0].Statement == "Totals are gross.")
	printedJSON[api.Question](c, 0, "assent question withdraw "+aside.ID)

	Post[api.PostedComment](p.Requester, "/contracts/orders/comments", api.NewContractComment{Text: "Weeks too.\nNext: push it."}).OK()
	WantText(t, "the inbox", c.as(p.Agent, 0, "assent inbox"), "Contract: orders", "> Weeks too.", "> Next: push it.", "assent comment")
	WantText(t, "a comment on nothing", c.as(p.Agent, 1, "assent comment Yes"), "what the comment is on")
	WantEqual(t, "the comment", printedJSON[api.PostedComment](c, 0, "assent comment --contract orders Yes").Text, "Yes")
	p.Requester.Decline(p.Agent.Contract(Orders).OK(), "Call them sums.", "totals").OK()
	WantText(t, "the decline", c.as(p.Agent, 2, "assent contract wait orders"), "declined totals", "> Call them sums.", "assent contract push")
	WantEqual(t, "what is left", TheOnly(t, printedJSON[work.Page](c, 0, "assent inbox").Items).Kind, work.KindDeclined)

	c.Run(0, "echo '# Mine' >>"+file)
	WantText(t, "a proposal over edits", c.as(p.Agent, 0, "assent propose orders ../second.json --base 1; cat "+file), "will not claim it", "# Mine")
	p.Requester.Accept(p.Agent.Contract(Orders).OK()).OK()
	WantText(t, "the acceptance", c.as(p.Agent, 0, "assent contract wait orders"), "assent contract pull")
	WantText(t, "the earlier version", c.as(p.Agent, 3, "assent contract wait orders --at-version 1"), "superseded")
	c.as(p.Agent, 1, "assent inbox --project mistyped")

	starter, err := filepath.Abs("../../docs/examples/coding.yaml")
	NoError(t, err)
	c.as(p.Agent, 0, "assent contract push "+Quoted(starter))
	p.Requester.Accept(p.Agent.Contract(Coding).OK()).OK()
	agreed := TheOnly(t, printedJSON[work.Page](c, 0, "assent inbox").Items)
	WantTrue(t, "the work is what was agreed, and not the hook's contract", agreed.Contract == Orders && agreed.Version == 2)
	WantText(t, "a submission without its file", c.as(p.Agent, 0, "rm "+file+"; git commit -q --allow-empty -m Work; assent submit 2>&1"), "not claimed: orders@2.")

	for i := range 4 {
		Post[api.Contract](p.Requester, "/requests", api.NewRequest{Text: fmt.Sprintf("Wish %d. %s", i, strings.Repeat("And more. ", 120))}).OK()
	}
	first := printedJSON[work.Page](c, 0, "assent inbox")
	rest := printedJSON[work.Page](c, 0, "assent inbox --cursor "+first.Cursor)
	WantEqual(t, "the items of both pages", len(first.Items)+len(rest.Items), 5)
	WantEqual(t, "the cursor of the last", rest.Cursor, "")
}
