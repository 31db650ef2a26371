package e2e

import (
	"encoding/csv"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/record"
)

// ledgerTable returns the rows of the ledger's CSV, less the first.
func (p *project) ledgerTable(query string) [][]string {
	p.t.Helper()
	r := get[api.None](p.admin, "/ledger.csv?"+query)
	r.require(http.StatusOK)
	rows, err := csv.NewReader(strings.NewReader(string(r.body))).ReadAll()
	noError(p.t, err)
	wantList(p.t, "the columns", rows[0], "\uFEFFtime", "kind", "id", "by", "email", "by_kind", "summary", "url")
	return rows[1:]
}

func TestTheLedgerFiltersByPersonRecordAndTime(t *testing.T) {
	p := parallelProject(t)
	question := questionBy(p, p.agent)
	p.requester.answer(question, "yes").ok()
	asked := theOnly(t, listOf[api.Entry](p.admin, "/ledger?kind=question"))
	var head record.Header
	noError(t, json.Unmarshal(asked.Record, &head))
	at := url.QueryEscape(asked.At.In(time.FixedZone("", 7200)).Format(time.RFC3339Nano))
	for query, want := range map[string][]string{
		"by=" + strings.ToUpper(p.email("requester")):        {"answer"},
		"by=" + p.email("quester"):                           {},
		"by=AGENT":                                           {"question", "version"},
		"by=" + url.QueryEscape(head.By.ID):                  {"question", "version"},
		"record=" + question.ID:                              {"answer", "question"},
		"record=" + question.ID[:12]:                         {},
		"record=kind":                                        {},
		"record=" + orders + "&by=agent&kind=version,answer": {"version"},
		"since=" + at:                                        {"answer", "question"},
		"before=" + at + "&by=agent":                         {"version"},
		"since=2000-01-01&before=2000-01-02":                 {},
	} {
		wantList(t, query, entryKinds(listOf[api.Entry](p.admin, "/ledger?"+query)), want...)
		wantList(t, query+" as CSV", pluck(p.ledgerTable(query), func(row []string) string { return row[1] }), want...)
	}
	for _, path := range []string{"/ledger", "/ledger.csv"} {
		get[api.None](p.admin, path+"?since=yesterday").invalid("since")
		get[api.None](p.admin, path+"?since=2026-02-01&before=2026-01-01").invalid("before")
	}
	page := p.admin.signIn().open(p.path("ledger") + "?by=agent&limit=1&since=").answers(http.StatusOK)
	wantText(t, "the page", page.html, `value="agent"`, p.path("ledger.csv")+"?by=agent&amp;since=")
}

func TestUsersTextIsNoFormulaInTheLedgersCSV(t *testing.T) {
	p := parallelProject(t)
	p.propose(orders, promising("totals"))
	for text, want := range map[string]string{
		"a;=1;+2": "a;'=1;'+2", "a\n\n=1": "a\n\n'=1", "a\t=1": "a\t'=1", "2-1=1, ask a@b": "2-1=1, ask a@b",
	} {
		claims := p.claims("requester")
		claims.Name = "=cmd"
		question := yesOrNo()
		question.Text = text
		p.personWith(claims).ask(orders, question).ok()
		row := p.ledgerTable("kind=question")[0]
		wantEqual(t, "the name", row[3], "'=cmd")
		wantEqual(t, "the summary", row[6], orders+" · "+want)
	}
	for name, want := range map[string]string{"+1": "'+1", "-1": "'-1", "@SUM(A1)": "'@SUM(A1)", "＝1": "'＝1", `"=1", she said`: `"'=1", she said`} {
		p.machine(api.NewToken{Name: name, Roles: []access.Role{access.Viewer}})
		wantEqual(t, "the summary", p.ledgerTable("kind=token")[0][6], want)
	}
}
