package cli_test

import (
	"strings"
	"testing"

	. "assent/e2e/harness"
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
	p := ParallelProject(t)
	term := NewCheckout(t, "depot", "author@example.test")
	assent := "ASSENT_URL=" + p.Server.URL + " ASSENT_PROJECT=" + p.Key + " ASSENT_TOKEN=" + p.CI.Token + " assent "
	files := []struct {
		key, extension, text string
		line                 int
	}{
		{"prose", ".prose.md", lockerProse, 7}, {"skill", ".md", lockerSkill, 11},
		{"definition", ".prompt", lockerDefinition, 4}, {"command", ".json", lockerCommand, 2},
	}
	term.Run(0, "mkdir -p .assent/contracts")
	for _, f := range files {
		term.Write(".assent/contracts/"+f.key+f.extension, f.text)
	}
	term.Run(0, "git add . && git commit --quiet --message Specs && "+assent+"submit && "+assent+"submit")
	for _, f := range files {
		path := ".assent/contracts/" + f.key + f.extension
		v := p.Agent.Contract(f.key).OK()
		WantTrue(t, f.key+" is claimed at its first version", v.Version == 1 && v.Build != nil)
		WantEqual(t, f.key+": clauses that wait", len(Unaccepted(v)), len(v.Clauses))
		WantEqual(t, f.key+": effects allowed", len(v.Terms.Effects.Allow), 0)
		uploaded := p.Agent.PushSpec(f.key+"-upload", "\ufeff"+strings.ReplaceAll(f.text, "\n", "\r\n")).OK()
		WantEqual(t, f.key+" uploaded", uploaded.YAML, v.YAML)
		WantText(t, f.key+" pushed", term.Run(0, assent+"contract push "+path), "Nothing changed")
		term.Write(path, "\n\n"+f.text)
		WantText(t, f.key+" moved down", term.Run(0, assent+"contract push "+path), "Nothing changed", "lines have moved")

		for _, question := range StillOpen(v) {
			p.Requester.Dismiss(question).OK()
		}
		p.Requester.Accept(p.Agent.Contract(f.key).OK()).OK()
		term.Write(path, strings.Replace(f.text, "blue", "green", 1))
		WantText(t, f.key+" edited", term.Run(0, assent+"contract push "+path), "Proposed version 2")
		edited := p.Agent.Contract(f.key).OK()
		WantEqual(t, f.key+": clauses", len(edited.Clauses), len(v.Clauses))
		waiting := TheOnly(t, Unaccepted(edited))
		for _, clause := range edited.Clauses {
			if clause.ID == waiting {
				WantTrue(t, f.key+": the edited obligation keeps its id", clause.Before != nil)
				WantEqual(t, f.key+": its line", clause.Place.Line, f.line)
			}
		}
	}
}

func TestAChangeKeepsThePlacesOfWhatItLeavesAlone(t *testing.T) {
	p := ParallelProject(t)
	p.Agent.PushSpec(Orders, "## Requirements\n\n### Requirement: Totals\nIt SHALL show totals.\n\n### Requirement: Dates\nIt SHALL show dates.\n").OK()
	v := p.Agent.PushSpec(Orders, "## RENAMED Requirements\n\n- FROM: `### Requirement: Dates`\n- TO: `### Requirement: Days`\n").OK()
	WantEqual(t, "the untouched one", *ClauseSaying(p, v, "totals").Place, api.Place{File: "spec.md", Line: 3})
	WantEqual(t, "the renamed one", *ClauseSaying(p, v, "dates").Place, api.Place{File: "spec.md", Line: 4})
}

func TestAPushSaysWhatItDrops(t *testing.T) {
	p := ParallelProject(t)
	const story = "\n### User Story 1 - Look back\n\nA buyer finds an old order.\n"
	first := p.Agent.PushSpec(Orders, OrdersSpec+story+"\n1. Given an old order, then it is listed\n").OK()
	WantEqual(t, "warnings at first", len(first.Via.File.Warnings), 0)
	term := NewCheckout(t, "shop", "author@example.test")
	term.Write("orders.md", OrdersSpec+story)
	assent := "ASSENT_URL=" + p.Server.URL + " ASSENT_PROJECT=" + p.Key + " ASSENT_TOKEN=" + p.CI.Token + " assent "
	WantText(t, "the push", term.Run(0, assent+"contract push orders.md 2>&1"), "drops a scenario of US-1", "Given an old order")
}
