package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/record"
)

func TestAwaitedPersonRespondsFromTheInbox(t *testing.T) {
	p := parallelProject(t)
	run := p.running(ordinaryEffects())
	await := func() {
		post[api.Run](p.agent, "/runs/"+run.ID+"/await", api.AwaitPerson{Person: p.email("requester"), Comment: "Sign in <b>again</b>."}).ok()
	}
	await()
	first := theOnly(t, listOf[api.InboxItem](p.requester.atRoot(), "/inbox"))
	wantEqual(t, "the item", [3]string{string(first.Kind), first.URL, first.Detail}, [3]string{string(api.ToRespond), run.URL, "Sign in <b>again</b>."})
	wantItems(t, "another's inbox", p.reviewer.inbox())
	others := p.reviewer.signIn().open(run.URL).answers(http.StatusOK)
	wantText(t, "another's page", others.text(), "waiting for "+p.email("requester"))
	wantTrue(t, "another has no form", !strings.Contains(others.html, "/respond"))

	page := p.requester.signIn().open(run.URL)
	wantText(t, "the page", page.text(), "This run is waiting for you", "Sign in <b>again</b>.")
	wantText(t, "the receipt", page.form("/respond").set("comment", "I have.").submit().follow().text(), "Under way", "I have.")
	wantEqual(t, "the response", p.agent.readRun(run).Response.Comment, "I have.")
	wantItems(t, "the inbox afterwards", p.requester.inbox())

	await()
	wantTrue(t, "a second wait is news", theOnly(t, listOf[api.InboxItem](p.requester.atRoot(), "/inbox")).Key != first.Key)
	late := p.requester.signIn().open(run.URL).form("/respond").set("comment", "Too late.")
	wantText(t, "cancelling", p.reviewer.signIn().open(run.URL).form("/cancel").submit().follow().text(), "This run was cancelled")
	wantItems(t, "the inbox once it is cancelled", p.requester.inbox())
	wantText(t, "a late response", late.submit().answers(http.StatusConflict).text(), "changes nothing", "Too late.")
}

func TestEffectInDoubtIsReconciledFromTheInbox(t *testing.T) {
	p := parallelProject(t)
	run, owner := p.running(ordinaryEffects()), p.member("owner", access.Reviewer)
	sent := p.agent.sendEffect(run, api.NewEffect{EffectSpec: writeList})
	wantItems(t, "the inbox while it may yet be observed", p.reviewer.inbox())
	p.agent.observeEffect(sent, record.SeenUncertain, "").is(record.EffectInDoubt)

	wantList(t, "the reviewer's inbox", p.reviewer.inboxOf(api.ToReconcile), "Find out whether this happened: write account/ours/list")
	for _, other := range []*caller{owner, p.requester, p.agent} {
		wantList(t, "the inbox of one who may not reconcile", other.inboxOf(api.ToReconcile))
	}
	owners := owner.signIn().open(sent.URL)
	wantText(t, "the owner's page", owners.text(), "Nobody knows whether this happened", "nor be their owner")
	wantTrue(t, "the owner has no form", !strings.Contains(owners.html, "/observations"))

	reviewer := p.reviewer.signIn()
	wantText(t, "the run's page", reviewer.open(run.URL).text(), "In doubt", "Not settled yet", "Why it cannot complete yet")
	form := reviewer.open(sent.URL).form("/observations").set("outcome", "failed").set("comment", "The list has one row.")
	wantText(t, "the receipt", form.submit().follow().text(), "It failed or did not happen, which settles the doubt", "The list has one row.")
	p.agent.readEffect(sent).is(record.EffectFailed)
	wantItems(t, "the inbox afterwards", p.reviewer.inbox())
}

func TestMailTellsOfARunThatWaitsAndOfAnEffectThatWasNeverObserved(t *testing.T) {
	t.Parallel()
	box := startMailbox(t)
	p := startServer(t, box.flags(allowLoopback)...).newProject(t)
	p.setProduction("observe_within: 1s")
	run := p.running(ordinaryEffects())
	sent := p.agent.sendEffect(run, api.NewEffect{EffectSpec: writeList})
	time.Sleep(time.Until(*sent.ObserveBy))
	p.member("operator", access.Viewer)
	post[api.Run](p.agent, "/runs/"+run.ID+"/await", api.AwaitPerson{Person: p.email("operator"), Comment: "Sign in again."}).ok()
	wantText(t, "the awaited person's mail", box.await(t, p.email("operator"), 1)[0].body, "Sign in again.", run.URL)
	got := box.await(t, p.email("reviewer"), 1)[0]
	wantText(t, "the reviewer's mail", got.subject+got.body, "Find out whether this happened", sent.URL)
	wantTrue(t, "it leaves the parameters out", !strings.Contains(got.body, "rows"))
}

func TestRunIsConfirmedAndCompletedOnItsPage(t *testing.T) {
	p := parallelProject(t)
	effects := ordinaryEffects()
	effects.Verify = []contract.Condition{{ID: "sums", Statement: "The rows add up."}}
	effects.Budget = contract.Budget{Effects: new(5), Cost: new(1.0)}
	p.running(effects)
	engineer := p.member("engineer", access.Implementer)
	run := engineer.startRun(onOrders).ok()
	allowed := engineer.askEffectWith(run, api.NewEffect{EffectSpec: readList, Cost: 0.1}).is(record.EffectAllowed)
	engineer.askEffectWith(run, api.NewEffect{EffectSpec: writeList, Cost: 0.2}).is(record.EffectAllowed)
	denied := engineer.askEffect(run, api.EffectSpec{Operation: "read", Target: "account/ours/../theirs/\u202elist"}).is(record.EffectDenied)

	own := engineer.signIn()
	wantText(t, "a denial", own.open(denied.URL).text(), "This was denied", denied.Reasons[0].Message, "account/theirs/", "U+202E")
	wantTrue(t, "no page has the nonce", allowed.Nonce != "" && !strings.Contains(own.open(allowed.URL).answers(http.StatusOK).html, allowed.Nonce))
	page := own.open(run.URL)
	wantText(t, "the run", page.text(), "2 of 5 used", "0.3 of 1 used", "Not confirmed", "List its 3 effects")
	wantTrue(t, "its owner can neither confirm nor complete", !strings.Contains(page.html, "/confirmations") && !strings.Contains(page.html, "/complete"))

	p.reviewer.signIn().open(run.URL).form("/confirmations").set("comment", "I added them.").submit().answers(http.StatusSeeOther)
	wantText(t, "the receipt", own.open(run.URL).form("/complete").submit().follow().text(), "This run is complete", "I added them.")
	wantEqual(t, "its status", engineer.readRun(run).Status, record.RunComplete)
}

func TestReleaseLeadsToItsRunsAndItsLineageShowsAFew(t *testing.T) {
	p := parallelProject(t)
	c := p.tested(promising("totals").withEffects(ordinaryEffects()))
	release := p.ship(c).Release
	start := func(purpose string) api.Run {
		return p.agent.startRun(api.NewRun{Release: release, Purpose: purpose}).ok()
	}
	oldest := start("The oldest")
	doubted := p.agent.observeEffect(p.agent.sendEffect(oldest, api.NewEffect{EffectSpec: writeList}), record.SeenUncertain, "").is(record.EffectInDoubt)
	for i := range 7 {
		p.agent.askEffect(oldest, readList).is(record.EffectAllowed)
		start(fmt.Sprint("Number ", i))
	}
	apart := p.agent.startRun(onOrders).ok()
	p.agree("returns", promising("refunds"))
	p.agent.startRun(api.NewRun{Contract: "returns", Environment: production}).ok()

	ofRelease := pluck(listOf[api.RunSummary](p.reviewer, "/runs?release="+release), func(r api.RunSummary) string { return r.ID })
	wantTrue(t, "the release has only its own runs", len(ofRelease) == 8 && !slices.Contains(ofRelease, apart.ID))
	wantEqual(t, "the contract's runs", len(listOf[api.RunSummary](p.reviewer, "/runs?contract="+orders)), 9)
	reviewer := p.reviewer.signIn()
	wantText(t, "the release's page", reviewer.open(p.path("releases", release)).html, "/runs?release="+release)
	wantText(t, "the request's page", reviewer.open(p.path("contracts", orders)).html, "/runs?contract="+orders)

	lineage := get[api.Lineage](p.reviewer, "/candidates/"+c.ID+"/lineage").ok()
	shown := map[api.NodeKind]int{}
	for _, node := range lineage.Nodes {
		shown[node.Kind]++
	}
	wantEqual(t, "runs and effects, shown and left out", [4]int{shown[api.RunNode], shown[api.EffectNode], lineage.MoreRuns, lineage.MoreEffects}, [4]int{5, 5, 3, 3})
	for _, edge := range []api.Edge{{From: release, To: oldest.ID, Relation: "runs_as"}, {From: oldest.ID, To: doubted.ID, Relation: "requests"}} {
		wantTrue(t, "what is in doubt is kept, however old: "+edge.Relation, slices.Contains(lineage.Edges, edge))
	}
	wantText(t, "the lineage's page", reviewer.open(p.path("candidates", c.ID, "lineage")).text(), "In doubt: write account/ours/list", "3 more runs", "3 more effects")
}
