package ingest

import (
	"slices"
	"strings"

	"assent/internal/base/glob"
	"assent/internal/base/lists"
	"assent/internal/evidence"
	"assent/internal/model/spec"
	"assent/internal/rules/facts"
)

func picksByScenario(check facts.Check) bool { return spec.ChecksScenario(*check.Check) }

// features tells whose test a case is, since two Gherkin features may have scenarios of one name.
type features struct {
	*specs
	// titles holds those of the governing contracts, by key. A feature's is its name.
	titles     map[string]string
	titleWords vocabulary
	checkless  []string
	index      *caseIndex
	// cases has the last case of each full name that a scenario's check matches, and claimants the contracts that match a case.
	cases     map[string]*evidence.Case
	claimants map[*evidence.Case][]string
	// spelledOut holds the contracts whose feature's very name is the class of one of their cases, as Cucumber writes it.
	spelledOut map[string]bool
}

func (in *Interpretation) findFeatures() *features {
	f := &features{
		specs: in.specs(), titles: map[string]string{}, index: in.index(),
		cases: map[string]*evidence.Case{}, claimants: map[*evidence.Case][]string{}, spelledOut: map[string]bool{},
	}
	// Environments may stand on versions of a contract that differ in their titles.
	allTitles := map[string]string{}
	for _, g := range in.revision.Governing(in.revision.Project().Policy.Names...) {
		title := g.Definition(g.Number).Title
		f.titles[g.Key], allTitles[title] = title, title
		if _, known := f.names[g.Key]; known && !f.governing[g.Key] {
			f.checkless = append(f.checkless, g.Key)
		}
	}
	f.titleWords = newVocabulary(allTitles)
	for _, check := range lists.Filter(in.checks, picksByScenario) {
		for i := range f.index.matching(check.Match) {
			c := &f.index.cases[i]
			f.cases[f.index.names[i]], f.claimants[c] = c, append(f.claimants[c], check.Contract)
			if title := f.titles[check.Contract]; title != "" && c.Class == title {
				f.spelledOut[check.Contract] = true
			}
		}
	}
	for i, name := range f.index.names {
		if f.cases[name] != nil {
			f.cases[name] = &f.index.cases[i]
		}
	}
	return f
}

// originOf returns the part of a case's name that may say where it is from. The scenario's own name says nothing of that.
func originOf(c *evidence.Case) string {
	goTest, _, isSubtest := strings.Cut(c.Name, "/")
	if isSubtest && strings.HasPrefix(goTest, "Test") {
		return c.Class + " " + goTest
	}
	return c.Class
}

// from reports whether a case says that it is from a contract's feature, by the feature's name or the contract's key.
func (f *features) from(key string, c *evidence.Case) bool {
	origin, title := originOf(c), f.titles[key]
	words, others := glob.WordsOf(origin), wordsOf(append(f.contracts.within(origin), f.titleWords.within(origin)...))
	return words.Mentions(f.names[key], others) || words.Mentions(glob.WordsOf(title), others) ||
		title != "" && strings.HasPrefix(c.Name, title+" - ")
}

func matches(check facts.Check, c *evidence.Case) bool {
	return glob.Any(check.Match, c.Name) || glob.Any(check.Match, c.FullName())
}

// judge returns the test of whose a case is, for a scenario's check and the names of the cases that ran for it.
func (f *features) judge(check facts.Check, ran []string) func(name string) ownership {
	isOurs := func(c *evidence.Case) bool { return c != nil && matches(check, c) && f.from(check.Contract, c) }
	// A runner that names this feature for one case would do so for each, so the rest are other features'.
	named := f.spelledOut[check.Contract] || slices.ContainsFunc(ran, func(name string) bool { return isOurs(f.cases[name]) })
	for i := range f.index.matching(check.Match) {
		c := &f.index.cases[i]
		named = named || c.Status == evidence.Skipped && isOurs(c)
	}
	return func(name string) ownership {
		c := f.cases[name]
		if c == nil {
			return unclear
		}
		var contested, theirs bool
		for _, other := range f.claimants[c] {
			if other != check.Contract {
				contested, theirs = true, theirs || f.from(other, c)
			}
		}
		switch ours := isOurs(c); {
		case ours && theirs:
			return unclear
		case ours:
			return own
		case theirs:
			return foreign
		case contested || named && c.Status != evidence.Failed || f.fromUngoverning(c):
			return unclear
		}
		return own
	}
}

func (f *features) fromUngoverning(c *evidence.Case) bool {
	// A contract that governs with no check is known by its title too.
	return slices.ContainsFunc(f.checkless, func(key string) bool { return f.from(key, c) }) ||
		slices.ContainsFunc(f.contracts.within(originOf(c)), func(t term) bool { return !f.governing[t.key] && f.from(t.key, c) })
}
