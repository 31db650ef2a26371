package ingest

import (
	"assent/internal/evidence"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
)

// A reader returns a file's result for a check of the file's method, and whether the file has anything on that check.
type reader func(facts.Check) (result record.Result, spoke bool)

// readerOf returns the method of the checks that a file speaks to, and how it is read for them.
// Assent's own format has neither, since it names its checks.
func (in *Interpretation) readerOf(file *evidence.File, upload *record.Evidence) (contract.Method, reader) {
	if file.Format == evidence.NoReport {
		return contract.Test, func(facts.Check) (record.Result, bool) { return record.Result{}, true }
	}
	switch method := contract.Method(file.Format.Method()); method {
	case contract.Test:
		return method, in.readCases(file)
	case contract.Analysis:
		return method, readScans(file, layoutOf(upload))
	case contract.State:
		return method, in.readCertificate(file)
	case contract.Data:
		return method, in.readData(file)
	case contract.Coverage:
		return method, readCoverage(file, layoutOf(upload))
	case contract.Mutation:
		return method, readMutation(file, layoutOf(upload))
	case contract.Provenance:
		return in.readAttestations(file)
	default:
		return "", nil
	}
}
