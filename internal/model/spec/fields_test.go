package spec

import (
	"fmt"
	"strings"
	"testing"

	"assent/internal/model/action"
	"assent/internal/model/contract"
)

const parcelsDefinition = `definition_id: P7
operation: list_parcels
accepted: true
intent: {text: Show my parcels.}
commitments:
  depot: {obligation_id: O-depot, value: north, origin: requester_confirmed}
  selection: {order: oldest_first, limit: 5, origin: guessed}
  excluded_effects: [move_parcel]
execution:
  required_capabilities: [read_only_session]
acceptance:
  requires: [depot_matches]
x-note: anything
`

const parcelsCommand = `{
"contract_id": "c1", "validation_state": "validated_for_planning",
"objective": "Relabel the shelves.",
"field_provenance": ["objective:user_confirmed", "constraints:policy_imposed", "verification:source_derived"],
"field_confidence": ["confirmed", "policy_imposed", "inferred"],
"constraints": ["keep aisles clear"],
"allowed_means": ["print_label"], "forbidden_means": ["move_parcel"],
"output_contract": "New labels.", "verification": ["each label scans"],
"failure_behavior": [], "authority_ceiling": "labels",
"bounded_defaults": ["labels are white"], "non_claims": ["no faster picking"]
}`

const parcelsSkill = `---
name: parcel-lookup
description: Finds a parcel.
allowed-tools: Bash
---
# Parcel lookup

You MUST ask for the number first.

## Step 1

### Search

- Look on the shelves.
`

const parcelsManifest = "package_id: K9\nentrypoint: SKILL.md\nrequires: [read_only_session]\nexecution_assumptions: {model: small-3, seed: 7}\n"

func summary(p *contract.Proposal) (lines []string) {
	for _, o := range p.Obligations {
		lines = append(lines, fmt.Sprintf("%.16s %s %s", o.ID, o.Origin, o.Statement))
	}
	return lines
}

func TestDefinition(t *testing.T) {
	p, questions := versionOf(t, parcelsDefinition, nil)
	mustEqual(t, "obligations", summary(p), []string{
		"O-depot requested Depot: north", "commitments.sele inferred Selection: limit: 5; order: oldest_first", "acceptance.depot source Depot matches",
	})
	mustEqual(t, "terms", []string{p.Title, p.Intent, p.Capabilities[0], p.Effects.Forbid[0].Operation}, []string{"List parcels", "Show my parcels.", "read_only_session", "move_parcel"})
	mustEqual(t, "questions", fmt.Sprint(len(questions), questions[0].Line, questions[0].Text), "1 3What does this field require? “accepted: true”")
	mustEqual(t, "line", mustRead(t, parcelsDefinition).Lines["O-depot"], 6)
	retyped := "\ufeff# Parcels\n---\n" + strings.NewReplacer("commitments", "Commitments", "order: oldest_first, limit: 5", "limit: 5, order: oldest_first", "\n", "\r\n").Replace(parcelsDefinition)
	again, _ := versionOf(t, retyped, nil)
	mustEqual(t, "retyped", again.Document, p.Document)
}

func TestCommandContract(t *testing.T) {
	p, questions := versionOf(t, parcelsCommand, nil)
	mustEqual(t, "obligations", summary(p), []string{
		"objective requested Relabel the shelves.", "constraints.keep policy Keep aisles clear", "allowed-means source The work uses only these means: print_label",
		"forbidden-means. source Forbidden: move_parcel", "output-contract source The result is: New labels.",
		"verification.eac inferred Verified by: each label scans", "authority-ceilin source The work takes no more authority than: labels",
	})
	mustEqual(t, "effects", p.Effects, contract.Effects{Forbid: []action.Ban{{Operation: "move_parcel"}}})
	mustEqual(t, "the rest", fmt.Sprint(p.Assumptions[0].Origin, p.NonGoals, len(questions)), "default[no faster picking] 0")
	for _, row := range [][3]string{
		{`"inferred"`, `"missing"`, "“verification”"},
		{`"authority_ceiling": "labels",`, ``, "“authority ceiling”"},
		{`"validated_for_planning"`, `"dispatch_blocked"`, "dispatch blocked"},
		{`"contract_id"`, `"escrow": {"days": 3}, "contract_id"`, "escrow: days: 3"},
		{`labels are white`, `labels MUST be white`, "labels MUST be white"},
	} {
		asked := mustRead(t, strings.Replace(parcelsCommand, row[0], row[1], 1)).Questions
		if len(asked) != 1 || !strings.Contains(asked[0].Text, row[2]) {
			t.Errorf("with %s, the questions are %v", row[1], asked)
		}
	}
}

func TestSkillAndManifest(t *testing.T) {
	p, questions := versionOf(t, parcelsSkill, nil)
	mustEqual(t, "ids", idsOf(p.Document), "instructions instructions.step-1-search")
	mustEqual(t, "detail", p.Obligations[0].Detail, "You MUST ask for the number first.")
	mustEqual(t, "questions and grants", len(questions)+len(p.Effects.Allow), 0)
	m, err := ReadManifest([]byte(parcelsManifest))
	mustEqual(t, "error", err, nil)
	mustEqual(t, "manifest", fmt.Sprint(m.Capabilities, m.Assumptions, m.Questions), "[read_only_session] map[model:small-3 seed:7] []")
	m, err = ReadManifest([]byte("colours: [red]"))
	mustEqual(t, "other data", m == nil && err == nil, true)
	_, err = ReadManifest([]byte(parcelsManifest + "checks: [a"))
	mustEqual(t, "a broken manifest is refused", err != nil, true)
}

func TestRefusedFilesOfOtherFormats(t *testing.T) {
	for text, want := range map[string]string{
		parcelsManifest:                                        "package manifest",
		"definition_id: P7":                                    "Spec Kit",
		parcelsDefinition + "Execution: {a: b}":                "given twice",
		"// ours\n" + parcelsCommand:                           "not valid",
		parcelsCommand[:60]:                                    "not valid",
		prose("function", "### Parameters\n- ´a´: b"):          "Spec Kit",
		strings.Replace(parcelsProse, "parcel-board", "[a", 1): "not valid YAML",
		strings.Replace(parcelsDefinition, "limit: 5", "obligation_id: O-depot", 1): "same id",
	} {
		if _, err := Read([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func FuzzOtherFormats(f *testing.F) {
	for _, seed := range []string{parcelsProse, parcelsDefinition, parcelsCommand, parcelsSkill, parcelsManifest} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if m, err := ReadManifest([]byte(text)); err == nil && m != nil {
			mustEqual(t, "a manifest's obligations", len(m.Document.Obligations), 0)
		}
		s, err := Read([]byte(text))
		if err != nil || s.Format == Assent {
			return
		}
		if s.Node != nil {
			mustEqual(t, "links", len(Wire([]*Node{s.Node})), len(s.Node.Requires))
		}
		mustEqual(t, "effects allowed", len(s.Document.Effects.Allow), 0)
		doc, _, err := s.Onto(nil)
		if err != nil {
			return
		}
		if once, err := Propose(doc); err == nil {
			again, _ := versionOf(t, text, &once.Document)
			mustEqual(t, "digest", again.Digest, once.Digest)
		}
	})
}
