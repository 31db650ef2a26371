package e2e

import (
	"slices"
	"strings"
	"testing"
	"time"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

// imageArtifact returns an artifact whose digest repeats one hexadecimal digit.
func imageArtifact(digit string) string { return "image=sha256:" + strings.Repeat(digit, 64) }

func releaseStatuses(releases []api.Release) []api.ReleaseStatus {
	return pluck(releases, func(r api.Release) api.ReleaseStatus { return r.Status })
}

func TestAskingAgainMeansTheSameArtifacts(t *testing.T) {
	p := parallelProject(t)
	c := p.tested(promising("totals").withRisk(contract.High))
	first := p.reviewer.approve(p.ci.request(c, production, imageArtifact("a")).answers(201)).ok()
	again := p.ci.request(c, production, imageArtifact("a")).answers(200)
	wantTrue(t, "the same transition, with its approval", again.ID == first.ID && len(again.Approvals.Counted) == 1)

	rebuilt := p.ci.request(c, production, imageArtifact("b")).answers(201)
	wantTrue(t, "another transition, with none", rebuilt.ID != first.ID && len(rebuilt.Reviews) == 0)
	second := p.member("second", access.Reviewer)
	rebuilt.Basis = first.Basis
	second.approve(rebuilt).refused(problem.Stale)

	second.approve(first).admitted()
	wantEqual(t, "the released artifact", "image="+theOnly(t, p.releases(production)).Artifacts["image"], imageArtifact("a"))
	p.ci.request(c, production, imageArtifact("b")).held(reason.ApprovalRequired)
}

func TestAskingAgainForAReleaseLooksAtTheFactsAgain(t *testing.T) {
	p := parallelProject(t)
	c := p.tested(promising("totals"))
	released := p.ship(c)
	wantEqual(t, "while nothing changed", p.ci.request(c, production).answers(200).ID, released.ID)

	p.ci.upload(c, failing("totals")).ok()
	anew := p.ci.request(c, production).held(reason.EvidenceConflict, reason.ApprovalRequired)
	wantTrue(t, "a new transition, with no reviews", anew.ID != released.ID && len(anew.Reviews) == 0)
	p.reload(released).admitted()
}

func TestAskingAgainForAReleaseAllowsWhatItWasAdmittedWith(t *testing.T) {
	p := parallelProject(t)
	waived := p.built(promising("totals"))
	released := p.reviewer.waive(p.ci.request(waived, production).ok(), reason.EvidenceMissing).admitted()
	wantEqual(t, "after a waiver", p.ci.request(waived, production).admitted().ID, released.ID)

	forced := p.submit()
	released = p.member("on-call", access.Deployer).override(p.ci.request(forced, production).ok()).ok()
	wantEqual(t, "after an override", p.ci.request(forced, production).hasStatus(record.Admitted).ID, released.ID)
}

func TestAskingAfterAnEndStartsAfresh(t *testing.T) {
	p := parallelProject(t)
	c := p.built(promising("totals"))
	first := p.reviewer.approve(p.ci.request(c, production).ok()).held(reason.EvidenceMissing)
	p.reviewer.cancel(first).refused(problem.Forbidden)
	p.ci.cancel(first).hasStatus(record.Cancelled)

	second := p.ci.request(p.passed(c, "totals"), production).held(reason.ApprovalRequired)
	wantTrue(t, "a new transition", second.ID != first.ID)
	p.reload(first).hasStatus(record.Cancelled)
	p.ci.cancel(p.reviewer.approve(second).admitted()).refused(problem.Conflict)
}

func TestRejectedTransitionNeverChanges(t *testing.T) {
	p := parallelProject(t)
	c := p.built(promising("totals"))
	failure := p.ci.upload(c, failing("totals")).ok()
	rejected := p.ci.request(c, staging).rejected(reason.EvidenceViolated)
	p.reviewer.classify(failure, record.TestDefect).ok()
	p.passed(c, "totals")

	p.reload(rejected).rejected(reason.EvidenceViolated)
	wantTrue(t, "a new transition", p.ci.request(c, staging).admitted().ID != rejected.ID)
}

func TestAdmissionSupersedesWhatCameEarlier(t *testing.T) {
	p := parallelProject(t)
	p.ship(p.tested(promising("totals")))
	submittedEarlier, c := p.submit(), p.passed(p.submit(), "totals")
	requestedEarlier := p.ci.request(p.submit(), production).ok()
	elsewhere := p.ci.request(p.resubmit(submittedEarlier, orders), staging).ok()
	asked := p.ci.request(c, production).ok()
	requestedLater, whollyLater := p.ci.request(submittedEarlier, production).ok(), p.ci.request(p.submit(), production).ok()

	p.reviewer.approve(asked).admitted()
	p.reload(requestedEarlier).hasStatus(record.Superseded)
	p.reload(requestedLater).hasStatus(record.Superseded)
	p.reload(whollyLater).hasStatus(record.Held)
	p.reload(elsewhere).hasStatus(record.Held)
	wantList(t, "the releases", releaseStatuses(p.releases(production)), api.ReleaseActive, api.ReleaseSuperseded)
	wantEqual(t, "the held one", theOnly(t, listOf[api.TransitionSummary](p.ci, "/transitions?environment=production&status=held")).ID, whollyLater.ID)
}

func TestAdmissionsAtOnceLeaveOneActiveRelease(t *testing.T) {
	p := parallelProject(t)
	p.agree(orders, promising("totals"))
	var candidates []api.Candidate
	for range 4 {
		candidates = append(candidates, p.passed(p.submit(orders), "totals"))
	}
	for _, asked := range atOnce(4, func(i int) transitionReply { return p.ci.request(candidates[i], staging) }) {
		asked.admitted()
	}
	wantList(t, "the releases", releaseStatuses(p.releases(staging)), api.ReleaseActive, api.ReleaseSuperseded, api.ReleaseSuperseded, api.ReleaseSuperseded)
}

func TestJobAdmitsWithoutBeingAsked(t *testing.T) {
	p := parallelProject(t)
	c := p.built(promising("totals"))
	p.ci.request(c, staging).held(reason.EvidenceMissing)
	p.passed(c, "totals")
	eventually(t, "the ledger has the release", func() bool { return slices.Contains(entryKinds(p.ledger()), "release") })
}

// Nothing reads a transition here before it is acted on, so each act must find the truth itself.
func TestActsOnAHoldThatHasEndedUnnoticedAreRefused(t *testing.T) {
	t.Parallel()
	p := startServer(t, "--no-jobs").newProject(t)
	onCall := p.member("on-call", access.Deployer)
	failed := p.tested(promising("totals"))
	asked := p.ci.request(failed, production).ok()
	p.ci.upload(failed, failing("totals in euros")).ok()
	wantEqual(t, "an override over a failure", onCall.override(asked).status, 409)

	p.setProduction("hold_ttl: 1s")
	approved, forced := p.ci.request(p.passed(p.submit(orders), "totals"), production).ok(), p.ci.request(p.submit(orders), production).ok()
	eventually(t, "both holds have run out", func() bool { return time.Now().After(*forced.ExpiresAt) })
	p.reviewer.approve(approved).refused(problem.Conflict)
	onCall.override(forced).refused(problem.Conflict)
	wantEqual(t, "releases", len(p.releases(production)), 0)
}

func TestDecisionIsStoredForEachChangeOnly(t *testing.T) {
	p := parallelProject(t)
	c := p.built(promising("totals"))
	asked := p.ci.request(c, production).ok()
	p.ci.request(p.passed(c, "unrelated"), production).held(reason.EvidenceMissing, reason.ApprovalRequired)
	p.reviewer.approve(p.ci.request(p.passed(c, "totals"), production).ok()).admitted()

	decisions := listOf[api.Decision](p.agent, "/transitions/"+asked.ID+"/decisions")
	counts := pluck(decisions, func(d api.Decision) int { return len(d.Reasons) })
	slices.Sort(counts)
	wantList(t, "the reasons in each decision", counts, 0, 1, 2)
}

func TestReasonKeepsItsIDWhileItSaysTheSame(t *testing.T) {
	p := parallelProject(t)
	c := p.passed(p.built(promising("totals", "sorting")), "totals with tax", "totals without tax")
	id := func(code reason.Code) string { return reasonWith(t, p.gate(c, staging).ok().Reasons, code).ID }
	missing := id(reason.EvidenceMissing)
	p.ci.upload(c, failing("totals with tax")).ok()
	conflict := id(reason.EvidenceConflict)
	wantEqual(t, "after other evidence", id(reason.EvidenceMissing), missing)

	p.ci.upload(c, failing("totals without tax")).ok()
	wantTrue(t, "a further failing case is another reason", id(reason.EvidenceConflict) != conflict)
}

func TestDryRunCountsReviewsAndRecordsNothing(t *testing.T) {
	p := parallelProject(t)
	c := p.tested(promising("totals").withRisk(contract.High))
	p.storesNothing(func() { p.gate(c, staging).admitted() })
	wantEqual(t, "releases", len(p.releases(staging)), 0)

	asked := p.reviewer.approve(p.ci.request(c, production, imageArtifact("a")).ok()).ok()
	wantEqual(t, "approvals while held", len(p.gate(c, production).held(reason.ApprovalRequired).Approvals.Counted), 1)
	p.member("second", access.Reviewer).approve(asked).admitted()
	wantEqual(t, "the transition counted", p.gate(c, production).admitted().Transition, asked.ID)
	p.gate(c, production+"&artifact="+imageArtifact("b")).held(reason.ApprovalRequired)
}

func TestStageFollowsFromTheRecords(t *testing.T) {
	p := parallelProject(t)
	p.setProduction("min_grade: self_reported")
	c := p.built(contractOf(testedBy("totals"), inWords("lint").checked(checkDoc{Method: contract.Analysis})))
	reached := func(stage gate.Stage) {
		t.Helper()
		wantEqual(t, "the stage", p.gate(c, production).ok().Stage, stage)
	}
	reached(gate.Implemented)
	p.agent.upload(c, passing("totals")).ok()
	reached(gate.Tested)
	p.ci.upload(c, verdictOn("lint", "satisfies")).ok()
	reached(gate.Verified)
	p.passed(c, "totals")
	reached(gate.IndependentlyVerified)
	p.setProduction("approvals: 0")
	reached(gate.ReleaseEligible)
	p.ci.request(c, production).admitted()
	reached(gate.Released)
}

func TestProgressInARequestersWords(t *testing.T) {
	p := parallelProject(t)
	reached := func(progress api.Progress) {
		t.Helper()
		wantEqual(t, "the progress", p.requester.contract(orders).ok().Progress, progress)
	}
	version := p.propose(orders, promising("totals"))
	reached(api.Asked)
	p.requester.accept(version).ok()
	reached(api.Agreed)
	c := p.submit(orders)
	reached(api.Built)
	p.passed(c, "totals")
	reached(api.Verified)
	p.ci.deploy(p.ship(c).Release, api.Succeeded).ok()
	reached(api.Live)
}

func TestReleaseIsClearedUntilDeployedAndCanBeWithdrawn(t *testing.T) {
	p := parallelProject(t)
	c := p.tested(promising("totals"))
	released := p.ship(c)
	wantEqual(t, "at first", theOnly(t, p.releases(production)).Deployment, api.Cleared)
	p.reviewer.deploy(released.Release, api.Succeeded).refused(problem.Forbidden)
	p.ci.deploy(released.Release, api.Cleared).invalid("outcome")
	wantEqual(t, "a failure", p.ci.deploy(released.Release, api.Failed).answers(201).Deployment, api.Failed)
	deployed := p.ci.deploy(released.Release, api.Succeeded).ok()
	wantTrue(t, "the latest of two counts", deployed.Deployment == api.Succeeded && len(deployed.Deployments) == 2)

	p.agent.withdrawRelease(released.Release).refused(problem.Forbidden)
	wantEqual(t, "withdrawn", p.ci.withdrawRelease(released.Release).ok().Status, api.ReleaseWithdrawn)
	p.gate(c, production).held(reason.ApprovalRequired)
	p.ship(c)
	wantList(t, "the releases", releaseStatuses(p.releases(production)), api.ReleaseActive, api.ReleaseWithdrawn)
}
