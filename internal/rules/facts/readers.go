package facts

import (
	"assent/internal/evidence"
	"assent/internal/model/contract"
	"assent/internal/model/record"
)

// A reader says what one file shows about a check of the file's method, and whether it speaks to it at all.
type reader func(Check) (result record.Result, spoke bool)

// readerOf returns the method of the checks that a file speaks to, and how it is read for them.
// Assent's own format has neither, since it names its checks.
func readerOf(file *evidence.File, upload *record.Evidence) (contract.Method, reader) {
	switch file.Format {
	case evidence.JUnit, evidence.GoTest, evidence.TAP, evidence.CTRF:
		return contract.Test, readCases(file)
	case evidence.NoReport:
		return contract.Test, func(Check) (record.Result, bool) { return record.Result{}, true }
	case evidence.SARIF, evidence.Revmux:
		return contract.Analysis, readScans(file, layoutOf(upload))

	case evidence.OutcomeCertificate:
		return contract.State, readCertificate(file)
	case evidence.Cobertura, evidence.LCOV, evidence.GoCover:
		return contract.Coverage, readCoverage(file, layoutOf(upload))
	case evidence.Mutation:
		return contract.Mutation, readMutation(file, layoutOf(upload))

	case evidence.InToto:
		return readAttestations(file)

	default:
		return "", nil
	}
}
