package narrate

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"assent/internal/base/text"
	"assent/internal/model/record"
)

func (t *teller) policy(r *record.Policy) deed {
	page := at("policy", "versions")
	t.uses.Policies = append(t.uses.Policies, r.Version-1)
	before := t.Policies[r.Version-1]
	if before == nil {
		environments := fieldsOf(fieldsOf(r.Document)["environments"])
		return page.deed("set version %d of the policy%s", r.Version, among(", for ", slices.Sorted(maps.Keys(environments))))
	}
	return page.deed("changed the policy to version %d: %s", r.Version, cmp.Or(few(differences("", before.Document, r.Document)), "no setting changed"))
}

// differences names each setting in which two parts of a policy differ.
func differences(path string, was, is json.RawMessage) (found []string) {
	before, after := fieldsOf(was), fieldsOf(is)
	name := strings.TrimPrefix(strings.TrimPrefix(path, "."), "environments.")
	switch {
	case before != nil && after != nil:
		all := maps.Clone(before)
		maps.Copy(all, after)
		for _, field := range slices.Sorted(maps.Keys(all)) {
			found = append(found, differences(path+"."+field, before[field], after[field])...)
		}
		return found
	case bytes.Equal(was, is):
		return nil
	case is == nil:
		return []string{name + " removed"}
	case was == nil && after != nil:
		return []string{name + " added"}
	case was == nil:
		return []string{name + " set to " + setting(is)}
	default:
		return []string{name + " from " + setting(was) + " to " + setting(is)}
	}
}

// fieldsOf returns nil for anything but an object.
func fieldsOf(value json.RawMessage) (fields map[string]json.RawMessage) {
	if json.Unmarshal(value, &fields) != nil {
		return nil
	}
	return fields
}

func setting(value json.RawMessage) string {
	const most = 70
	return text.Short(strings.NewReplacer(`"`, "", ",", ", ").Replace(string(value)), most)
}
