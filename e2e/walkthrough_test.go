package e2e

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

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
	*terminal
	server          *server
	person          *visitor
	setup, evidence string // what init and test printed
	test, gate      string // the last two commands
}

// readmeCommands returns the lines of the shell blocks in a section of the README.
func readmeCommands(t *testing.T, heading string) []string {
	t.Helper()
	return commandsIn(t, "../README.md", heading)
}

func commandsIn(t *testing.T, page, heading string) (commands []string) {
	t.Helper()
	_, section, _ := strings.Cut(string(contentOf(t, page)), heading)
	section, _, _ = strings.Cut(section, "\n## ")
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(section, -1) {
		commands = append(commands, strings.Split(strings.TrimSpace(block[1]), "\n")...)
	}
	return commands
}

// followReadme departs from the text only in that the binary is already built, and that the server
// has a port and a data folder of its own, which init is told.
func followReadme(term *terminal, tests string, serveFlags ...string) walkthrough {
	term.t.Helper()
	return followReadmeOn(term, tests, func(flags []string) (*server, string) {
		s := startServerWith(term.t, nil, append(flags, serveFlags...)...)
		return s, s.signInLink(term.t)
	})
}

func followReadmeOn(term *terminal, tests string, serve func(flags []string) (s *server, signInLink string)) walkthrough {
	t := term.t
	t.Helper()
	commands := readmeCommands(t, "## Gate a checkout")
	wantEqual(t, "the number of commands", len(commands), 5)
	wantEqual(t, "the first command", commands[0], "make install")
	flags, serves := strings.CutPrefix(commands[1], "assent serve")
	wantTrue(t, "the second command starts a server", serves)
	s, link := serve(strings.Fields(flags))
	w := walkthrough{terminal: term, server: s, person: localVisitor(t, s, link)}
	wantText(t, "the first page", w.person.open("/").answers(http.StatusOK).text(), "assent init --url "+w.server.url)

	w.setup = term.start("ASSENT_URL=" + w.server.url + " " + commands[2]).confirmedIn(w.person).exits(0)
	withToken := strings.NewReplacer("the-ci-token", printedToken(t, w.setup, "For CI"))
	w.gate = withToken.Replace(commands[4])
	wantText(t, "what init says to do next", w.setup, withToken.Replace(commands[3]), w.gate)
	w.test = strings.Replace(withToken.Replace(commands[3]), "your-test-command", tests, 1)
	w.evidence = term.run(0, w.test)
	return w
}

func printedToken(t *testing.T, output, heading string) string {
	t.Helper()
	_, after, _ := strings.Cut(output, heading)
	token := regexp.MustCompile(`assent_\w{40,}`).FindString(after)
	wantTrue(t, "a token follows "+heading+" in "+output, token != "")
	return token
}

// admit runs the gate, and does in the pages what it waits for.
func (w walkthrough) admit() {
	w.t.Helper()
	gate, person := w.start(w.gate), w.person
	gate.await("Waiting up to")
	person.open(inboxLink(w.t, person, "/versions/")).form("/commitments").submit().answers(http.StatusSeeOther)
	held := person.open(inboxLink(w.t, person, "/transitions/"))
	wantText(w.t, "the held page", held.text(), "This project allows self-review")
	held.form("/reviews").set("decision", "approve").submit().answers(http.StatusSeeOther)
	wantText(w.t, "what the gate said", gate.exits(0), "Held:", "Nobody has accepted", "must approve", "Admitted:")
}

func inboxLink(t *testing.T, v *visitor, part string) string {
	t.Helper()
	for node := range v.open("/").root().Descendants() {
		if href, _ := attributeOf(node, "href"); strings.Contains(href, part) {
			return href
		}
	}
	t.Fatalf("the inbox has no link to %s", part)
	return ""
}

func TestTheReadmeGatesANewCheckout(t *testing.T) {
	t.Parallel()
	const author = "ada@example.test"
	term := newCheckout(t, "My Shop", author)
	term.write("junit.xml", passingReport)
	w := followReadme(term, "touch junit.xml", "--admin", author)
	w.admit()
	ci := &caller{t: t, server: w.server, prefix: "/projects/my-shop", token: printedToken(t, w.setup, "For CI")}
	wantTrue(t, "the decision shows the self-review", theOnly(t, listOf[api.TransitionSummary](ci, "/transitions")).SelfReview)
	term.run(1, "grep -r assent_ .assent")
	term.run(1, `grep -r assent_ "$HOME"`)
	wantText(t, "the person's page after init", w.person.open("/me").text(), "None is signed in as you")

	asAgent := "export ASSENT_TOKEN=" + printedToken(t, w.setup, "coding agent's environment") + "; "
	term.run(0, "git add .assent && git commit --quiet --message Second")
	wantText(t, "the agent's evidence", term.run(0, asAgent+"assent test -- touch junit.xml"), "self reported")
	term.run(3, asAgent+"assent gate --environment production --dry-run")
	wantText(t, "the refusal", term.run(1, asAgent+"assent gate --environment staging"), "role of deployer")
	term.start("assent login").confirmedIn(w.person).exits(0)
	wantText(t, "the person's evidence", term.run(0, "assent evidence add junit.xml"), "Acting as you", "self reported")

	term.write("junit.xml", failingReport)
	term.run(0, w.test)
	term.run(2, w.gate)

	t.Log("The same store goes on under a provider.")
	s, alone, login := w.server, w.server.flags, &caller{t: t, server: w.server, token: strings.TrimSpace(term.run(0, `find "$HOME" -name login -exec cat {} +`))}
	get[api.Me](login, "/me").ok()
	s.provider = shared.provider
	s.flags = []string{"--listen", strings.TrimPrefix(s.url, "http://"), "--data-dir", s.dataDir, "--admin", operatorEmail,
		"--oidc-issuer", s.provider.Issuer, "--oidc-client-id=" + s.provider.ClientID, "--oidc-client-secret=" + s.provider.ClientSecret}
	s.restart(t)
	get[api.Me](login, "/me").refused(problem.Unauthenticated)
	w.person.open("/projects/my-shop").answers(http.StatusFound)
	wantTrue(t, "the acceptance stands", get[api.Contract](ci, "/contracts/tests").ok().Accepted)
	wantEqual(t, "the release", theOnly(t, listOf[api.Release](ci, "/releases")).Status, api.ReleaseActive)
	wantText(t, "the project's page", s.operator(t).signIn().open("/projects/my-shop").text(), "allows self-review")
	post[api.Grant](s.operator(t), "/projects/my-shop/grants", api.NewGrant{Role: access.Reviewer, Claims: map[string]string{"email": author}}).ok()
	s.stop(t)
	wantText(t, "the way back", refusedStart(t, alone...), "made without --local", "--data-dir")
}
