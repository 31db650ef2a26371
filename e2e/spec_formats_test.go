package e2e

import (
	"strings"
	"testing"

	"assent/internal/api"
)

// In each of these, one obligation says "blue" and no other line does.
const (
	lockerProse = "---\nname: lockers\nkind: function\naccepted: true\n---\n### Returns\n- `door`: the blue door's number\n- `code`: six digits\n"
	lockerSkill = "---\nname: lockers\ndescription: Opens a locker.\nallowed-tools: Bash\n---\n# Lockers\n\n## Asking\nAsk for the code.\n\n## Opening\nOpen the blue door.\n"

	lockerDefinition = "definition_id: D4\noperation: open_locker\ncommitments:\n  door: the blue one\n  code: six digits\n"
	lockerCommand    = `{"contract_id": "C4", "objective": "Open a locker.", "constraints": ["Ask for the code."],
"output_contract": "An open blue door.",
"allowed_means": ["open_door"], "verification": ["The sensor."], "failure_behavior": ["Stop."],
"authority_ceiling": "One locker.", "validation_state": "validated_for_planning", "field_provenance": ["objective:confirmed"]}`
)

func TestEveryWayInGivesTheSameContract(t *testing.T) {
	p := parallelProject(t)
	term := newCheckout(t, "depot", "author@example.test")
	assent := "ASSENT_URL=" + p.server.url + " ASSENT_PROJECT=" + p.key + " ASSENT_TOKEN=" + p.ci.token + " assent "
	files := []struct {
		key, extension, text string
		line                 int
	}{
		{"prose", ".prose.md", lockerProse, 7}, {"skill", ".md", lockerSkill, 11},
		{"definition", ".prompt", lockerDefinition, 4}, {"command", ".json", lockerCommand, 2},
	}
	term.run(0, "mkdir -p .assent/contracts")
	for _, f := range files {
		term.write(".assent/contracts/"+f.key+f.extension, f.text)
	}
	term.run(0, "git add . && git commit --quiet --message Specs && "+assent+"submit && "+assent+"submit")
	for _, f := range files {
		path := ".assent/contracts/" + f.key + f.extension
		v := p.agent.contract(f.key).ok()
		wantTrue(t, f.key+" is claimed at its first version", v.Version == 1 && v.Build != nil)
		wantEqual(t, f.key+": clauses that wait", len(unaccepted(v)), len(v.Clauses))
		wantEqual(t, f.key+": effects allowed", len(v.Terms.Effects.Allow), 0)
		uploaded := p.agent.pushSpec(f.key+"-upload", "\ufeff"+strings.ReplaceAll(f.text, "\n", "\r\n")).ok()
		wantEqual(t, f.key+" uploaded", uploaded.YAML, v.YAML)
		wantText(t, f.key+" pushed", term.run(0, assent+"contract push "+path), "Nothing changed")
		term.write(path, "\n\n"+f.text)
		wantText(t, f.key+" moved down", term.run(0, assent+"contract push "+path), "Nothing changed", "lines have moved")

		for _, question := range stillOpen(v) {
			p.requester.dismiss(question).ok()
		}
		p.requester.accept(p.agent.contract(f.key).ok()).ok()
		term.write(path, strings.Replace(f.text, "blue", "green", 1))
		wantText(t, f.key+" edited", term.run(0, assent+"contract push "+path), "Proposed version 2")
		edited := p.agent.contract(f.key).ok()
		wantEqual(t, f.key+": clauses", len(edited.Clauses), len(v.Clauses))
		waiting := theOnly(t, unaccepted(edited))
		for _, clause := range edited.Clauses {
			if clause.ID == waiting {
				wantTrue(t, f.key+": the edited obligation keeps its id", clause.Before != nil)
				wantEqual(t, f.key+": its line", clause.Place.Line, f.line)
			}
		}
	}
}

func TestAChangeKeepsThePlacesOfWhatItLeavesAlone(t *testing.T) {
	p := parallelProject(t)
	p.agent.pushSpec(orders, "## Requirements\n\n### Requirement: Totals\nIt SHALL show totals.\n\n### Requirement: Dates\nIt SHALL show dates.\n").ok()
	v := p.agent.pushSpec(orders, "## RENAMED Requirements\n\n- FROM: `### Requirement: Dates`\n- TO: `### Requirement: Days`\n").ok()
	wantEqual(t, "the untouched one", *clauseSaying(p, v, "totals").Place, api.Place{File: "spec.md", Line: 3})
	wantEqual(t, "the renamed one", *clauseSaying(p, v, "dates").Place, api.Place{File: "spec.md", Line: 4})
}

func TestAnUploadSaysWhatItLeftOut(t *testing.T) {
	p := parallelProject(t)
	wantEqual(t, "warnings without stories", len(p.agent.pushSpec("plain", ordersSpec).ok().Via.File.Warnings), 0)
	v := p.agent.pushSpec(orders, ordersSpec+"\n## User Scenarios & Testing\n\n### User Story 1 - Look back\n\nA buyer finds an old order.\n").ok()
	wantText(t, "the warning", theOnly(t, v.Via.File.Warnings), "Line 10", "User stories")
}
