// Package demo fills an empty store with a worked example. It goes through the same operations as
// everyone else. Only its clock differs, so that the story takes six weeks.
package demo

import (
	"context"
	"errors"
	"strings"
	"time"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/policy"
	"assent/internal/model/record"
	"assent/internal/service"
)

// Fill plays the story, unless the store already has a project.
func Fill(ctx context.Context, s *service.Service) (filled bool, err error) {
	clock := &storyClock{ago: 44 * day}
	past, err := s.Backdated(ctx, clock.read)
	if errors.Is(err, service.ErrNotEmpty) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	p := newPlay(ctx, past, clock, "service-reports", "Service reports (made-up example)")
	p.grant(rosa, access.Requester)
	p.grant(pavel, access.Requester, "privacy")
	p.grant(vera, access.Reviewer)
	p.grant(imran, access.Implementer)
	p.grant(imran, access.Deployer)
	p.agent = p.token(api.NewToken{Name: "Coding agent", Roles: []access.Role{access.Implementer}, Owner: imran.Email})
	p.ci = p.token(api.NewToken{Name: "CI", Roles: []access.Role{access.Verifier, access.Deployer}, Grade: access.Deterministic})

	do(p, p.admin.SetPolicy, as(Admin()), api.NewPolicy{InProject: p.project, Base: 1, Document: api.TextDocument(policy.Default + "    negative_controls: true\n")})

	live := firstRelease(p)
	live = secondPage(p, live)
	live = typo(p, live)
	live = ordinaryWeeks(p, live)
	live = hotfix(p, live)
	live = staleList(p, live)
	underWay(p, live)
	nightlyFailure(p, live)
	whatComesNext(p)
	p.at(0)
	atWork(p)
	return true, p.err
}

const leak = "AccountOfEachReportOnLaterPagesIsOurs"

var allTests = append([]string{leak}, firstTests...)

var firstTests = []string{"AccountIsCheckedAtSignIn", "AccountOfEachReportIsOurs", "NewestTenComeFirst", "NewestLeavesOutDrafts", "ReadOnlyRequestsAlone"}

// firstRelease is the main job, from a question to a release.
func firstRelease(p *play) api.Candidate {
	p.at(43 * day)
	p.propose(rosa, "latest-reports")
	drafts := p.ask("latest-reports", api.NewQuestion{
		Text: "Should reports that are still drafts be included?",
		Why:  "The portal lists drafts among the finished reports, and a draft can still change or vanish.",
		Options: []api.Option{
			{ID: "finished", Label: "Only finished reports", Consequence: "You see a report a day or two later, and it will not change."},
			{ID: "all", Label: "Drafts too", Consequence: "You see a report at once, but it may say something else tomorrow."},
		},
		Affects: []string{"newest"},
	})
	p.answer(rosa, drafts, "finished")
	p.accept(rosa, "latest-reports")
	p.accept(pavel, "latest-reports")

	p.at(40 * day)
	first := p.submit("Fetch the first page of the portal's reports", "latest-reports")
	p.compare(first, strings.Repeat("0", 40), "first", "portal/client.go", "portal/fetch.go", "portal/fetch_test.go")
	p.report(first, firstTests)
	p.upload(first, api.Upload{Name: "fetching switched off", Control: true}, nil, firstTests...)
	p.attest(rosa, first, "latest-reports/says-if-incomplete", "I cut the connection halfway, and the list said which week was missing.")
	p.request(first, "staging", record.Admitted)
	p.deploy(p.approve(vera, p.request(first, "production", record.Held), "The tests cover each commitment, and Rosa tried it herself."))
	return first
}

// whatComesNext leaves something in the inbox of each requester, and of the engineer.
func whatComesNext(p *play) {
	p.at(5 * time.Hour)
	p.reportProblem("says-if-incomplete", "The list has only eight reports this week, and does not say that any are missing.")
	p.propose(rosa, "weekly-summary")
	p.ask("weekly-summary", api.NewQuestion{
		Text: "Do you want an email in a week with no new reports?",
		Why:  "If nothing comes, you cannot tell a quiet week from a summary that has stopped working.",
		Options: []api.Option{
			{ID: "always", Label: "Yes, every week", Consequence: "Some emails will only say that there is nothing new."},
			{ID: "only-news", Label: "No, only when there is something new", Consequence: "Fewer emails, but a fault could go unnoticed for weeks."},
		},
	})
	p.propose(rosa, "keep-copies")
	p.wish(rosa, "overdue-repairs")
}
