package demo

import (
	"time"

	"assent/internal/api"
	"assent/internal/base/digest"
	"assent/internal/model/record"
	"assent/internal/model/scope"
)

// compare has CI report the files in which a revision differs from the baseline. The checks all
// depend on the code, so revisions with equal words for it have equal inputs.
func (p *play) compare(candidate api.Candidate, baseline, code string, paths ...string) api.Report {
	in := api.NewReport{ByID: p.id(candidate.ID), Baseline: baseline, Inputs: map[string]string{}}
	for _, path := range paths {
		in.Changed = append(in.Changed, scope.Change{Path: path, Kind: scope.Modified})
	}
	for _, check := range []string{"account", "newest", "read-only"} {
		in.Inputs["latest-reports/"+check] = digest.Of(code)
	}
	return do(p, p.candidates.PostReport, p.ci, in)
}

func (p *play) raise(report api.Report, obligation, reason string) api.Impact {
	return do(p, p.impacts.Assert, p.ci, api.NewImpact{
		ByID: p.id(report.Candidate), Obligation: "latest-reports/" + obligation, Report: report.ID, Basis: record.ByDependency, Reason: reason,
	})
}

// secondPage breaks a standing promise unseen by its tests, is found out, and comes back mended.
func secondPage(p *play, live api.Candidate) api.Candidate {
	p.at(36 * day)
	broken := p.submit("Read further pages when the first has too few reports")
	report := p.compare(broken, live.Revision, "paged", "portal/fetch.go")
	p.report(broken, firstTests)
	impact := p.raise(report, "own-account", "Fetching now goes through the code that turns pages, and no test reads a second page.")
	p.request(broken, "production", record.Held)
	do(p, p.impacts.Assess, as(vera), api.NewAssessment{
		ByID: p.id(impact.ID), Digest: impact.Digest, Outcome: record.Retest, Reason: "Try it with another customer's report on the second page.",
	})
	p.report(broken, firstTests, leak)
	p.request(broken, "production", record.Rejected)
	p.upload(broken, api.Upload{Name: "late-run.xml"}, firstTests)
	p.request(broken, "production", record.Rejected)

	p.at(35 * day)
	mended := p.submit("Check the account on every page of reports")
	p.compare(mended, live.Revision, "mended", "portal/fetch.go", "portal/fetch_test.go")
	p.report(mended, allTests)
	p.upload(mended, api.Upload{Name: "the code of " + api.ShortRevision(broken.Revision), Control: true, Check: "latest-reports/account"}, firstTests, leak)
	p.request(mended, "staging", record.Admitted)
	p.deploy(p.approve(vera, p.request(mended, "production", record.Held), "The new test fails on the faulty revision, and passes on this one."))
	return mended
}

// typo ships on the evidence that there is, with no test run and no approval.
func typo(p *play, live api.Candidate) api.Candidate {
	p.at(32 * day)
	p.propose(rosa, "manual")
	p.accept(rosa, "manual")
	reworded := p.submit("Mend a typo in the manual", "manual")
	p.compare(reworded, live.Revision, "mended", "docs/manual.md")
	p.request(reworded, "staging", record.Admitted)
	p.deploy(p.request(reworded, "production", record.Admitted))
	return reworded
}

// nightlyFailure puts a release at risk, by a test that fails after it was let in.
func nightlyFailure(p *play, live api.Candidate) {
	p.at(9 * time.Hour)
	sorted := p.submit("Sort the reports by the date of the visit")
	p.compare(sorted, live.Revision, "sorted", "portal/fetch.go")
	p.report(sorted, testsToday)
	p.request(sorted, "staging", record.Admitted)
	p.picture = "by-visit"
	p.upload(sorted, api.Upload{Name: "nightly-run.xml"}, nil, "NewestTenComeFirst")
}

// underWay leaves the reviewer a queue for production: a release to decide on, one with an impact to assess, and one with no tests yet.
func underWay(p *play, live api.Candidate) {
	p.at(3 * day)
	patient := p.submit("Wait longer for a slow page of the portal")
	p.compare(patient, live.Revision, "patient", "portal/client.go")
	p.report(patient, testsToday)
	p.request(patient, "production", record.Held)

	p.at(2 * day)
	marking := p.submit("Mark a report as seen once it is fetched")
	p.raise(p.compare(marking, live.Revision, "marking", "portal/client.go", "portal/seen.go"), "read-only", "The client has a new call that posts to the portal.")
	p.report(marking, testsToday)
	p.request(marking, "production", record.Held)

	p.at(day)
	untested := p.submit("Use the portal's new sign-in form")
	p.compare(untested, live.Revision, "untested", "portal/signin.go")
	p.request(untested, "production", record.Held)
}
