package ingest

import (
	"fmt"
	"slices"
	"strings"

	"assent/internal/evidence"
	"assent/internal/evidence/jsonexpr"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
)

// mostInMessage is how many values a failure's message has: the last that were read, where all() and exists() stop.
const mostInMessage = 5

// NamedMethods returns the methods of the governing checks that an upload's check parameter names. There are
// several if environments stand on versions that differ in that.
func NamedMethods(r *facts.Revision, name string) (methods []contract.Method) {
	for _, governing := range r.Governing(r.Project().Policy.Names...) {
		for _, check := range governing.Checks() {
			if hasName(check, name) && !slices.Contains(methods, check.Method) {
				methods = append(methods, check.Method)
			}
		}
	}
	return methods
}

// readData gives a data check one case, named after it. An expression that cannot be decided cuts the run short.
func (in *Interpretation) readData(file *evidence.File) reader {
	in.Evaluated = map[string]jsonexpr.Outcome{}
	return func(check facts.Check) (result record.Result, spoke bool) {
		outcome := jsonexpr.Evaluate(check.Expr, file.Data)
		in.Evaluated[check.Digest] = outcome
		switch {
		case outcome.Error != "":
			// The error may quote the file, so it is kept with the messages, which can be erased.
			result.CutShort, result.Doubt = true, doubtOf(record.ExprUndecided, []string{fmt.Sprintf("%.200s", check.Expr)})
		case outcome.Holds:
			result.Passed = []string{check.ID}
		default:
			result.Failed = []string{check.ID}
		}
		return result, true
	}
}

// DescribeData gives a data file the cases and the faults that its check's expression found.
func (in *Interpretation) DescribeData(file *evidence.File) {
	file.Broken = slices.Clone(file.Broken)
	for _, result := range in.Results {
		switch outcome := in.Evaluated[result.Digest]; {
		case outcome.Error != "":
			file.Broken = append(file.Broken, "The condition could not be decided: "+outcome.Error+".")
		case outcome.Holds:
			file.Cases = append(file.Cases, evidence.Case{Name: result.Check, Status: evidence.Passed})
		default:
			values := outcome.Lines()
			values = values[max(len(values)-mostInMessage, 0):]
			message := fmt.Sprintf("This is false: %.500s\n%s", outcome.Expr, strings.Join(values, "\n"))
			file.Cases = append(file.Cases, evidence.Case{Name: result.Check, Status: evidence.Failed, Message: message})
		}
	}
}
