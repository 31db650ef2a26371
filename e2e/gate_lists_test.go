package e2e

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"assent/internal/api"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

func TestTheGatesListsAreSearchedFilteredAndPaged(t *testing.T) {
	p := parallelProject(t)
	p.agree(orders, promising("totals"))
	build := func(subject, author string) api.Candidate {
		return p.agent.submit(api.NewCandidate{Revision: freshRevision(), Subject: subject, Contracts: api.Names{orders}, Authors: api.Names{p.email(author)}}).ok()
	}
	rates, refunds, export := build("Look up tax rates", "ann"), build("Refund 100% of tax", "bob"), build("Export orders", "ann")
	first := p.reviewer.waive(p.ci.request(rates, production).ok(), reason.EvidenceMissing).admitted()
	closed := p.reviewer.closeResidual(theOnly(t, listOf[api.Residual](p.ci, "/residuals"))).ok()
	second := p.reviewer.waive(p.ci.request(refunds, production).ok(), reason.EvidenceMissing).admitted()
	open := listOf[api.Residual](p.ci, "/residuals")[0]
	held := p.ci.request(export, staging).hasStatus(record.Held)
	failed, passed := p.ci.upload(refunds, failing("totals"), "name=nightly").ok(), p.agent.upload(refunds, passing("totals"), "name=laptop").ok()
	uploads := "/candidates/" + refunds.ID + "/evidence"

	type item struct{ ID string }
	v := p.reviewer.signIn()
	for path, want := range map[string][]string{
		"/candidates?q=TAX":                       {refunds.ID, rates.ID},
		"/candidates?q=tax+ann@":                  {rates.ID},
		"/candidates?q=%25":                       {refunds.ID},
		"/candidates?q=" + export.Revision:        {export.ID},
		"/candidates?released=production&q=ann@":  {rates.ID},
		"/candidates?released=staging":            {},
		"/transitions?q=tax":                      {second.ID, first.ID},
		"/transitions?q=ann@&status=held":         {held.ID},
		"/transitions?q=tax&environment=staging":  {},
		"/releases?q=refund":                      {second.Release},
		"/releases?status=superseded":             {first.Release},
		"/releases?q=export":                      {},
		"/residuals?status=open":                  {open.ID},
		"/residuals?status=closed&q=exists+rates": {closed.ID},
		"/residuals?environment=staging":          {},
		uploads + "?q=":                           {passed.ID, failed.ID},
		uploads + "?q=want+4":                     {failed.ID},
		uploads + "?verdict=satisfies":            {passed.ID},
		uploads + "?verdict=violates&q=laptop":    {},
	} {
		var got []string
		for cursor := new(""); cursor != nil; {
			list := get[api.List[item]](p.ci, path+"&limit=1&cursor="+*cursor).ok()
			got, cursor = append(got, pluck(list.Items, func(i item) string { return i.ID })...), list.Next
		}
		wantList(t, path, got, want...)
		page := v.open(p.path() + path).answers(http.StatusOK)
		wantText(t, path, page.html, append(want, `role="search"`)...)
		wantEqual(t, path+" says that nothing matches", strings.Contains(page.html, "Nothing matches"), len(want) == 0)
	}
	for path, field := range map[string]string{"/releases?status=gone": "status", "/residuals?status=gone": "status", uploads + "?verdict=gone": "verdict"} {
		get[api.None](p.ci, path).invalid(field)
	}
}

// noise returns text that is the same in every run, and compresses no better than real messages do.
func noise(seed string, words int) string {
	var text strings.Builder
	for i := range words {
		sum := sha256.Sum256(fmt.Append(nil, seed, i))
		fmt.Fprintf(&text, "%x ", sum[:3])
	}
	return text.String()
}

// reviewerPages makes a held release of some size: of its obligations a third fail and pass, a third
// pass, and a third have no evidence. It returns the reviewer's pages, by name.
func reviewerPages(t *testing.T, s *server, obligations, failures, rounds int) (*visitor, map[string]string) {
	p := s.newProject(t)
	var promises []obligationDoc
	var ids, cases, elements []string
	for i := range obligations {
		ids = append(ids, fmt.Sprintf("p%04d", i))
		promises = append(promises, testedBy(ids[i]).saying(noise(ids[i], 10)))
	}
	for i := range failures {
		cases = append(cases, fmt.Sprint(ids[i%(obligations/3)], " case ", i))
		message := "wrong"
		if i < 200 { // only so many messages are kept
			message = noise(cases[i], 300)
		}
		elements = append(elements, caseElement(cases[i], `<failure message="`+message+`"/>`))
	}
	p.agree(orders, contractOf(promises...))
	p.agree("basics", promising("basics"))
	for range rounds {
		p.reviewer.waive(p.ci.request(p.submit("basics"), production).ok(), reason.EvidenceMissing).admitted()
	}
	c := p.passed(p.submit(orders), cases...)
	for some := range slices.Chunk(ids[obligations/3:2*obligations/3], 20) {
		p.passed(c, some...)
	}
	failure := p.ci.upload(c, junitReport(elements...)).ok()
	held := p.ci.request(c, production).hasStatus(record.Held)
	for i := range rounds {
		actOn(p.reviewer, held, "reviews", api.NewReview{Basis: held.Basis, Decision: record.Approve, Comment: fmt.Sprint("Round ", i)}).ok()
		p.agent.comment("/transitions/"+held.ID, fmt.Sprint("Round ", i)).ok()
	}
	return p.reviewer.signIn(), map[string]string{
		"held": held.URL, "decisions": held.URL + "/decisions", "candidate": c.Page, "evidence": failure.URL, "uploads": c.Page + "/evidence",
		"gate": c.Page + "/gate?environment=" + production, "checks": c.Page + "/checks?environment=" + production,
		"transitions": p.path("transitions"), "candidates": p.path("candidates"), "releases": p.path("releases"), "residuals": p.path("residuals"),
	}
}

func TestAReviewersPagesStayLightAndMakeTheSameQueries(t *testing.T) {
	t.Parallel()
	const budget = 120_000 // of 150 KB; the rest is for styles and scripts
	s, counter := startCountedServer(t)
	few, small := reviewerPages(t, s, 6, 2, 1)
	many, large := reviewerPages(t, s, 1000, 10_000, 3)
	for name, address := range large {
		var page webPage
		baseline := counter.again(func() { few.open(small[name]).answers(http.StatusOK) })
		wantEqual(t, name+": the queries", counter.again(func() { page = many.open(address).answers(http.StatusOK) }), baseline)
		weight := len(gzipOf(t, []byte(page.html)))
		t.Logf("%s: %d queries, %d bytes", name, baseline, weight)
		if weight > budget {
			t.Errorf("%s weighs %d bytes compressed", name, weight)
		}
	}
}
