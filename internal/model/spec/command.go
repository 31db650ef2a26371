package spec

import (
	"cmp"
	"slices"
	"strings"

	"assent/internal/base/lists"
	"assent/internal/model/contract"
)

// CommandContract is the format of a command contract, in JSON.
const CommandContract Format = "command-contract"

// commandField says how a field is worded. Each entry stands alone, unless the field is whole.
type commandField struct {
	name, lead       string
	whole, essential bool
}

func commandPromises() []commandField {
	return []commandField{
		{name: "objective", whole: true, essential: true},
		{name: "constraints", essential: true},
		{name: "procedure", lead: "The work takes these steps, in order: ", whole: true},
		{name: "allowed_means", lead: "The work uses only these means: ", whole: true},
		{name: "forbidden_means", lead: "Forbidden: "},
		{name: "output_contract", lead: "The result is: ", whole: true, essential: true},
		{name: "expected_artifacts", lead: "The work delivers: "},
		{name: "verification", lead: "Verified by: ", essential: true},
		{name: "failure_behavior", lead: "On failure: ", essential: true},
		{name: "authority_ceiling", lead: "The work takes no more authority than: ", whole: true, essential: true},
		{name: "required_approvals", lead: "Approval needed: "},
		{name: "recontract_points", lead: "The request is agreed again on: "},
		{name: "dispatch_blockers", lead: "The work does not start with: "},
	}
}

func commandAssumptions() []commandField {
	return []commandField{
		{name: "role", lead: "The work is done as: ", whole: true},
		{name: "context_refs", lead: "The work draws on: ", whole: true},
		{name: "bounded_defaults"},
		{name: "authority_basis", lead: "Its authority is said to rest on: ", whole: true},
		{name: "feedback_route", lead: "Feedback goes to: ", whole: true},
	}
}

func readCommand(root field) (*Spec, error) {
	if err := root.distinct(); err != nil {
		return nil, err
	}
	objective := root.get("objective").words()
	s := newSpec(CommandContract, cmp.Or(strings.TrimSuffix(excerpt(objective), "."), root.get("contract_id").words(), "Command"))
	s.Document.Intent, s.Document.NonGoals = objective, set(root.get("non_claims").entries())
	s.Document.Effects.Forbid, s.Document.Assumptions = bans(root.get("forbidden_means").entries()), []contract.Assumption{}
	statuses := s.statuses(root)
	known := []string{"$schema", "contract_id", "intent_id", "validation_state", "field_provenance", "field_confidence", "non_claims"}
	s.askDemands(root, known...)
	for _, c := range commandPromises() {
		known = append(known, c.name)
		from := root.get(c.name)
		if c.essential && (from.Line == 0 || c.whole && from.words() == "") {
			s.askMissing(c.name, from.Line)
		}
		for _, said := range c.read(from) {
			if err := s.promise(contract.Obligation{ID: said.Key, Statement: said.Text, Origin: originOf(statuses[c.name])}, said.Line); err != nil {
				return nil, err
			}
		}
	}
	for _, c := range commandAssumptions() {
		known = append(known, c.name)
		s.askDemands(root, c.name)
		status := statuses[c.name]
		if c.name == "bounded_defaults" {
			status = cmp.Or(status, "defaulted")
		}
		for _, said := range c.read(root.get(c.name)) {
			s.Document.Assumptions = append(s.Document.Assumptions, contract.Assumption{ID: said.Key, Statement: said.Text, Origin: originOf(status)})
		}
	}
	sortAssumptions(s.Document.Assumptions)
	s.askUnknown(root.unknown(known...))
	s.keepFields(otherFields, root.without(known...).children()...)
	s.askState(root.get("validation_state"))
	return s.promising("a command contract")
}

func sortAssumptions(assumptions []contract.Assumption) {
	slices.SortFunc(assumptions, func(a, b contract.Assumption) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Statement, b.Statement))
	})
}

// read returns the field's statements, each with its id as its key.
func (c commandField) read(from field) []field {
	if entries := from.entries(); c.whole && len(entries) > 0 {
		return []field{{Key: slug(c.name), Text: c.lead + strings.Join(entries, "; "), Line: from.Line}}
	}
	return lists.Map(from.items(), func(item field) field {
		return field{Key: wordedID(slug(c.name), item.entry()), Text: capital(c.lead + item.entry()), Line: item.Line}
	})
}

// statuses reads field_provenance, whose entries are FIELD:STATUS. If field_confidence has as many, each
// gives the status of the entry in its place, but never makes a doubtful field sure.
func (s *Spec) statuses(root field) map[string]string {
	statuses := map[string]string{}
	provenance, confidence := root.get("field_provenance").items(), root.get("field_confidence").items()
	paired := len(provenance) == len(confidence) && !root.get("field_confidence").IsMapping
	note := func(name, status string, line int) {
		name, status = strings.ReplaceAll(keyName(name), " ", "_"), keyName(status)
		if was := statuses[name]; status != "" && was != "inferred" && was != "missing" {
			statuses[name] = status
		}
		if status == "missing" {
			s.askMissing(name, line)
		}
	}
	for _, item := range provenance {
		name, status, _ := strings.Cut(item.entry(), ":")
		note(name, status, item.Line)
	}
	for i, item := range confidence {
		name, status, found := strings.Cut(item.entry(), ":")
		switch {
		case found:
			note(name, status, item.Line)
		case paired:
			name, _, _ = strings.Cut(provenance[i].entry(), ":")
			note(name, item.entry(), item.Line)
		case keyName(name) == "missing" || keyName(name) == "inferred":
			s.ask(Question{
				Text: "Which field is " + keyName(name) + "?",
				Why:  "The file says so under field_confidence, whose entries do not pair up with those of field_provenance.",
				Line: item.Line,
			})
		}
	}
	return statuses
}

func (s *Spec) askMissing(name string, line int) {
	s.ask(Question{Text: "What should “" + excerpt(keyWords(name)) + "” say?", Why: "The command contract lacks it, or marks it as missing.", Line: max(line, 1)})
}

// askState heeds a file that says it is not ready. One that says it is ready gains nothing.
func (s *Spec) askState(state field) {
	if name := keyName(state.Text); slices.Contains([]string{"conflict_detected", "authority_inferred", "dispatch_blocked", "superseded"}, name) {
		s.ask(Question{Text: "The file's state is “" + keyWords(name) + "”. Has that been settled?", Why: "Its author did not hold it ready to work from.", Line: state.Line})
	}
}
