package ingest_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	lt "assent/internal/audit/ledgertest"
	"assent/internal/base/glob"
	"assent/internal/base/lists"
	"assent/internal/base/validate"
	"assent/internal/evidence"
	"assent/internal/model/record"
	"assent/internal/model/spec"
	"assent/internal/rules/facts"
	"assent/internal/rules/ingest"
)

// The words overlap in every way that matters: as prefixes, as parts, and in letter case, accents and punctuation.
var (
	someKeys      = []string{"doors", "doors-x", "001-doors", "002-gates", "x"}
	someTitles    = []string{"Locker doors", "Locker doors abroad", "Gates", "Doors x", "Öffnen"}
	someIDs       = []string{"FR-1", "FR-1.2", "FR-12", "NFR-1", "FR-2"}
	someScenarios = []string{"Right code", "Right code twice", "Öffnen", "code"}
	someWords     = slices.Concat(someKeys, someTitles, someIDs, []string{"fr_1", "Fr1", "fr_1_2", "gates", "DoorsX", "LockerDoors", "e\u0301", "İ", "test", "a", "aa"})
)

type chance struct{ *rand.Rand }

func (c chance) one(of ...string) string { return of[c.IntN(len(of))] }

func (c chance) several(of []string, most int) []string {
	return lists.Map(c.Perm(len(of))[:1+c.IntN(most)], func(i int) string { return of[i] })
}

func (c chance) phrase(between ...string) string {
	return strings.Join(c.several(someWords, 3), c.one(between...))
}

func (c chance) obligation(t *testing.T, id, key, title string) string {
	var match, mentions []string
	pattern := func() string { return c.one("", "*", "*") + c.phrase("*", "*", "_", "**") + c.one("", "*", "*") }
	switch c.IntN(9) {
	case 0:
		match = []string{c.one("*", "**", pattern())}
	case 1:
		match = validate.Set([]string{pattern(), pattern(), "*" + c.one(someWords...) + "*"})
	case 2:
		match, mentions = []string{"*" + c.one("e", "o", "_") + "*"}, c.several(someWords, 2)
	case 3, 4:
		mentions = []string{id}
	case 5:
		mentions = []string{id, key}
	default:
		examples := c.one("", "\n  Examples:\n  | n |\n  | 1 |")
		feature, err := spec.Read([]byte("Feature: " + title + "\nScenario: " + c.one(someScenarios...) + "\n  Given a code" + examples))
		if err != nil {
			t.Fatal(err)
		}
		match = feature.Document.Obligations[0].Checks[0].Match
	}
	fields := []string{"method: test"}
	for i, list := range [][]string{match, mentions} {
		if len(list) > 0 {
			text, _ := json.Marshal(list)
			fields = append(fields, []string{"match: ", "mentions: "}[i]+string(text))
		}
	}
	return lt.Checked(id, fields...)
}

func (c chance) testCase() evidence.Case {
	scenario := c.one(someScenarios...)
	subtest := strings.ReplaceAll(scenario, " ", "_")
	return evidence.Case{
		Class: c.one("", "", c.one(someKeys...), c.one(someTitles...), c.phrase(".", " ")),
		Name: c.one(c.phrase("_", " ", "", "."), "test_"+c.phrase("_"), c.one(someIDs...), c.one(someKeys...)+"."+scenario, c.one(scenario, scenario+" - Examples - #1"),
			c.one(c.one(someTitles...)+" - "+scenario, "Test"+c.one(someWords...)+"/"+subtest, "test_"+strings.ToLower(subtest))),
		Status: []evidence.Status{evidence.Passed, evidence.Passed, evidence.Failed, evidence.Skipped}[c.IntN(4)],
	}
}

func TestMatchingInOnePassGivesWhatMatchingOneByOneDoes(t *testing.T) {
	t.Parallel()
	seen := map[string]int{}
	for seed := range uint64(200) {
		c, l, titles := chance{rand.New(rand.NewPCG(seed, 1))}, lt.New(t), map[string]string{}
		governing := c.several(someKeys, 4)
		for _, key := range governing {
			titles[key] = c.one(someTitles...)
			l.Agree(key, lists.Map(c.several(someIDs, 5), func(id string) string { return c.obligation(t, id, key, titles[key]) })...)
			l.Contract(key).Definition(1).Title = titles[key]
		}
		revision, file := l.Submit(governing...).Records(), &evidence.File{Format: evidence.JUnit}
		for range 1 + c.IntN(50) {
			file.Cases = append(file.Cases, c.testCase())
		}
		read, err := ingest.Interpret(revision, &record.Evidence{}, file, someKeys...)
		if err != nil {
			t.Fatal(err)
		}
		got := lists.Map(read.Results, func(r record.Result) string { return outcomeText(r.Contract, r.Check, r.Passed, r.Failed) })
		if want := newOneByOne(revision, titles, file.Cases, seen).results(); !slices.Equal(got, want) {
			t.Fatalf("seed %d:\ngot\n%s\nwant\n%s", seed, strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	}
	for _, kind := range []string{"pattern own", "id own", "id foreign", "id unclear", "scenario own", "scenario foreign", "scenario unclear"} {
		if seen[kind] < 10 {
			t.Errorf("only %d matches were %s", seen[kind], kind)
		}
	}
}

func outcomeText(contract, check string, passed, failed []string) string {
	return fmt.Sprintf("%s/%s passed %q failed %q", contract, check, passed, failed)
}

// oneByOne tries every check on every case, and every contract on every name.
type oneByOne struct {
	checks []facts.Check
	cases  []evidence.Case
	titles map[string]string // of the governing contracts
	names  map[string]glob.Words
	seen   map[string]int
}

func newOneByOne(revision *facts.Revision, titles map[string]string, cases []evidence.Case, seen map[string]int) oneByOne {
	o := oneByOne{cases: cases, titles: titles, seen: seen, names: map[string]glob.Words{}}
	for _, governing := range revision.Governing(revision.Project().Policy.Names...) {
		o.checks = append(o.checks, governing.Checks()...)
	}
	for _, key := range someKeys {
		o.names[key] = glob.WordsOf(strings.TrimPrefix(key, "002-")) // the one whose name is clear without its number
	}
	return o
}

func fitsPattern(check facts.Check, c evidence.Case) bool {
	return glob.Any(check.Match, c.Name) || glob.Any(check.Match, c.FullName())
}

func takesByID(check facts.Check) bool { return slices.Contains(check.Mentions, check.Obligation.ID) }

func (o oneByOne) results() (results []string) {
	for _, check := range o.checks {
		taken := lists.Filter(o.cases, func(c evidence.Case) bool {
			return (len(check.Match) == 0 || fitsPattern(check, c)) && check.Mentioning()(glob.WordsOf(c.FullName()))
		})
		ran := lists.Filter(taken, func(c evidence.Case) bool { return c.Status != evidence.Skipped })
		var passed, failed []string
		for _, c := range ran {
			kind, owner := "pattern", "own"
			if takesByID(check) {
				kind, owner = "id", o.ownerByID(check, glob.WordsOf(c.FullName()))
			} else if spec.ChecksScenario(*check.Check) {
				kind, owner = "scenario", o.ownerByScenario(check, o.lastNamed(c), taken)
			}
			o.seen[kind+" "+owner]++
			if c.Status == evidence.Passed && owner == "own" {
				passed = append(passed, c.FullName())
			} else if c.Status == evidence.Failed && owner != "foreign" {
				failed = append(failed, c.FullName())
			}
		}
		passed = lists.Filter(passed, func(name string) bool { return !slices.Contains(failed, name) })
		if len(passed)+len(failed) > 0 || len(ran) == 0 && len(taken) > 0 {
			results = append(results, outcomeText(check.Contract, check.ID, validate.Set(passed), validate.Set(failed)))
		}
	}
	return results
}

func (o oneByOne) lastNamed(c evidence.Case) evidence.Case {
	same := lists.Filter(o.cases, func(other evidence.Case) bool { return other.FullName() == c.FullName() })
	return same[len(same)-1]
}

func (o oneByOne) ownerByID(check facts.Check, name glob.Words) string {
	letters := func(id string) int {
		return len(lists.Filter([]rune(id), func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }))
	}
	id, all := glob.WordsOf(check.Obligation.ID), slices.Collect(maps.Values(o.names))
	// FR-1.2 and FR-12 have the same letters, and count as one id, in its last spelling.
	spelled, picked := map[string]string{}, map[string]bool{}
	bare := func(c facts.Check) string { return strings.ReplaceAll(c.Obligation.ID, ".", "") }
	var theirs, contested, perhapsTheirs bool
	for _, other := range o.checks {
		spelled[bare(other)], picked[bare(other)] = other.Obligation.ID, picked[bare(other)] || takesByID(other)
		if bare(other) == bare(check) && other.Contract != check.Contract {
			theirs, contested = theirs || name.Mentions(o.names[other.Contract], all), contested || takesByID(other) && len(other.Mentions) == 1
		}
	}
	var longer []glob.Words
	for key, other := range spelled {
		if picked[key] && letters(other) > letters(check.Obligation.ID) && glob.WordsOf(other).Mentions(id, nil) {
			longer = append(longer, glob.WordsOf(other))
		}
	}
	for key, words := range o.names {
		perhapsTheirs = perhapsTheirs || o.titles[key] == "" && name.Mentions(words, all)
	}
	ours := name.Mentions(o.names[check.Contract], all)
	return ownerOf(ours, theirs, slices.Contains(check.Mentions, check.Contract) || !name.Mentions(id, longer), contested || perhapsTheirs)
}

func (o oneByOne) ownerByScenario(check facts.Check, c evidence.Case, taken []evidence.Case) string {
	isOurs := func(c evidence.Case) bool { return fitsPattern(check, c) && o.from(check.Contract, c) }
	named := slices.ContainsFunc(taken, func(c evidence.Case) bool {
		return c.Status == evidence.Skipped && isOurs(c) || c.Status != evidence.Skipped && isOurs(o.lastNamed(c))
	})
	for _, sibling := range o.checks {
		spelledOut := func(c evidence.Case) bool { return c.Class == o.titles[check.Contract] && fitsPattern(sibling, c) }
		named = named || sibling.Contract == check.Contract && spec.ChecksScenario(*sibling.Check) && slices.ContainsFunc(o.cases, spelledOut)
	}
	theirs, doubtful := false, named && c.Status != evidence.Failed
	for _, other := range o.checks {
		if spec.ChecksScenario(*other.Check) && other.Contract != check.Contract && fitsPattern(other, c) {
			theirs, doubtful = theirs || o.from(other.Contract, c), true
		}
	}
	for key := range o.names {
		doubtful = doubtful || o.titles[key] == "" && o.from(key, c)
	}
	return ownerOf(isOurs(c), theirs, false, doubtful)
}

func (o oneByOne) from(key string, c evidence.Case) bool {
	origin, title := c.Class, o.titles[key]
	goTest, _, isSubtest := strings.Cut(c.Name, "/")
	if isSubtest && strings.HasPrefix(goTest, "Test") {
		origin += " " + goTest
	}
	words, all := glob.WordsOf(origin), slices.Collect(maps.Values(o.names))
	for _, other := range o.titles {
		all = append(all, glob.WordsOf(other))
	}
	return words.Mentions(o.names[key], all) || words.Mentions(glob.WordsOf(title), all) || title != "" && strings.HasPrefix(c.Name, title+" - ")
}

func ownerOf(ours, theirs, notOurs, doubtful bool) string {
	switch {
	case ours && theirs:
		return "unclear"
	case ours:
		return "own"
	case theirs || notOurs:
		return "foreign"
	case doubtful:
		return "unclear"
	}
	return "own"
}
