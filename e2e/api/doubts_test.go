package api_test

import (
	"net/http"
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

func TestAWaivedOrRevertedRequestIsNotCalledLive(t *testing.T) {
	t.Parallel()
	p, receiver := StartServer(t, AllowLoopback).NewProject(t), StartReceiver(t, http.StatusOK)
	p.AddChannel(record.Webhook, receiver)
	requester := p.Requester.SignIn()
	deployed := func(admitted api.Transition, doubt gate.Doubt, onPage, inList string) {
		t.Helper()
		p.CI.Deploy(admitted.Release, api.Succeeded).OK()
		got := p.Requester.Contract(Orders).OK()
		WantEqual(t, "the doubt", got.Doubt, doubt)
		WantEqual(t, "whether it is live anywhere", len(got.LiveIn) > 0, doubt == "")
		page := requester.Open(p.Path("contracts", Orders)).Says(onPage).Text()
		WantEqual(t, "whether its page says live", strings.Contains(strings.ToLower(strings.ReplaceAll(page, "Pause live updates", "")), "live"), doubt == "")
		requester.Open(p.Path("contracts")).Says(inList)
		news := TheOnly(t, Get[api.Inbox](p.Requester.AtRoot(), "/inbox").OK().News)
		WantEqual(t, "whether the news says live", strings.HasPrefix(news.Title, "Live in"), doubt == "")
	}
	told := func(title string) {
		t.Helper()
		Eventually(t, "people are told: "+title, func() bool {
			return strings.Contains(strings.Join(Pluck(receiver.All(), func(c WebhookCall) string { return string(c.Body) }), ""), title)
		})
	}
	deployed(p.Ship(p.Tested(Promising("totals"))), "", "It went live", "Live")

	untested := p.CI.Request(p.Submit(), Production).Held(reason.EvidenceMissing, reason.ApprovalRequired)
	deployed(p.Reviewer.Waive(untested, reason.EvidenceMissing).Admitted(), gate.Unverified, "It may not work in production", "Released, not verified")
	told("Not verified in production")

	revert := p.Agent.Submit(api.NewCandidate{Revision: FreshRevision(), Reverted: api.Names{Orders, "never-proposed"}}).OK()
	deployed(p.Ship(p.Passed(revert, "totals")), gate.Reverted, "It may no longer be in production", "Work reverted")
	told("Work reverted in production")

	deployed(p.Ship(p.Passed(p.Submit(), "totals")), "", "It went live", "Live")
	p.WantReplayed()
}

func TestARenameAloneHoldsNoBuild(t *testing.T) {
	p := ParallelProject(t)
	c := p.Tested(Promising("totals"))
	for i, title := range []string{"Past orders", "Earlier orders"} {
		renamed := Post[api.Contract](p.Requester, "/contracts/"+Orders+"/words", api.RequestWords{Base: i + 1, Title: title}).OK()
		WantEqual(t, "the request, renamed", renamed.Progress, api.Verified)
	}
	WantEqual(t, "in the list", TheOnly(t, ListOf[api.ContractSummary](p.Requester, "/contracts")).Progress, api.Verified)
	WantList(t, "the implementers' inbox", p.Agent.Inbox())
	p.Gate(c, Staging).Admitted()

	question := p.Agent.Ask(Orders, YesOrNo()).OK()
	WantEqual(t, "the version that a later question is on", question.Version, 3)
	p.CI.Request(c, Staging).Held(reason.ContractSuperseded)
	p.WantReplayed()
}

func TestABuildFromBeforeARenameIsReleasedAsTheRequest(t *testing.T) {
	p := ParallelProject(t)
	c := p.Tested(Promising("totals"))
	Post[api.Contract](p.Requester, "/contracts/"+Orders+"/words", api.RequestWords{Base: 1, Title: "Past orders"}).OK()
	p.Ship(c)
	got := p.Requester.Contract(Orders).OK()
	WantTrue(t, "it is released, with no change under way", got.Progress == api.Released && got.Change == "")
	p.CI.Request(p.Submit(), Production).Held(reason.EvidenceMissing, reason.ApprovalRequired)
	p.WantReplayed()
}
