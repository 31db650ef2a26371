package cli_test

import (
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/evidence"
)

func TestTheManualsDataRecipesJudgeTheirToolsFiles(t *testing.T) {
	p := ParallelProject(t)
	version := p.Agent.ProposeText("search", 0, string(recipe(t, "data.yaml"))).OK()
	WantText(t, "the accept page", p.Requester.SignIn().Open(api.VersionPath(p.Key, "search", 1)).Text(), "data.metrics.http_req_failed.value < 0.01")
	p.Requester.Accept(version).OK()
	c, reviewer := p.Submit("search"), p.Reviewer.SignIn()
	for _, row := range []struct{ check, file, good, bad, shown string }{
		{"load", `{"metrics": {"http_reqs": {"count": 120}, "http_req_duration": {"p(95)": 9.1}, "http_req_failed": {"value": 0}}}`,
			"9.1", "310", `data.metrics.http_req_duration["p(95)"] is 310`},
		{"accessible", `[{"passes": [{}], "violations": [{"impact": "minor"}]}]`, "minor", "serious", `data[0].violations[0].impact is "serious"`},
		{"accurate", `{"results": {"hellaswag": {"acc_norm,none": 0.82}}, "config": {"limit": null}}`, "null", "10", "data.config.limit is 10"},
		{"licences", `{"components": [{"licenses": [{"license": {"id": "MIT"}}]}]}`, "MIT", "<b>GPL</b>", `license.id is "<b>GPL</b>"`},
	} {
		WantEqual(t, row.check, p.CI.Upload(c, []byte(row.file), "check="+row.check).OK().Summary.Verdict, evidence.Satisfies)
		failed := p.CI.Upload(c, []byte(strings.Replace(row.file, row.good, row.bad, 1)), "check="+row.check).OK()
		WantEqual(t, row.check+" with "+row.bad, failed.Summary.Verdict, evidence.Violates)
		WantText(t, "its page", reviewer.Open(p.Path("evidence", failed.ID)).Text(), "Values read", row.shown)
	}
	p.Audited("")
}
