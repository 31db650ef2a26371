// Package ingest turns an uploaded file into results, one for each check that the file is about. It runs once, as the
// upload is stored. What those results weigh can change afterwards, and is for package facts to say.
package ingest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"assent/internal/base/lists"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/evidence"
	"assent/internal/evidence/jsonexpr"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
)

// maxMatched bounds the bytes of case names that one upload may store, each name counted once for
// each check that it matches.
const maxMatched = evidence.MaxBytes

type checkKey struct{ contract, check string }

// An Interpretation is what an upload says about the checks that govern its revision.
type Interpretation struct {
	Results []record.Result
	// Attests is set if a result is for a review check, and Verifies if one is for any other.
	Attests, Verifies bool
	Warnings          []string
	// Statements are those of Assent's own format, as they stand against their checks' criteria.
	Statements []evidence.Statement
	// Evaluated holds what each expression of a data check made of the file, by the check's digest.
	Evaluated map[string]jsonexpr.Outcome
	// Unnamed is the refusal for a machine, if a judgment names no evaluator.
	Unnamed  error
	Untested []record.Message
	// Failing lists a test report's failing cases, whether or not a check matches them.
	Failing []string
	// Recovered lists those that pass after failing.
	Recovered []string

	revision   *facts.Revision
	upload     *record.Evidence
	checks     []facts.Check
	index      func() *caseIndex
	specs      func() *specs
	features   func() *features
	attributes string
	maxAges    map[string]time.Duration // the shortest, by check digest
	matched    int
	weighed    map[checkKey]bool // the checks whose statements are in Statements
}

// Interpret turns a file into results: one for each check that it speaks to, among the versions
// that govern the revision in any environment. See NeedsKeys for the keys.
func Interpret(r *facts.Revision, upload *record.Evidence, file *evidence.File, keys ...string) (*Interpretation, error) {
	in := &Interpretation{revision: r, upload: upload, maxAges: map[string]time.Duration{}, weighed: map[checkKey]bool{}}
	if upload.Environment != "" {
		in.attributes = r.Project().Policy.Environment(upload.Environment).AttributesDigest
	}
	checks := governingChecks(r, in.maxAges)
	in.checks = checks
	in.specs = sync.OnceValue(func() *specs { return specsOf(in.checks, keys) })
	if err := validate.First(attestedFor(r.Name, file), in.checkGrounds(checks, file.Statements)); err != nil {
		return nil, err
	}
	if upload.Control {
		file = file.TestsThatRan()
	}
	in.index = sync.OnceValue(func() *caseIndex { return indexCases(file.Cases, in.checks) })
	in.features = sync.OnceValue(in.findFeatures)
	method, read := in.readerOf(file, upload)
	if file.Format == evidence.NoReport {
		method = methodOfNamed(checks, upload.Check)
	}
	checks, err := narrow(checks, upload.Check, file, method)
	if err != nil {
		return nil, err
	}
	in.Results = slices.Grow(in.Results, min(len(checks), len(file.Cases)+len(file.Statements)))
	statements := map[checkKey][]evidence.Statement{}
	for _, s := range file.Statements {
		key := checkKey{s.Contract, s.Check}
		statements[key] = append(statements[key], s)
	}
	// A shard is one of the checks of the methods that its file speaks of, and of no others.
	methods := methodsOf(file, method)
	for _, check := range checks {
		methods[check.Method] = methods[check.Method] || len(statements[checkKey{check.Contract, check.ID}]) > 0
	}
	for _, check := range checks {
		switch {
		case file.TestsUnreported && check.Method == contract.Test && len(statements[checkKey{check.Contract, check.ID}]) == 0:
			in.add(check, record.Result{}, true)
		case !methods[check.Method], file.Format == evidence.Assent && check.Method == contract.Data:
		case file.Format == evidence.Assent:
			in.readStatements(check, statements[checkKey{check.Contract, check.ID}])
		default:
			result, spoke := read(check)
			result, spoke = in.withoutOtherSpecs(check, result, spoke)
			in.add(check, result, spoke)
		}
		if in.matched > maxMatched {
			return nil, problem.New(problem.TooLarge, "The cases and lines that one upload matches, added up over all checks, may be at most 64 MiB. Narrow the checks' patterns, or split the report into shards.")
		}
	}
	if !slices.ContainsFunc(in.Results, func(r record.Result) bool { return !r.Silent }) {
		in.Warnings = append(in.Warnings, noCheckWarning(checks, file))
	}
	in.Warnings = append(in.Warnings, provenanceWarnings(file, checks)...)
	if upload.Control {
		return in, in.asControl(methods)
	}
	in.Failing = failingCases(file)
	in.Recovered = in.recoveredCases(file)
	in.Untested = untested(file, layoutOf(upload), checks, method)
	if upload.Check != "" && upload.Summary.Failed > 0 && file.Format != evidence.Assent && file.Measures == nil {
		in.Warnings = append(in.Warnings, "This upload names the check "+upload.Check+", so its failures count against no other.")
	}
	return in, nil
}

func governingChecks(r *facts.Revision, maxAges map[string]time.Duration) []facts.Check {
	var checks []facts.Check
	seen := map[[2]string]bool{}
	for _, governing := range r.Governing(r.Project().Policy.Names...) {
		for _, check := range governing.Checks() {
			if age := time.Duration(check.MaxAge); age > 0 {
				maxAges[check.Digest] = min(age, cmp.Or(maxAges[check.Digest], age))
			}
			if key := [2]string{check.Contract, check.Digest}; !seen[key] {
				checks = append(checks, check)
				seen[key] = true
			}
		}
	}
	return checks
}

// methodOfNamed returns what a run with no report was meant to show: the check that it names, or else the tests.
func methodOfNamed(checks []facts.Check, name string) contract.Method {
	for _, c := range checks {
		if hasName(c, name) && c.Method != contract.Review {
			return c.Method
		}
	}
	return contract.Test
}

func hasName(c facts.Check, name string) bool { return c.Contract+"/"+c.ID == name || c.ID == name }

// narrow reduces the checks to the one that an upload names, as contract/check or by its id alone.
func narrow(checks []facts.Check, name string, file *evidence.File, method contract.Method) ([]facts.Check, error) {
	if name == "" {
		return checks, nil
	}
	named := slices.DeleteFunc(slices.Clone(checks), func(c facts.Check) bool { return !hasName(c, name) })
	switch {
	case len(named) == 0:
		return nil, ungoverned("check", name, checks)
	case named[0].Contract != named[len(named)-1].Contract:
		return nil, problem.Field("check", "several contracts have a check %q; name it as contract/check", name)
	case slices.ContainsFunc(file.Statements, func(s evidence.Statement) bool { return s.Contract != named[0].Contract || s.Check != named[0].ID }):
		return nil, problem.Field("check", "the file also has results for other checks than %s; leave this parameter out", name)
	case file.Format != evidence.Assent && !slices.ContainsFunc(named, func(c facts.Check) bool { return methodsOf(file, method)[c.Method] }):
		return nil, problem.Field("check", "%s is a check of method %s, and this file speaks only to %s checks", name, named[0].Method, method)
	}
	return named, nil
}

func ungoverned(field, name string, checks []facts.Check) error {
	if len(checks) == 0 {
		return problem.Field(field, "no check %.200q governs this candidate, nor does any other; submit it with its contract first", name)
	}
	return problem.Field(field, "no check %.200q governs this candidate; those that do include %s", name, sample(checks))
}

func noCheckWarning(checks []facts.Check, file *evidence.File) string {
	if len(checks) == 0 {
		return "This evidence was kept, but speaks to no check, because no contract governs this candidate. Submit it with its contract, and post the file again."
	}
	if len(file.Scans) > 0 {
		return fmt.Sprintf("This evidence was kept, but speaks to no check. It is from %s: compare that with the methods and tools of %s.", strings.Join(file.Tools, ", "), sample(checks))
	}
	return "This evidence was kept, but speaks to no check. Compare its cases' names with the methods and match patterns of " + sample(checks) + "."
}

func sample(checks []facts.Check) string {
	names := lists.Map(checks[:min(len(checks), 5)], func(check facts.Check) string { return check.Contract + "/" + check.ID })
	return strings.Join(slices.Compact(names), ", ")
}

// add finishes a result. Within one file, a name that fails anywhere has failed.
func (in *Interpretation) add(check facts.Check, result record.Result, spoke bool) {
	// A shard of tests may have none of a check's cases. Another analyzer's shard is no part of this one's run.
	if !spoke && (in.upload.Shard.Of == 0 || check.Method == contract.Analysis && in.upload.Summary.Format.HasFindings()) {
		return
	}
	result.Failed, result.Artifacts = sortedSet(result.Failed), sortedSet(result.Artifacts)
	failed := func(name string) bool { _, found := slices.BinarySearch(result.Failed, name); return found }
	result.Passed = slices.DeleteFunc(sortedSet(result.Passed), failed)
	result.Flaky = slices.DeleteFunc(sortedSet(result.Flaky), failed)
	result.Contract, result.Check, result.Digest, result.Attributes = check.Contract, check.ID, check.Digest, in.attributes
	result.Silent = !spoke
	result.CutShort = result.CutShort || in.upload.CutShort
	switch {
	case len(result.Failed) > 0:
		result.Verdict = evidence.Violates
	case result.CutShort || len(result.Passed) == 0:
		result.Verdict = evidence.Unresolved
	default:
		result.Verdict = evidence.Satisfies
	}
	if result.Figure.Unit != "" {
		in.measured(check, &result)
	}
	for _, names := range [][]string{result.Passed, result.Failed, result.Artifacts} {
		for _, name := range names {
			in.matched += len(name) + len(`"",`)
		}
	}
	in.Results = append(in.Results, result)
}

// sortedSet is validate.Set in place, since a result may have half a million names.
func sortedSet(names []string) []string {
	if len(names) == 0 {
		return nil
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// asControl refuses a control that is about anything but tests, and warns of one that shows nothing.
func (in *Interpretation) asControl(methods map[contract.Method]bool) error {
	for method, spoken := range methods {
		if spoken && method != "" && method != contract.Test {
			return problem.Field("control", "a control is a run of tests, and this file speaks to checks of another method; leave this parameter out")
		}
	}
	if !slices.ContainsFunc(in.Results, func(r record.Result) bool { return len(r.Failed) > 0 }) {
		in.Warnings = append(in.Warnings, "No case that a check matches failed in this control, so it does not show that any check can fail. A build failure is not a failed case.")
	}
	return nil
}
