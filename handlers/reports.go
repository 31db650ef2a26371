package handlers

import (
	"net/http"
	"reflect"

	"assent/internal/api"
	"assent/internal/document"
	"assent/internal/problem"
	"assent/internal/scope"
	"assent/internal/service/candidates"
	"assent/web"
)

func reportRoutes(ops candidates.Ops) []Route {
	const report = projectPath + "/reports/{id}"
	return []Route{
		get(candidatePath+"/baseline", "Read what a report on a candidate must cover", ops.ReportBrief, web.ReportBriefPage),
		get(candidatePath+"/reports", "List the reports on a candidate's revision", ops.ReportsOf, web.ReportsPage),
		post(candidatePath+"/reports", "Post a report of what changed", ops.PostReport, func(_ api.NewReport, r api.Report) receipt {
			return goTo(r.URL, "The report is stored.")
		}),
		get(report, "Read a report of what changed", ops.Report, web.ReportPage),
		get(report+"/paths", "List a report's paths", ops.Paths, web.PathsPage),
	}
}

func (r Route) takesReport() bool { return r.In == reflect.TypeFor[api.NewReport]() }

func reportTooLarge() error {
	return problem.New(problem.TooLarge, "A report may hold at most 100,000 paths, in 32 MiB. Post the rest as another: reports add up.")
}

func readReport(r *http.Request) ([]byte, error) {
	data, err := readAtMost(api.MaxReportBytes, r.Body, r.ContentLength)
	if problem.Is(err, problem.TooLarge) {
		return nil, reportTooLarge()
	}
	return data, err
}

// decodeBody reads an API call's JSON.
func decodeBody[In any](data []byte, in *In) error {
	report, ok := any(in).(*api.NewReport)
	if !ok {
		return document.DecodeJSON(data, in)
	}
	changed, err := document.DecodeLong[scope.Change](data, document.LongList{Field: "changed", Most: api.MaxReportPaths, TooLong: reportTooLarge()}, report)
	report.Changed = changed
	return err
}
