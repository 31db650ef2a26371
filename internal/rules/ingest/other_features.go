package ingest

import (
	"slices"
	"strings"

	"assent/internal/base/glob"
	"assent/internal/evidence"
	"assent/internal/model/spec"
	"assent/internal/rules/facts"
)

func picksByScenario(check facts.Check) bool { return spec.ChecksScenario(*check.Check) }

// features tells whose test a case is, since two Gherkin features may have scenarios of one name.
type features struct {
	*specs
	// titles holds those of the governing contracts, by key. A feature's is its name.
	titles    map[string]string
	words     []glob.Words
	scenarios []facts.Check
	cases     map[string]*evidence.Case
	skipped   []*evidence.Case
}

func (in *Interpretation) featuresOf(file *evidence.File) *features {
	f := &features{specs: in.specs(), titles: map[string]string{}, cases: map[string]*evidence.Case{}}
	f.words = slices.Clone(f.all)
	for _, g := range in.revision.Governing(in.revision.Project().Policy.Names...) {
		f.titles[g.Key] = g.Definition(g.Number).Title
		f.words = append(f.words, glob.WordsOf(f.titles[g.Key]))
	}
	for _, check := range in.checks {
		if picksByScenario(check) {
			f.scenarios = append(f.scenarios, check)
		}
	}
	for i := range file.Cases {
		c := &file.Cases[i]
		f.cases[c.FullName()] = c
		if c.Status == evidence.Skipped {
			f.skipped = append(f.skipped, c)
		}
	}
	return f
}

// from reports whether a case says that it is from a contract's feature, by the feature's name or the contract's key.
// The scenario's own name says nothing of that.
func (f *features) from(key string, c *evidence.Case) bool {
	origin, title := c.Class, f.titles[key]
	goTest, _, isSubtest := strings.Cut(c.Name, "/")
	if isSubtest && strings.HasPrefix(goTest, "Test") {
		origin += " " + goTest
	}
	words := glob.WordsOf(origin)
	return words.Mentions(f.names[key], f.words) || words.Mentions(glob.WordsOf(title), f.words) ||
		title != "" && strings.HasPrefix(c.Name, title+" - ")
}

func matches(check facts.Check, c *evidence.Case) bool {
	return glob.Any(check.Match, c.Name) || glob.Any(check.Match, c.FullName())
}

// judge returns the test of whose a case is, for a scenario's check and the names of the cases that ran for it.
func (f *features) judge(check facts.Check, ran []string) func(name string) ownership {
	isOurs := func(c *evidence.Case) bool { return c != nil && matches(check, c) && f.from(check.Contract, c) }
	// A runner that names this feature for one case would do so for each, so the rest are other features'.
	named := slices.ContainsFunc(f.skipped, isOurs) || slices.ContainsFunc(ran, func(name string) bool { return isOurs(f.cases[name]) })
	return func(name string) ownership {
		c := f.cases[name]
		if c == nil {
			return unclear
		}
		var contested, theirs bool
		for _, other := range f.scenarios {
			if other.Contract != check.Contract && matches(other, c) {
				contested, theirs = true, theirs || f.from(other.Contract, c)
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
	for key := range f.names {
		if !f.governing[key] && f.from(key, c) {
			return true
		}
	}
	return false
}
