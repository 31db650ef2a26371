package ingest

import (
	"fmt"
	"slices"

	"assent/internal/base/lists"
	"assent/internal/evidence"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
)

// readCertificate gives the certificate's one case to the state checks that it is about, if it was reached by the check's path.
func (in *Interpretation) readCertificate(file *evidence.File) reader {
	outcome, about := file.Cases[0], in.certifies(file)
	return func(check facts.Check) (result record.Result, spoke bool) {
		if !about(check) {
			return result, false
		}
		if outcome.Status == evidence.Passed {
			result.Doubt = routeDoubt(check, file.Certificate.Route)
		}
		result.CutShort = len(file.Broken) > 0 || result.Doubt != nil
		if !result.CutShort {
			count(&result, outcome.Name, outcome.Status, false)
		}
		return result, true
	}
}

// certifies returns the test of whether a certificate is about a state check. Of several checks, it is about those that
// have its workflow's name. If none has, a pass is about those with one of its steps in their path, and a failure about all.
func (in *Interpretation) certifies(file *evidence.File) func(facts.Check) bool {
	workflow := file.Cases[0]
	checks := lists.Filter(in.checks, func(c facts.Check) bool { return c.Method == contract.State })
	several := slices.ContainsFunc(checks, func(c facts.Check) bool { return c.Contract != checks[0].Contract || c.ID != checks[0].ID })
	named := func(c facts.Check) bool { return c.ID == workflow.Name }
	all := func(facts.Check) bool { return true }
	switch {
	case !several || in.upload.Check != "":
		return all
	case slices.ContainsFunc(checks, named):
		return named
	case workflow.Status != evidence.Passed:
		return all
	}
	sharesStep := func(c facts.Check) bool {
		return slices.ContainsFunc(c.Path, func(step string) bool { return slices.Contains(file.Certificate.Route, step) })
	}
	if !slices.ContainsFunc(checks, sharesStep) {
		in.Warnings = append(in.Warnings, fmt.Sprintf("Several state checks govern this revision, and none is named after the workflow %.200q. Say which it is for, with --check.", workflow.Name))
	}
	return sharesStep
}
