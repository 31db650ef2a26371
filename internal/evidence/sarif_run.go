package evidence

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
)

const (
	maxBases     = 1000 // named folders of a run
	maxBaseSteps = 4    // named folders that a path may go through
	maxWorkedIn  = 4    // working directories of a run; with more, its findings count as if they had no place
)

// sarifRun holds a run's results until its rules and files are known.
type sarifRun struct {
	driver      sarifComponent
	extensions  []*sarifComponent
	artifacts   []sarifPlace
	bases       map[string]sarifPlace
	workedIn    []sarifPlace
	invocations int
	overrides   []sarifOverride

	findings []*Finding
	// Results share their references and places, which would otherwise take more memory than the file.
	byRule                map[sarifUse][]*Finding
	byPlace, byLaterPlace map[sarifPlace][]*Finding

	listed, undecided bool
	faults            []string // each ends a sentence about the run

	components map[string]*sarifComponent // by name and by guid
	rules      map[sarifKey]*sarifRule
}

type sarifComponent struct {
	name, guid string
	rules      []*sarifRule
}

type sarifRule struct {
	id, guid, about string
	level           Level
	severity        float64
	overridden      map[int]Level // by invocation
}

type sarifOverride struct {
	invocation int
	rule       sarifReference
	level      Level
}

type sarifUse struct {
	rule       sarifReference
	invocation int
}

// sarifKey finds a rule by its id or guid, in one component or, for nil, in any.
type sarifKey struct {
	in *sarifComponent
	id string
}

func (run *sarifRun) add(result sarifResult) {
	if run.byRule == nil {
		run.byRule, run.byPlace, run.byLaterPlace = map[sarifUse][]*Finding{}, map[sarifPlace][]*Finding{}, map[sarifPlace][]*Finding{}
	}
	use := sarifUse{result.rule, result.invocation}
	run.findings, run.byRule[use] = append(run.findings, result.finding), append(run.byRule[use], result.finding)
	index := run.byPlace
	for _, place := range result.places {
		index[place] = append(index[place], result.finding)
		index = run.byLaterPlace
	}
}

func (run *sarifRun) scan() Scan {
	run.indexRules()
	for use, findings := range run.byRule {
		rule := run.describe(use)
		for _, f := range findings {
			f.Rule, f.Level, f.Message = rule.id, cmp.Or(f.Level, rule.level), cmp.Or(f.Message, rule.about)
			f.Severity = cmp.Or(f.Severity, rule.severity)
		}
	}
	for place, findings := range run.byPlace {
		paths := slices.Clip(run.paths(place))
		for _, f := range findings {
			f.Paths = paths
		}
	}
	for place, findings := range run.byLaterPlace {
		paths := run.paths(place)
		for _, f := range findings {
			f.Paths = append(f.Paths, paths...)
		}
	}
	return Scan{Tool: cmp.Or(run.driver.name, unnamed), Findings: run.findings}
}

// indexRules keeps the gravest of the rules that share an id.
func (run *sarifRun) indexRules() {
	run.components, run.rules = map[string]*sarifComponent{}, map[sarifKey]*sarifRule{}
	for _, c := range append(run.extensions, &run.driver) {
		run.components[c.name], run.components[c.guid] = c, c
		for _, rule := range c.rules {
			for _, key := range []sarifKey{{c, rule.id}, {c, rule.guid}, {nil, rule.id}, {nil, rule.guid}} {
				known := run.rules[key]
				if key.id != "" && (known == nil || !known.level.Reaches(rule.level)) {
					run.rules[key] = rule
				}
				if known != nil {
					run.rules[key].severity = max(known.severity, rule.severity)
				}
			}
		}
	}
	for _, override := range run.overrides {
		for _, rule := range run.find(override.rule) {
			if rule.overridden == nil {
				rule.overridden = map[int]Level{}
			}
			if !rule.overridden[override.invocation].Reaches(override.level) {
				rule.overridden[override.invocation] = override.level
			}
		}
	}
}

// find returns the rules that a reference names by index and by id, which in a sound file are the same.
func (run *sarifRun) find(to sarifReference) (found []*sarifRule) {
	in := &run.driver
	if to.extension >= 0 && to.extension < len(run.extensions) {
		in = run.extensions[to.extension]
	} else if to.component != "" {
		in = cmp.Or(run.components[to.component], in)
	}
	if to.index >= 0 && to.index < len(in.rules) {
		found = append(found, in.rules[to.index])
	}
	// A result may add one part to its rule's id, as in weak-hash/md5.
	parent := to.id[:max(strings.LastIndexByte(to.id, '/'), 0)]
	for _, key := range []sarifKey{{in, to.id}, {in, to.guid}, {nil, to.id}, {nil, to.guid}, {in, parent}, {nil, parent}} {
		if rule := run.rules[key]; rule != nil {
			return append(found, rule)
		}
	}
	return found
}

// describe returns what a result takes from its rule, the gravest if it names two.
func (run *sarifRun) describe(use sarifUse) sarifRule {
	if use.invocation < 0 && run.invocations == 1 {
		use.invocation = 0
	}
	described, severity := sarifRule{id: use.rule.id}, 0.0
	for _, rule := range run.find(use.rule) {
		severity = max(severity, rule.severity)
		if level := cmp.Or(rule.overridden[use.invocation], rule.level); !described.level.Reaches(level) {
			described = sarifRule{id: cmp.Or(use.rule.id, rule.id), about: rule.about, level: level}
		}
	}
	described.id, described.level = shorten(described.id, maxFindingText), cmp.Or(described.level, Warning)
	described.severity = severity
	return described
}

// paths returns a file as the tool names it and, if that is from a named folder or a working
// directory, also with that. The working directory is SARIF's last resort, "other information" in 3.4.4.
func (run *sarifRun) paths(place sarifPlace) []string {
	if place.uri == "" && place.index < len(run.artifacts) {
		place = run.artifacts[place.index]
	}
	if place.uri == "" || len(place.uri) > maxPathBytes {
		return nil
	}
	whole := run.resolve(place)
	paths := []string{pathOfSARIF(place.uri), pathOfSARIF(whole)}
	if isAbsoluteURI(whole) {
		return slices.Compact(paths)
	}
	for i, folder := range run.workedIn {
		if i == maxWorkedIn || len(folder.uri) > maxFindingText {
			return nil
		}
		paths = append(paths, pathOfSARIF(strings.TrimSuffix(run.resolve(folder), "/")+"/"+whole))
	}
	return slices.Compact(paths)
}

// resolve puts a place's named folders before its URI, as far as the run says what they are.
func (run *sarifRun) resolve(place sarifPlace) string {
	whole, base := place.uri, place.base
	for range maxBaseSteps {
		folder := run.bases[base]
		if folder.uri == "" || isAbsoluteURI(whole) {
			break
		}
		whole, base = strings.TrimSuffix(folder.uri, "/")+"/"+whole, folder.base
	}
	return whole
}

func isAbsoluteURI(uri string) bool {
	return strings.HasPrefix(uri, "/") || strings.Contains(uri, ":/")
}

// maxPathBytes is longer than any file's name. A finding with a longer one counts as if it had no place.
const maxPathBytes = 4096

func pathOfSARIF(uri string) string {
	if unescaped, err := url.PathUnescape(uri); err == nil {
		uri = plain(unescaped)
	}
	return strings.TrimPrefix(strings.TrimPrefix(uri, "file://"), "file:")
}
