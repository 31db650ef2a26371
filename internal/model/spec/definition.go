package spec

import (
	"cmp"
	"slices"
	"strings"

	"assent/internal/model/contract"
)

// Definition is the format of a .prompt file: an operation, with its commitments, in YAML.
const Definition Format = "prompt"

func readDefinition(root field) (*Spec, error) {
	if err := root.distinct(); err != nil {
		return nil, err
	}
	s := newSpec(Definition, cmp.Or(capital(keyWords(root.get("operation").words())), root.get("definition_id").words(), "Definition"))
	intent, commitments, execution, acceptance := root.get("intent"), root.get("commitments"), root.get("execution"), root.get("acceptance")
	s.Document.Intent = cmp.Or(intent.get("text").words(), intent.Text)
	s.Document.Capabilities = set(execution.get("required_capabilities").entries())
	s.Document.Effects.Forbid = bans(slices.Concat(commitments.get("excluded_effects").entries(), root.get("excluded_effects").entries()))
	conditions := acceptance
	if acceptance.IsMapping {
		conditions = acceptance.get("requires")
		s.askUnknown(acceptance.unknown("requires"))
	}
	for _, group := range []struct {
		name string
		from field
	}{
		{"commitments", commitments.without("excluded_effects")},
		{"output", root.get("output")},
		{"execution", execution.without("required_capabilities")},
		{"acceptance", conditions},
	} {
		for _, item := range group.from.items() {
			if err := s.promise(commitment(group.name, item), item.Line); err != nil {
				return nil, err
			}
		}
	}
	s.askUnknown(root.unknown("definition_id", "operation", "contract_version", "profile", "intent", "commitments",
		"excluded_effects", "output", "execution", "acceptance"))
	if intent.IsMapping {
		s.askUnknown(intent.unknown("source", "text"))
	}
	s.askDemands(root, "intent", "profile")
	rest := root.without("definition_id", "intent", "commitments", "excluded_effects", "output", "execution", "acceptance").children()
	if len(intent.Children) > 0 {
		rest = append(rest, intent.without("text"))
	}
	if acceptance.IsMapping {
		rest = append(rest, acceptance.without("requires"))
	}
	s.keepFields(otherFields, rest...)
	return s.promising("a .prompt definition")
}

func commitment(group string, item field) contract.Obligation {
	o := contract.Obligation{ID: oneLine(item.get("obligation_id").Text), Origin: originOf(item.get("origin").Text)}
	body := item.without("obligation_id", "origin")
	if value := body.get("value"); value.Line > 0 && len(body.Children) == 1 {
		body = value
	}
	words := body.words()
	switch {
	case item.Key != "":
		o.ID = cmp.Or(o.ID, namedID(group, item.Key))
		o.Statement = strings.TrimSuffix(capital(keyWords(item.name()))+": "+words, ": ")
	case strings.Contains(words, " ") || words == "":
		o.ID, o.Statement = cmp.Or(o.ID, wordedID(group, words)), cmp.Or(words, o.ID)
	default:
		o.ID, o.Statement = cmp.Or(o.ID, namedID(group, words)), capital(keyWords(words))
	}
	return o
}

// originOf reads a file's word for where something came from. It is a label, and accepts nothing.
func originOf(status string) contract.Origin {
	switch keyName(status) {
	case "confirmed", "user_confirmed", "requester_confirmed", "requester_statement", "requested":
		return contract.Requested
	case "policy_imposed", "policy":
		return contract.FromPolicy
	case "defaulted", "default", "bounded_default":
		return contract.ByDefault
	case "", "source_derived", "source":
		return contract.FromSource
	}
	return contract.Inferred
}
