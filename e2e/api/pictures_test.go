package api_test

import (
	"fmt"
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/evidence"
)

// picturesOf lists a commitment's pictures as "name grade".
func picturesOf(p *api.Pictures) (all []string) {
	if p == nil {
		return nil
	}
	for _, run := range p.Runs {
		for _, a := range run.Attachments {
			all = append(all, strings.TrimSpace(fmt.Sprint(a.Name, " ", run.Grade, " ", run.ReusedFrom)))
		}
	}
	return all
}

func TestACommitmentShowsItsOwnTestsLatestPictures(t *testing.T) {
	p := ParallelProject(t)
	shot := func(name, test string) evidence.Attachment { return evidence.Attach(name, test, PictureOf(name[0])) }
	of := func(id string) api.Comparison { return p.Requester.Contract(Orders).OK().Pictures[id] }
	first := p.Having(p.Built(InFolders("totals", "dates")), "totals=1", "dates=1")

	p.Agent.UploadWith(first, "junit.xml", Passing("totals"), shot("own", "totals"), shot("whole run", ""))
	WantList(t, "an author's", picturesOf(of("totals").Newest), "own self_reported", "whole run self_reported")
	first = p.Having(p.Submit(Orders), "totals=1", "dates=1")
	p.CI.UploadWith(first, "junit.xml", Passing("totals", "dates"), shot("earlier", "totals"), shot("gone", "dates"))
	p.CI.UploadWith(first, "junit.xml", Passing("totals", "dates"), shot("later", "totals"), shot("whole run", ""))
	p.Agent.UploadWith(first, "junit.xml", Passing("totals"), shot("own", "totals"))
	control := TestRun(0, Failing("totals"))
	control.Control, control.Files[0].Attachments = true, []evidence.Attachment{shot("broken", "totals")}
	p.CI.UploadRuns(first, control).OK()
	WantList(t, "CI's last", picturesOf(of("totals").Newest), "later deterministic")
	WantList(t, "those of a test whose last run took none", picturesOf(of("dates").Newest))

	p.Ship(first)
	WantList(t, "the release's", picturesOf(of("totals").Current), "later deterministic")
	WantList(t, "a newer build's", picturesOf(of("totals").Newest))
	p.Having(p.Submit(), "totals=1", "dates=2")
	WantList(t, "reused ones", picturesOf(of("totals").Newest), "later deterministic "+first.Revision)
}

func TestACheckByHandWaitsForSomethingToLookAt(t *testing.T) {
	p := ParallelProject(t)
	c := p.Built(ContractOf(TestedBy("totals"), InWords("looks")))
	WantList(t, "with nothing to look at", p.Requester.Inbox())
	for _, address := range []string{"javascript:alert(1)", "https://ada:secret@example.com/"} {
		p.Agent.Submit(api.NewCandidate{Revision: c.Revision, Preview: address}).Refused(problem.Invalid)
	}
	for _, address := range []string{"https://one.example.com/", "https://two.example.com/"} {
		WantEqual(t, "the preview", p.Agent.Submit(api.NewCandidate{Revision: c.Revision, Preview: address}).OK().Preview.URL, address)
	}
	WantList(t, "with a preview", p.Requester.Inbox(), api.ToTry)
	WantList(t, "the reviewer's", p.Reviewer.Inbox())

	c = p.Submit(Orders)
	WantList(t, "after a newer build", p.Requester.Inbox())
	p.CI.UploadWith(c, "junit.xml", Passing("totals"), evidence.Attach("home.png", "totals", PictureOf(1)))
	WantList(t, "with a picture", p.Requester.Inbox(), api.ToTry)
	p.CI.Request(c, Production).OK()
	WantList(t, "once its release is held", p.Requester.Inbox(), api.ToTry)
	p.Requester.Upload(c, VerdictOn("looks", evidence.Satisfies)).OK()
	WantList(t, "once it is checked", p.Requester.Inbox())
}
