package e2e

import (
	"strings"

	"assent/internal/api"
	"assent/internal/digest"
	"assent/internal/scope"
)

// anyBaseline serves before an environment's first release.
var anyBaseline = strings.Repeat("0", 40)

// report posts a report of what changed.
func (c *caller) report(candidate api.Candidate, in api.NewReport) reply[api.Report] {
	in.Changed = append([]scope.Change{}, in.Changed...)
	return post[api.Report](c, "/candidates/"+candidate.ID+"/reports", in)
}

// changesSince is a report on some paths: "+path" is added, "-path" deleted, and any other modified.
func changesSince(baseline string, paths ...string) api.NewReport {
	return api.NewReport{Baseline: baseline, Changed: pluck(paths, func(path string) scope.Change {
		if kind, marked := (map[byte]scope.Kind{'+': scope.Added, '-': scope.Deleted})[path[0]]; marked {
			return scope.Change{Path: path[1:], Kind: kind}
		}
		return scope.Change{Path: path, Kind: scope.Modified}
	})}
}

// withInputs gives a report the digests of some checks of orders, each as "check=content".
func withInputs(report api.NewReport, inputs ...string) api.NewReport {
	report.Inputs = map[string]string{}
	for _, input := range inputs {
		check, content, _ := strings.Cut(input, "=")
		report.Inputs[orders+"/"+check] = digest.Of(content)
	}
	return report
}
