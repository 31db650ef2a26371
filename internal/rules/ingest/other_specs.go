package ingest

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"assent/internal/base/glob"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
)

// picksByID reports whether a check takes the cases that name its obligation, as those that spec_tests gives do.
func picksByID(check facts.Check) bool { return slices.Contains(check.Mentions, check.Obligation.ID) }

// NeedsKeys reports whether Interpret must be given the keys of the project's contracts.
func NeedsKeys(r *facts.Revision) bool {
	return slices.ContainsFunc(r.Governing(r.Project().Policy.Names...), func(g facts.GoverningVersion) bool {
		return slices.ContainsFunc(g.Checks(), picksByID) || slices.ContainsFunc(g.Checks(), picksByScenario)
	})
}

// specs tells whose test a case is, since specs number their requirements alike.
type specs struct {
	// names holds the words by which a case names each contract, by key.
	names map[string]glob.Words
	all   []glob.Words
	// governing holds the keys of the contracts whose checks are known, and holders those checks by obligation.
	governing map[string]bool
	holders   map[string][]facts.Check
	ids       map[string]glob.Words
}

func specsOf(checks []facts.Check, keys []string) *specs {
	s := &specs{names: map[string]glob.Words{}, governing: map[string]bool{}, holders: map[string][]facts.Check{}, ids: map[string]glob.Words{}}
	for _, check := range checks {
		id := folded(check.Obligation.ID)
		s.governing[check.Contract], s.holders[id], s.ids[id] = true, append(s.holders[id], check), glob.WordsOf(check.Obligation.ID)
		s.names[check.Contract] = glob.WordsOf(check.Contract)
	}
	for _, key := range keys {
		s.names[key] = glob.WordsOf(key)
	}
	// Spec Kit numbers its folders, and tests leave the number out.
	unnumbered := func(key string) string { return strings.TrimLeft(key, "0123456789") }
	times := map[string]int{}
	for key := range s.names {
		times[folded(unnumbered(key))]++
	}
	for key := range s.names {
		if short := unnumbered(key); folded(short) != "" && times[folded(short)] == 1 {
			s.names[key] = glob.WordsOf(short)
		}
		s.all = append(s.all, s.names[key])
	}
	return s
}

// folded drops the letter case and the punctuation of an id or a key.
func folded(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// ownership is how a case that names an obligation's id stands to that obligation's contract.
type ownership int

const (
	own ownership = iota
	foreign
	unclear
)

// judge returns the test of whose a case is, for a check that it matches.
func (s *specs) judge(check facts.Check) func(name string) ownership {
	id, letters := glob.WordsOf(check.Obligation.ID), folded(check.Obligation.ID)
	// sharing has the other contracts with this id. For one of them, the id alone may be enough.
	sharing, contested := map[string]bool{}, false
	for _, other := range s.holders[letters] {
		if other.Contract != check.Contract {
			sharing[other.Contract], contested = true, contested || picksByID(other) && len(other.Mentions) == 1
		}
	}
	var longer []glob.Words
	for text, other := range s.ids {
		if len(text) > len(letters) && other.Mentions(id, nil) && slices.ContainsFunc(s.holders[text], picksByID) {
			longer = append(longer, other)
		}
	}
	needsKey := slices.Contains(check.Mentions, check.Contract)
	return func(name string) ownership {
		words := glob.WordsOf(name)
		var ours, theirs, perhapsTheirs bool
		for key, named := range s.names {
			if words.Mentions(named, s.all) {
				ours, theirs, perhapsTheirs = ours || key == check.Contract, theirs || sharing[key], perhapsTheirs || !s.governing[key]
			}
		}
		switch {
		case ours && theirs:
			return unclear
		case ours:
			return own
		case theirs || needsKey || !words.Mentions(id, longer):
			return foreign
		case contested || perhapsTheirs:
			return unclear
		}
		return own
	}
}

// withoutOtherSpecs takes the tests of other contracts out of a check's result. A case that could be either's shows
// nothing by passing, and counts against both by failing.
func (in *Interpretation) withoutOtherSpecs(check facts.Check, result record.Result, spoke bool) (record.Result, bool) {
	var whose func(name string) ownership
	var remedy string
	switch {
	case len(result.Passed)+len(result.Failed) == 0:
		return result, spoke
	case picksByID(check):
		whose, remedy = in.specs().judge(check), fmt.Sprintf("Put %q in its name, and no other contract's key.", check.Contract)
	case picksByScenario(check):
		whose = in.features().judge(check, slices.Concat(result.Passed, result.Failed))
		remedy = fmt.Sprintf("Put the feature's name or %q in its class, or give the scenario a name that no other feature has.", check.Contract)
	default:
		return result, spoke
	}
	var unclaimed string
	notOurs := func(name string) bool {
		owner := whose(name)
		if owner == unclear {
			unclaimed = name
		}
		return owner != own
	}
	result.Passed, result.Flaky = slices.DeleteFunc(result.Passed, notOurs), slices.DeleteFunc(result.Flaky, notOurs)
	result.Failed = slices.DeleteFunc(result.Failed, func(name string) bool {
		owner := whose(name)
		return owner == foreign || owner == unclear && in.upload.Control
	})
	const mostWarnings = 20
	if unclaimed != "" && len(result.Passed) == 0 && len(in.Warnings) < mostWarnings {
		in.Warnings = append(in.Warnings, fmt.Sprintf("The test %.200q could be another contract's, so it does not count for %s/%s. %s",
			unclaimed, check.Contract, check.ID, remedy))
	}
	return result, result.CutShort || len(result.Passed)+len(result.Failed) > 0
}
