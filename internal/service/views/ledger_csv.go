package views

import (
	"context"
	"encoding/csv"
	"io"
	"time"

	"assent/internal/api"
	"assent/internal/base/lazyregexp"
	"assent/internal/service"
)

// csvPart is how many entries are read at a time. No connection is held while the client takes them.
const csvPart = 1000

// EntriesCSV gives all the entries that match as a table for a spreadsheet, newest first.
func (o Ops) EntriesCSV(ctx context.Context, caller service.Caller, in api.ExportEntries) (api.File, error) {
	ask := api.ListEntries{EntryFilter: in.EntryFilter}
	ask.InProject, ask.Search, ask.Limit = in.InProject, in.Search, csvPart
	part, err := o.Entries(ctx, caller, ask)
	return api.File{Name: in.Project + "-ledger.csv", Size: api.UnknownSize, Send: func(w io.Writer) error {
		// Without the byte order mark, Excel takes the file for another encoding.
		if _, err := io.WriteString(w, "\uFEFFtime,kind,id,by,email,by_kind,summary,url\n"); err != nil {
			return err
		}
		for {
			err := csv.NewWriter(w).WriteAll(service.Map(part.Items, func(e api.Entry) []string {
				return service.Map([]string{
					e.At.UTC().Format(time.RFC3339), e.Kind, e.ID, e.By.Name, e.By.Email, string(e.By.Kind), e.Gist,
					o.BaseURL + api.ProjectPath(in.Project, "ledger", e.ID),
				}, asText)
			}))
			if err != nil || part.Next == nil {
				return err
			}
			ask.Cursor = *part.Next
			if part, err = o.Entries(ctx, caller, ask); err != nil {
				return err
			}
		}
	}}, err
}

// A formula can start a cell, or follow what a spreadsheet in another locale splits cells at.
var formula = lazyregexp.Regexp(`((?:^|[;\t\r\n])[\s\p{Z}\p{C}"]*)([=+\-@＝＋－＠])`)

func asText(cell string) string { return formula().ReplaceAllString(cell, "$1'$2") }
