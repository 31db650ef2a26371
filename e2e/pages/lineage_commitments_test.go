package pages_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/reason"
)

func traceOf(p *Project, c api.Candidate, query string) api.Trace {
	p.T.Helper()
	return Get[api.Trace](p.Requester, "/candidates/"+c.ID+"/lineage?"+query).OK()
}

func obligationsIn(trace api.Trace) []string {
	return Pluck(trace.Commitments, func(c api.TracedCommitment) string { return c.Obligation })
}

func TestLineageLeadsFromACommitmentToItsFileAndBack(t *testing.T) {
	p := ParallelProject(t)
	p.Propose(Orders, ContractOf(OnItsFolder("totals", CheckDoc{}), TestedBy("taxes")))
	question := p.Agent.Ask(Orders, YesOrNo("totals")).OK()
	p.Requester.Answer(question, "yes").OK()
	p.Requester.Accept(p.Requester.Contract(Orders).OK()).OK()
	c := p.Submit(Orders)
	upload := p.CI.Upload(c, JunitReport(PassedCase("totals add up"), FlakyCase("totals round"), PassedCase("taxes")), "name=junit.xml").OK()
	p.Agent.Upload(c, Passing("taxes"), "name=local.xml").OK()
	p.Ship(c)

	v := p.Reviewer.SignIn()
	page := v.Open(c.Page+"/lineage").Says("2 commitments", "Customers should see", question.Text, "Answered by", "Accepted by", "Cases that match totals*",
		"junit.xml", "totals round Passed only on a retry", "totals add up", "Admitted", "Released to production.", "It did not count: its producer is not independent enough")
	file := p.Path("evidence", upload.ID, "file")
	WantEqual(t, "rows that lead to the original", strings.Count(page.HTML, `href="`+file+`"`), 2)
	v.Open(file).Answers(http.StatusOK)
	WantEqual(t, "the acceptance", TheOnly(t, nodesOf(lineageOf(p, c), api.CommitmentNode)).Label, "Accepted 2 commitments and the general terms of version 1")

	for query, want := range map[string][]string{
		"test=totals+round": {"totals"}, "test=totals": nil, "q=ROUND": {"totals"}, "file=totals/sum.go": {"totals"}, "q=./totals/sum.go": {"totals"},
		"file=notes.txt": nil, "q=local.xml": {"taxes"}, "evidence=" + upload.ID: {"totals", "taxes"}, "commitment=orders/taxes": {"taxes"},
	} {
		WantList(t, query, obligationsIn(traceOf(p, c, query)), want...)
	}
	v.Open(c.Page+"/lineage?file=totals/sum.go").Says("Depends on the file totals/sum.go", "may also bear on 1 commitment with a check that names no files")
	for _, query := range []string{"cursor=-1", "environment=moon", "transition=none"} {
		v.Open(c.Page + "/lineage?" + query).Answers(http.StatusUnprocessableEntity)
	}

	p.Admin.Erase(upload.ID).OK()
	WantTrue(t, "an erased file is not offered", !strings.Contains(v.Open(c.Page+"/lineage").Says("The original file is not kept").HTML, file))
}

func TestLineageOfAnEndedReleaseIsWhatWasDecidedOn(t *testing.T) {
	p := ParallelProject(t)
	source := p.Passed(p.Having(p.Built(InFolders("totals")), "totals=1"), "totals")
	p.Ship(source)
	c := p.Having(p.Submit(), "totals=1")
	released := p.Ship(c)
	p.CI.Upload(c, Failing("totals"), "name=nightly.xml").OK()
	v := p.Reviewer.SignIn()
	v.Open(c.Page).Says("Released to production, and now at risk.")
	v.Open(p.Path("transitions")).Says("Admitted, and now at risk")
	v.Open(c.Page+"/lineage?now=true").Says("As they stand now", "At risk", "nightly.xml")

	p.Agree("returns", Promising("refunds"))
	p.Resubmit(c, "returns")
	p.CI.WithdrawRelease(released.Release).OK()
	v.Open(p.Path("transitions")).Says("Admitted, then withdrawn")
	p.SetProduction("approvals: 2")
	page := v.Open(c.Page+"/lineage?transition="+released.ID).Says("Withdrawn by", "As they were when this was decided", "Standing since just now",
		"Carried over from revision "+api.ShortRevision(source.Revision))
	WantTrue(t, "what came later is left out", !strings.Contains(page.Text(), "nightly.xml") && !strings.Contains(page.Text(), "refunds"))
	now := traceOf(p, c, "now=true&commitment=returns/refunds")
	WantTrue(t, "a commitment that came later says so", !now.AsDecided && TheOnly(t, now.Commitments).Later)
	first := traceOf(p, source, "")
	WantTrue(t, "the first release brought it", first.AsDecided && TheOnly(t, first.Commitments).Novelty == api.Introduced)
}

func TestLineagePutsWhatFailedOrChangedFirstAndFoldsTheRest(t *testing.T) {
	p := ParallelProject(t)
	ids := make([]string, 60)
	for i := range ids {
		ids[i] = fmt.Sprintf("promise-%02d", i)
	}
	p.Ship(p.Tested(Promising(ids...)))
	next := Promising(append(ids, "added")...)
	next.Obligations[57] = TestedBy(ids[57]).Saying("It is kept in other words.")
	p.Agree(Orders, next)
	c := p.Passed(p.Submit(Orders), append(ids[:58:58], "added")...)
	p.CI.Upload(c, Failing(ids[59])).OK()
	p.CI.Request(c, Production).OK()

	trace := traceOf(p, c, "")
	WantList(t, "the first", obligationsIn(trace)[:5], ids[59], ids[58], ids[57], "added", ids[0])
	WantList(t, "their novelty", Pluck(trace.Commitments[1:4], func(c api.TracedCommitment) api.Novelty { return c.Novelty }), api.Unchanged, api.Reworked, api.Introduced)
	WantEqual(t, "the rest", len(traceOf(p, c, "cursor="+*trace.Next).Commitments), 30)
	page := p.Reviewer.SignIn().Open(c.Page+"/lineage").Says("61 commitments", "Rejected it", "Carried over from version 1", "57 standing commitments, with nothing wrong")
	WantEqual(t, "open rows", strings.Count(page.HTML, "<details open"), 1)
}

func TestLineageHasARowForARemovedCommitment(t *testing.T) {
	p := ParallelProject(t)
	p.Ship(p.Tested(Promising("taxes", "totals")))
	p.Propose(Orders, Promising("totals"))
	c := p.Passed(p.Submit(Orders), "totals")
	p.CI.Request(c, Production).OK()
	v := p.Reviewer.SignIn()
	v.Open(c.Page+"/lineage").Says("1 commitment stands in its way", "1 commitment, and 1 removed", "about taxes", "Removal not accepted", "Holds it")

	p.Requester.Accept(p.Requester.Contract(Orders).OK()).OK()
	p.Ship(c)
	WantList(t, "the rows", obligationsIn(traceOf(p, c, "")), "taxes", "totals")
	v.Open(c.Page+"/lineage").Says("No longer checked", "Left out of it", "Its removal was accepted by")
	WantList(t, "the next revision's rows", obligationsIn(traceOf(p, p.Submit(Orders), "environment=production")), "totals")

	p.Requester.Retire(p.Requester.Contract(Orders).OK()).OK()
	p.Propose("refunds", Promising("refunded"))
	next := p.Submit("refunds")
	p.CI.Request(next, Production).OK()
	WantList(t, "the rows once its request is retired", obligationsIn(traceOf(p, next, "")), "refunded", "totals")
	v.Open(next.Page+"/lineage").Says("1 commitment, and 1 removed", "No longer checked", "Its removal was accepted by")
	WantList(t, "the earlier release's rows", obligationsIn(traceOf(p, c, "")), "taxes", "totals")
}

func TestCandidatePageSaysWhatBecameOfEachRelease(t *testing.T) {
	p := ParallelProject(t)
	c := p.Built(Promising("totals"))
	p.Member("operator", access.Deployer).Override(p.CI.Request(c, Production).Held(reason.EvidenceMissing, reason.ApprovalRequired)).OK()
	v := p.Reviewer.SignIn()
	v.Open(c.Page+"/lineage").Says("Admitted by override", "Overridden", "Not shown to work")
	v.Open(c.Page + "/gate?environment=production").Says("Already released there")

	v.Open(p.Passed(c, "totals").Page).Says("Ready to release to staging.")
	p.CI.WithdrawRelease(p.CI.Request(c, Staging).Admitted().Release).OK()
	text := v.Open(c.Page).Says("Released to staging, then withdrawn.", "Released to production by emergency override.").Text()
	WantTrue(t, "no forecast stands in for what happened", !strings.Contains(text, "Ready to release") && !strings.Contains(text, "Would be"))
}

func TestLineageKeepsWhetherAnApprovalCounted(t *testing.T) {
	p := ParallelProject(t)
	c, held := p.HalfApproved()
	p.Agent.Submit(api.NewCandidate{Revision: c.Revision, Authors: api.Names{p.Email("reviewer")}}).OK()
	p.Member("second", access.Reviewer).Approve(p.Reload(held).OK()).OK()
	p.Member("third", access.Reviewer).Approve(p.Reload(held).OK()).Admitted()

	v := p.Reviewer.SignIn()
	v.Open(c.Page+"/lineage").Says("Approved, but not counted", "It does not count, because", "As they were when this was decided")
	v.Open(c.Page).Says("Approved, but not counted for production")
	WantList(t, "which reviews are stale", Pluck(nodesOf(lineageOf(p, c), api.ReviewNode), func(n api.Node) bool { return n.Stale }), true, false, false)
}
