package demo

import (
	"time"

	"assent/internal/api"
	"assent/internal/model/record"
)

// testsToday has the test that came with the fix for the stale list.
var testsToday = append([]string{"NewestIncludesThisMorningsReport"}, allTests...)

// ship takes a change of the code through staging, a review and production.
func (p *play) ship(change, live api.Candidate, tests []string, path, comment string) api.Candidate {
	p.compare(change, live.Revision, change.Revision, path)
	p.report(change, tests)
	p.request(change, "staging", record.Admitted)
	p.deploy(p.approve(vera, p.request(change, "production", record.Held), comment))
	return change
}

// ordinaryWeeks are releases in which nothing goes wrong.
func ordinaryWeeks(p *play, live api.Candidate) api.Candidate {
	for _, change := range []struct {
		ago                    time.Duration
		subject, path, comment string
	}{
		{29 * day, "Show the building's name beside each report", "portal/list.go", ""},
		{25 * day, "Try again when the portal is busy", "portal/client.go", "It only reads again, so nothing can be sent twice."},
		{22 * day, "Write dates as day, month and year", "portal/list.go", ""},
	} {
		p.at(change.ago)
		live = p.ship(p.submit(change.subject), live, allTests, change.path, change.comment)
	}
	return live
}

// hotfix is deployed without the gate, then released in the usual way, and its follow-up is closed.
func hotfix(p *play, live api.Candidate) api.Candidate {
	p.at(18 * day)
	urgent := p.submit("Follow the portal to its new address")
	do(p, p.transitions.DeployRevision, as(imran), api.NewRevisionDeployment{
		InProject: p.project, Environment: "production", Revision: urgent.Revision, Outcome: api.Succeeded, Comment: "The portal moved overnight, and CI was down.",
	})
	p.at(17 * day)
	p.ship(urgent, live, allTests, "portal/client.go", "This is what has run since yesterday.")
	p.followUp("It has been through the gate since. Next time, override the gate, so that reviewers are told first.")
	return urgent
}

// staleList is a release that passes its tests and does not work. Rosa reports it, Imran rolls it back, and a fix follows.
func staleList(p *play, live api.Candidate) api.Candidate {
	p.at(12 * day)
	cached := p.ship(p.submit("Keep the portal's list for a day"), live, allTests, "portal/cache.go", "")

	p.at(11 * day)
	stale := p.reportProblem("newest", "This morning's report on the Harbour Street lift is on the portal, but not in my list.")
	p.deploy(p.expect(record.Admitted, do(p, p.transitions.RollBack, as(imran), api.NewRollback{ByID: p.id(p.live), Comment: "The cache hides new reports for up to a day."})))
	p.followUp("Rosa's list is right again. The cache comes back only with a test for new reports.")

	p.at(8 * day)
	fix := p.submitWith(api.NewCandidate{Subject: "Ask the portal for new reports before using the cache", Fixes: []string{stale.ID}})
	p.compare(fix, cached.Revision, fix.Revision, "portal/cache.go") // which staging still has
	live = p.ship(fix, live, testsToday, "portal/cache.go", "The new test covers what Rosa saw.")
	p.at(7 * day)
	do(p, p.impacts.Close, as(rosa), api.Comment{ByID: p.id(stale.ID), Comment: "Today's report was there at once."})

	p.at(5 * day)
	return p.ship(p.submit("Link each report to its original"), live, testsToday, "portal/list.go", "")
}

func (p *play) reportProblem(obligation, text string) api.ProblemDetail {
	return do(p, p.impacts.Report, as(rosa), api.NewProblem{InContract: p.contract("latest-reports"), Obligation: obligation, Text: text})
}

// followUp has the reviewer close what is open.
func (p *play) followUp(comment string) {
	open := api.ListResiduals{Status: api.ResidualOpen}
	open.InProject = p.project
	for _, residual := range do(p, p.transitions.Residuals, as(vera), open).Items {
		do(p, p.transitions.Close, as(vera), api.Comment{ByID: p.id(residual.ID), Comment: comment})
	}
}
