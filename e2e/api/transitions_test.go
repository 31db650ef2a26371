package api_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	. "assent/e2e/harness"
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
	return Pluck(releases, func(r api.Release) api.ReleaseStatus { return r.Status })
}

func TestAskingAgainMeansTheSameArtifacts(t *testing.T) {
	p := ParallelProject(t)
	c := p.Tested(Promising("totals").WithRisk(contract.High))
	first := p.Reviewer.Approve(p.CI.Request(c, Production, imageArtifact("a")).Answers(201)).OK()
	again := p.CI.Request(c, Production, imageArtifact("a")).Answers(200)
	WantTrue(t, "the same transition, with its approval", again.ID == first.ID && len(again.Approvals.Counted) == 1)

	rebuilt := p.CI.Request(c, Production, imageArtifact("b")).Answers(201)
	WantTrue(t, "another transition, with none", rebuilt.ID != first.ID && len(rebuilt.Reviews) == 0)
	second := p.Member("second", access.Reviewer)
	rebuilt.Basis = first.Basis
	second.Approve(rebuilt).Refused(problem.Stale)

	second.Approve(first).Admitted()
	WantEqual(t, "the released artifact", "image="+TheOnly(t, p.Releases(Production)).Artifacts["image"], imageArtifact("a"))
	p.CI.Request(c, Production, imageArtifact("b")).Held(reason.ApprovalRequired)
}

func TestAskingAgainForAReleaseLooksAtTheFactsAgain(t *testing.T) {
	p := ParallelProject(t)
	c := p.Tested(Promising("totals"))
	released := p.Ship(c)
	WantEqual(t, "while nothing changed", p.CI.Request(c, Production).Answers(200).ID, released.ID)

	p.CI.Upload(c, Failing("totals")).OK()
	anew := p.CI.Request(c, Production).Held(reason.EvidenceConflict, reason.ApprovalRequired)
	WantTrue(t, "a new transition, with no reviews", anew.ID != released.ID && len(anew.Reviews) == 0)
	p.Reload(released).Admitted()
}

func TestAskingAgainForAReleaseAllowsWhatItWasAdmittedWith(t *testing.T) {
	p := ParallelProject(t)
	waived := p.Built(Promising("totals"))
	released := p.Reviewer.Waive(p.CI.Request(waived, Production).OK(), reason.EvidenceMissing).Admitted()
	WantEqual(t, "after a waiver", p.CI.Request(waived, Production).Admitted().ID, released.ID)

	forced := p.Submit()
	released = p.Member("on-call", access.Deployer).Override(p.CI.Request(forced, Production).OK()).OK()
	WantEqual(t, "after an override", p.CI.Request(forced, Production).HasStatus(record.Admitted).ID, released.ID)
}

func TestAskingAfterAnEndStartsAfresh(t *testing.T) {
	p := ParallelProject(t)
	c := p.Built(Promising("totals"))
	first := p.Reviewer.Approve(p.CI.Request(c, Production).OK()).Held(reason.EvidenceMissing)
	p.Reviewer.Cancel(first).Refused(problem.Forbidden)
	p.CI.Cancel(first).HasStatus(record.Cancelled)

	second := p.CI.Request(p.Passed(c, "totals"), Production).Held(reason.ApprovalRequired)
	WantTrue(t, "a new transition", second.ID != first.ID)
	p.Reload(first).HasStatus(record.Cancelled)
	p.CI.Cancel(p.Reviewer.Approve(second).Admitted()).Refused(problem.Conflict)
}

func TestRejectedTransitionNeverChanges(t *testing.T) {
	p := ParallelProject(t)
	c := p.Built(Promising("totals"))
	failure := p.CI.Upload(c, Failing("totals")).OK()
	rejected := p.CI.Request(c, Staging).Rejected(reason.EvidenceViolated)
	p.Reviewer.Classify(failure, record.TestDefect).OK()
	p.Passed(c, "totals")

	p.Reload(rejected).Rejected(reason.EvidenceViolated)
	WantTrue(t, "a new transition", p.CI.Request(c, Staging).Admitted().ID != rejected.ID)
}

func TestAdmissionSupersedesWhatCameEarlier(t *testing.T) {
	p := ParallelProject(t)
	p.Ship(p.Tested(Promising("totals")))
	submittedEarlier, c := p.Submit(), p.Passed(p.Submit(), "totals")
	requestedEarlier := p.CI.Request(p.Submit(), Production).OK()
	elsewhere := p.CI.Request(p.Resubmit(submittedEarlier, Orders), Staging).OK()
	asked := p.CI.Request(c, Production).OK()
	requestedLater, whollyLater := p.CI.Request(submittedEarlier, Production).OK(), p.CI.Request(p.Submit(), Production).OK()

	p.Reviewer.Approve(asked).Admitted()
	p.Reload(requestedEarlier).HasStatus(record.Superseded)
	p.Reload(requestedLater).HasStatus(record.Superseded)
	p.Reload(whollyLater).HasStatus(record.Held)
	p.Reload(elsewhere).HasStatus(record.Held)
	WantList(t, "the releases", releaseStatuses(p.Releases(Production)), api.ReleaseActive, api.ReleaseSuperseded)
	WantEqual(t, "the held one", TheOnly(t, ListOf[api.TransitionSummary](p.CI, "/transitions?environment=production&status=held")).ID, whollyLater.ID)
}

func TestAdmissionsAtOnceLeaveOneActiveRelease(t *testing.T) {
	p := ParallelProject(t)
	p.Agree(Orders, Promising("totals"))
	var candidates []api.Candidate
	for range 4 {
		candidates = append(candidates, p.Passed(p.Submit(Orders), "totals"))
	}
	for _, asked := range AtOnce(4, func(i int) TransitionReply { return p.CI.Request(candidates[i], Staging) }) {
		asked.Admitted()
	}
	WantList(t, "the releases", releaseStatuses(p.Releases(Staging)), api.ReleaseActive, api.ReleaseSuperseded, api.ReleaseSuperseded, api.ReleaseSuperseded)
}

func TestJobAdmitsWithoutBeingAsked(t *testing.T) {
	p := ParallelProject(t)
	c := p.Built(Promising("totals"))
	p.CI.Request(c, Staging).Held(reason.EvidenceMissing)
	p.Passed(c, "totals")
	Eventually(t, "the ledger has the release", func() bool { return slices.Contains(EntryKinds(p.Ledger()), "release") })
}

// Nothing reads a transition here before it is acted on, so each act must find the truth itself.
func TestActsOnAHoldThatHasEndedUnnoticedAreRefused(t *testing.T) {
	t.Parallel()
	p := StartServer(t, "--no-jobs").NewProject(t)
	onCall := p.Member("on-call", access.Deployer)
	failed := p.Tested(Promising("totals"))
	asked := p.CI.Request(failed, Production).OK()
	p.CI.Upload(failed, Failing("totals in euros")).OK()
	WantEqual(t, "an override over a failure", onCall.Override(asked).Status, 409)

	p.SetProduction("hold_ttl: 1s")
	approved, forced := p.CI.Request(p.Passed(p.Submit(Orders), "totals"), Production).OK(), p.CI.Request(p.Submit(Orders), Production).OK()
	Eventually(t, "both holds have run out", func() bool { return time.Now().After(*forced.ExpiresAt) })
	p.Reviewer.Approve(approved).Refused(problem.Conflict)
	onCall.Override(forced).Refused(problem.Conflict)
	WantEqual(t, "releases", len(p.Releases(Production)), 0)
}

func TestDecisionIsStoredForEachChangeOnly(t *testing.T) {
	p := ParallelProject(t)
	c := p.Passed(p.Built(Promising("totals")), "other")
	asked := p.CI.Request(c, Production).OK()
	p.CI.Request(p.Passed(c, "unrelated"), Production).Held(reason.EvidenceMissing, reason.ApprovalRequired)
	p.Reviewer.Approve(p.CI.Request(p.Passed(c, "totals"), Production).OK()).Admitted()

	decisions := ListOf[api.Decision](p.Agent, "/transitions/"+asked.ID+"/decisions")
	counts := Pluck(decisions, func(d api.Decision) int { return len(d.Reasons) })
	slices.Sort(counts)
	WantList(t, "the reasons in each decision", counts, 0, 1, 2)
}

func TestReasonKeepsItsIDWhileItSaysTheSame(t *testing.T) {
	p := ParallelProject(t)
	c := p.Passed(p.Built(Promising("totals", "sorting")), "totals with tax", "totals without tax")
	id := func(code reason.Code) string { return ReasonWith(t, p.Gate(c, Staging).OK().Reasons, code).ID }
	missing := id(reason.EvidenceMissing)
	p.CI.Upload(c, Failing("totals with tax")).OK()
	conflict := id(reason.EvidenceConflict)
	WantEqual(t, "after other evidence", id(reason.EvidenceMissing), missing)

	p.CI.Upload(c, Failing("totals without tax")).OK()
	WantTrue(t, "a further failing case is another reason", id(reason.EvidenceConflict) != conflict)
}

func TestDryRunCountsReviewsAndRecordsNothing(t *testing.T) {
	p := ParallelProject(t)
	c := p.Tested(Promising("totals").WithRisk(contract.High))
	p.StoresNothing(func() { p.Gate(c, Staging).Admitted() })
	WantEqual(t, "releases", len(p.Releases(Staging)), 0)

	asked := p.Reviewer.Approve(p.CI.Request(c, Production, imageArtifact("a")).OK()).OK()
	WantEqual(t, "approvals while held", len(p.Gate(c, Production).Held(reason.ApprovalRequired).Approvals.Counted), 1)
	p.Member("second", access.Reviewer).Approve(asked).Admitted()
	WantEqual(t, "the transition counted", p.Gate(c, Production).Admitted().Transition, asked.ID)
	p.Gate(c, Production+"&artifact="+imageArtifact("b")).Held(reason.ApprovalRequired)
}

func TestStageFollowsFromTheRecords(t *testing.T) {
	p := ParallelProject(t)
	p.SetProduction("min_grade: self_reported")
	c := p.Built(ContractOf(TestedBy("totals"), InWords("lint").Checked(CheckDoc{Method: contract.Analysis})))
	reached := func(stage gate.Stage) {
		t.Helper()
		WantEqual(t, "the stage", p.Gate(c, Production).OK().Stage, stage)
	}
	reached(gate.Implemented)
	p.Agent.Upload(c, Passing("totals")).OK()
	reached(gate.Tested)
	p.CI.Upload(c, VerdictOn("lint", "satisfies")).OK()
	reached(gate.Verified)
	p.Passed(c, "totals")
	reached(gate.IndependentlyVerified)
	p.SetProduction("approvals: 0")
	reached(gate.ReleaseEligible)
	release := p.CI.Request(c, Production).Admitted().Release
	reached(gate.Released)
	p.CI.WithdrawRelease(release).OK()
	reached(gate.Withdrawn)
	WantEqual(t, "the candidate's stage", Get[api.CandidateDetail](p.CI, "/candidates/"+c.ID).OK().Stage, gate.Withdrawn)
}

func TestProgressInARequestersWords(t *testing.T) {
	p := ParallelProject(t)
	reached := func(progress api.Progress) {
		t.Helper()
		WantEqual(t, "the progress", p.Requester.Contract(Orders).OK().Progress, progress)
	}
	version := p.Propose(Orders, Promising("totals"))
	reached(api.Asked)
	p.Requester.Accept(version).OK()
	reached(api.Agreed)
	c := p.Submit(Orders)
	reached(api.Built)
	p.Passed(c, "totals")
	reached(api.Verified)
	release := p.Ship(c).Release
	reached(api.Released)
	p.CI.Deploy(release, api.Succeeded).OK()
	reached(api.Live)
}

func TestReleaseIsClearedUntilDeployedAndCanBeWithdrawn(t *testing.T) {
	p := ParallelProject(t)
	c := p.Tested(Promising("totals"))
	released := p.Ship(c)
	WantEqual(t, "at first", TheOnly(t, p.Releases(Production)).Deployment, api.Cleared)
	p.Reviewer.Deploy(released.Release, api.Succeeded).Refused(problem.Forbidden)
	p.CI.Deploy(released.Release, api.Cleared).Invalid("outcome")
	WantEqual(t, "a failure", p.CI.Deploy(released.Release, api.Failed).Answers(201).Deployment, api.Failed)
	deployed := p.CI.Deploy(released.Release, api.Succeeded).OK()
	WantTrue(t, "the latest of two counts", deployed.Deployment == api.Succeeded && len(deployed.Deployments) == 2)

	p.Agent.WithdrawRelease(released.Release).Refused(problem.Forbidden)
	WantEqual(t, "withdrawn", p.CI.WithdrawRelease(released.Release).OK().Status, api.ReleaseWithdrawn)
	p.Gate(c, Production).Held(reason.RefusedBefore, reason.ApprovalRequired)
	p.Reviewer.Approve(p.CI.Request(c, Production).OK()).Admitted()
	WantList(t, "the releases", releaseStatuses(p.Releases(Production)), api.ReleaseActive, api.ReleaseWithdrawn)
}
