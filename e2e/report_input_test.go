package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/reason"
	"assent/internal/model/scope"
)

func TestBadReportIsRefusedByName(t *testing.T) {
	p := parallelProject(t)
	c := p.built(promising("totals"))
	path := "/candidates/" + c.ID + "/reports"
	for _, bad := range []string{"/etc/passwd", `C:\shop\a.go`, "../a.go", "orders/../billing/a.go", "./a.go", "orders//a.go", "orders/", "."} {
		wantText(t, "the refusal", p.ci.report(c, changesSince(anyBaseline, "fine.go", bad)).invalid("changed[1].path").Detail, fmt.Sprintf("%q", bad))
	}
	wantText(t, "the refusal", p.ci.report(c, withInputs(changesSince(anyBaseline), "dates=a")).invalid("inputs.orders/dates").Detail, "orders/dates")
	for body, field := range map[string]string{
		`{"changed": []}`:                                                   "baseline",
		`{"baseline": "a"}`:                                                 "changed",
		`{"baseline": "a", "changed": null}`:                                "changed",
		`{"baseline": "a", "changed": "a.go"}`:                              "changed",
		`{"baseline": "a", "changed": ["a.go"]}`:                            "changed[0]",
		`{"baseline": "a", "changed": [null]}`:                              "changed[0].path",
		`{"baseline": "a", "changed": [{"path": "a"`:                        "changed[0]",
		`{"baseline": "a", "changed": [{"path": "a\u0000"}]}`:               "changed[0].path",
		`{"baseline": "a", "changed": [{"path": "a", "change": "moved"}]}`:  "changed[0].change",
		`{"baseline": "a", "changed": [{"path": "a", "from": "b"}]}`:        "changed[0].from",
		`{"baseline": "a", "changed": [], "changed": []}`:                   "changed",
		`{"baseline": "a", "changed": [], "unresolve": ["a"]}`:              "unresolve",
		`{"baseline": "a", "changed": [], "unresolved": [" "]}`:             "unresolved[0]",
		`{"baseline": "a", "changed": [], "inputs": {"orders/totals": ""}}`: "inputs.orders/totals",
	} {
		p.ci.postRaw(path, body).invalid(field)
	}
	for _, body := range []string{`[]`, `{`, `{"baseline": "a", "changed": [{"path": "a", "change": "added"},]}`, `{"baseline": "a", "changed": []} {}`, "{\"changed\": [{\"path\": \"\xff\"}]}"} {
		p.ci.postRaw(path, body).refused(problem.Invalid)
	}
	wantEqual(t, "the reports stored", len(listOf[api.Report](p.ci, path)), 0)

	odd := []string{" two\nlines ", "..dots", `back\slash`, "ünï 🙂*[.go"}
	wantList(t, "odd names", pluck(p.ci.report(c, changesSince(anyBaseline, odd...)).ok().Changed, func(c scope.Change) string { return c.Path }), odd...)
	p.ci.postRaw(path, "\ufeff{\r\n\"changed\": [\r\n{\"path\": \"a\", \"change\": \"added\"}\r\n],\r\n\"baseline\": \"a\"}\r\n").answers(http.StatusCreated)
}

func TestReportHoldsAHundredThousandPaths(t *testing.T) {
	p := parallelProject(t)
	c := p.tested(writingOnly("orders/**"))
	paths := append(numbered("orders/of/a/shop/with/deep/folders/", api.MaxReportPaths-1), "zone/stray.go")
	wantText(t, "the refusal", p.ci.report(c, changesSince(anyBaseline, append(paths, "one-more")...)).refused(problem.TooLarge).Detail, "100,000")
	p.ci.postRaw("/candidates/"+c.ID+"/reports", `{"changed": [], "baseline": "`+strings.Repeat("a", 2<<20)+`"}`).refused(problem.TooLarge)

	report := p.ci.report(c, changesSince(anyBaseline, paths...)).ok()
	wantList(t, "the paths counted and shown", []int{report.Modified, len(report.Changed)}, api.MaxReportPaths, 100)
	reasons := p.gate(c, production).held(reason.ScopeViolation, reason.ApprovalRequired).Reasons
	wantList(t, "the paths outside", reasonWith(t, reasons, reason.ScopeViolation).Paths, "zone/stray.go")

	found := "/reports/" + report.ID + "/paths?q=FOLDERS/09999&limit=5"
	first := get[api.List[scope.Change]](p.ci, found).ok()
	rest := get[api.List[scope.Change]](p.ci, found+"&cursor="+*first.Next).ok()
	wantList(t, "the paths found", pluck(append(first.Items, rest.Items...), func(c scope.Change) string { return c.Path }), paths[99990:99999]...)
	wantTrue(t, "the list ends", rest.Next == nil)
}

func TestBriefListsWhatChecksDependOn(t *testing.T) {
	p := parallelProject(t)
	c := p.built(contractOf(inWords("totals").checked(checkDoc{DependsOn: []string{"orders/**", "go.mod"}}), testedBy("dates")))
	brief := "/candidates/" + c.ID + "/baseline?environment="
	wantEqual(t, "the patterns", get[api.ReportBrief](p.ci, brief+production).ok().DependsOn, map[string][]string{"orders/totals": {"go.mod", "orders/**"}})
	get[api.ReportBrief](p.ci, brief+"moon").invalid("environment")
}
