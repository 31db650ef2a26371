package cli_test

import (
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "assent/e2e/harness"
)

var (
	// A tutorialStep is the prose since the last step, a block, and the output that is shown for it, if any.
	tutorialStep = regexp.MustCompile("(?s)(.*?)```(\\w+)\n(.*?)```\n(?:\n```text\n(.*?)```\n)?")
	fileToSave   = regexp.MustCompile("`([^`]+)`:\n+$")
	// differsEachTime matches a short commit hash, and the server's address.
	differsEachTime = regexp.MustCompile(`\b[0-9a-f]{8}\b|127\.0\.0\.1:\d+`)
)

// tutorialExamples lists the tutorial's shell blocks for manualExamples.
func tutorialExamples() []example {
	return Pluck([]string{
		"make install", "mkdir", "assent init", "DEV_TOKEN=", "git add",
		"ASSENT_TOKEN=$DEV_TOKEN assent inbox", "ASSENT_TOKEN=$DEV_TOKEN assent contract push",
		"git add", "ASSENT_TOKEN=$CI_TOKEN assent gate", "git add", "ASSENT_TOKEN=$CI_TOKEN assent deploy", "git commit", "git rm",
	}, func(starts string) example {
		return example{starts: starts, notRun: "TestTheTutorial runs it, with a person in the browser."}
	})
}

// learner follows the tutorial's blocks in order, from the page's own text.
type learner struct {
	*Terminal
	page  string
	steps [][]string
}

// next saves each file that the page gives, up to its next shell block. It returns that block and its output.
func (l *learner) next() (script, shown string) {
	l.T.Helper()
	for len(l.steps) > 0 {
		prose, language, block, output := l.steps[0][1], l.steps[0][2], l.steps[0][3], l.steps[0][4]
		l.steps = l.steps[1:]
		if language == "sh" {
			return block, output
		}
		name := fileToSave.FindStringSubmatch(prose)
		WantTrue(l.T, "the tutorial names the file for:\n"+block, name != nil)
		l.Write(name[1], block)
	}
	l.T.Fatal("the tutorial has no more shell blocks")
	return "", ""
}

// run runs the next shell block as a terminal would, going on after a failure, and requires its last exit code.
func (l *learner) run(exit int) {
	l.T.Helper()
	script, shown := l.next()
	l.wantShown(l.Run(exit, "set +e\n"+script), shown)
}

// wantShown requires that each line of output on the page was printed, as a whole line.
func (l *learner) wantShown(printed, shown string) {
	l.T.Helper()
	printed = "\n" + differsEachTime.ReplaceAllString(printed, "_")
	for line := range strings.Lines(differsEachTime.ReplaceAllString(shown, "_")) {
		WantText(l.T, "what was printed", printed, "\n"+line)
	}
}

// finds requires words that the tutorial tells its reader to look for, both there and on Assent's page.
func (l *learner) finds(page WebPage, words ...string) WebPage {
	l.T.Helper()
	WantText(l.T, "the tutorial", l.page, words...)
	return page.Says(words...)
}

// TestTheTutorial departs from the text in that the binary is already built, and that the server has
// a port and a data folder of its own, which init is told.
func TestTheTutorial(t *testing.T) {
	t.Parallel()
	const author, request = "ada@example.test", "Free delivery from 50 euros"
	page := string(ContentOf(t, "../../docs/start/tutorial.md"))
	l := &learner{Terminal: NewTerminal(t, "elsewhere"), page: page, steps: tutorialStep.FindAllStringSubmatch(page, -1)}
	l.Env, l.Slack = goVariables(t), 2*WaitLimit
	l.Run(0, "git config --global user.name Ada && git config --global user.email "+author)

	script, _ := l.next()
	WantEqual(t, "the first commands", script, "make install\nassent serve --local\n")
	server := StartPrivateServerWith(t, nil, "--local", "--admin", author)
	person := LocalVisitor(t, server, server.SignInLink(t))
	accept := func(words ...string) {
		l.finds(person.Open("/"), "Inbox", "Check and accept")
		l.finds(person.Open(inboxLink(t, person, "/versions/")), words...).Form("/commitments").Submit().Answers(http.StatusSeeOther)
	}

	t.Log("Set up the shop.")
	l.Run(0, "mkdir -p docs/examples")
	shop, err := filepath.Abs("../../docs/examples/shop")
	NoError(t, err)
	l.Run(0, "cp -R "+Quoted(shop)+" docs/examples")
	l.run(0)
	l.Dir = filepath.Join(l.Home, "assent-tutorial", "shop")
	script, shown := l.next()
	setup := l.Start("ASSENT_URL=" + server.URL + " " + script).ConfirmedIn(person).Exits(0)
	l.wantShown(setup, shown)
	script, _ = l.next()
	tokens := strings.NewReplacer("the-coding-agent-token", PrintedToken(t, setup, "Made the token coding-agent"), "the-ci-token", PrintedToken(t, setup, "Made the token ci"))
	l.Env = append(l.Env, strings.Fields(tokens.Replace(script))...)
	l.run(0)
	accept("The tests pass")

	t.Log("Ask, and agree.")
	WantText(t, "the tutorial", page, "\n\n> "+request+"\n\n")
	asked := l.finds(person.Open("/projects/shop/contracts"), "What do you need?", "Send the request").Form("/requests").Set("text", request).Submit().Follow()
	l.run(0)
	l.run(0)
	accept("Assumed", "Accept 2 commitments and the general terms")

	t.Log("Be held, and clear the hold.")
	l.run(0)
	l.run(3)
	l.run(3)
	l.finds(person.Open(inboxLink(t, person, "/transitions/")), "Approve and release").Form("/reviews").Set("decision", "approve").Submit().Answers(http.StatusSeeOther)

	t.Log("Put it live.")
	l.run(0)
	l.finds(person.Open("/"), "Live in production")
	person.Open(asked.URL.String()).Says("It went live in production", "the build that is live, Test free delivery")

	t.Log("Break the promise, and then delete its test and its file.")
	l.run(2)
	l.run(3)
	WantEqual(t, "the steps that were not followed", len(l.steps), 0)
}
