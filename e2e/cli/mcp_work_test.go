package cli_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	. "assent/e2e/harness"
	"assent/internal/api"
)

func TestMCPJudgesUncommittedWorkAndWarnsOfAMissingClaim(t *testing.T) {
	p := ParallelProject(t)
	term := NewCheckout(t, "shop", p.Email("ada"))
	term.Run(0, "echo 1 > app.go && git add app.go && git commit --quiet --message App")
	var checks []string
	for n := range 100 {
		checks = append(checks, fmt.Sprintf("rule%dx", n))
	}
	term.Write("../orders.json", string(Promising(checks...).JSON()))
	asAgent := p.Exported(p.Agent)
	term.Run(0, asAgent+"assent contract push ../orders.json")
	a := startMCP(term, p.Variables(p.Agent)...)
	const warning = "accepted, but not claimed: " + Orders + "@1"
	WantTrue(t, "no warning before it is accepted", !strings.Contains(a.call(false, "submit", `{}`), warning))
	p.Requester.Accept(p.Requester.Contract(Orders).OK()).OK()
	WantText(t, "the tool", a.call(false, "submit", `{}`), warning)
	WantText(t, "the command", term.Run(0, asAgent+"assent submit 2>&1"), warning)
	WantTrue(t, "no warning once it is claimed", !strings.Contains(a.call(false, "submit", `{"contracts": [%q]}`, Orders), warning))

	short := func(reply string, parts ...string) {
		t.Helper()
		WantText(t, "the reply", reply, parts...)
		WantTrue(t, "it is short, and starts with the next step: "+reply, len(reply) < 6000 && strings.HasPrefix(reply, `{"next_step":`))
	}
	short(a.call(false, "list_contracts", `{}`), "read_contract")
	term.Write("app.go", "2")
	short(a.call(false, "read_gate", `{"environment": %q}`, Production), "post_evidence", `"outcome":"held"`, `"count":100`, "+snapshot.", `"next":`)
	short(term.Run(3, asAgent+"assent verdict --environment production --json"), "assent evidence add", `"outcome":"held"`, `"count":100`, `"next":`)
	WantText(t, "the command's last page", term.Run(3, asAgent+"assent verdict --environment production --cursor 99"), "evidence_missing (100)")
	short(a.call(false, "read_contract", `{"contract": %q}`, Orders), "only a part", `"next":"1.`)
	short(a.call(false, "read_contract", `{"contract": %q, "cursor": "1.100"}`, Orders))
	a.refused("read_contract", "cursor", `{"contract": %q, "cursor": "100"}`, Orders)
	snapshot := useTool[api.Candidate](a, "submit", `{}`)
	short(a.call(false, "post_evidence", `{"candidate": %q, "content": %q}`, snapshot.ID, Passing(checks...)), `"satisfies":100`)
	short(a.call(false, "read_gate", `{"candidate": %q, "environment": %q}`, snapshot.ID, Production), `"outcome":"ready"`, "Commit it")
	short(term.Run(0, asAgent+"assent verdict --environment production --json"), `"outcome":"ready"`)
	term.Write("app.go", "3")
	short(a.call(false, "read_gate", `{"candidate": %q, "environment": %q}`, snapshot.ID, Production), "changed since this snapshot")
	short(a.call(false, "read_gate", `{"environment": %q}`, Production), `"outcome":"held"`)
	a.refused("read_gate", "cursor", `{"environment": %q, "cursor": "-1"}`, Production)
}

func TestAQAAgentRaisesImpactsAndPostsControls(t *testing.T) {
	p := ParallelProject(t)
	p.Agree(Orders, Promising("totals"))
	term := NewCheckout(t, "shop", p.Email("ada"))
	term.Write("failing.txt", string(Failing("totals")))
	term.Run(0, "mkdir sub deps && echo filter > query && echo deps > .gitignore && touch deps/lib sub/keep && git add . && git commit --quiet --message Filter")
	term.Run(0, "echo all > query && git diff > ../break.patch && git checkout --quiet query")
	a := startMCP(term, p.Variables(p.CI)...)
	candidate := useTool[api.Candidate](a, "submit", `{"contracts": [%q]}`, Orders)

	raised := useTool[api.Impact](a, "raise_impact", `{"candidate": %q, "obligation": "orders/totals", "basis": "trace", "observation": "trace 7", "reason": "Page 2 has no filter."}`, candidate.ID)
	WantEqual(t, "the listed impact", TheOnly(t, useTool[api.List[api.Impact]](a, "list_impacts", `{"revision": %q}`, candidate.Revision).Items).ID, raised.ID)
	asCI := p.Exported(p.CI)
	WantText(t, "the command's list", term.Run(0, asCI+"assent impacts"), "1 impact", "Page 2 has no filter.")

	const tests = ` -- sh -c 'test -f ../deps/lib && git diff --name-only | grep -q query && grep -q all ../query && cp ../failing.txt junit.xml; exit 7' 2>&1)`
	term.Run(7, asCI+"(cd sub && assent test --control --patch ../../break.patch"+tests)
	WantEqual(t, "what changed in the checkout", strings.TrimSpace(term.Run(0, "git status --porcelain")), "")
	control := TheOnly(t, ListOf[api.Evidence](p.Admin, "/candidates/"+candidate.ID+"/evidence"))
	WantTrue(t, "it is a control that caught its fault", control.Control && TheOnly(t, control.Results).Failed == 1)
	WantEqual(t, "what is kept with it", TheOnly(t, control.Attachments).Name, "break.patch")

	WantText(t, "without --control", term.Run(1, asCI+"(assent test --patch ../break.patch"+tests), "give --control too")
	WantText(t, "no patch", term.Run(1, asCI+"(assent test --control --patch query"+tests), "does not apply")
	term.Write("query", "other")
	WantText(t, "uncommitted work", term.Run(1, asCI+"(assent test --control --patch ../break.patch"+tests), "not as committed: query")

	posted := useTool[api.Evidence](a, "post_evidence", `{"candidate": %q, "content": %q, "control": true, "patch": "-filter\n+other\n"}`, candidate.ID, Failing("totals"))
	WantTrue(t, "the tool's control stays with the commit", posted.Control && posted.Revision == candidate.Revision)
	WantEqual(t, "what is kept with that", TheOnly(t, posted.Attachments).Name, "control.patch")
}

func TestMCPWaitsSendProgress(t *testing.T) {
	p := ParallelProject(t)
	p.Propose(Orders, Promising("totals"))
	a := startMCP(NewTerminal(t, "shop"), p.Variables(p.Agent)...)
	question := useTool[api.Question](a, "ask", `{"contract": %q, "text": "Do refunds count?"}`, Orders)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	params := &sdk.CallToolParams{Name: "wait_for_answer", Arguments: map[string]string{"id": question.ID}}
	params.SetProgressToken("wait")
	go func() { _, _ = a.CallTool(ctx, params) }() // it is cancelled once it has shown progress
	Eventually(t, "progress", func() bool { return a.progressed.Load() })
}

func TestMCPNeverActsByAPersonsLogin(t *testing.T) {
	t.Parallel()
	WantText(t, "the refusal", NewTerminal(t, "shop").Run(1, "unset ASSENT_TOKEN; assent mcp 2>&1 </dev/null"), "never acts by a person's login", "env_vars")
}
