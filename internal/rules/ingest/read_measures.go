package ingest

import (
	"maps"
	"slices"

	"assent/internal/base/lists"
	"assent/internal/evidence"
	"assent/internal/evidence/coverage"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
)

// place is where a report's file may be, and the name under which it merges with other uploads.
type place struct {
	location
	candidates []location
}

// placeOf reads a relative name from each of the report's own folders.
func placeOf(reported string, folders []string, l layout) place {
	if len(folders) == 0 || absolute(slashed(reported)) {
		folders = []string{""}
	}
	var candidates []location
	for _, folder := range folders {
		if folder != "" {
			folder += "/"
		}
		candidates = append(candidates, l.locate(folder+reported)...)
	}
	var own location
	own.name, own.rooted = fromRoot(l.roots, reported)
	switch {
	case len(candidates) == 1 && (candidates[0].rooted || !own.rooted):
		return place{candidates[0], candidates}
	case own.rooted: // such as a Go import path, which starts from no folder
		return place{own, []location{own}}
	default:
		return place{own, candidates}
	}
}

func (p place) within(check facts.Check) bool { return anyWithin(check.Paths, p.candidates) }

// splitBy reports whether a check's paths take a file on some readings of its name and not on others.
func (p place) splitBy(check facts.Check) bool {
	return p.within(check) && slices.ContainsFunc(p.candidates, func(l location) bool { return !anyWithin(check.Paths, []location{l}) })
}

// namesByPackage is true of the formats in which one report may span source folders, without saying which holds a file.
// Counting a file under each would credit one module with another's tests.
func namesByPackage(file *evidence.File) bool {
	return file.Format == evidence.JaCoCo || file.Format == evidence.PIT
}

// readCoverage gives each check the files in its paths. They are judged only when merged with others.
func readCoverage(file *evidence.File, l layout) reader {
	places := lists.Map(file.Measures.Covered, func(covered coverage.File) place { return placeOf(covered.Name, file.Measures.Folders, l) })
	return func(check facts.Check) (record.Result, bool) {
		if namesByPackage(file) && slices.ContainsFunc(places, func(p place) bool { return p.splitBy(check) }) {
			return record.Result{Figure: coverage.Figure{Unit: file.Format.Unit()}, CutShort: true}, true
		}
		byName := map[string][]coverage.File{}
		for i, covered := range file.Measures.Covered {
			if p := places[i]; len(covered.Packed) > 0 && p.within(check) {
				covered.Name, covered.Rooted = p.name, p.rooted
				byName[p.name] = append(byName[p.name], covered)
			}
		}
		var result record.Result
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			union := coverage.Union(byName[name])
			union.ByPackage = namesByPackage(file)
			result.Coverage = append(result.Coverage, union)
		}
		result.Figure = coverage.Sum(result.Coverage)
		result.Figure.Unit = file.Format.Unit()
		return result, true
	}
}

// readMutation judges a report by itself. With pending mutants, it fails only if catching them all would not do.
func readMutation(file *evidence.File, l layout) reader {
	return func(check facts.Check) (record.Result, bool) {
		figure, pending := coverage.Figure{Unit: coverage.Mutants}, 0
		for _, mutated := range file.Measures.Mutated {
			p := placeOf(mutated.Name, file.Measures.Folders, l)
			if namesByPackage(file) && p.splitBy(check) {
				return record.Result{Figure: coverage.Figure{Unit: coverage.Mutants}, CutShort: true}, true
			}
			if p.within(check) {
				figure.Reached, figure.Missed, pending = figure.Reached+mutated.Caught, figure.Missed+mutated.Missed, pending+mutated.Pending
			}
		}
		result := record.Result{Figure: figure, CutShort: pending > 0}
		switch atBest := (coverage.Figure{Reached: figure.Reached + pending, Missed: figure.Missed}); {
		case figure.Of() == 0:
		case !atBest.Meets(check.MinPercent()):
			result.Failed = []string{check.ID}
		case pending == 0:
			result.Passed = []string{check.ID}
		}
		return result, true
	}
}

func (in *Interpretation) measured(check facts.Check, result *record.Result) {
	if result.Figure.Of() == 0 && in.upload.Shard.Of == 0 && !result.CutShort {
		in.Warnings = append(in.Warnings, "The report has no "+string(result.Figure.Unit)+" that count for "+check.Contract+"/"+check.ID+
			". If it should, compare its files' names with the check's paths, and give the upload's root.")
	}
	if result.Figure.Of() == 0 && result.CutShort && len(in.upload.Folders) > 1 {
		in.Warnings = append(in.Warnings, "The report spans several source folders, and may not say which of its files count for "+check.Contract+"/"+check.ID+
			". Post each module's own report, or give the check paths by package, such as **/com/shop/api/**.")
	}
	if len(result.Coverage) > 0 && !result.CutShort && result.Figure.Meets(check.MinPercent()) {
		result.Verdict = evidence.Satisfies
	}
	for _, file := range result.Coverage {
		in.matched += len(file.Name) + len(file.Packed)*4/3 + len(`{"name":"","rooted":true,"unit":"statements","packed":""},`)
	}
}

// Verdict is the file's own. A coverage or a mutation report has no minimum of its own, so it takes its worst result's.
func (in *Interpretation) Verdict(file *evidence.File) evidence.Verdict {
	for _, verdict := range []evidence.Verdict{evidence.Violates, evidence.Unresolved} {
		if file.Measures != nil && slices.ContainsFunc(in.Results, func(r record.Result) bool { return r.Verdict == verdict }) {
			return verdict
		}
	}
	return in.upload.Summary.Verdict
}
