package e2e

import (
	"bytes"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"assent/internal/api"
	"assent/internal/base/problem"
)

func TestTextWithNULOrInvalidUTF8IsRefused(t *testing.T) {
	p := parallelProject(t)
	c := p.built(promising("totals"))
	asked, question := p.ci.request(c, production).ok(), p.agent.ask(orders, api.NewQuestion{Text: "Why?", Consequential: new(false)}).ok()
	p.storesNothing(func() {
		for _, row := range []struct {
			by         *caller
			path, body string
		}{
			{p.admin, "/grants", `{"role": "viewer", "claims": {"team": "BAD"}}`},
			{p.admin, "/grants", `{"role": "viewer", "claims": {"BAD": "shop"}}`},
			{p.admin, "/tokens", `{"name": "BAD", "roles": ["viewer"]}`},
			{p.admin, "/policy", `{"base": 1, "document": {"environments": {"live": {"attributes": {"a": "BAD"}}}}}`},
			{p.agent, "/contracts/returns/versions", `{"base": 0, "document": {"title": "BAD"}}`},
			{p.agent, "/contracts/returns/versions", `{"base": 0, "document": {"title": "Returns", "x-note": ["BAD"]}}`},
			{p.agent, "/contracts/returns/versions", `{"base": 0, "document": "title: BAD"}`},
			{p.agent, "/contracts/orders/questions", `{"text": "Which?", "options": [{"label": "BAD"}, {"label": "Other"}]}`},
			{p.agent, "/candidates", `{"revision": "BAD"}`},
			{p.agent, "/candidates", `{"revision": "abc123", "assumptions": {"model": "BAD"}}`},
			{p.requester, "/questions/" + question.ID + "/answers", `{"digest": "` + question.Digest + `", "text": "BAD"}`},
			{p.reviewer, "/transitions/" + asked.ID + "/reviews", `{"basis": "` + asked.Basis + `", "decision": "reject", "comment": "BAD"}`},
			{p.ci, "/transitions/" + asked.ID + "/cancel", `{"comment": "BAD"}`},
		} {
			for _, bad := range []string{`a\u0000b`, "a\xffb"} {
				row.by.postRaw(row.path, strings.ReplaceAll(row.body, "BAD", bad)).refused(problem.Invalid)
			}
		}
		p.agent.proposeText("returns", 0, `title: "a\0b"`).refused(problem.Invalid)
		for _, bad := range []string{"a%00b", "a%FFb"} {
			p.ci.upload(c, passing("totals"), "name="+bad).invalid("name")
			p.ci.upload(c, passing("totals"), "variant="+bad).invalid("variant")
			get[api.None](p.ci, "/candidates?revision="+bad).invalid("revision")
			for _, r := range []reply[api.None]{get[api.None](p.ci, "/candidates/"+bad), get[api.None](p.ci.atRoot(), "/projects/"+bad)} {
				wantTrue(t, r.call+" is refused", r.status == 404 || r.status == 422)
			}
		}
	})
	wantTrue(t, "an odd Idempotency-Key is no server error", p.agent.withKey("a\xffb").submit(api.NewCandidate{Revision: freshRevision()}).status < 500)
}

func TestBadRequestNamesItsField(t *testing.T) {
	p := parallelProject(t)
	c := p.built(promising("totals"))
	p.storesNothing(func() {
		for _, row := range []struct {
			by                *caller
			path, body, field string
		}{
			{p.agent, "/candidates", `{"revision": "abc123", "stage": "released"}`, "stage"},
			{p.agent, "/candidates", `{"revision": "abc123", "revision": "def456"}`, "revision"},
			{p.agent, "/candidates", `{"revision": ["abc123"]}`, "revision"},
			{p.agent, "/candidates", `{}`, "revision"},
			{p.agent, "/candidates", `{"revision": "abc123", "url": "javascript:void(0)"}`, "url"},
			{p.agent, "/contracts/orders/questions", `{"text": "  "}`, "text"},
			{p.agent, "/contracts/orders/versions", `{"base": "one", "document": {"title": "A"}}`, "base"},
			{p.agent, "/contracts/orders/versions", `{"base": 1}`, "document"},
			{p.agent, "/contracts/a%20b/versions", `{"base": 0, "document": {"title": "A"}}`, "key"},
			{p.admin, "/grants", `{"role": "viewer", "claims": {}}`, "claims"},
			{p.admin, "/grants", `{"role": "boss", "claims": {"team": "shop"}}`, "role"},
			{p.admin, "/grants", `{"role": "viewer", "claims": {"team": "shop"}, "environment": "staging"}`, "environment"},
			{p.admin, "/tokens", `{"name": "bot", "roles": ["viewer"], "expires_at": "next week"}`, "expires_at"},
			{p.admin, "/tokens", `{"name": "bot", "roles": ["verifier"], "grade": "perfect"}`, "grade"},
			{p.ci, "/transitions", `{"candidate": "` + c.ID + `", "environment": "moon"}`, "environment"},
		} {
			row.by.postRaw(row.path, row.body).invalid(row.field)
		}
		for _, body := range []string{``, `null`, `[]`, `{"revision": "abc123"`, `{"revision": "abc123"} {}`} {
			p.agent.postRaw("/candidates", body).refused(problem.Invalid)
		}
	})
}

func TestUnknownQueryParameterIsRefusedByName(t *testing.T) {
	p := parallelProject(t)
	c := p.built(promising("totals"))
	p.storesNothing(func() { p.ci.upload(c, passing("totals"), "shards=1/2").invalid("shards") })
}

func TestBadContractNamesItsLine(t *testing.T) {
	p := parallelProject(t)
	p.storesNothing(func() {
		for _, fifthLine := range []string{
			"obligatons: []", "risk: extreme", "title: Again", "    force: must", "    strength: might",
			"  - {id: terms, statement: Reserved.}", "  - {id: totals, statement: Twice.}", "  - {id: silent}",
			"    checks: [{id: a, method: vibes}]", "    checks: [{id: a, method: test, min_cases: 0}]",
			"    checks: [{id: a, method: test, max_age: soon}]", "    checks: [{id: a, method: test}, {id: a, method: test}]",
		} {
			wantEqual(t, "the line of "+fifthLine, p.agent.proposeText(orders, 0, plainContract+fifthLine+"\n").refused(problem.Invalid).Line, 5)
		}
	})
	p.agent.contract(orders).refused(problem.NotFound)
}

func TestBadEvidenceIsRefused(t *testing.T) {
	p := parallelProject(t)
	c, report := p.built(promising("totals")), passing("totals")
	packed := gzipOf(t, report)
	p.storesNothing(func() {
		for _, file := range [][]byte{
			nil, []byte("All tests passed.\n"), []byte("<html><body>502</body></html>"), report[:len(report)-20], packed[:len(packed)-6],
			verdictOn("totals", "fine"), []byte(`{"results": [{"contract": "orders", "check": "totals"}]}`),
		} {
			p.ci.upload(c, file).refused(problem.Invalid)
		}
		for _, query := range []string{"shard=3/2", "shard=0/2", "shard=half", "environment=moon", "check=orders/none"} {
			field, _, _ := strings.Cut(query, "=")
			p.ci.upload(c, report, query).invalid(field)
		}
	})
}

func TestLimitOnDocumentsAndForms(t *testing.T) {
	p := parallelProject(t)
	padded := func(text string, size int) string { return text + "#" + strings.Repeat("-", size-len(text)-1) }
	requester := p.requester.signIn()
	p.storesNothing(func() {
		wantText(t, "a contract's refusal", p.agent.proposeText(orders, 0, padded(plainContract, mebibyte+1)).refused(problem.TooLarge).Detail, "1 MiB")
		wantText(t, "a policy's refusal", p.admin.postPolicy(1, padded(policyWith(), mebibyte+1)).refused(problem.TooLarge).Detail, "1 MiB")
		form := url.Values{"key": {orders}, "document": {padded(plainContract, mebibyte+1)}}
		wantText(t, "a form's refusal", requester.post(p.path("contracts"), form).answers(http.StatusRequestEntityTooLarge).text(), "1 MiB")
	})
	p.agent.proposeText(orders, 0, padded(plainContract, mebibyte-1024)).answers(201)
}

func TestLimitOnEvidenceFiles(t *testing.T) {
	p := parallelProject(t)
	c := p.built(promising("totals"))
	huge := junitReport(passedCase("totals"), "<system-out>"+string(bytes.Repeat([]byte("noise..\n"), 8*mebibyte))+"</system-out>")
	p.storesNothing(func() {
		for _, file := range [][]byte{huge, gzipOf(t, huge)} {
			wantText(t, "the refusal", p.ci.upload(c, file).refused(problem.TooLarge).Detail, "64 MiB")
		}
	})
	large := junitReport("<system-out>"+strings.Repeat("noise..\n", mebibyte/2)+"</system-out>", passedCase("totals"))
	wantEqual(t, "the size kept", p.ci.upload(c, large).answers(201).Size, int64(len(large)))
	p.gate(c, staging).admitted()
}

// wantLimit requires a refusal, as too large or as invalid, that names the limit.
func wantLimit[T any](r reply[T], limit string) {
	r.t.Helper()
	code := problem.Invalid
	if r.status == http.StatusRequestEntityTooLarge {
		code = problem.TooLarge
	}
	wantText(r.t, "the refusal", r.refused(code).Detail, limit)
}

func TestLimitOnNesting(t *testing.T) {
	p := parallelProject(t)
	c := p.built(promising("totals"))
	lists := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	suites := func(depth int) []byte {
		return junitReport(strings.Repeat("<testsuite>", depth) + passedCase("totals") + strings.Repeat("</testsuite>", depth))
	}
	p.storesNothing(func() {
		for _, depth := range []int{65, 50_000} {
			wantLimit(p.agent.proposeText("deep", 0, "title: Deep\nx-deep: "+lists(depth)), "64")
			wantLimit(p.agent.postRaw("/contracts/deep/versions", `{"base": 0, "document": {"title": "Deep", "x-deep": `+lists(depth)+`}}`), "64")
			wantLimit(p.ci.upload(c, suites(depth)), "64")
		}
	})
	p.agent.proposeText("deep", 0, "title: Deep\nx-deep: "+lists(60)).answers(201)
	p.ci.upload(c, suites(60)).answers(201)
}

func TestLimitOnWhatAliasesExpandTo(t *testing.T) {
	p := parallelProject(t)
	doubling := "title: Wide\nx-0: &l0 [a, a]\n"
	for i := 1; i < 40; i++ {
		doubling += fmt.Sprintf("x-%d: &l%[1]d [*l%d, *l%[2]d]\n", i, i-1)
	}
	p.storesNothing(func() { p.agent.proposeText(orders, 0, doubling).refused(problem.TooLarge) })
}

func TestLimitOnObligations(t *testing.T) {
	p := parallelProject(t)
	ids := make([]string, 1001)
	for i := range ids {
		ids[i] = fmt.Sprintf("rule-%04d", i)
	}
	p.storesNothing(func() { wantLimit(p.agent.propose(orders, 0, promising(ids...)), "1,000") })
	p.ci.request(p.tested(promising(ids[:1000]...)), staging).admitted()
}

func TestLimitOnRateIsForEachIdentity(t *testing.T) {
	t.Parallel()
	p := startServer(t, "--rate-limit", "10").newProject(t)
	var limited reply[api.Project]
	for _, busy := range []*caller{p.reviewer, p.agent} {
		limited.call = ""
		eventually(t, "a burst is limited", func() bool {
			for _, r := range atOnce(30, func(int) reply[api.Project] { return busy.readProject() }) {
				if !r.succeeded() {
					limited = r
				}
			}
			return limited.call != ""
		})
	}
	p.ci.readProject().ok()
	wantText(t, "the refusal", limited.refused(problem.RateLimited).Detail, "10")
	p.admin.readProject().ok()
	wait, err := strconv.Atoi(limited.header.Get("Retry-After"))
	wantTrue(t, "Retry-After is a number of seconds", err == nil && wait > 0)
	eventually(t, "the agent is let in again", func() bool { return p.agent.readProject().succeeded() })
}

func TestLoginsAreBegunAndTriedSlowly(t *testing.T) {
	t.Parallel()
	p := startServer(t, "--rate-limit", "1000").newProject(t)
	find := func(who *caller) string {
		return refusalOf(get[api.FoundLogin](who.atRoot(), api.ConfirmPath+"?code=CDFG-HJKL"))
	}
	for what, try := range map[string]func() string{
		"beginning": func() string { return p.server.beginLogin(t) },
		"finding":   func() string { return find(p.reviewer) },
		"confirming": func() string {
			return refusalOf(post[api.Login](p.admin.atRoot(), "/me/logins", api.ConfirmLogin{Code: "CDFG-HJKL"}))
		},
	} {
		limited := func() bool { return strings.Contains(try(), "60 sign-ins") }
		for range 60 {
			wantTrue(t, what+" is allowed within the limit", !limited())
		}
		// The window slides, so a new minute lets one more through for each second.
		eventually(t, what+" is refused past it", limited)
	}
	p.reviewer.readProject().ok()
	wantEqual(t, "someone else's try", find(p.requester), "")

	guesser := p.person("guesser").signIn()
	guess := func() string {
		return guesser.post("/sign-outs", url.Values{"_page": {api.ConfirmPath + "?code=CDFG-HJKL"}}).text()
	}
	for range 60 {
		wantText(t, "the page that a refused form names", guess(), "waits with this code")
	}
	eventually(t, "that no longer tells what a code finds", func() bool { return !strings.Contains(guess(), "waits with this code") })
}

// beginLogin returns the refusal, if there is one.
func (s *server) beginLogin(t *testing.T) string {
	request, err := http.NewRequest(http.MethodPost, s.url+api.LoginPath, strings.NewReader(`{"computer": "c"}`))
	noError(t, err)
	request.Header.Set("Content-Type", "application/json")
	return refusalOf(replyOf(t, apiClient, request))
}
