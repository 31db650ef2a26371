package harness

import (
	"encoding/csv"
	"net/http"
	"slices"
	"strings"
	"testing"

	"assent/internal/api"
)

// LedgerTable returns the rows of the ledger's CSV, less the first.
func (p *Project) LedgerTable(query string) [][]string {
	p.T.Helper()
	r := Get[api.None](p.Admin, "/ledger.csv?"+query)
	r.Require(http.StatusOK)
	rows, err := csv.NewReader(strings.NewReader(string(r.Body))).ReadAll()
	NoError(p.T, err)
	WantList(p.T, "the columns", rows[0], "\uFEFFtime", "kind", "id", "by", "email", "by_kind", "summary", "url", "subject_url")
	return rows[1:]
}

// WantWholeSentence requires that a row of the ledger's CSV starts with its actor, leaves out no name, and has a link.
func WantWholeSentence(t *testing.T, row []string) {
	t.Helper()
	actor, summary, link := row[3], row[6], row[8]
	whole := strings.HasPrefix(summary, actor+" ") && !strings.Contains(summary, "“”") && !strings.Contains(summary, "  ") && !strings.Contains(summary, " .")
	WantTrue(t, "a whole sentence with a link: "+summary, whole && strings.Contains(link, "/projects/") && !strings.HasSuffix(link, "/"))
}

// History returns the ledger, oldest first.
func (p *Project) History() []api.Entry {
	p.T.Helper()
	entries := p.Ledger()
	if entries[0].Kind != "project" {
		slices.Reverse(entries)
	}
	return entries
}

func EntryKinds(entries []api.Entry) []string {
	return Pluck(entries, func(e api.Entry) string { return e.Kind })
}

func (c *Caller) NewCheckpoint() api.Checkpoint {
	c.T.Helper()
	return Get[api.Checkpoint](c, "/checkpoint").OK()
}
