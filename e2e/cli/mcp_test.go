package cli_test

import (
	"crypto/rand"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/evidence"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
)

func TestMCPClientFromNPMGetsTheAnswerGivenInTheBrowser(t *testing.T) {
	t.Parallel()
	script, err := filepath.Abs("../provider/mcp-agent.js")
	NoError(t, err)
	b := OpenTab(t)
	for _, protocol := range []string{"2025-11-25", "2026-07-28"} {
		t.Run(protocol, func(t *testing.T) {
			p, b := NewProject(t), b.In(t)
			p.Propose(Orders, Promising("totals"))
			agent := NewTerminal(t, "shop").Start(p.Exported(p.Agent) + "exec node " + Quoted(script) + " assent " + protocol + " " + Orders)
			agent.Await("asked, and it is open")

			b.OpenInboxOf(p.Requester)
			b.Press("Answer the question")
			b.Sees("Do refunds count towards the total?")
			b.Choose("They are left out")
			b.Press("Send my answer")
			WantText(t, "what the agent learns", agent.Exits(0), "speaks "+protocol, "answered: no, by "+p.Requester.Claims.Email,
				"assent://projects/"+p.Key+"/contracts/"+Orders+"/versions/1 now says: They are left out")
		})
	}
}

func TestMCPTakesAnAgentFromProposalToGate(t *testing.T) {
	p := ParallelProject(t)
	term := NewCheckout(t, "shop", p.Email("ada"))
	a := startMCP(term, p.Variables(p.Agent)...)
	document := string(Promising("totals").JSON())

	a.refused("propose", "invalid: ", `{"contract": %q, "base": 0, "document": "obligations: 7"}`, Orders)
	WantEqual(t, "the version", useTool[api.Contract](a, "propose", `{"contract": %q, "base": 0, "document": %q}`, Orders, document).Version, 1)
	question := useTool[api.Question](a, "ask", `{"contract": %q, "text": "Do refunds count?"}`, Orders)
	WantEqual(t, "the question, unanswered", useTool[api.Question](a, "wait_for_answer", `{"id": %q, "seconds": 0}`, question.ID).Status, contract.Open)
	p.Requester.Dismiss(question).OK()
	WantEqual(t, "the question, dismissed", useTool[api.Question](a, "wait_for_answer", `{"id": %q}`, question.ID).Status, contract.Dismissed)
	needless := useTool[api.Question](a, "ask", `{"contract": %q, "text": "Do gifts count?"}`, Orders)
	WantEqual(t, "the question, withdrawn", useTool[api.Question](a, "withdraw_question", `{"id": %q}`, needless.ID).Status, contract.Withdrawn)
	term.Run(0, "git add .assent/contracts/orders.yaml && git commit --quiet --message Promise")
	p.Requester.Accept(p.Requester.Contract(Orders).OK()).OK()
	WantTrue(t, "it reads as accepted", useTool[api.Contract](a, "read_contract", `{"contract": %q}`, Orders).Accepted)
	WantEqual(t, "the list", TheOnly(t, useTool[api.List[api.ContractSummary]](a, "list_contracts", `{}`).Items).Key, Orders)

	candidate := useTool[api.Candidate](a, "submit", `{"contracts": [%q]}`, Orders)
	WantTrue(t, "the commit's author is an author", slices.Contains(candidate.Authors, p.Email("ada")))
	WantList(t, "the claims", candidate.Contracts, Orders+"@1")
	term.Write("junit.xml", string(Passing("totals")))
	posted := useTool[api.Evidence](a, "post_evidence", `{"candidate": %q, "path": %q}`, candidate.ID, filepath.Join(term.Dir, "junit.xml"))
	WantEqual(t, "the grade", posted.Grade, access.SelfReported)
	WantEqual(t, "the verdict", TheOnly(t, posted.Results).Verdict, evidence.Satisfies)

	codes := func() []reason.Code {
		return Pluck(useTool[api.Evaluation](a, "read_gate", `{"candidate": %q, "environment": %q}`, candidate.ID, Production).Reasons,
			func(r reason.Reason) reason.Code { return r.Code })
	}
	WantTrue(t, "the agent's own pass is not enough", len(codes()) > 1)
	p.Passed(candidate, "totals")
	WantList(t, "the reasons, once a verifier agrees", codes(), reason.ApprovalRequired)

	term.Write("../outside.xml", string(Passing("totals")))
	a.refused("post_evidence", "path: ", `{"candidate": %q, "path": "../outside.xml"}`, candidate.ID)
	a.refused("post_evidence", "either a path or content", `{"candidate": %q}`, candidate.ID)
	a.refused("read_contract", "not_found: ", `{"contract": "unknown"}`)
	a.refused("read_contract", "contract", `{}`)
	a.refused("wait_for_answer", "from 0 to 50", `{"id": %q, "seconds": -1}`, question.ID)
}

func TestMCPSpeaksForNoPerson(t *testing.T) {
	p := ParallelProject(t)
	candidate := p.Built(ContractOf(InWords("tone")))
	a := startMCP(NewTerminal(t, "shop"), p.Variables(p.Requester)...)

	listed, err := a.ListTools(t.Context(), nil)
	NoError(t, err)
	WantItems(t, "the tools", Pluck(listed.Tools, func(tool *sdk.Tool) string { return tool.Name }),
		"inbox", "comment", "withdraw_question", "wait_for_acceptance", "pull_contract",
		"list_contracts", "read_contract", "propose", "ask", "wait_for_answer", "submit", "post_evidence", "read_gate", "list_impacts", "raise_impact",
		"start_run", "request_effect", "wait_for_effect", "dispatch_effect", "report_outcome", "finish_run")

	attestation := VerdictOn(TheOnly(t, p.Gate(candidate, Production).OK().Checks).Check, evidence.Satisfies)
	a.refused("post_evidence", "acts as a person", `{"candidate": %q, "content": %q}`, candidate.ID, attestation)
	WantEqual(t, "the evidence", len(ListOf[api.Evidence](p.Admin, "/candidates/"+candidate.ID+"/evidence")), 0)
	WantTrue(t, "the same file attests by the API", len(p.Requester.Upload(candidate, attestation).OK().Results) == 1)

	proposed := useTool[api.Contract](a, "propose", `{"contract": %q, "base": 1, "document": %q}`, Orders, Promising("totals").JSON())
	WantTrue(t, "a requester's proposal is not accepted by it", !proposed.Accepted)
}

func TestMCPResourcesNameAnExactVersion(t *testing.T) {
	p := ParallelProject(t)
	candidate := p.Built(Promising("totals"))
	report := p.CI.Report(candidate, ChangesSince(FreshRevision(), "src/totals.go")).OK()
	a := startMCP(NewTerminal(t, "shop"), p.Variables(p.Agent)...)
	root := "assent://projects/" + p.Key
	versions, reportURI := root+"/contracts/"+Orders+"/versions/", root+"/reports/"+report.ID

	WantText(t, "the gate's reply", a.call(false, "read_gate", `{"candidate": %q, "environment": %q}`, candidate.ID, Production), reportURI)
	WantText(t, "the report", a.resource(reportURI), "src/totals.go")
	for _, uri := range []string{versions + "1", reportURI} {
		NoError(t, a.Subscribe(t.Context(), &sdk.SubscribeParams{URI: uri}))
	}
	told := func(uri string) {
		t.Helper()
		Eventually(t, "news of "+uri, func() bool { return len(a.updated) > 0 && <-a.updated == uri })
	}
	p.Ship(p.Passed(candidate, "totals"))
	p.Ship(p.Passed(p.Having(p.Submit()), "totals"))
	told(reportURI)

	p.Propose(Orders, Promising("totals", "delivery-dates"))
	told(versions + "1")
	WantTrue(t, "the first version keeps its text", !strings.Contains(a.resource(versions+"1"), "delivery-dates"))
	WantText(t, "the first version", a.resource(versions+"1"), `"latest":2`)
	WantText(t, "the second version", a.resource(versions+"2"), "delivery-dates")
	listed, err := a.ListResources(t.Context(), nil)
	NoError(t, err)
	WantEqual(t, "the listed address", TheOnly(t, listed.Resources).URI, versions+"2")

	for _, uri := range []string{versions + "latest", versions + "0", versions + "01", versions + "3", root + "/contracts/" + Orders, "assent://projects/other/reports/" + report.ID} {
		_, err := a.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: uri})
		WantTrue(t, uri+" is not found", err != nil && strings.Contains(err.Error(), "not found"))
		WantTrue(t, uri+" takes no subscriber", a.Subscribe(t.Context(), &sdk.SubscribeParams{URI: uri}) != nil)
	}
}

func TestMCPSendsNoSecret(t *testing.T) {
	p := ParallelProject(t)
	p.Agree(Orders, Promising("totals"))
	secret := "made-up-" + rand.Text()
	term := NewCheckout(t, "shop", p.Email("ada"))
	term.Write("junit.xml", string(JunitReport(CaseElement("totals", `<failure message="refused `+secret+`"/>`))))
	term.Run(0, "gzip junit.xml && git commit --quiet --allow-empty --message 'Use "+secret+"'")
	a := startMCP(term, slices.Concat(p.Variables(p.Agent), []string{"SHOP_TOKEN=" + secret})...)

	candidate := useTool[api.Candidate](a, "submit", `{"contracts": [%q]}`, Orders)
	WantEqual(t, "the subject", candidate.Subject, "Use ${SHOP_TOKEN}")
	posted := useTool[api.Evidence](a, "post_evidence", `{"candidate": %q, "path": "junit.xml.gz"}`, candidate.ID)
	WantText(t, "the failure", TheOnly(t, posted.Failures).Message, "refused ${SHOP_TOKEN}")
	WantEqual(t, "the question", useTool[api.Question](a, "ask", `{"contract": %q, "text": "Is %s right?"}`, Orders, secret).Text, "Is ${SHOP_TOKEN} right?")
	p.WantNowhere(secret,
		a.call(true, "read_contract", `{"contract": %q}`, secret),
		a.call(true, "read_contract", `{"contract": "orders", "version": %q}`, secret))
}
