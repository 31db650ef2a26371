package e2e

import (
	"fmt"
	"testing"

	"assent/internal/api"
)

func TestLintMatchesRequiresInAFolder(t *testing.T) {
	t.Parallel()
	term := newTerminal(t, "depot")
	wantText(t, "an empty folder", term.run(1, "assent contract lint ."), "no .prose.md")
	node := func(name, kind, body string) {
		term.write(name+".prose.md", "---\nname: "+name+"\nkind: "+kind+"\n---\n"+body)
	}
	node("north", "gateway", "### Maintains\n- `scans`: what was seen\n- `vans`: what arrived\n")
	node("south", "gateway", "### Maintains\n- `scans`: what was seen\n")
	node("board", "responsibility", "### Requires\n- `vans`: today's\n- `scans`: any\n- `weather`: today's\n### Maintains\n- `board`: all parcels\n")
	wantText(t, "the report", term.run(0, "assent contract lint ."),
		"board.prose.md:6 requires vans, which north.prose.md maintains",
		"board.prose.md:7 requires scans, which several files maintain",
		"board.prose.md:8 requires weather, which no file here maintains", "no word on what is material")
}

func TestASkillsManifestDescribesItsCandidate(t *testing.T) {
	p := parallelProject(t)
	term := newCheckout(t, "lookup", "ada@example.com")
	const manifest = "package_id: K9\nrequires: [read_only_session]\nexecution_assumptions: {model: small-3}\n"
	term.write("SKILL.md", "---\nname: lookup\ndescription: Finds a parcel.\n---\nAsk for the number first.\n")
	submit := "ASSENT_URL=" + p.server.url + " ASSENT_PROJECT=" + p.key + " ASSENT_TOKEN=" + p.ci.token + " assent submit "
	wantText(t, "without a manifest", term.run(1, submit+"--package ."), "no package manifest")
	term.write("manifest.yaml", manifest+"escrow: three days\n")
	wantText(t, "an unknown field", term.run(1, submit+"--package SKILL.md"), "manifest.yaml:4", "escrow")
	term.write("manifest.yaml", manifest)
	wantText(t, "two models", term.run(1, submit+"--package . --assume model=other"), "small-3")
	wantText(t, "the folder", term.run(0, "assent contract lint ."), "needs read_only_session", "model=small-3")

	term.run(0, submit+"--package manifest.yaml --assume region=north --capability audit_log")
	term.run(0, submit)
	candidate := theOnly(t, listOf[api.Candidate](p.ci, "/candidates"))
	wantItems(t, "the capabilities", candidate.Capabilities, "audit_log", "read_only_session")
	wantEqual(t, "the assumptions", fmt.Sprint(candidate.Assumptions), "map[model:small-3 region:north]")
}
