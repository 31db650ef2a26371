package views

import (
	"context"

	"assent/internal/api"
	"assent/internal/service"
)

// csvPart is how many entries are read at a time.
const csvPart = 1000

// EntriesCSV gives all the entries that match as a table for a spreadsheet, newest first.
func (o Ops) EntriesCSV(ctx context.Context, caller service.Caller, in api.ExportEntries) (api.File, error) {
	ask := api.ListEntries{EntryFilter: in.EntryFilter}
	ask.InProject, ask.Search, ask.Limit = in.InProject, in.Search, csvPart
	columns := []string{"time", "kind", "id", "by", "email", "by_kind", "summary", "url", "subject_url"}
	return csvFile(in.Project+"-ledger.csv", columns, func(cursor string) (api.List[api.Entry], error) {
		ask.Cursor = cursor
		return o.Entries(ctx, caller, ask)
	}, func(e api.Entry) []string {
		return []string{
			timeCell(e.At), e.Kind, e.ID, e.By.Name, e.By.Email, string(e.By.Kind), e.Gist,
			o.BaseURL + api.ProjectPath(in.Project, "ledger", e.ID), e.SubjectURL,
		}
	})
}
