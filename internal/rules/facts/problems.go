package facts

import (
	"math"
	"slices"

	"assent/internal/base/lists"
	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/model/spec"
	"assent/internal/rules/gate"
	"assent/internal/rules/revindex"
)

// MostProblems bounds a contract's open problems, each of which every gate request reads.
const MostProblems = 100

// A ProblemState is what the records of a problem add up to. Whether a fix is live is not in a contract's records.
type ProblemState struct {
	*record.Problem
	// Closing is the step that closed it, and Reopening the last that reopened it.
	Closing, Reopening *record.ProblemStep
	// Acknowledged is set once its reporter has closed it, also after someone else.
	Acknowledged bool
	Retired      bool
	// Broken includes what each reopening added, and Fixes has only those since the last.
	Broken []string
	Fixes  []*record.Fix
}

// Closed reports whether nobody need fix it any more.
func (s ProblemState) Closed() bool { return s.Closing != nil || s.Retired }

// Problems returns a contract's problems, oldest first. A closing under a compromised grant does not count.
func (p *Project) Problems(history *contract.History) []ProblemState {
	states, byID := make([]ProblemState, len(history.Problems)), map[string]*ProblemState{}
	for i, problem := range history.Problems {
		states[i] = ProblemState{Problem: problem, Retired: history.Retired(), Broken: problem.Broken}
		byID[problem.ID] = &states[i]
	}
	for _, step := range history.ProblemSteps {
		s := byID[step.Problem]
		switch {
		case !step.Closes:
			s.Closing, s.Acknowledged, s.Reopening = nil, false, step
			s.Broken = validate.Set(slices.Concat(s.Broken, step.Broken))
		case !p.Records.Discredited(access.Member{Actor: step.By, Rights: step.Rights}):
			s.Acknowledged = s.Acknowledged || step.By.ID == s.By.ID
			if s.Closing == nil {
				s.Closing = step
			}
		}
	}
	for _, fix := range history.Fixes {
		if s := byID[fix.Problem]; s.Reopening == nil || fix.Entry > s.Reopening.Entry {
			s.Fixes = append(s.Fixes, fix)
		}
	}
	return states
}

// OpenProblems returns those that are not closed, though they may be fixed.
func (p *Project) OpenProblems(history *contract.History) []ProblemState {
	return slices.DeleteFunc(p.Problems(history), ProblemState.Closed)
}

// Brought reports whether a release has brought an obligation to an environment or, for none, any of the contract.
func Brought(history *contract.History, obligation, environment string) bool {
	return slices.ContainsFunc(history.Promises, func(promise *record.Promise) bool {
		definition := history.Definition(promise.Version)
		return promise.Environment == environment && definition.Governs(environment) && (obligation == "" || definition.Obligation(obligation) != nil)
	})
}

// Fixes lists the problems that the revision says it fixes.
func (r *Revision) Fixes() (ids []string) {
	for _, submission := range r.Submissions {
		ids = append(ids, submission.Fixes...)
	}
	return validate.Set(ids)
}

// comparesTests reports whether the revision's tests are compared with those that passed while the problem was there.
func (r *Revision) comparesTests(s ProblemState) bool {
	return s.NewTest || slices.Contains(r.Fixes(), s.ID)
}

func (r *Revision) problemLookups(history *contract.History) (lookups []revindex.Lookup) {
	for _, s := range r.project.OpenProblems(history) {
		if r.comparesTests(s) {
			lookups = append(lookups, lists.Map(s.Broken, revindex.Broken)...)
		}
	}
	return lookups
}

// addProblems gives the facts the open problems of whatever governs the revision.
func (all results) addProblems(f *gate.Facts) {
	r := all.revision
	for _, c := range f.Contracts {
		history := r.project.Contract(c.Key)
		for _, s := range r.project.OpenProblems(history) {
			p := gate.Problem{
				ID: s.ID, Contract: c.Key, Version: c.Version, Obligation: s.Obligation, Statement: c.Title,
				Reporter: s.By.Name, Finding: s.Finding, NewTest: s.NewTest,
				// On its own revision, an impact gives the reason.
				First: s.Revision != r.Name && r.brings(c, all.environment) && !Brought(history, s.Obligation, all.environment),
			}
			if s.Obligation != "" {
				obligation := history.Definition(c.Version).Obligation(s.Obligation)
				if obligation == nil {
					continue
				}
				p.Statement = spec.Readable(history, c.Version, obligation.ID, obligation.Statement)
			}
			if s.Reopening != nil {
				p.Reopened = s.Reopening.ID
			}
			if r.comparesTests(s) {
				p.Broken = all.brokenTests(c, s.Broken, s.ownBefore())
			}
			if last := r.lastRelease(all.environment); p.Broken != nil && !s.NewTest && last != nil {
				// Other work brings tests while a problem is open, and they passed without the fix.
				p.Broken.Passed = validate.Set(slices.Concat(p.Broken.Passed, all.testsOn(TestedOn(last), math.MaxInt64).Passed))
			}
			for _, fix := range s.Fixes {
				p.Fixes = append(p.Fixes, fix.Cases)
			}
			p.Fixes = slices.CompactFunc(p.Fixes, slices.Equal)
			f.Problems = append(f.Problems, p)
		}
	}
}

// ownBefore returns the entry up to which a broken revision's own tests are old. It can still gain a test that was
// asked for, but never a fix.
func (s ProblemState) ownBefore() int64 {
	switch {
	case !s.NewTest:
		return math.MaxInt64
	case s.Reopening != nil:
		return s.Reopening.Entry
	default:
		return s.Entry
	}
}

// brings reports whether a contract governs because the revision claims it, or through a claim that is new here.
func (r *Revision) brings(c gate.Contract, environment string) bool {
	return c.Claimed || r.includedIn(environment)[c.Key].byClaim && slices.ContainsFunc(r.Claims(), func(claim record.Claim) bool {
		history := r.project.Contract(claim.Contract)
		return !history.Retired() && !history.Promised(claim.Version, environment)
	})
}

// brokenTests returns what passed on some revisions. Of the revision itself it takes only the uploads before an entry.
func (all results) brokenTests(c gate.Contract, revisions []string, ownBefore int64) *gate.BrokenTests {
	old := all.testsOn(revisions, ownBefore)
	broken := &gate.BrokenTests{Passed: old.Passed}
	if !old.Unknown {
		return broken
	}
	history := all.revision.project.Contract(c.Key)
	for _, check := range (GoverningVersion{History: history, Number: c.Version}).Checks() {
		alike := matchingAlike(history, check)
		ranThen := func(revision string) bool {
			return slices.ContainsFunc(all.on(revision).results[checkKey{c.Key, check.ID}], func(then found) bool { return alike[then.Digest] })
		}
		if !slices.ContainsFunc(revisions, ranThen) {
			broken.Unknown = append(broken.Unknown, check.ID)
		}
	}
	return broken
}

// matchingAlike returns the digests that a check has had while it matched the same cases as now.
func matchingAlike(history *contract.History, check Check) map[string]bool {
	alike := map[string]bool{}
	for _, version := range history.Versions {
		for _, then := range (GoverningVersion{History: history, Number: version.Number}).Checks() {
			if then.ID == check.ID && slices.Equal(then.Match, check.Match) && slices.Equal(then.Mentions, check.Mentions) {
				alike[then.Digest] = true
			}
		}
	}
	return alike
}

// fixes returns a record for each problem that a release shows fixed.
func fixes(release *record.Release, e gate.Evaluation) (made []record.Record) {
	for _, p := range e.Problems {
		if len(p.Cases) > 0 {
			made = append(made, &record.Fix{
				Contract: p.Contract, Problem: p.ID, Revision: release.Revision, Release: release.ID, Environment: release.Environment, Cases: p.Cases,
			})
		}
	}
	return made
}

// TestedOn lists the revisions whose tests some releases rest on: their own, and those that they reused.
func TestedOn(releases ...*record.Release) (revisions []string) {
	for _, release := range releases {
		revisions = append(revisions, release.Revision)
		for _, reuse := range release.Reused {
			revisions = append(revisions, reuse.Revision)
		}
	}
	return validate.Set(revisions)
}

// ProblemsAfter returns what follows for an impact's problem from an assessment that was just stored. One that asks for
// a repair or a new test opens a problem, and one that takes that back everywhere closes it. The released
// revisions are broken too.
func (r *Revision) ProblemsAfter(impact *record.Impact, a *record.Assessment, released []string) (follows []record.Record) {
	history, states := r.project.Contract(impact.Contract), r.ImpactStates(impact, r.project.Policy.Names...)
	asked := func(outcome record.Outcome) bool {
		return slices.ContainsFunc(states, func(b ImpactState) bool { return b.Outcome() == outcome })
	}
	opens := (a.Outcome == record.Repair || a.Outcome == record.NewTest) && asked(a.Outcome) && record.SnapshotOf(r.Name) == ""
	for _, s := range r.project.OpenProblems(history) {
		outcome := record.Repair
		if s.NewTest {
			outcome = record.NewTest
		}
		switch {
		case s.Impact != impact.ID:
		case outcome == a.Outcome:
			opens = false
		case !asked(outcome) && !asked(""):
			follows = append(follows, &record.ProblemStep{Contract: s.Contract, Problem: s.ID, Closes: true, Assessment: a.ID, Rights: a.Rights})
		}
	}
	if opens {
		follows = append(follows, &record.Problem{
			Contract: impact.Contract, Obligation: impact.Obligation, Broken: validate.Set(append([]string{r.Name}, released...)),
			Impact: impact.ID, Revision: r.Name, Finding: a.Reason, NewTest: a.Outcome == record.NewTest,
		})
	}
	return follows
}
