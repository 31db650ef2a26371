package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"assent/internal/api"
	"assent/internal/model/access"
)

// runAsCI runs the command line with the project's CI token, requires an exit code, and returns what it printed.
func runAsCI(p *project, want int, args ...string) string {
	p.t.Helper()
	command := assentCommand(args...)
	command.Dir = p.t.TempDir()
	command.Env = append(command.Env, "ASSENT_URL="+p.server.url, "ASSENT_PROJECT="+p.key, "ASSENT_TOKEN="+p.ci.token)
	said, err := command.CombinedOutput()
	if got := exitCodeOf(err); got != want {
		p.t.Fatalf("assent %v: exit code %d, want %d:\n%s", args, got, want, said)
	}
	return string(said)
}

// shopOn makes a project whose people, Rita and Victor, have only a browser.
func shopOn(t *testing.T, s *server, provider npmProvider) *project {
	t.Helper()
	p := &project{t: t, server: s, key: "shop"}
	operator := &caller{t: t, server: s, token: provider.idToken(t, operatorEmail)}
	post[api.Project](operator, "/projects", api.NewProject{Key: p.key, Name: "Shop"}).ok()
	p.admin = operator.in(p)
	p.admin.grant(api.NewGrant{Role: access.Requester, Claims: p.emailClaim("rita")}).ok()
	p.admin.grant(api.NewGrant{Role: access.Reviewer, Claims: p.emailClaim("victor")}).ok()
	p.agent = p.machine(api.NewToken{Name: "Coding agent", Roles: []access.Role{access.Implementer}})
	p.ci = p.machine(api.NewToken{Name: "Pipeline", Roles: []access.Role{access.Verifier, access.Deployer}, Grade: access.Deterministic})
	return p
}

func TestBrowserGoesFromQuestionToRelease(t *testing.T) {
	t.Parallel()
	const (
		promise = "Each order shows what was paid for it."
		asked   = "Should cancelled orders be listed?"
		chosen  = "Hide them"
		subject = "List a customer's orders"
		comment = "The test covers the promise."
	)
	b := openTab(t)
	s, provider := startServerOnNPMProvider(t)
	p := shopOn(t, s, provider)

	document := contractOf(testedBy("totals").saying(promise))
	p.propose(orders, document)
	question := p.agent.ask(orders, api.NewQuestion{Text: asked, Why: "It changes what customers see.", Options: []api.Option{
		{ID: "list", Label: "List them", Consequence: "The history is complete."},
		{ID: "hide", Label: chosen, Consequence: "The history is shorter."},
	}}).ok()

	// The requester follows a link, with no session.
	b.open(question.URL)
	b.signIn(p.email("rita"))
	wantEqual(t, "the page after signing in", b.address(), question.URL)
	b.sees("Rita", asked, "The history is shorter.")
	b.choose(chosen)
	b.press("Send my answer")
	b.sees("Your answer is recorded.")
	wantEqual(t, "the answer", p.agent.question(question).ok().Answer.Option, "hide")
	b.press("Check and accept")
	b.sees(promise)
	b.press("Accept 2 commitments")
	b.sees("version 1 is now agreed")

	// CI tests what the agent built, and is held.
	revision := p.agent.submit(api.NewCandidate{Revision: freshRevision(), Contracts: api.Names{orders}, Subject: subject}).ok().Revision
	report := filepath.Join(t.TempDir(), "junit.xml")
	noError(t, os.WriteFile(report, passing("totals"), 0o600))
	runAsCI(p, 0, "evidence", "add", report, "--revision", revision)
	gate := []string{"gate", "--environment", production, "--revision", revision}
	said := runAsCI(p, 3, gate...)
	held := heldTransitionOf(p)
	wantText(t, "the gate's words", said, held.URL)

	// The reviewer takes over the browser, although the provider still remembers the requester.
	b.press("Sign out")
	b.sees("You are signed out")
	b.press("Sign in again")
	b.signIn(p.email("victor"))
	b.sees("Victor", subject)
	b.press("Review the release")
	wantEqual(t, "the page that the inbox leads to", b.address(), held.URL)
	b.sees("waiting only for approval")
	b.seesUnder("Lineage", document.Intent, asked, chosen, "Rita", "Accepted", subject, "Coding agent", "junit.xml", "Pipeline")
	b.fill("Comment", comment)
	b.press("Approve and release")
	b.sees("Released to production", comment)
	b.seesUnder("Lineage", "Victor")
	b.press("See the release")
	b.sees(subject)

	runAsCI(p, 0, gate...)
	release := theOnly(t, p.releases(production))
	wantEqual(t, "the released revision", release.Revision, revision)
	wantEqual(t, "the release's page", b.address(), release.URL)
	b.wantQuietConsole(provider.issuer)
}
