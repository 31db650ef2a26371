package ingest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"assent/internal/base/glob"
	"assent/internal/base/problem"
	"assent/internal/evidence"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
)

func attestedFor(revision string, file *evidence.File) error {
	for _, a := range file.Attestations {
		named := a.Revisions()
		if slices.ContainsFunc(named, func(hash string) bool { return strings.EqualFold(hash, revision) }) {
			continue
		}
		found := "It names no source"
		if len(a.Source) > 0 {
			found = fmt.Sprintf("Its source is %.80q", a.Source[0])
		}
		refusal := problem.Field("subject", "This attestation does not name the revision %s, as a subject or as its source. %s, and its first subject is %.160q. "+
			"Post it for the revision that it is about, by its full hash, or have it made with this one as a gitCommit subject.", revision, found, a.Subjects[0].Digests[0])
		refusal.Line = a.Line
		return refusal
	}
	return nil
}

// methodsOf returns the methods that a file speaks to: the one that its reader gives, and for
// attestations also provenance beside tests.
func methodsOf(file *evidence.File, method contract.Method) map[contract.Method]bool {
	methods := map[contract.Method]bool{method: true}
	if slices.ContainsFunc(file.Attestations, func(a evidence.Attestation) bool { return !a.Tests }) {
		methods[contract.Provenance] = true
	}
	return methods
}

func (in *Interpretation) readAttestations(file *evidence.File) (contract.Method, reader) {
	method, cases := contract.Provenance, in.readCases(file)
	if slices.ContainsFunc(file.Attestations, func(a evidence.Attestation) bool { return a.Tests }) {
		method = contract.Test
	}
	return method, func(check facts.Check) (result record.Result, spoke bool) {
		if check.Method == contract.Test {
			result, spoke = cases(check)
		}
		for _, a := range file.Attestations {
			if decides(a, check) {
				addVerdict(&result, a, check)
				spoke = true
			}
		}
		return result, spoke
	}
}

// decides reports whether an attestation's own verdict is a case of a check. A test run's is if
// it has no case to show for it, and the check takes every test.
func decides(a evidence.Attestation, check facts.Check) bool {
	if check.Method == contract.Test {
		return a.Listless && check.TakesEveryCase()
	}
	return !a.Tests && takesPredicate(check, a.PredicateType) && (check.Builder == "" || a.Builder != "" && glob.Match(check.Builder, a.Builder))
}

// takesPredicate reports whether a provenance check takes a type of statement. Unless it names one, it takes only those
// that say how an artifact was built, and so no SBOM.
func takesPredicate(check facts.Check, predicateType string) bool {
	if check.PredicateType != "" {
		return glob.Match(check.PredicateType, predicateType)
	}
	kind := evidence.KindOfPredicate(predicateType)
	return kind == evidence.BuildProvenance || kind == evidence.VerificationSummary
}

func addVerdict(result *record.Result, a evidence.Attestation, check facts.Check) {
	switch a.Verdict {
	case evidence.Violates:
		result.Failed = append(result.Failed, check.ID)
	case evidence.Unresolved:
		result.CutShort = true
	case evidence.Satisfies:
		result.Passed = append(result.Passed, check.ID)
		for _, subject := range a.Subjects {
			if !a.Tests {
				result.Artifacts = append(result.Artifacts, subject.Digests...)
			}
		}
	}
}

func provenanceWarnings(file *evidence.File, checks []facts.Check) (warnings []string) {
	const most = 5
	i := slices.IndexFunc(file.Attestations, func(a evidence.Attestation) bool { return !a.Tests })
	for _, check := range checks {
		if i < 0 || check.Method != contract.Provenance || len(warnings) == most ||
			slices.ContainsFunc(file.Attestations, func(a evidence.Attestation) bool { return decides(a, check) }) {
			continue
		}
		a := file.Attestations[i]
		what, wanted, found := "predicate type", cmp.Or(check.PredicateType, "https://slsa.dev/provenance/*"), a.PredicateType
		if takesPredicate(check, found) {
			what, wanted, found = "builder", check.Builder, a.Builder
		}
		warnings = append(warnings, fmt.Sprintf("It does not speak to %s/%s, which asks for the %s %q: the attestation has %.300q.", check.Contract, check.ID, what, wanted, found))
	}
	return slices.Compact(warnings)
}
