package cli_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
)

const (
	passingReport = `<testsuite><testcase classname="shop" name="adds up"/></testsuite>`
	failingReport = `<testsuite><testcase classname="shop" name="adds up"><failure message="2 is not 3"/></testcase></testsuite>`
)

// walkthrough is the README's "Gate a checkout", followed up to its last command.
type walkthrough struct {
	*Terminal
	server          *Server
	person          *Visitor
	setup, evidence string // what init and test printed
	test, gate      string // the last two commands
}

// readmeCommands returns the lines of the shell blocks in a section of the README.
func readmeCommands(t *testing.T, heading string) []string {
	t.Helper()
	return commandsIn(t, "../../README.md", heading)
}

func commandsIn(t *testing.T, page, heading string) (commands []string) {
	t.Helper()
	_, section, _ := strings.Cut(string(ContentOf(t, page)), heading)
	section, _, _ = strings.Cut(section, "\n## ")
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(section, -1) {
		commands = append(commands, strings.Split(strings.TrimSpace(block[1]), "\n")...)
	}
	return commands
}

// followReadme departs from the text only in that the binary is already built, and that the server
// has a port and a data folder of its own, which init is told.
func followReadme(term *Terminal, tests string, serveFlags ...string) walkthrough {
	term.T.Helper()
	return setUpByReadme(term, tests, serveFlags...).tested(0)
}

// setUpByReadme stops before the tests are run.
func setUpByReadme(term *Terminal, tests string, serveFlags ...string) walkthrough {
	term.T.Helper()
	return setUpByReadmeOn(term, tests, func(flags []string) (*Server, string) {
		s := StartPrivateServerWith(term.T, nil, append(flags, serveFlags...)...)
		return s, s.SignInLink(term.T)
	})
}

func setUpByReadmeOn(term *Terminal, tests string, serve func(flags []string) (s *Server, signInLink string)) walkthrough {
	t := term.T
	t.Helper()
	commands := readmeCommands(t, "## Gate a checkout")
	WantEqual(t, "the number of commands", len(commands), 5)
	WantEqual(t, "the first command", commands[0], "make install")
	flags, serves := strings.CutPrefix(commands[1], "assent serve")
	WantTrue(t, "the second command starts a server", serves)
	s, link := serve(strings.Fields(flags))
	w := walkthrough{Terminal: term, server: s, person: LocalVisitor(t, s, link)}
	WantText(t, "the first page", w.person.Open("/").Answers(http.StatusOK).Text(), "assent init --url "+w.server.URL)

	w.setup = term.Start("ASSENT_URL=" + w.server.URL + " " + commands[2]).ConfirmedIn(w.person).Exits(0)
	withToken := strings.NewReplacer("the-ci-token", PrintedToken(t, w.setup, "For CI"))
	w.gate = withToken.Replace(commands[4])
	WantText(t, "what init says to do next", w.setup, withToken.Replace(commands[3]), w.gate)
	w.test = strings.Replace(withToken.Replace(commands[3]), "your-test-command", tests, 1)
	return w
}

// tested runs the tests, and requires their exit code.
func (w walkthrough) tested(exit int) walkthrough {
	w.T.Helper()
	w.evidence = w.Run(exit, w.test)
	return w
}

// accept accepts the commitments that wait in the person's inbox. If that releases, the page asks first.
func (w walkthrough) accept(releases bool) {
	w.T.Helper()
	sent := w.person.Open(inboxLink(w.T, w.person, "/versions/")).Form("/commitments").Submit()
	if releases {
		sent = sent.Confirm()
	}
	sent.Answers(http.StatusSeeOther)
}

// admit runs the gate, and does in the pages what it waits for. That takes an approval only if
// the commit alters the control plane.
func (w walkthrough) admit() {
	w.T.Helper()
	gate, person := w.Start(w.gate), w.person
	needsALook := gate.Await("alters files that decide|Waiting up to") != "Waiting up to"
	w.accept(!needsALook)
	if needsALook {
		held := person.Open(inboxLink(w.T, person, "/transitions/"))
		WantText(w.T, "the held page", held.Text(), "This project allows self-review")
		held.Form("/reviews").Set("decision", "approve").Submit().Answers(http.StatusSeeOther)
	}
	said := gate.Exits(0)
	WantText(w.T, "what the gate said", said, "Held:", "Nobody has accepted", "Admitted:")
	WantTrue(w.T, "no routine approval is asked for", !strings.Contains(said, "must approve"))
}

func inboxLink(t *testing.T, v *Visitor, part string) string {
	t.Helper()
	for node := range v.Open("/").Root().Descendants() {
		if href, _ := AttributeOf(node, "href"); strings.Contains(href, part) {
			return href
		}
	}
	t.Fatalf("the inbox has no link to %s", part)
	return ""
}

func TestTheReadmeGatesANewCheckout(t *testing.T) {
	t.Parallel()
	const author = "ada@example.test"
	term := NewCheckout(t, "My Shop", author)
	term.Write("junit.xml", passingReport)
	w := followReadme(term, "touch junit.xml", "--admin", author)
	w.admit()
	ci := &Caller{T: t, Server: w.server, Prefix: "/projects/my-shop", Token: PrintedToken(t, w.setup, "For CI")}
	WantTrue(t, "nobody approved", !TheOnly(t, ListOf[api.TransitionSummary](ci, "/transitions")).SelfReview)
	term.Run(1, "grep -r assent_ .assent")
	term.Run(1, `grep -r assent_ "$HOME"`)
	WantText(t, "the person's page after init", w.person.Open("/me").Text(), "None is signed in as you")

	asAgent := "export ASSENT_TOKEN=" + PrintedToken(t, w.setup, "coding agent's environment") + "; "
	term.Run(0, "git add .assent && git commit --quiet --message Second")
	WantText(t, "the agent's evidence", term.Run(0, asAgent+"assent test -- touch junit.xml"), "self reported")
	term.Run(3, asAgent+"assent gate --environment production --dry-run")
	WantText(t, "the refusal", term.Run(1, asAgent+"assent gate --environment staging"), "role of deployer")
	term.Start("assent login").ConfirmedIn(w.person).Exits(0)
	WantText(t, "the person's evidence", term.Run(0, "assent evidence add junit.xml"), "Acting as you", "self reported")

	term.Write("junit.xml", failingReport)
	term.Run(0, w.test)
	term.Run(2, w.gate)

	t.Log("The same store goes on under a provider.")
	s, alone, login := w.server, w.server.Flags, &Caller{T: t, Server: w.server, Token: strings.TrimSpace(term.Run(0, `find "$HOME" -name login -exec cat {} +`))}
	Get[api.Me](login, "/me").OK()
	s.Provider = Shared.Provider
	s.Flags = []string{"--listen", strings.TrimPrefix(s.URL, "http://"), "--data-dir", s.DataDir, "--admin", OperatorEmail,
		"--oidc-issuer", s.Provider.Issuer, "--oidc-client-id=" + s.Provider.ClientID, "--oidc-client-secret=" + s.Provider.ClientSecret}
	s.Restart(t)
	Get[api.Me](login, "/me").Refused(problem.Unauthenticated)
	w.person.Open("/projects/my-shop").Answers(http.StatusFound)
	WantTrue(t, "the acceptance stands", Get[api.Contract](ci, "/contracts/tests").OK().Accepted)
	WantEqual(t, "the release", TheOnly(t, ListOf[api.Release](ci, "/releases")).Status, api.ReleaseActive)
	WantText(t, "the project's page", s.Operator(t).SignIn().Open("/projects/my-shop").Text(), "allows self-review")
	Post[api.Grant](s.Operator(t), "/projects/my-shop/grants", api.NewGrant{Role: access.Reviewer, Claims: map[string]string{"email": author}}).OK()
	s.Stop(t)
	WantText(t, "the way back", RefusedStart(t, alone...), "made without --local", "--data-dir")
}

func TestOnePersonStillLooksAtAChangeToThePipeline(t *testing.T) {
	t.Parallel()
	const author = "ada@example.test"
	term := NewCheckout(t, "shop", author)
	term.Run(0, "echo junit.xml >.gitignore"+CommitAll)
	term.Write("junit.xml", passingReport)
	w := followReadme(term, "touch junit.xml", "--admin", author)
	w.admit()
	ci := &Caller{T: t, Server: w.server, Prefix: "/projects/shop", Token: PrintedToken(t, w.setup, "For CI")}
	WantTrue(t, "the decision shows the self-review", TheOnly(t, ListOf[api.TransitionSummary](ci, "/transitions")).SelfReview)
}
