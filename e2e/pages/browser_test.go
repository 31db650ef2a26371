package pages_test

import (
	"os"
	"path/filepath"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/model/access"
)

// shopOn makes a project whose people, Rita and Victor, have only a browser.
func shopOn(t *testing.T, s *Server, provider npmProvider) *Project {
	t.Helper()
	p := &Project{T: t, Server: s, Key: "shop"}
	operator := &Caller{T: t, Server: s, Token: provider.idToken(t, OperatorEmail)}
	Post[api.Project](operator, "/projects", api.NewProject{Key: p.Key, Name: "Shop"}).OK()
	p.Admin = operator.In(p)
	p.Admin.Grant(api.NewGrant{Role: access.Requester, Claims: p.EmailClaim("rita")}).OK()
	p.Admin.Grant(api.NewGrant{Role: access.Reviewer, Claims: p.EmailClaim("victor")}).OK()
	p.Agent = p.Machine(api.NewToken{Name: "Coding agent", Roles: []access.Role{access.Implementer}})
	p.CI = p.Machine(api.NewToken{Name: "Pipeline", Roles: []access.Role{access.Verifier, access.Deployer}, Grade: access.Deterministic})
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
	b := OpenTab(t)
	s, provider := startServerOnNPMProvider(t)
	p := shopOn(t, s, provider)

	document := ContractOf(TestedBy("totals").Saying(promise))
	p.Propose(Orders, document)
	question := p.Agent.Ask(Orders, api.NewQuestion{Text: asked, Why: "It changes what customers see.", Options: []api.Option{
		{ID: "list", Label: "List them", Consequence: "The history is complete."},
		{ID: "hide", Label: chosen, Consequence: "The history is shorter."},
	}}).OK()

	// The requester follows a link, with no session.
	b.Open(question.URL)
	b.SignIn(p.Email("rita"))
	WantEqual(t, "the page after signing in", b.Address(), question.URL)
	b.Sees("Rita", asked, "The history is shorter.")
	b.Choose(chosen)
	b.Press("Send my answer")
	b.Sees("Your answer is recorded.")
	WantEqual(t, "the answer", p.Agent.Question(question).OK().Answer.Option, "hide")
	b.Press("Check and accept")
	b.Sees(promise)
	b.Press("Accept 1 commitment and the general terms")
	b.Sees("version 1 is now agreed")

	// CI tests what the agent built, and is held.
	revision := p.Agent.Submit(api.NewCandidate{Revision: FreshRevision(), Contracts: api.Names{Orders}, Subject: subject}).OK().Revision
	report := filepath.Join(t.TempDir(), "junit.xml")
	NoError(t, os.WriteFile(report, Passing("totals"), 0o600))
	RunAsCI(p, 0, "evidence", "add", report, "--revision", revision)
	gate := []string{"gate", "--environment", Production, "--revision", revision}
	said := RunAsCI(p, 3, gate...)
	held := HeldTransitionOf(p)
	WantText(t, "the gate's words", said, held.URL)

	// The reviewer takes over the browser, although the provider still remembers the requester.
	b.Press("Sign out")
	b.Sees("You are signed out")
	b.Press("Sign in again")
	b.SignIn(p.Email("victor"))
	b.Press("Inbox")
	b.Sees("Victor", subject)
	b.Press("Review the release")
	WantEqual(t, "the page that the inbox leads to", b.Address(), held.URL)
	b.Sees("waiting only for approval")
	b.Press("Lineage, from each commitment to its proof")
	b.Fill("Find the commitments", "totals")
	b.Press("Search")
	b.Sees(document.Intent, asked, chosen, "Rita", "Accepted", subject, "junit.xml", "Pipeline")
	b.Press("See the decision")
	b.Fill("Comment", comment)
	b.Press("Approve and release")
	b.Sees("Released to production", comment)
	b.Press("See the release")
	b.Sees(subject)

	RunAsCI(p, 0, gate...)
	release := TheOnly(t, p.Releases(Production))
	WantEqual(t, "the released revision", release.Revision, revision)
	WantEqual(t, "the release's page", b.Address(), release.URL)
	b.WantQuietConsole(provider.issuer)
}
