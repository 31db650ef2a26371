package facts

import (
	"maps"
	"slices"
	"strings"

	"assent/internal/base/digest"
	"assent/internal/base/validate"
	"assent/internal/model/contract"
	"assent/internal/model/policy"
	"assent/internal/model/record"
	"assent/internal/model/scope"
	"assent/internal/rules/gate"
	"assent/internal/rules/revindex"
)

// unlimited is the scope of a claimed contract that has none.
var unlimited = contract.Scope{Write: []string{"**"}, Delete: []string{"**"}}

// scopes returns those of some claims that govern in an environment, or none if no claim has one.
// What a claim includes adds only the files that it protects.
func (r *Revision) scopes(environment string, claims []string) (scopes []contract.Scope) {
	limited, reach := false, r.project.Library().Reach(claims)
	for _, g := range r.Governing(environment) {
		switch own := g.Definition(g.Number).Scope; {
		case !g.Claimed || !slices.Contains(claims, g.Key):
			if own != nil && len(own.Protected) > 0 && r.includedIn(environment)[g.Key].byClaim && slices.Contains(reach, g.Key) {
				scopes, limited = append(scopes, contract.Scope{Protected: own.Protected}), true
			}
		case own == nil:
			scopes = append(scopes, unlimited)
		default:
			scopes, limited = append(scopes, *own), true
		}
	}
	if !limited {
		return nil
	}
	return scopes
}

// A portion is some changed files, with the scopes that bind them and the id of their change, if they have one.
type portion struct {
	change string
	paths  []scope.Change
	scopes []contract.Scope
}

// diff adds up the reports that count in an environment. With a history, each change is held to its own claims.
func (r *Revision) diff(environment *policy.Environment, expected bool, changes []change, history *gate.History) (diff gate.Diff) {
	reports, scopes := r.Counting(environment.Name), r.scopes(environment.Name, slices.Sorted(maps.Keys(r.claims)))
	switch {
	case len(reports) == 0:
		diff.Lack = r.lack(environment, len(scopes) > 0 || environment.RequiresReport())
		if diff.Lack == "" && expected {
			diff.Lack = gate.LacksSinceEarlier
		}
	case history != nil:
		diff = r.summedByChange(environment, ours(changes), history)
	default:
		diff = r.summed(slices.Concat(reports, r.demoted(environment)), scopes, environment)
		diff.First = r.lastOther(environment.Name) == nil && slices.ContainsFunc(reports, listsChanges)
	}
	diff.Reports, diff.Expected = reportIDs(reports), expected
	return diff
}

// expectsReport reports whether an earlier release to the environment had a report that counted. Each release
// passes that on, so one that was waived or overridden does not end it.
func (all results) expectsReport() bool {
	p := all.revision.project
	environment := p.Policy.Environment(all.environment)
	last := all.across.Find(revindex.Releases(all.environment, 1))
	if len(last) == 0 || !environment.ExpectsReports() {
		return false
	}
	released := p.Records.Revisions[last[0].Revision]
	release := released.Releases[slices.IndexFunc(released.Releases, func(r *record.Release) bool { return r.Entry == last[0].Position })]
	if release.ReportExpected || release.Revision == all.revision.Name {
		return release.ReportExpected
	}
	// This goes by the grade as posted. A later author or compromise does not end the need for reports.
	return slices.ContainsFunc(released.Reports, func(report *record.Report) bool {
		live, compared := report.Live[all.environment]
		return report.Entry < release.Entry && report.Baseline != release.Revision && (!compared || report.Compares(live)) &&
			reporter(report).VerifierGrade(all.environment).Meets(environment.MinGrade)
	})
}

// demoted returns the reports that would count, had their verifier not been listed as an author.
// Anyone who submits can list authors, so the paths that these showed stay beside those that count.
func (r *Revision) demoted(environment *policy.Environment) []*record.Report {
	return slices.DeleteFunc(slices.Clone(r.Reports), func(report *record.Report) bool {
		return r.Flaw(report, environment.Name) != GradeLow || r.overtaken(report, environment.Name) ||
			!reporter(report).VerifierGrade(environment.Name).Meets(environment.MinGrade)
	})
}

// lack says why no report counts, or "" if the release needs none. A report that has stopped counting can still
// make one needed: otherwise discrediting a report would clear the hold that it caused.
func (r *Revision) lack(environment *policy.Environment, needed bool) gate.Lack {
	var elsewhere, untrusted int
	for _, report := range r.Reports {
		switch flaw := r.Flaw(report, environment.Name); {
		case report.Live[environment.Name] == r.Name:
			// It came after the release, when none could have counted.
		case flaw == GradeLow || flaw == Compromised:
			// A verifier that was later listed as an author, or compromised, still shows that a report is needed.
			demoted := reporter(report).VerifierGrade(environment.Name).Meets(environment.MinGrade)
			needed = needed || demoted && r.summed([]*record.Report{report}, nil, environment).ControlPlane.Count > 0
			untrusted++
		default:
			// So does a verifier's report against the wrong baseline, even beside an author's against the right one.
			needed = needed || reporter(report).VerifierGrade(environment.Name).Meets(environment.MinGrade)
			elsewhere++
		}
	}
	switch {
	case elsewhere > 0 && untrusted == 0:
		return gate.LacksBaseline
	case !needed:
		return ""
	case untrusted > 0:
		return gate.LacksGrade
	default:
		return gate.LacksAny
	}
}

// summed holds the paths of some reports to the same scopes.
func (r *Revision) summed(reports []*record.Report, scopes []contract.Scope, environment *policy.Environment) gate.Diff {
	released := ""
	if last := r.lastOther(environment.Name); last != nil {
		released = last.Revision
	}
	key := []string{"diff", r.pathsKey(reports), released, digest.Of(scopes), environment.ControlPlane.Key()}
	return r.project.once(key, func() PathWork {
		whole := portion{scopes: scopes}
		for _, report := range reports {
			whole.paths = append(whole.paths, r.changedSince(report, released)...)
		}
		return PathWork{diff: diffOf([]portion{whole}, environment.ControlPlane)}
	}).diff
}

func (r *Revision) summedByChange(environment *policy.Environment, changes []change, history *gate.History) gate.Diff {
	portions, byClaims, claims := make([]portion, len(changes)), map[string][]contract.Scope{}, make([]string, len(changes))
	for i, c := range changes {
		claims[i] = strings.Join(history.Changes[i].Claims, " ")
		portions[i] = portion{c.ID, c.paths, memo(&byClaims, claims[i], func() []contract.Scope { return r.scopes(environment.Name, history.Changes[i].Claims) })}
	}
	key := []string{"diff by change", changesKey(changes), digest.Of(claims), digest.Of(byClaims), environment.ControlPlane.Key()}
	return r.project.once(key, func() PathWork { return PathWork{diff: diffOf(portions, environment.ControlPlane)} }).diff
}

func diffOf(portions []portion, plane policy.ControlPlane) (diff gate.Diff) {
	var all []scope.Change
	outside, causes := map[scope.Why][]string{}, map[scope.Why][]string{}
	for _, p := range portions {
		all = append(all, p.paths...)
		if len(p.scopes) == 0 {
			continue
		}
		for _, violation := range scope.Violations(p.scopes, p.paths) {
			outside[violation.Why] = append(outside[violation.Why], violation.Path)
			causes[violation.Why] = append(causes[violation.Why], p.change)
		}
	}
	for why, paths := range outside {
		if diff.Outside == nil {
			diff.Outside = map[scope.Why]gate.Paths{}
		}
		diff.Outside[why] = pathSet(validate.Set(paths), causes[why])
	}
	guarded := plane.Touched(all)
	var guarding []string
	for _, p := range portions {
		if slices.ContainsFunc(p.paths, func(c scope.Change) bool { return inSorted(guarded, c.Path) }) {
			guarding = append(guarding, p.change)
		}
	}
	diff.ControlPlane = pathSet(guarded, guarding)
	return diff
}

func pathSet(sorted, changes []string) gate.Paths {
	if len(sorted) == 0 {
		return gate.Paths{}
	}
	paths := gate.Paths{First: slices.Clone(sorted[:min(len(sorted), gate.MostPaths)]), Count: len(sorted), Digest: digest.Of(sorted)}
	if changes[0] != "" {
		paths.Changes = slices.Compact(changes)
	}
	return paths
}
