package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/reason"
)

// drawn returns the words of each link in a page's wider drawing, and counts the items of its list.
func (p webPage) drawn() (stops []string, listed int) {
	for node := range p.root().Descendants() {
		switch class, _ := attributeOf(node.Parent, "class"); {
		case node.Data == "a" && class == "drawing broad":
			stops = append(stops, textUnder(node))
		case node.Data == "li" && class == "trail":
			listed++
		}
	}
	return stops, listed
}

func TestLineageOfAHundredObligationsFoldsWhatPassed(t *testing.T) {
	p := parallelProject(t)
	ids := make([]string, 100)
	for i := range ids {
		ids[i] = fmt.Sprintf("promise-%03d", i)
	}
	c := p.built(promising(ids...))
	for _, id := range ids[:95] {
		p.passed(c, id)
	}
	for _, id := range ids[95:98] {
		p.agent.upload(c, passing(id)).ok()
	}
	p.ci.upload(c, failing(ids[98]), "name=broken.xml").ok()
	leaked := p.verifier(access.Deterministic)
	leaked.upload(c, passing(ids[99]), "name=leaked.xml").ok()
	p.admin.delete("/tokens/" + leaked.id + "?compromised=true").answers(204)
	p.ci.request(c, production).ok()
	wantEqual(t, "the API's evidence", len(nodesOf(p.lineageOf(c), api.EvidenceNode)), 100)

	v, path := p.reviewer.signIn(), p.path("candidates", c.ID, "lineage")
	page := v.open(path).answers(200)
	stops, listed := page.drawn()
	wantTrue(t, "nine stops are drawn, and listed", len(stops) == 9 && listed == 9)
	for _, want := range []string{"Trusted automated run: 95 pieces", "Self-reported: 3 pieces", "Not passed: broken.xml", "No longer applies: leaked.xml", "Rejected for production"} {
		wantTrue(t, "a stop says "+want, slices.ContainsFunc(stops, func(s string) bool { return strings.Contains(s, want) }))
	}
	wantText(t, "the way to unfold", page.html, path+"?show=all")
	stops, listed = v.open(path + "?show=all").answers(200).drawn()
	wantTrue(t, "unfolded, every node is drawn and listed", len(stops) == len(p.lineageOf(c).Nodes) && listed == len(stops))
}

// awkwardLineage has labels that are long, right to left and full of emoji, and nodes in every state.
func (p *project) awkwardLineage() api.Candidate {
	d := promising("totals", "tax")
	d.Title, d.Intent = strings.Repeat("WM", 50), strings.Repeat("לקוחות צריכים לראות את ההזמנות שלהם. ", 6)
	p.propose(orders, d)
	p.requester.answer(p.agent.ask(orders, api.NewQuestion{Text: strings.Repeat("👩‍👩‍👧‍👦注文", 30), Options: yesOrNo().Options}).ok(), "yes").ok()
	p.requester.accept(p.requester.contract(orders).ok()).ok()
	p.agree("returns", promising("refunds"))
	c := p.passed(p.submit(orders, "returns"), "totals", "refunds")
	p.agent.upload(c, passing("tax"), "name=local.xml").ok()
	p.ci.upload(c, passing("nothing-promised"), "name=other.xml").ok()
	p.ci.request(c, staging).admitted()
	p.reviewer.waive(p.ci.request(c, production).ok(), reason.EvidenceGradeLow).admitted()
	return c
}

func TestBrowserKeepsLineageLabelsInTheirBoxes(t *testing.T) {
	p, b := parallelProject(t), openTab(t)
	c := p.awkwardLineage()
	b.become(p.reviewer.signIn())
	b.open(p.server.url + p.path("candidates", c.ID, "lineage"))
	for _, width := range []int64{phone, desktop} {
		b.resize(width)
		const shown = `[...document.querySelectorAll(".stop text")].filter((text) => text.getBoundingClientRect().width > 0)`
		wantTrue(t, "labels are shown", inTab(b, "counting the lines", chromedp.Evaluate[int](shown+`.length`)) > 0)
		wantList(t, "lines that leave their box", inTab(b, "measuring", chromedp.Evaluate[[]string](shown+`.filter((text) => {
			const line = text.getBoundingClientRect(), box = text.closest("a").querySelector("rect").getBoundingClientRect();
			return line.left < box.left || line.right > box.right || line.top < box.top || line.bottom > box.bottom;
		}).map((text) => text.textContent)`)))
		wantTrue(t, "nothing scrolls sideways", inTab(b, "measuring the page", chromedp.Evaluate[bool](`document.documentElement.scrollWidth <= innerWidth`)))
	}
}
