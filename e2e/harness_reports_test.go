package e2e

import (
	"strings"

	"assent/internal/api"
	"assent/internal/base/digest"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/model/scope"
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

// reportSome leaves a release that is held for what its reports show, one of which does not count.
func (p busyProject) reportSome() {
	const key = "reported"
	d := awkwardContract(testedBy(p.cases[0]))
	d.Scope = &contract.Scope{Write: []string{"orders/**"}}
	p.agree(key, d)
	c := p.passed(p.build(key), p.cases...)
	baseline := get[api.ReportBrief](p.ci, "/candidates/"+c.ID+"/baseline?environment="+production).ok().Baseline
	report := changesSince(baseline, append(numbered("billing/", 120), ".github/workflows/ci.yml", "+"+awkward("api/new"), "-api/old.go")...)
	report.Unresolved = []string{awkward("The adapter is chosen at run time")}
	p.agent.report(c, changesSince(anyBaseline, "orders/list.go")).ok()
	p.ci.report(c, report).ok()
	p.ci.request(c, production).hasStatus(record.Held)
}
