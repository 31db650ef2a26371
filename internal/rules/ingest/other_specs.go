package ingest

import (
	"fmt"
	"slices"
	"strings"

	"assent/internal/base/glob"
	"assent/internal/base/lists"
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
	names     map[string]glob.Words
	contracts vocabulary
	// governing holds the keys of the contracts whose checks are known.
	governing map[string]bool
	// holders has the contracts with each obligation's id, and ids those ids. Both go by the folded id.
	holders map[string]*idHolders
	ids     vocabulary
	// namedBy returns the keys of the contracts that a case names.
	namedBy func(name string) []string
}

// idHolders is the contracts that have an obligation with one id.
type idHolders struct {
	// all has their keys, and byIDAlone those of them for which a case need name nothing else.
	all, byIDAlone map[string]bool
	// picked is set if any of them takes cases by that id.
	picked bool
}

func specsOf(checks []facts.Check, keys []string) *specs {
	s := &specs{names: map[string]glob.Words{}, governing: map[string]bool{}, holders: map[string]*idHolders{}}
	ids, names := map[string]string{}, map[string]string{}
	for _, check := range checks {
		id := folded(check.Obligation.ID)
		if s.holders[id] == nil {
			s.holders[id] = &idHolders{all: map[string]bool{}, byIDAlone: map[string]bool{}}
		}
		s.holders[id].add(check)
		s.governing[check.Contract], ids[id], names[check.Contract] = true, check.Obligation.ID, check.Contract
	}
	for _, key := range keys {
		names[key] = key
	}
	// Spec Kit numbers its folders, and tests leave the number out.
	unnumbered := func(key string) string { return strings.TrimLeft(key, "0123456789") }
	times := map[string]int{}
	for key := range names {
		times[folded(unnumbered(key))]++
	}
	for key := range names {
		if short := unnumbered(key); folded(short) != "" && times[folded(short)] == 1 {
			names[key] = short
		}
		s.names[key] = glob.WordsOf(names[key])
	}
	s.contracts, s.ids, s.namedBy = newVocabulary(names), newVocabulary(ids), oncePerName(s.contractsNamedBy)
	return s
}

func (h *idHolders) add(check facts.Check) {
	h.all[check.Contract], h.picked = true, h.picked || picksByID(check)
	if picksByID(check) && len(check.Mentions) == 1 {
		h.byIDAlone[check.Contract] = true
	}
}

func (s *specs) contractsNamedBy(name string) (keys []string) {
	words, near := glob.WordsOf(name), s.contracts.within(name)
	others := wordsOf(near)
	for _, contract := range near {
		if words.Mentions(contract.words, others) {
			keys = append(keys, contract.key)
		}
	}
	return keys
}

// namesID reports whether a case names an id, other than as a part of a longer one by which a check takes cases.
func (s *specs) namesID(name, id string) bool {
	words, letters := glob.WordsOf(id), folded(id)
	longer := lists.Filter(s.ids.within(name), func(other term) bool {
		return len(other.key) > len(letters) && other.words.Mentions(words, nil) && s.holders[other.key].picked
	})
	return glob.WordsOf(name).Mentions(words, wordsOf(longer))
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
	holders := s.holders[folded(check.Obligation.ID)]
	// For another contract, the id alone may be enough.
	contested := len(holders.byIDAlone) > 1 || len(holders.byIDAlone) == 1 && !holders.byIDAlone[check.Contract]
	needsKey := slices.Contains(check.Mentions, check.Contract)
	return func(name string) ownership {
		var ours, theirs, perhapsTheirs bool
		for _, key := range s.namedBy(name) {
			ours = ours || key == check.Contract
			theirs = theirs || key != check.Contract && holders.all[key]
			perhapsTheirs = perhapsTheirs || !s.governing[key]
		}
		switch {
		case ours && theirs:
			return unclear
		case ours:
			return own
		case theirs || needsKey || !s.namesID(name, check.Obligation.ID):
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
