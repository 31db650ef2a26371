package forge_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"assent/e2e/forge/forgetest"
	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/infra/forge"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

// playScenarios runs on one kind of forge all that every kind must pass.
func playScenarios(t *testing.T, start forgetest.Start) {
	for name, scenario := range map[string]func(*testing.T, forgetest.Start){
		"verdict":  theVerdictIsInThePullRequest,
		"flaky":    aFlakyTestsMarkTurnsTheStatus,
		"merges":   eachWayOfMergingShipsWithNoClick,
		"flaws":    reviewsThatDoNotCount,
		"stack":    aStackedPullRequest,
		"unseen":   aStackHidesNothing,
		"pipeline": aPipelineEditTakesALook,
		"fork":     aForkOfAPublicRepository,
		"faults":   aForgeThatFailsCatchesUp,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			scenario(t, start)
		})
	}
}

const exportWords = "Customers can export their orders."

var exports = ContractOf(TestedBy("export").Saying(exportWords))

func theVerdictIsInThePullRequest(t *testing.T, start forgetest.Start) {
	tm := newTeam(t, NewProject(t), start(t, forgetest.Options{}))
	tm.RequireStatus()
	tm.cases = append(tm.cases, "export", "export-all")
	const meddling = "/close @sam, this closes #1"
	pr := tm.propose("export", contractFile("exports", ContractOf(exports.Obligations[0], TestedBy("export-all").Saying(meddling))))
	tm.check(held)
	tm.awaitStatus(pr.head, forge.Pending, "Waiting for a requester to accept its commitments")
	waiting := tm.comment(pr, "Waiting for", exportWords, "this closes")
	for _, live := range []string{"@sam", "#1", "\n/close"} {
		WantTrue(t, "the comment does not have "+live, !strings.Contains(waiting.Body, live))
	}
	WantTrue(t, "the status blocks the merge", !tm.Merge(arun, pr.number, forgetest.Squash))

	tm.p.Requester.Accept(tm.p.Agent.Contract("exports").OK()).OK()
	status := tm.awaitStatus(pr.head, forge.Success, "Ready")
	WantText(t, "the status's link", status.URL, tm.p.Server.URL+tm.p.Path())
	WantEqual(t, "the comment that says so", tm.comment(pr, "Ready to merge", exportWords).ID, waiting.ID)

	// A merge queue tests a commit of its own, which is no pull request's head.
	queued := tm.commit(olivia, "git checkout -qb queue; echo 2 >app.txt")
	tm.Push(olivia, tm.work.Dir, "queue")
	tm.checkWith(rejected, JunitReport(FailedCase("totals"), PassedCase("export"), PassedCase("export-all")))
	tm.awaitStatus(queued, forge.Failure, "1 check failed")

	tm.Approve(rosa, pr.number)
	tm.merge(pr, forgetest.Squash)
	tm.shipped(tm.release())
	WantList(t, "where the contract stands", tm.p.Agent.Contract("exports").OK().StandingIn, Production)
	tm.p.VerifyExits(0, tm.p.ExportedBundle(""))
}

func aFlakyTestsMarkTurnsTheStatus(t *testing.T, start forgetest.Start) {
	tm := newTeam(t, NewProject(t), start(t, forgetest.Options{}))
	pr := tm.propose("typo", "echo 1 >typo")
	tm.checkWith(rejected, Failing("totals"))
	tm.check(held)
	tm.awaitStatus(pr.head, forge.Pending, "Waiting for a reviewer to act in Assent")
	mark := tm.rosa.MarkFlaky("totals").OK()
	tm.awaitStatus(pr.head, forge.Success, "Ready")
	tm.rosa.Delete("/flaky-tests/" + mark.ID).OK()
	tm.awaitStatus(pr.head, forge.Pending, "Waiting for a reviewer to act in Assent")
}

func eachWayOfMergingShipsWithNoClick(t *testing.T, start forgetest.Start) {
	tm := newTeam(t, NewProject(t), start(t, forgetest.Options{}))
	tm.cases = append(tm.cases, "mails", "fees")
	claim := func(key string) {
		tm.p.Agree(key, Promising(key))
		tm.work.Run(0, tm.signedIn(tm.p.Agent, "assent submit --contract "+key))
	}
	squashed := tm.propose("squashed", "echo 1 >mails.txt", "echo 2 >mails.txt")
	claim("mails")
	rebased := tm.propose("rebased", "echo 1 >fees.txt", "echo 2 >fees.txt", "echo 1 >tax.txt", "echo 2 >tax.txt")
	claim("fees")
	routine := tm.propose("routine", "echo 2 >app.txt")
	tm.check(ready)

	tm.RequestChanges(rosa, squashed.number, "Not yet.")
	for _, pr := range []pull{squashed, rebased, routine} {
		tm.Approve(rosa, pr.number)
	}
	tm.awaitStatus(routine.head, forge.Success, "Ready to merge")
	WantEqual(t, "the comments on a routine change", len(tm.Comments(routine.number)), 0)

	tm.merge(squashed, forgetest.Squash)
	tm.merge(rebased, forgetest.Rebase)
	WantTrue(t, "the reviewer's update makes a new head", tm.UpdateBranch(rosa, routine.number) != routine.head)
	tm.merge(routine, forgetest.MergeCommit)

	release := tm.shipped(tm.release())
	WantEqual(t, "the changes", len(release.Changes), 3)
	WantList(t, "what the squash claims", tm.changeOf(release, squashed).Claims, "mails")
	WantList(t, "what the rebased commits claim", tm.changeOf(release, rebased).Claims, "fees")
	WantList(t, "what the merge claims", tm.changeOf(release, routine).Claims)
	reader := tm.sam.SignIn()
	page := reader.Open(release.URL).Says("Its 3 changes", "Change rebased", "Pull request #")
	reader.Open(tm.p.Path() + "/candidates/" + release.Candidate).Says("A pull request was approved")
	if tm.Traits().ApprovalsNameCommit {
		page.Says("Nobody reviewed this release in Assent", "by "+rosa)
		reader.Open(tm.p.Path() + "/candidates/" + release.Candidate + "/lineage").Says("Approved in pull request #")
	}
	tm.p.WantAudited()
}

func reviewsThatDoNotCount(t *testing.T, start forgetest.Start) {
	tm := newTeam(t, NewProject(t), start(t, forgetest.Options{}))

	// A direct push conflicts with what Rosa approved, and Arun resolves that by hand.
	conflict := tm.propose("conflict", "echo mine >app.txt")
	tm.Approve(rosa, conflict.number)
	direct := tm.commit(arun, "git checkout -q main; echo theirs >app.txt")
	tm.Push(arun, tm.work.Dir, mainBranch)
	tm.commit(arun, "git checkout -q conflict; git merge -q main || echo both >app.txt")
	tm.Push(arun, tm.work.Dir, conflict.branch)
	tm.merge(conflict, forgetest.Squash)

	// Rosa approves too early. Sam pushes the last commit under Arun's name, and approves that.
	later := tm.propose("later", "echo 1 >later.txt")
	tm.Approve(rosa, later.number)
	committer := sam
	if tm.Traits().NamesPushers {
		committer = arun
	}
	tm.commit(committer, "echo 2 >later.txt")
	tm.Push(sam, tm.work.Dir, later.branch)
	tm.Approve(sam, later.number)
	tm.merge(later, forgetest.Squash)

	// Rosa wrote it under her noreply address, and Sam's agent submitted it.
	own := tm.propose("own", "echo 1 >own.txt; export GIT_AUTHOR_EMAIL="+tm.NoReply(rosa))
	agent := tm.p.Machine(api.NewToken{Name: "sams-agent", Roles: []access.Role{access.Implementer}, Owner: tm.p.Email(sam)})
	tm.work.Run(0, tm.signedIn(agent, "assent submit"))
	tm.Approve(rosa, own.number)
	tm.Approve(sam, own.number)
	tm.merge(own, forgetest.Squash)

	// Rosa changes her mind, and Sam's approval is dismissed.
	refused := tm.propose("refused", "echo 1 >refused.txt")
	tm.Approve(rosa, refused.number)
	tm.RequestChanges(rosa, refused.number, "This loses orders.")
	tm.Approve(sam, refused.number)
	tm.Dismiss(sam, refused.number)
	tm.merge(refused, forgetest.Squash)

	release := tm.release().Held(reason.ApprovalRequired, reason.RefusedBefore)
	tm.wantFlaw(release, later, rosa, gate.ReviewOutdated)
	tm.wantFlaw(release, later, sam, gate.ReviewByWriter)
	tm.wantFlaw(release, own, rosa, gate.ReviewByWriter)
	tm.wantFlaw(release, own, sam, gate.ReviewByWriter)
	tm.wantFlaw(release, refused, sam, gate.ReviewDismissed)
	tm.wantFlaw(release, conflict, rosa, gate.ReviewOutdated)
	refusal := ReasonWith(t, release.Reasons, reason.RefusedBefore).Message
	WantText(t, "the refusal", refusal, "rosa requested changes")
	WantEqual(t, "that it quotes her", strings.Contains(refusal, "This loses orders."), !tm.Traits().BareVerdicts)
	WantTrue(t, "the first change is the direct push", release.Changes[0].ID == direct && release.Changes[0].Direct)
	WantEqual(t, "the changes that wait", len(lacking(release)), 5)

	// What they wrote, they cannot approve in Assent either.
	tm.rosa.Approve(release).HasStatus(record.Held)
	WantList(t, "what is left after both", lacking(tm.sam.Approve(release).HasStatus(record.Held)), tm.changeOf(release, own).ID)
	tm.p.Reviewer.Approve(release).Admitted()
	tm.p.WantAudited()
}

// lacking returns the changes of a release that lack an approval.
func lacking(release api.Transition) []string {
	changes := slices.DeleteFunc(slices.Clone(release.Changes), func(c api.ReleaseChange) bool { return c.Lacking() == 0 })
	return Pluck(changes, func(c api.ReleaseChange) string { return c.ID })
}

func aStackedPullRequest(t *testing.T, start forgetest.Start) {
	tm := newTeam(t, NewProject(t), start(t, forgetest.Options{}))
	lower := tm.propose("lower", "echo 1 >lower.txt")
	tm.Approve(rosa, lower.number)
	upper := tm.proposeTo("lower", "lower", "upper", "echo 1 >upper.txt")
	tm.Approve(rosa, upper.number)
	tm.check(ready)

	// This one stands on a commit that nobody reviews, and that its diff does not show.
	tm.commit(arun, "git checkout -q --no-track -b unread origin/main; echo 1 >unread.txt")
	tm.Push(arun, tm.work.Dir, "unread")
	above := tm.proposeTo("unread", "unread", "above", "echo 1 >above.txt")
	tm.Approve(rosa, above.number)
	tm.check(ready)
	for _, pr := range []pull{upper, above} {
		tm.awaitStatus(pr.head, forge.Success, "Ready") // Assent has then seen the approval, with its diff
	}

	tm.merge(lower, forgetest.MergeCommit)
	tm.Retarget(rosa, upper.number, mainBranch)
	tm.merge(upper, forgetest.Squash)
	tm.shipped(tm.release())

	tm.Retarget(arun, above.number, mainBranch)
	tm.merge(above, forgetest.Squash)
	tm.wantFlaw(tm.release().Held(reason.ApprovalRequired), above, rosa, gate.ReviewLeftOut)
	tm.p.WantAudited()
}

func aStackHidesNothing(t *testing.T, start forgetest.Start) {
	tm := newTeam(t, NewProject(t), start(t, forgetest.Options{}))
	lower := tm.propose("lower", "echo 1 >lower.txt")
	upper := tm.proposeTo("lower", "lower", "upper", "echo 1 >upper.txt")
	tm.work.Write("junit.xml", string(Passing(tm.cases...)))
	tm.work.Run(ready, tm.signedIn(tm.branchJob, "assent evidence add junit.xml; assent check --base lower"))
	tm.awaitStatus(upper.head, forge.Success, "Ready")
	tm.Retarget(arun, upper.number, mainBranch)
	tm.awaitStatus(upper.head, forge.Pending, "Its target has changed")
	tm.check(ready)
	tm.awaitStatus(upper.head, forge.Success, "Ready")

	refused := tm.proposeTo("lower", "lower", "refused", "echo 1 >refused.txt")
	tm.RequestChanges(sam, refused.number, "It leaks.")
	tm.merge(refused, forgetest.Squash)
	tm.merge(lower, forgetest.Squash)
	release := tm.release().HasStatus(record.Held)
	WantText(t, "the refusal", ReasonWith(t, release.Reasons, reason.RefusedBefore).Message, fmt.Sprintf("pull request #%d", refused.number))
	tm.p.WantAudited()
}

func aPipelineEditTakesALook(t *testing.T, start forgetest.Start) {
	tm := newTeam(t, NewProject(t), start(t, forgetest.Options{}), "approvals: 2")
	const pipeline = ".github/workflows/ci.yml"
	shown := func(pr pull) {
		tm.check(ready)
		tm.awaitStatus(pr.head, forge.Success, "for a reviewer to look at")
		tm.comment(pr, pipeline)
	}

	early := tm.propose("early", "mkdir -p .github/workflows; echo 1 >"+pipeline)
	tm.Approve(rosa, early.number)
	shown(early)
	tm.merge(early, forgetest.Squash)
	release := tm.release().Held(reason.ApprovalRequired, reason.ControlPlaneChanged)
	release = tm.rosa.Approve(release).HasStatus(record.Held)
	WantEqual(t, "the approvals by one person in both places", len(tm.changeOf(release, early).Approvals), 1)
	tm.sam.Approve(release).Admitted()

	informed := tm.propose("informed", "echo 2 >"+pipeline)
	shown(informed)
	tm.Approve(rosa, informed.number)
	tm.Approve(sam, informed.number)
	tm.merge(informed, forgetest.Squash)
	tm.shipped(tm.release())
	if tm.Traits().ApprovalsNameCommit {
		logged := ListOf[api.LoggedRelease](tm.p.Reviewer, "/release-log")[0].Approvals
		where := fmt.Sprintf(" in pull request #%d", informed.number)
		WantItems(t, "the release log's approvals", Pluck(logged, func(a api.LoggedApproval) string { return a.By.Name + " " + a.Where }), rosa+where, sam+where)
	}
	tm.p.WantAudited()
}

func aForkOfAPublicRepository(t *testing.T, start forgetest.Start) {
	tm := newTeam(t, NewProject(t), start(t, forgetest.Options{Public: true}))
	tm.cases = append(tm.cases, "export")
	fork := pull{head: tm.commit(otto, "git checkout -qb offer; export GIT_AUTHOR_EMAIL="+forgetest.Email(otto)+"; "+contractFile("exports", exports))}
	tm.PushToFork(otto, tm.work.Dir, "offer")
	fork.number = tm.Open(forgetest.NewPull{By: otto, Title: "An offer", Branch: "offer", Target: mainBranch, Fork: true})
	tm.awaitStatus(fork.head, forge.Pending, "A maintainer must push these commits")
	tm.comment(fork, "A maintainer must")

	tm.Push(olivia, tm.work.Dir, "taken")
	taken := pull{number: tm.Open(forgetest.NewPull{By: olivia, Title: "The offer", Branch: "taken", Target: mainBranch})}
	tm.check(held)
	waitUntil(t, "both have the verdict", func() bool {
		return len(tm.Comments(taken.number)) > 0 && strings.Contains(tm.comment(fork).Body, "Waiting for")
	})
	tm.awaitStatus(fork.head, forge.Pending, "Waiting for a requester")
	for _, pr := range []pull{fork, taken} {
		body := tm.comment(pr, "1 of 2", tm.p.Server.URL+tm.p.Path()).Body
		WantTrue(t, "a public comment has nobody's words or name", !strings.Contains(body, exportWords) && !strings.Contains(body, "Requester"))
	}

	// Words that may no longer be shown go with their comment, whose history would keep them, also once it is merged.
	Post[api.Forge](tm.p.Admin, "/forge", map[string]bool{"public_words": true}).OK()
	waitUntil(t, "the words are shown", func() bool {
		return strings.Contains(tm.comment(fork).Body, exportWords) && strings.Contains(tm.comment(taken).Body, exportWords)
	})
	quoting := tm.comment(fork).ID
	tm.merge(taken, forgetest.Squash)
	Post[api.Forge](tm.p.Admin, "/forge", map[string]bool{"public_words": false}).OK()
	waitUntil(t, "no comment has had the words", func() bool {
		return !slices.ContainsFunc(slices.Concat(tm.Comments(fork.number), tm.Comments(taken.number)), func(c forge.Comment) bool {
			return c.ID == quoting || strings.Contains(c.Body, exportWords)
		})
	})
}

func aForgeThatFailsCatchesUp(t *testing.T, start forgetest.Start) {
	database := NewDatabase(t)
	first := StartServer(t, AllowLoopback, "--database-url", database)
	second := StartServer(t, AllowLoopback, "--database-url", database, "--base-url", first.URL)
	tm := newTeam(t, first.NewProject(t), start(t, forgetest.Options{}))
	elsewhere := *tm.p.Requester
	elsewhere.Server = second

	tm.cases = append(tm.cases, "export")
	open := tm.propose("open", contractFile("exports", exports))
	tm.check(held)
	merged := tm.propose("merged", "echo 2 >app.txt")
	tm.Approve(rosa, merged.number)
	tm.awaitStatus(open.head, forge.Pending, "Waiting for a requester")
	tm.merge(merged, forgetest.Squash)

	tm.SetDown(true)
	elsewhere.Accept(tm.p.Agent.Contract("exports").OK()).OK()
	release := tm.release().Held(reason.ApprovalRequired)
	WantTrue(t, "the change waits for the forge", TheOnly(t, release.Changes).Unanswered)
	WantEqual(t, "the status meanwhile", tm.Status(open.head).State, forge.Pending)
	tm.mainJob.Slack = 3 * WaitLimit
	job := tm.mainJob.Start(tm.signedIn(tm.p.CI, "assent gate --environment production --wait 10m"))
	job.Await("Held")

	tm.SetDown(false)
	tm.awaitStatus(open.head, forge.Success, "Ready")
	tm.comment(open, "Ready to merge")
	waitUntil(t, "the job that waits has compared what was approved", func() bool {
		return !TheOnly(t, tm.p.Reload(release).OK().Changes).Unanswered
	})
	tm.shipped(tm.p.Reload(release))
	job.Exits(0)

	tm.Approve(rosa, open.number)
	tm.merge(open, forgetest.Squash)
	tm.RevokeToken()
	next := tm.propose("next", "echo 1 >next.txt")
	tm.check(ready)
	tm.sam.Approve(tm.release().Held(reason.ApprovalRequired)).Admitted()
	WantEqual(t, "the status with no token", tm.Status(next.head), forge.Status{})

	second.Stop(t)
	tm.connect()
	tm.awaitStatus(next.head, forge.Pending, "Waiting for")
	tm.p.WantAudited()
}
