package e2e

import (
	"bytes"
	"encoding/json"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"assent/internal/base/problem"
	"assent/internal/evidence"
)

func TestTheOriginalFileIsDownloadedAndNeverShown(t *testing.T) {
	p := parallelProject(t)
	c, v := p.built(promising("totals")), p.reviewer.signIn()
	ofSize := func(size int) []byte {
		report := passing("totals")
		return append(report, strings.Repeat(" ", size-len(report))...)
	}
	for _, file := range []struct {
		name, saved string
		content     []byte
	}{
		{"junit.xml", "junit.xml", failing("totals")},
		{"", "evidence.json", verdictOn("totals", evidence.Satisfies)},
		{`../"x"; a=b\page.html`, "x-a-b-page-html.xml", junitReport(passedCase("totals"), `<script xmlns="http://www.w3.org/1999/xhtml">x()</script>`)},
		{"Prüfung\u202eexe.XML.gz", "Prüfung-exe.xml.gz", gzipOf(t, passing("totals"))},
		{"coverage.xml", "coverage.xml", []byte(`<coverage><packages><class filename="cart.js"><lines><line number="1" hits="1"/></lines></class></packages></coverage>`)},
		{"run.txt", "run.txt", []byte("1..1\nok 1 - totals\n")},
		{"two chunks", "two-chunks.xml", ofSize(2 << 20)},
		{"a byte more", "a-byte-more.xml", ofSize(2<<20 + 1)},
	} {
		e := p.ci.upload(c, file.content, "name="+url.QueryEscape(file.name)).ok()
		wantText(t, "the evidence page", v.open(e.URL).html, p.path("evidence", e.ID, "file"))
		page, reply := v.open(e.FileURL).answers(http.StatusOK), get[json.RawMessage](p.agent, "/evidence/"+e.ID+"/file")
		wantTrue(t, file.saved+" is as it was posted", page.html == string(file.content) && bytes.Equal(reply.body, file.content))
		for _, header := range []http.Header{page.header, reply.header} {
			how, parameters, err := mime.ParseMediaType(header.Get("Content-Disposition"))
			noError(t, err)
			wantList(t, "how it is sent", []string{how, parameters["filename"], header.Get("Content-Type"), header.Get("X-Content-Type-Options")},
				"attachment", file.saved, "application/octet-stream", "nosniff")
		}
		get[json.RawMessage](newProject(t).ci, "/evidence/"+e.ID+"/file").refused(problem.NotFound)
		refused := v.post(p.path("evidence", e.ID, "classifications"), url.Values{"_page": {p.path("evidence", e.ID, "file")}})
		wantText(t, "a refused form that names the file as its page", refused.header.Get("Content-Type"), "text/html")
	}
}
