package pages_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/record"
)

func TestTheLedgerFiltersByPersonRecordAndTime(t *testing.T) {
	p := ParallelProject(t)
	question := QuestionBy(p, p.Agent)
	p.Requester.Answer(question, "yes").OK()
	asked := TheOnly(t, ListOf[api.Entry](p.Admin, "/ledger?kind=question"))
	var head record.Header
	NoError(t, json.Unmarshal(asked.Record, &head))
	at := url.QueryEscape(asked.At.In(time.FixedZone("", 7200)).Format(time.RFC3339Nano))
	for query, want := range map[string][]string{
		"by=" + strings.ToUpper(p.Email("requester")):        {"answer"},
		"by=" + p.Email("quester"):                           {},
		"by=AGENT":                                           {"question", "version"},
		"by=" + url.QueryEscape(head.By.ID):                  {"question", "version"},
		"record=" + question.ID:                              {"answer", "question"},
		"record=" + question.ID[:12]:                         {},
		"record=kind":                                        {},
		"record=" + Orders + "&by=agent&kind=version,answer": {"version"},
		"since=" + at:                                        {"answer", "question"},
		"before=" + at + "&by=agent":                         {"version"},
		"since=2000-01-01&before=2000-01-02":                 {},
	} {
		WantList(t, query, EntryKinds(ListOf[api.Entry](p.Admin, "/ledger?"+query)), want...)
		WantList(t, query+" as CSV", Pluck(p.LedgerTable(query), func(row []string) string { return row[1] }), want...)
	}
	for _, path := range []string{"/ledger", "/ledger.csv"} {
		Get[api.None](p.Admin, path+"?since=yesterday").Invalid("since")
		Get[api.None](p.Admin, path+"?since=2026-02-01&before=2026-01-01").Invalid("before")
	}
	page := p.Admin.SignIn().Open(p.Path("ledger") + "?by=agent&limit=1&since=").Answers(http.StatusOK)
	WantText(t, "the page", page.HTML, `value="agent"`, p.Path("ledger.csv")+"?by=agent&amp;since=")
}

func TestASearchByNameFindsTheGrantsOfSomeoneWhoHasDoneNothing(t *testing.T) {
	p := ParallelProject(t)
	for email, name := range map[string]string{"quiet": "Marisol Okonkwo", "stranger": "Thaddeus Brandywine"} {
		claims := p.Claims(email)
		claims.Name = name
		p.PersonWith(claims).SignIn()
	}
	p.Revoke(p.Member("quiet", access.Viewer))
	p.Machine(api.NewToken{Name: "bot", Roles: []access.Role{access.Implementer}, Owner: p.Email("stranger")})
	WantList(t, "a member's", EntryKinds(ListOf[api.Entry](p.Admin, "/ledger?q=okonkwo")), "revocation", "grant")
	WantList(t, "an outsider's", EntryKinds(ListOf[api.Entry](p.Admin, "/ledger?q=brandywine")))
}

func TestUsersTextIsNoFormulaInTheLedgersCSV(t *testing.T) {
	p := ParallelProject(t)
	p.Propose(Orders, Promising("totals"))
	for name, want := range map[string]string{
		"=cmd": "'=cmd", "+1": "'+1", "-1": "'-1", "@SUM(A1)": "'@SUM(A1)", "＝1": "'＝1", `"=1", she said`: `"'=1", she said`, "2-1=1, ask a@b": "2-1=1, ask a@b",
	} {
		claims := p.Claims("requester")
		claims.Name = name
		question := YesOrNo()
		question.Text = "a;=1;+2 " + name
		p.PersonWith(claims).Ask(Orders, question).OK()
		row := p.LedgerTable("kind=question")[0]
		WantEqual(t, "the name", row[3], want)
		WantText(t, "the summary", row[6], want+" asked about", "a;'=1;'+2")
	}
}

func TestEveryRowOfTheLedgerSaysWhatHappenedAndLeadsThere(t *testing.T) {
	p := ParallelProject(t)
	RunsToRead(p, RecordsToRead(p))
	leaver := p.Member("leaver", access.Reviewer)
	p.Revoke(leaver)
	p.SetPolicy(PolicyWith("self_review: true"))

	viewer, opened := p.Member("auditor", access.Viewer).SignIn(), map[string]bool{}
	for _, row := range p.LedgerTable("") {
		WantWholeSentence(t, row)
		link := row[8]
		if !opened[link] {
			viewer.Open(link).Answers(http.StatusOK)
		}
		opened[link] = true
	}
	found := func(search string) []string {
		return EntryKinds(ListOf[api.Entry](p.Admin, "/ledger?q="+url.QueryEscape(search)))
	}
	WantList(t, "what concerns a person", found(p.Email("leaver")), "revocation", "grant")
	WantItems(t, "what concerns a target", found(MigrateDB.Target+" "+MigrateDB.Operation+" action"), "effect", "transition", "decision", "ending")
	WantText(t, "the page", viewer.Open(p.Path("ledger")).Text(), "revoked a grant of the role of reviewer from", "approval by authors in production turned on", "which was denied")
}
