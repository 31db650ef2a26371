package facts

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/evidence"
	"assent/internal/model/contract"
	"assent/internal/model/record"
)

// maxMatched bounds the bytes of case names that one upload may store, each name counted once for
// each check that it matches.
const maxMatched = evidence.MaxBytes

// Findings is what an upload says about the checks that govern its revision.
type Findings struct {
	Results []record.Result
	// Attests is set if a result is for a review check, and Verifies if one is for any other.
	Attests, Verifies bool
	Warnings          []string
	// Statements are those of Assent's own format, as they stand against their checks' criteria.
	Statements []evidence.Statement
	// Unnamed is the refusal for a machine, if a judgment names no evaluator.
	Unnamed  error
	Untested []record.Remark
	// Failing lists a test report's failing cases, whether or not a check matches them.
	Failing []string

	upload     *record.Evidence
	attributes string
	maxAges    map[string]time.Duration // the shortest, by check digest
	matched    int
	weighed    map[checkKey]bool // the checks whose statements are in Statements
}

// Interpret turns a file into results: one for each check that it speaks to, among the versions
// that govern the revision in any environment.
func (r *Revision) Interpret(upload *record.Evidence, file *evidence.File) (*Findings, error) {
	f := &Findings{upload: upload, maxAges: map[string]time.Duration{}, weighed: map[checkKey]bool{}}
	if upload.Environment != "" {
		f.attributes = r.project.Policy.Environment(upload.Environment).AttributesDigest
	}
	checks := r.checks(f.maxAges)
	if err := validate.First(r.attestedHere(file), governs(checks, file.Statements), f.grounded(checks, file.Statements)); err != nil {
		return nil, err
	}
	if upload.Control {
		file = file.TestsThatRan()
	}
	method, read := readerOf(file, upload)
	if file.Format == evidence.NoReport {
		method = methodOfNamed(checks, upload.Check)
	}
	checks, err := only(checks, upload.Check, file, method)
	if err != nil {
		return nil, err
	}
	f.Results = slices.Grow(f.Results, min(len(checks), len(file.Cases)+len(file.Statements)))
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
			f.add(check, record.Result{}, true)
		case !methods[check.Method]:
		case file.Format == evidence.Assent:
			f.readStatements(check, statements[checkKey{check.Contract, check.ID}])
		default:
			result, spoke := read(check)
			f.add(check, result, spoke)
		}
		if f.matched > maxMatched {
			return nil, problem.New(problem.TooLarge, "The cases and lines that one upload matches, added up over all checks, may be at most 64 MiB. Narrow the checks' patterns, or split the report into shards.")
		}
	}
	if !slices.ContainsFunc(f.Results, func(r record.Result) bool { return !r.Silent }) {
		f.Warnings = append(f.Warnings, unheard(checks, file))
	}
	f.Warnings = append(f.Warnings, passedOver(file, checks)...)
	if upload.Control {
		return f, f.asControl(methods)
	}
	f.Failing = failingCases(file)
	f.Untested = untested(file, layoutOf(upload), checks, method)
	if upload.Check != "" && upload.Summary.Failed > 0 && file.Format != evidence.Assent && file.Measures == nil {
		f.Warnings = append(f.Warnings, "This upload names the check "+upload.Check+", so its failures count against no other.")
	}
	return f, nil
}

// checks returns the distinct checks that govern the revision anywhere.
func (r *Revision) checks(maxAges map[string]time.Duration) []Check {
	var checks []Check
	seen := map[[2]string]bool{}
	for _, governor := range r.Governing(r.project.Policy.Names...) {
		for _, check := range governor.Checks() {
			if age := time.Duration(check.MaxAge); age > 0 {
				maxAges[check.Digest] = min(age, cmp.Or(maxAges[check.Digest], age))
			}
			if key := [2]string{check.Contract, check.Digest}; !seen[key] {
				checks, seen[key] = append(checks, check), true
			}
		}
	}
	return checks
}

// methodOfNamed returns what a run with no report was meant to show: the check that it names, or else the tests.
func methodOfNamed(checks []Check, name string) contract.Method {
	for _, c := range checks {
		if c.named(name) && c.Method != contract.Review {
			return c.Method
		}
	}
	return contract.Test
}

func (c Check) named(name string) bool { return c.Contract+"/"+c.ID == name || c.ID == name }

func governs(checks []Check, statements []evidence.Statement) error {
	known := map[checkKey]bool{}
	for _, check := range checks {
		known[checkKey{check.Contract, check.ID}] = true
	}
	for i, s := range statements {
		if !known[checkKey{s.Contract, s.Check}] {
			return ungoverned(fmt.Sprintf("results[%d].check", i), s.Contract+"/"+s.Check, checks)
		}
	}
	return nil
}

// only narrows the checks to the one that an upload names, as contract/check or by its id alone.
func only(checks []Check, name string, file *evidence.File, method contract.Method) ([]Check, error) {
	if name == "" {
		return checks, nil
	}
	named := slices.DeleteFunc(slices.Clone(checks), func(c Check) bool { return !c.named(name) })
	switch {
	case len(named) == 0:
		return nil, ungoverned("check", name, checks)
	case named[0].Contract != named[len(named)-1].Contract:
		return nil, problem.Field("check", "several contracts have a check %q; name it as contract/check", name)
	case slices.ContainsFunc(file.Statements, func(s evidence.Statement) bool { return s.Contract != named[0].Contract || s.Check != named[0].ID }):
		return nil, problem.Field("check", "the file also has results for other checks than %s; leave this parameter out", name)
	case file.Format != evidence.Assent && !slices.ContainsFunc(named, func(c Check) bool { return methodsOf(file, method)[c.Method] }):
		return nil, problem.Field("check", "%s is a check of method %s, and this file speaks only to %s checks", name, named[0].Method, method)
	}
	return named, nil
}

func ungoverned(field, name string, checks []Check) error {
	if len(checks) == 0 {
		return problem.Field(field, "no check %.200q governs this candidate, nor does any other; submit it with its contract first", name)
	}
	return problem.Field(field, "no check %.200q governs this candidate; those that do include %s", name, sample(checks))
}

func unheard(checks []Check, file *evidence.File) string {
	if len(checks) == 0 {
		return "This evidence was kept, but speaks to no check, because no contract governs this candidate. Submit it with its contract, and post the file again."
	}
	if len(file.Scans) > 0 {
		return fmt.Sprintf("This evidence was kept, but speaks to no check. It is from %s: compare that with the methods and tools of %s.", strings.Join(file.Tools, ", "), sample(checks))
	}
	return "This evidence was kept, but speaks to no check. Compare its cases' names with the methods and match patterns of " + sample(checks) + "."
}

func sample(checks []Check) string {
	var names []string
	for _, check := range checks[:min(len(checks), 5)] {
		names = append(names, check.Contract+"/"+check.ID)
	}
	return strings.Join(slices.Compact(names), ", ")
}

// add finishes a result. Within one file, a name that fails anywhere has failed.
func (f *Findings) add(check Check, result record.Result, spoke bool) {
	// A shard of tests may have none of a check's cases. Another analyzer's shard is no part of this one's run.
	if !spoke && (f.upload.Shard.Of == 0 || check.Method == contract.Analysis && f.upload.Summary.Format.HasFindings()) {
		return
	}
	result.Failed, result.Artifacts = validate.Set(result.Failed), validate.Set(result.Artifacts)
	failed := func(name string) bool { _, found := slices.BinarySearch(result.Failed, name); return found }
	result.Passed = slices.DeleteFunc(validate.Set(result.Passed), failed)
	result.Flaky = slices.DeleteFunc(validate.Set(result.Flaky), failed)
	result.Contract, result.Check, result.Digest, result.Attributes = check.Contract, check.ID, check.Digest, f.attributes
	result.Silent = !spoke
	result.CutShort = result.CutShort || f.upload.CutShort
	switch {
	case len(result.Failed) > 0:
		result.Verdict = evidence.Violates
	case result.CutShort || len(result.Passed) == 0:
		result.Verdict = evidence.Unresolved
	default:
		result.Verdict = evidence.Satisfies
	}
	if result.Figure.Unit != "" {
		f.measured(check, &result)
	}
	for _, name := range slices.Concat(result.Passed, result.Failed, result.Artifacts) {
		f.matched += len(name) + len(`"",`)
	}
	f.Results = append(f.Results, result)
}
