package spec

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"assent/internal/base/lazyregexp"
	"assent/internal/model/contract"
)

// Dropped names each scenario, and each check that was added by hand, which a file's version lacks of the one before.
func Dropped(was, is *contract.Definition) (warnings []string) {
	// What an obligation had may go on under a new id.
	var arrived []contract.Obligation
	moved := map[string]bool{}
	for _, o := range is.Obligations {
		if was.Obligation(o.ID) == nil {
			arrived = append(arrived, o)
			for _, scenario := range scenariosIn(o.Detail) {
				moved[scenario] = true
			}
		}
	}
	var scenarios []string
	for _, before := range was.Obligations {
		now, stays := is.Obligation(before.ID), moved
		if now != nil && now.Detail == before.Detail {
			continue
		}
		if now != nil {
			stays = map[string]bool{}
			for _, scenario := range scenariosIn(now.Detail) {
				stays[scenario] = true
			}
		}
		for _, scenario := range scenariosIn(before.Detail) {
			if !stays[scenario] {
				scenarios = append(scenarios, fmt.Sprintf("The file drops a scenario of %s: “%s”", before.ID, excerpt(scenario)))
			}
		}
		for _, check := range before.Checks {
			if now == nil && byHand(check, before.ID) && !carried(check, arrived) {
				warnings = append(warnings, fmt.Sprintf("The file drops %s, and with it the check %s, which was added by hand.", before.ID, check.ID))
			}
		}
	}
	return append(warnings, scenarios...)
}

var scenarioItem = lazyregexp.Regexp(`(?i)^\s*- (?:given|when|if|while|where)\b.*\b(?:then|shall)\b`)

// scenariosIn returns the names of a detail's scenarios or, if they have none, their words.
func scenariosIn(detail string) []string {
	var names, items []string
	for line := range strings.Lines(detail) {
		line = plain(line)
		if name, named := strings.CutPrefix(line, "Scenario: "); named {
			names = append(names, name)
		} else if scenarioItem().MatchString(line) {
			items = append(items, strings.TrimPrefix(line, "- "))
		}
	}
	if len(names) > 0 {
		return names
	}
	return items
}

// byHand tells a check from those that an obligation is given by default, by the policy or by OpenProse.
func byHand(check contract.Check, obligation string) bool {
	given := contract.Check{ID: obligation, Method: contract.Review, MinCases: new(1)}
	if check.Method == contract.State {
		given.Method, given.MaxAge, given.Material = contract.State, check.MaxAge, check.Material
	} else if slices.Contains(check.Mentions, obligation) {
		given.Method, given.Mentions = contract.Test, check.Mentions
	}
	return !reflect.DeepEqual(check, given)
}

// carried reports whether one of some obligations has the check, under whichever id.
func carried(check contract.Check, obligations []contract.Obligation) bool {
	return slices.ContainsFunc(obligations, func(o contract.Obligation) bool {
		return slices.ContainsFunc(o.Checks, func(other contract.Check) bool {
			other.ID = check.ID
			return reflect.DeepEqual(other, check)
		})
	})
}
