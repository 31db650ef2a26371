package e2e

import (
	"crypto/rand"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"assent/internal/api"
	"assent/internal/evidence"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
)

func TestMCPClientFromNPMGetsTheAnswerGivenInTheBrowser(t *testing.T) {
	t.Parallel()
	script, err := filepath.Abs("provider/mcp-agent.js")
	noError(t, err)
	b := openTab(t)
	for _, protocol := range []string{"2025-11-25", "2026-07-28"} {
		t.Run(protocol, func(t *testing.T) {
			p, b := newProject(t), b.in(t)
			p.propose(orders, promising("totals"))
			agent := newTerminal(t, "shop").start(p.exported(p.agent) + "exec node " + quoted(script) + " assent " + protocol + " " + orders)
			agent.await("asked, and it is open")

			b.openInboxOf(p.requester)
			b.press("Answer the question")
			b.sees("Do refunds count towards the total?")
			b.choose("They are left out")
			b.press("Send my answer")
			wantText(t, "what the agent learns", agent.exits(0), "speaks "+protocol, "answered: no, by "+p.requester.claims.Email,
				"assent://projects/"+p.key+"/contracts/"+orders+"/versions/1 now says: They are left out")
		})
	}
}

func TestMCPTakesAnAgentFromProposalToGate(t *testing.T) {
	p := parallelProject(t)
	term := newCheckout(t, "shop", p.email("ada"))
	a := startMCP(term, p.variables(p.agent)...)
	document := string(promising("totals").json())

	a.refused("propose", "invalid: ", `{"contract": %q, "base": 0, "document": "obligations: 7"}`, orders)
	wantEqual(t, "the version", useTool[api.Contract](a, "propose", `{"contract": %q, "base": 0, "document": %q}`, orders, document).Version, 1)
	question := useTool[api.Question](a, "ask", `{"contract": %q, "text": "Do refunds count?"}`, orders)
	wantEqual(t, "the question, unanswered", useTool[api.Question](a, "wait_for_answer", `{"id": %q, "seconds": 0}`, question.ID).Status, contract.Open)
	p.requester.dismiss(question).ok()
	wantEqual(t, "the question, dismissed", useTool[api.Question](a, "wait_for_answer", `{"id": %q}`, question.ID).Status, contract.Dismissed)
	p.requester.accept(p.requester.contract(orders).ok()).ok()
	wantTrue(t, "it reads as accepted", useTool[api.Contract](a, "read_contract", `{"contract": %q}`, orders).Accepted)
	wantEqual(t, "the list", theOnly(t, useTool[api.List[api.ContractSummary]](a, "list_contracts", `{}`).Items).Key, orders)

	candidate := useTool[api.Candidate](a, "submit", `{"contracts": [%q]}`, orders)
	wantTrue(t, "the commit's author is an author", slices.Contains(candidate.Authors, p.email("ada")))
	wantList(t, "the claims", candidate.Contracts, orders+"@1")
	term.write("junit.xml", string(passing("totals")))
	posted := useTool[api.Evidence](a, "post_evidence", `{"candidate": %q, "path": %q}`, candidate.ID, filepath.Join(term.dir, "junit.xml"))
	wantEqual(t, "the grade", posted.Grade, access.SelfReported)
	wantEqual(t, "the verdict", theOnly(t, posted.Results).Verdict, evidence.Satisfies)

	codes := func() []reason.Code {
		return pluck(useTool[api.Evaluation](a, "read_gate", `{"candidate": %q, "environment": %q}`, candidate.ID, production).Reasons,
			func(r reason.Reason) reason.Code { return r.Code })
	}
	wantTrue(t, "the agent's own pass is not enough", len(codes()) > 1)
	p.passed(candidate, "totals")
	wantList(t, "the reasons, once a verifier agrees", codes(), reason.ApprovalRequired)

	term.write("../outside.xml", string(passing("totals")))
	a.refused("post_evidence", "path: ", `{"candidate": %q, "path": "../outside.xml"}`, candidate.ID)
	a.refused("post_evidence", "either a path or content", `{"candidate": %q}`, candidate.ID)
	a.refused("read_contract", "not_found: ", `{"contract": "unknown"}`)
	a.refused("read_contract", "contract", `{}`)
	a.refused("wait_for_answer", "from 0 to 3600", `{"id": %q, "seconds": -1}`, question.ID)
}

func TestMCPSpeaksForNoPerson(t *testing.T) {
	p := parallelProject(t)
	candidate := p.built(contractOf(inWords("tone")))
	a := startMCP(newTerminal(t, "shop"), p.variables(p.requester)...)

	listed, err := a.ListTools(t.Context(), nil)
	noError(t, err)
	wantItems(t, "the tools", pluck(listed.Tools, func(tool *sdk.Tool) string { return tool.Name }),
		"list_contracts", "read_contract", "propose", "ask", "wait_for_answer", "submit", "post_evidence", "read_gate",
		"start_run", "request_effect", "wait_for_effect", "dispatch_effect", "report_outcome", "finish_run")

	attestation := verdictOn(theOnly(t, p.gate(candidate, production).ok().Checks).Check, evidence.Satisfies)
	a.refused("post_evidence", "acts as a person", `{"candidate": %q, "content": %q}`, candidate.ID, attestation)
	wantEqual(t, "the evidence", len(listOf[api.Evidence](p.admin, "/candidates/"+candidate.ID+"/evidence")), 0)
	wantTrue(t, "the same file attests by the API", len(p.requester.upload(candidate, attestation).ok().Results) == 1)

	proposed := useTool[api.Contract](a, "propose", `{"contract": %q, "base": 1, "document": %q}`, orders, promising("totals").json())
	wantTrue(t, "a requester's proposal is not accepted by it", !proposed.Accepted)
}

func TestMCPResourcesNameAnExactVersion(t *testing.T) {
	p := parallelProject(t)
	candidate := p.built(promising("totals"))
	report := p.ci.report(candidate, changesSince(freshRevision(), "src/totals.go")).ok()
	a := startMCP(newTerminal(t, "shop"), p.variables(p.agent)...)
	root := "assent://projects/" + p.key
	versions, reportURI := root+"/contracts/"+orders+"/versions/", root+"/reports/"+report.ID

	wantText(t, "the gate's reply", a.call(false, "read_gate", `{"candidate": %q, "environment": %q}`, candidate.ID, production), reportURI)
	wantText(t, "the report", a.resource(reportURI), "src/totals.go")
	for _, uri := range []string{versions + "1", reportURI} {
		noError(t, a.Subscribe(t.Context(), &sdk.SubscribeParams{URI: uri}))
	}
	told := func(uri string) {
		t.Helper()
		eventually(t, "news of "+uri, func() bool { return len(a.updated) > 0 && <-a.updated == uri })
	}
	p.ship(p.passed(candidate, "totals"))
	p.ship(p.passed(p.having(p.submit()), "totals"))
	told(reportURI)

	p.propose(orders, promising("totals", "delivery-dates"))
	told(versions + "1")
	wantTrue(t, "the first version keeps its text", !strings.Contains(a.resource(versions+"1"), "delivery-dates"))
	wantText(t, "the first version", a.resource(versions+"1"), `"latest":2`)
	wantText(t, "the second version", a.resource(versions+"2"), "delivery-dates")
	listed, err := a.ListResources(t.Context(), nil)
	noError(t, err)
	wantEqual(t, "the listed address", theOnly(t, listed.Resources).URI, versions+"2")

	for _, uri := range []string{versions + "latest", versions + "0", versions + "01", versions + "3", root + "/contracts/" + orders, "assent://projects/other/reports/" + report.ID} {
		_, err := a.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: uri})
		wantTrue(t, uri+" is not found", err != nil && strings.Contains(err.Error(), "not found"))
		wantTrue(t, uri+" takes no subscriber", a.Subscribe(t.Context(), &sdk.SubscribeParams{URI: uri}) != nil)
	}
}

func TestMCPSendsNoSecret(t *testing.T) {
	p := parallelProject(t)
	p.agree(orders, promising("totals"))
	secret := "made-up-" + rand.Text()
	term := newCheckout(t, "shop", p.email("ada"))
	term.write("junit.xml", string(junitReport(caseElement("totals", `<failure message="refused `+secret+`"/>`))))
	term.run(0, "gzip junit.xml && git commit --quiet --allow-empty --message 'Use "+secret+"'")
	a := startMCP(term, slices.Concat(p.variables(p.agent), []string{"SHOP_TOKEN=" + secret})...)

	candidate := useTool[api.Candidate](a, "submit", `{"contracts": [%q]}`, orders)
	wantEqual(t, "the subject", candidate.Subject, "Use ${SHOP_TOKEN}")
	posted := useTool[api.Evidence](a, "post_evidence", `{"candidate": %q, "path": "junit.xml.gz"}`, candidate.ID)
	wantText(t, "the failure", theOnly(t, posted.Failures).Message, "refused ${SHOP_TOKEN}")
	wantEqual(t, "the question", useTool[api.Question](a, "ask", `{"contract": %q, "text": "Is %s right?"}`, orders, secret).Text, "Is ${SHOP_TOKEN} right?")
	p.wantNowhere(secret,
		a.call(true, "read_contract", `{"contract": %q}`, secret),
		a.call(true, "read_contract", `{"contract": "orders", "version": %q}`, secret))
}
