package e2e

import (
	"testing"

	"github.com/chromedp/chromedp"
)

func TestBrowserKeepsTheProjectsTabsToOneLineOnAPhone(t *testing.T) {
	p, b := parallelProject(t), openTab(t)
	reviewer := p.reviewer.signIn()
	b.become(reviewer)
	b.resize(phone)
	b.open(reviewer.open(p.path("contracts")).url.String())
	lines := inTab(b, "measuring the tabs", chromedp.Evaluate[int](
		`new Set([...document.querySelectorAll(".tabs > a:not(.project), .tabs summary")].map((tab) => Math.round(tab.getBoundingClientRect().top))).size`))
	wantEqual(t, "the lines of tabs", lines, 1)

	b.use("More")
	wantTrue(t, "the open menu fits", inTab(b, "measuring the menu", chromedp.Evaluate[bool](
		`{ const box = document.querySelector(".menu > div").getBoundingClientRect(); box.width > 0 && box.left >= 0 && box.right <= innerWidth }`)))
	b.press("Impacts")
	b.sees("Nothing is waiting to be assessed.")
	wantEqual(t, "the current tab", inTab(b, "reading the tabs", chromedp.Evaluate[string](
		`document.querySelector('.tabs [aria-current="true"]').textContent`)), "More")
}
