package narrate

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"assent/internal/base/lists"
	"assent/internal/model/access"
	"assent/internal/model/record"
)

func (t *teller) policy(r *record.Policy) phrase {
	page := at("policy", "versions")
	t.uses.Policies = append(t.uses.Policies, r.Version-1)
	before := t.Policies[r.Version-1]
	if before == nil {
		environments := fieldsOf(fieldsOf(r.Document)["environments"])
		return page.phrase("set version %d of the policy%s", r.Version, among(", for ", slices.Sorted(maps.Keys(environments))))
	}
	return page.phrase("changed the policy to version %d: %s", r.Version, cmp.Or(few(differences(setting{}, before.Document, r.Document)), "no setting changed"))
}

// settingNames has the words for each field whose own name, with spaces, would not be plain.
var settingNames = map[string]string{
	"min_grade": "least grade of evidence", "approvals_from": "areas that must approve", "by_risk": "approvals by risk", "waivable": "what may be waived",
	"break_glass": "emergency overrides", "after": "preceding environment", "unclaimed_risk": "risk of a change without a request",
	"self_review": "approval by authors", "approval_ttl": "life of an approval", "hold_ttl": "life of a hold", "nonce_ttl": "life of a permission to act",
	"watch_cases": "watching for vanished tests", "require_report": "requiring a report of changes", "control_plane": "files that control the checks",
	"at_risk": "response to a release at risk", "effect_rules": "rules for actions", "observe_within": "time to report an outcome",
	"pre_accept": "rules that accept requests", "max_risk": "highest risk", "spec_tests": "tests of specs",
}

var grades = map[access.Grade]string{
	access.SelfReported:    "Self-reported",
	access.SeparateContext: "Checked separately",
	access.Deterministic:   "Trusted automated run",
}

// A setting is a place in a policy.
type setting struct {
	field, environment string
	words              []string
}

func (s setting) String() string {
	if len(s.words) == 0 {
		return "the environment " + s.environment
	}
	return strings.Join(s.words, ": ") + when(s.environment != "", " in "+s.environment)
}

func (s setting) child(field string) setting {
	child := setting{field: field, environment: s.environment}
	switch {
	case len(s.words) == 0 && s.field == "environments" && s.environment == "":
		child.environment = field
	case s.field == "" && field == "environments":
	case s.field == "attributes" && len(s.words) > 0, strings.HasPrefix(field, "“"): // the policy's author chose the name
		child.words = append(slices.Clone(s.words), field)
	default:
		child.words = append(slices.Clone(s.words), cmp.Or(settingNames[field], spaced(field)))
	}
	return child
}

// differences names each setting in which two parts of a policy differ.
func differences(s setting, was, is json.RawMessage) (found []string) {
	before, after := partsOf(was), partsOf(is)
	named := bytes.HasPrefix(was, []byte("[")) || bytes.HasPrefix(is, []byte("["))
	switch {
	case bytes.Equal(was, is):
		return nil
	case before != nil && after != nil, named && (was == nil && after != nil || is == nil && before != nil):
		all := map[string]json.RawMessage{}
		maps.Copy(all, before)
		maps.Copy(all, after)
		for _, field := range slices.Sorted(maps.Keys(all)) {
			found = append(found, differences(s.child(field), before[field], after[field])...)
		}
		if named && len(found) == 0 {
			return []string{s.String() + " reordered"}
		}
		return found
	case is == nil:
		return []string{s.String() + either(string(was) == "true", " turned off", " removed")}
	case was == nil && after != nil:
		return []string{s.String() + " added" + when(len(s.words) > 0 && s.value(is) != "", " ("+s.value(is)+")")}
	case string(is) == "true", string(is) == "false":
		return []string{s.String() + " turned " + s.value(is)}
	case was == nil:
		return []string{s.String() + " set to " + s.value(is)}
	default:
		return []string{s.String() + " from " + s.value(was) + " to " + s.value(is)}
	}
}

// fieldsOf returns nil for anything but an object.
func fieldsOf(value json.RawMessage) (fields map[string]json.RawMessage) {
	if json.Unmarshal(value, &fields) != nil {
		return nil
	}
	return fields
}

// partsOf returns an object's fields, or a list's items by their quoted names, or else nil.
func partsOf(value json.RawMessage) map[string]json.RawMessage {
	var items []json.RawMessage
	if json.Unmarshal(value, &items) != nil || len(items) == 0 {
		return fieldsOf(value)
	}
	parts := map[string]json.RawMessage{}
	for _, item := range items {
		var name string
		if json.Unmarshal(fieldsOf(item)["name"], &name) != nil {
			return nil
		}
		parts[quote(name)] = item
	}
	return parts
}

// value says in words what a setting holds.
func (s setting) value(value json.RawMessage) string {
	var items []json.RawMessage
	var word string
	switch fields := fieldsOf(value); {
	case fields != nil:
		delete(fields, "name")
		return strings.Join(lists.Map(slices.Sorted(maps.Keys(fields)), func(field string) string {
			child := s.child(field)
			return cmp.Or(settingNames[field], spaced(field)) + " " + child.value(fields[field])
		}), ", ")
	case json.Unmarshal(value, &items) == nil:
		return cmp.Or(few(lists.Map(items, s.value)), "none")
	case json.Unmarshal(value, &word) == nil:
		return s.word(word)
	default:
		return strings.NewReplacer("true", "on", "false", "off").Replace(string(value))
	}
}

func (s setting) word(word string) string {
	switch s.field {
	case "min_grade":
		return quote(cmp.Or(grades[access.Grade(word)], spaced(word)))
	case "waivable", "at_risk":
		return quote(strings.ReplaceAll(spaced(word), "*", "…"))
	default:
		return quote(word)
	}
}
