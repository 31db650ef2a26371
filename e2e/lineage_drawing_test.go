package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"assent/internal/access"
	"assent/internal/api"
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
