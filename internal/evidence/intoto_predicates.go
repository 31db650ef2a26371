package evidence

import (
	"cmp"
	"strings"

	"assent/internal/base/problem"
)

// AttestationKind is what a predicate type is, whichever its version.
type AttestationKind string

// The predicates that are read. Of any other, only the statement around it is.
const (
	BuildProvenance     AttestationKind = "provenance"
	VerificationSummary AttestationKind = "verification"
	TestResult          AttestationKind = "tests"
	OtherPredicate      AttestationKind = "other"
)

// KindOfPredicate tells predicates by their type.
func KindOfPredicate(predicateType string) AttestationKind {
	switch {
	case strings.HasPrefix(predicateType, "https://slsa.dev/provenance/"):
		return BuildProvenance
	case strings.HasPrefix(predicateType, "https://slsa.dev/verification_summary/"):
		return VerificationSummary
	case strings.HasPrefix(predicateType, "https://in-toto.io/attestation/test-result/"):
		return TestResult
	default:
		return OtherPredicate
	}
}

type identified struct {
	ID string `json:"id"`
}

func (r *intotoReader) predicate(a *Attestation, fields rawObject) (err error) {
	a.Verdict = Satisfies
	switch KindOfPredicate(a.PredicateType) {
	case BuildProvenance:
		var p provenance
		err = fields.into("predicate", &p)
		a.Builder, a.Source = cmp.Or(p.RunDetails.Builder.ID, p.Builder.ID), commitHashes(p.source().digests())
	case VerificationSummary:
		var p struct {
			Verifier identified `json:"verifier"`
			Result   string     `json:"verificationResult"`
			Older    string     `json:"verification_result"`
		}
		err = fields.into("predicate", &p)
		a.Builder, a.Verdict = p.Verifier.ID, cmp.Or(map[string]Verdict{"PASSED": Satisfies, "FAILED": Violates}[cmp.Or(p.Result, p.Older)], Unresolved)
		if p.Older == "FAILED" {
			a.Verdict = Violates
		}
	case TestResult:
		err = r.testResult(a, fields["predicate"])
	case OtherPredicate:
	}
	a.Builder = shorten(plain(a.Builder), maxMessage)
	return err
}

// testResult takes a test that passed with warnings as passed. A failed test outweighs the result.
func (r *intotoReader) testResult(a *Attestation, predicate []byte) error {
	d, result, counts := newJSONDocument(predicate), "", map[outcome]int{}
	lists := map[string]outcome{"passedTests": passed, "warnedTests": passed, "failedTests": failed}
	err := d.object(func(key string) (err error) {
		how, isList := lists[key]
		switch {
		case key == "result":
			result, err = d.text()
			return err
		case !isList:
			return d.skip()
		}
		return d.list(func() error {
			if len(r.cases.packed) == maxEntries {
				return tooMany()
			}
			name, err := d.text()
			if err == nil && name == "" {
				err = d.invalid("A test must have a name.")
			}
			counts[how]++
			r.cases.settle(r.cases.add("", name), how, "")
			return err
		})
	})
	if err != nil && predicate != nil {
		return err
	}
	a.Tests, a.Listless = true, len(counts) == 0
	switch {
	case result != "PASSED" && result != "WARNED" && result != "FAILED":
		return problem.Field("predicate.result", "This must be PASSED, WARNED or FAILED, not %s.", quote(result))
	case counts[failed] > 0:
		a.Verdict = Violates
	case result == "FAILED":
		a.Verdict, r.file.Broken = Violates, addNote(r.file.Broken, "The run failed, and does not say in which tests.")
	}
	return nil
}
