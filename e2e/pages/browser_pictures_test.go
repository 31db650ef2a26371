package pages_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	. "assent/e2e/harness"
	"assent/internal/api"
)

func TestBrowserShowsARequesterPlaywrightsScreenshots(t *testing.T) {
	p := ParallelProject(t)
	provider, err := filepath.Abs("../provider")
	NoError(t, err)
	playwright := filepath.Join(provider, "node_modules/@playwright/test/cli.js")
	if _, err := os.Stat(playwright); err != nil {
		t.Fatal("Playwright is not installed. Run: (cd e2e/provider && npm ci)")
	}
	term := NewCheckout(t, "shop", "ada@example.com")
	term.Slack = 3 * time.Minute
	term.Env = append(p.Variables(p.CI), "SHOP="+term.Dir, "BROWSER_PATH="+ChromiumPath(t), "PWTEST_CACHE_DIR="+term.Home)
	term.Write(".gitignore", "reports\ntest-results\n")
	build := func(subject, page string) api.Candidate {
		term.Write("index.html", page)
		term.Run(0, "git add . && git commit --quiet --message "+Quoted(subject)+" && assent submit --contract "+Orders+" --preview https://preview.example.com/shop")
		term.Run(0, "assent test --report reports/junit.xml -- node "+Quoted(playwright)+" test --config "+Quoted(filepath.Join(provider, "shop")))
		return ListOf[api.Candidate](p.Admin, "/candidates")[0]
	}
	p.Agree(Orders, ContractOf(TestedBy("totals").Saying("Each order shows its total."), InWords("looks").Saying("It is easy to read.")))
	b := OpenTab(t)
	b.Resize(Phone)
	Tell(b, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	wantPictures := func(want ...string) {
		t.Helper()
		WantList(t, "the pictures that have loaded beside the commitment", InTab(b, "finding pictures", chromedp.Evaluate[[]string](
			`[...document.images].filter(i => i.naturalWidth === 420 && i.closest(".row").innerText.includes("shows its total")).map(i => i.alt)`)), want...)
		WantTrue(t, "the page fits a phone", InTab(b, "measuring", chromedp.Evaluate[bool](`document.documentElement.scrollWidth <= innerWidth`)))
	}

	first := build("Show the total", "<h1>Total: 12</h1>")
	b.OpenInboxOf(p.Requester)
	b.Sees("There is a build to look at, with 1 thing for you to check")
	b.Open(TheOnly(t, Get[api.Inbox](p.Requester.AtRoot(), "/inbox").OK().Items).URL)
	b.Sees("Try it", "preview.example.com", "Newest build: Show the total", "Trusted automated run")
	wantPictures("Picture of Show the total")
	WantTrue(t, "a finger can hit Try it", InTab(b, "measuring", chromedp.Evaluate[bool](`document.querySelector('a[href^="https://preview"]').offsetHeight >= 44`)))
	b.Press("I have checked this")
	p.Ship(first)

	build("Show it in green", `<h1 style="color: green">Total: 12</h1>`)
	b.Open(p.Server.URL + p.Path("contracts", Orders))
	b.Sees("Last release: Show the total", "Newest build: Show it in green", "There is a newer build, Show it in green.", "Try it")
	WantEqual(t, "how often the grade is said", InTab(b, "counting", chromedp.Evaluate[int](`document.body.innerText.split("Trusted automated run").length - 1`)), 1)
	wantPictures("Picture of Show the total", "Picture of Show it in green")
}
