package api_test

import (
	"net/http"
	"os"
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

// shipExports releases a first revision with an artifact, and then two changes that bring a new promise.
func shipExports(p *Project) (first api.Candidate, release string) {
	first = p.Tested(Promising("totals"))
	p.Reviewer.Approve(p.CI.Request(first, Production, "image=1").OK()).Admitted()
	p.Agree("exports", Promising("export"))
	second := p.Passed(p.Submit("exports"), "totals", "export")
	p.CI.Report(second, Listing(first.Revision, ChangeBy(FreshRevision(), p.Email("ann"), "a.txt"), ChangeBy(second.Revision, p.Email("bob"), "b.txt"))).OK()
	return first, p.Ship(second).Release
}

func TestARollbackIsToldToAllAndLeavesOneFollowUp(t *testing.T) {
	t.Parallel()
	p := StartServer(t, AllowLoopback).NewProject(t)
	p.SetProduction("at_risk: withdraw")
	first, bad := shipExports(p)
	waiting := p.CI.Request(p.Submit(), Production).HasStatus(record.Held)
	hook := StartReceiver(t, http.StatusNoContent)
	channel := p.AddChannel(record.Webhook, hook)
	Post[api.Transition](p.CI, "/releases/"+bad+"/rollback", api.NewRollback{}).Invalid("comment")
	p.CI.RollBack(FreshRevision()).Invalid("to")

	done := p.CI.RollBack("").Admitted()
	Post[api.Transition](p.CI, "/releases/"+bad+"/rollback", api.NewRollback{Comment: "Once more."}).Refused(problem.Conflict)
	back := p.Release(done.Release)
	WantRisks(t, back)
	WantEqual(t, "its artifacts", back.Artifacts, map[string]string{"image": "1"})
	WantEqual(t, "why the other was withdrawn", p.Release(bad).Withdrawn.Comment, "Exports time out.")
	p.Reload(waiting).HasStatus(record.Superseded)
	followUp := TheOnly(t, ListOf[api.Residual](p.Admin, "/residuals"))
	WantList(t, "its risks", OpenCodes(followUp.Reasons), reason.EvidenceMissing)
	WantEqual(t, "the reviewer's follow-ups", len(p.Reviewer.InboxOf(api.ToClose)), 1)
	p.Reviewer.SignIn().Open(followUp.URL).Answers(http.StatusOK).Says("A rollback returned production", api.DataNotRestored)
	WantEqual(t, "asking for it again", p.CI.Request(first, Production, "image=1").Admitted().ID, done.ID)

	Eventually(t, "the channel is told", func() bool {
		for _, call := range hook.All() {
			if m := call.Message(t, channel.Secret); m.Type == "release.rolled_back" {
				WantText(t, "the message", m.Data.Detail, "Change b.txt", "Change a.txt", "Data is not restored", "Exports time out.")
				return true
			}
		}
		return false
	})

	// What goes wrong with it later counts as for any release.
	p.CI.Upload(first, Failing("totals")).OK()
	WantEqual(t, "once its own test fails", p.Release(back.ID).Status, api.ReleaseWithdrawn)
	p.CI.Restore(back.ID).Refused(problem.Conflict)
	p.WantAudited()
}

func TestAReleasesPageRollsItBack(t *testing.T) {
	p := ParallelProject(t)
	first, bad := shipExports(p)
	page := p.Member("on-call", "deployer").SignIn().Open(p.Path("releases", bad)).Says("It needs no approval.", "It undoes 2 changes", api.DataNotRestored)
	page.Form("/rollback").Set("comment", "Exports time out.").Submit().Follow().Says("Rolled back: this was returned to production", "It went ahead with these risks")
	WantTrue(t, "the first is live", p.IsLive(first))
	p.Requester.SignIn().Open(p.Releases(Production)[0].URL).Says("It was released before these were promised.")
	p.Requester.SignIn().Open(p.Path("contracts", "exports")).Says("It is not live in production: its release was rolled back.")
	progress := Pluck(ListOf[api.ContractSummary](p.Requester, "/contracts"), func(c api.ContractSummary) string { return c.Key + " " + string(c.Progress) })
	WantItems(t, "where the requests stand", progress, "exports verified", "orders released")
	next := p.CI.Request(p.Submit(), Production).HasStatus(record.Held)
	WantEqual(t, "what the next release adds", TheOnly(t, next.SinceRelease.Commitments).Obligation, "export")
}

func TestARollbackReturnsToAnEarlierBuildOfTheSameRevision(t *testing.T) {
	p := ParallelProject(t)
	p.SetProduction("approvals: 0")
	c := p.Tested(Promising("totals"))
	p.CI.Request(c, Production, "image=1").Admitted()
	p.CI.RollBack("").Refused(problem.Conflict)
	p.CI.Request(c, Production, "image=2").Admitted()
	WantEqual(t, "the artifacts", p.CI.RollBack("").Admitted().Artifacts["image"], "1")
	p.CI.Request(c, Production, "image=1").Admitted()
	p.CI.Request(c, Production, "image=2").Held(reason.RefusedBefore)
	p.WantAudited()
}

func TestAReportsAncestryNamesItsBadField(t *testing.T) {
	p := ParallelProject(t)
	c := p.Tested(Promising("totals"))
	for field, ancestry := range map[string]record.Ancestry{
		"ancestry.since":             {Lacks: []record.Commit{{ID: "a"}}},
		"ancestry.lacks[0].id":       {Since: "a", Lacks: []record.Commit{{}}},
		"ancestry.lacks_left_out":    {Since: "a", LacksLeftOut: 1},
		"ancestry.refused[0].change": {Refused: []record.Brought{{Revision: "a", Change: "b"}}},
	} {
		p.CI.Report(c, api.NewReport{Baseline: AnyBaseline, Ancestry: &ancestry}).Invalid(field)
	}
}

func TestABriefNamesTheLastThousandRefusals(t *testing.T) {
	p := ParallelProject(t)
	c := p.Tested(Promising("totals"))
	p.CI.WithdrawRelease(p.Ship(c).Release).OK()
	refused := func() []string {
		return Get[api.ReportBrief](p.CI, "/candidates/"+c.ID+"/baseline?environment="+Production).OK().Refused
	}
	const later = `INSERT INTO leads SELECT $1, 'refused', 1e12 + n, 'z' || n FROM generate_series($2::int, $3::int) n`
	Execute(t, p.Server.SQL(t), later, p.Key, 1, 999)
	WantEqual(t, "the thousandth", refused()[0], c.Revision)
	Execute(t, p.Server.SQL(t), later, p.Key, 1000, 1000)
	WantEqual(t, "past it", refused()[0], "z1")
}

func TestAnUpgradeIndexesEarlierRefusalsAsTheServerWould(t *testing.T) {
	p := ParallelProject(t)
	p.CI.WithdrawRelease(p.Ship(p.Tested(Promising("totals"))).Release).OK()
	p.Reviewer.Reject(p.CI.Request(p.Submit(), Production).OK()).OK()
	migration, err := os.ReadFile("../../migrations/00024_erasures.sql")
	NoError(t, err)
	_, backfill, _ := strings.Cut(string(migration), "INSERT INTO leads (project, key, place, revision)")
	backfill, _, _ = strings.Cut(backfill, ";")
	rowsOf := func(query string) []string {
		return ColumnOf[string](t, p.Server.SQL(t), "SELECT l::text FROM ("+query+") l WHERE project = '"+p.Key+"'")
	}
	indexed := rowsOf("SELECT * FROM leads WHERE key NOT LIKE 'released %'")
	WantEqual(t, "the entries", len(indexed), 4)
	WantItems(t, "what the upgrade adds", rowsOf(backfill), indexed...)
}
