package pages_test

import (
	"archive/zip"
	"bytes"
	"mime/multipart"
	"net/http"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/model/access"
)

func TestTheUploadFormTakesAReportOrAZipOfResults(t *testing.T) {
	p := ParallelProject(t)
	c, verifier := p.Built(Promising("totals")), p.Member("tester", access.Verifier).SignIn()
	zipOf := func(files map[string][]byte) []byte {
		var packed bytes.Buffer
		archive := zip.NewWriter(&packed)
		for name, content := range files {
			entry, err := archive.Create(name)
			NoError(t, err)
			_, err = entry.Write(content)
			NoError(t, err)
		}
		NoError(t, archive.Close())
		return packed.Bytes()
	}
	send := func(content []byte) WebPage {
		var body bytes.Buffer
		parts := multipart.NewWriter(&body)
		file, err := parts.CreateFormFile("file", "results")
		NoError(t, err)
		_, err = file.Write(content)
		NoError(t, err)
		NoError(t, parts.Close())
		return verifier.Do(http.MethodPost, p.Path("candidates", c.ID, "test-runs"), &body, http.Header{"Content-Type": {parts.FormDataContentType()}})
	}
	log := []byte("Started.\n")
	p.StoresNothing(func() {
		send(zipOf(map[string][]byte{"a.xml": Passing("totals"), "b.xml": nil})).Answers(http.StatusUnprocessableEntity)
		send(zipOf(map[string][]byte{"out.log": log})).Answers(http.StatusUnprocessableEntity)
	})
	send(Passing("totals")).Answers(http.StatusSeeOther)
	results := zipOf(map[string][]byte{"a.xml": Passing("totals", "a"), "b.xml": Passing("totals", "b"), "out.log": log})
	send(results).Answers(http.StatusSeeOther)
	WantEqual(t, "the uploads", len(ListOf[api.Evidence](p.CI, "/candidates/"+c.ID+"/evidence")), 3)

	stored := Send[api.List[api.Evidence]](p.CI, http.MethodPost, "/candidates/"+c.ID+"/test-runs", "application/zip", results).OK()
	WantText(t, "the warning", stored.Items[0].Warnings[0], "Left out 1 file", "out.log")
}
