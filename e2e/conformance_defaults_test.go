package e2e

import (
	"net/http"
	"testing"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/evidence"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

// failedRun has a report in which all is well, from a command that did not end well.
func failedRun(s scene) api.Candidate {
	c := s.built(promising("totals"))
	switch s.fault {
	case "":
		s.ci.uploadRuns(c, testRun(0, passing("totals"))).ok()
	case "exit-code":
		s.ci.upload(c, passing("totals"), "exit_code=1").ok()
	case "one-leg":
		s.ci.uploadRuns(c, testRun(0, passing("totals")), testRun(2, passing("totals on arm"))).ok()
	case "only-coverage":
		s.ci.uploadRuns(c, testRun(0, passing("totals")), testRun(139, []byte(lineCovered("a.js", 1)))).ok()
	case "no-report":
		s.ci.uploadRuns(c, testRun(0)).ok()
		s.passed(c, "totals")
	}
	s.attempt(c, reason.EvidenceUnresolved)
	return c
}

// partOfARun has a release that waits only for its evidence, which comes in many files.
func partOfARun(s scene) api.Candidate {
	c := s.built(promising("totals"))
	waiting := s.reviewer.approve(s.ci.request(c, production).ok()).held(reason.EvidenceMissing)
	last := map[string][]byte{"": passing("totals of many"), "failing": failing("totals of many"), "unreadable": []byte("<testsuite><testca")}[s.fault]
	posted := s.ci.uploadRuns(c, testRun(0, passing("totals of none"), passing("totals of one"), last))
	switch s.fault {
	case "":
		wantEqual(s.t, "the evidence", len(posted.ok().Items), 3)
		s.reload(waiting).admitted()
	case "failing":
		posted.ok()
		s.reload(waiting).rejected(reason.EvidenceViolated)
	case "unreadable":
		wantText(s.t, "the refusal", posted.refused(problem.Invalid).Detail, "report-3.xml")
		s.reload(waiting).held(reason.EvidenceMissing)
	}
	return c
}

func uncommittedWork(s scene) api.Candidate {
	c := s.built(promising("totals"))
	snapshot := s.agent.submit(api.NewCandidate{Revision: record.Snapshot(c.Revision, freshRevision()), Contracts: []string{orders}}).ok()
	wantEqual(s.t, "what it is a snapshot of", snapshot.SnapshotOf, c.Revision)
	s.ci.upload(snapshot, either(s, failing, passing)("totals")).ok()
	s.ci.request(snapshot, staging).refused(problem.Conflict)
	if !s.faulty() {
		s.passed(c, "totals")
	}
	s.attempt(c, reason.EvidenceMissing)
	return c
}

// unmatchedFailure has a low risk, so that the policy itself asks for no approval.
func unmatchedFailure(s scene) api.Candidate {
	c := s.built(promising("totals").withRisk(contract.Low))
	if !s.faulty() {
		s.ci.request(s.passed(c, "totals", "payments"), production).admitted()
		return c
	}
	s.ci.upload(c, junitReport(passedCase("totals"), failedCase("payments")), "exit_code=1").ok()
	held := s.ci.request(c, production).held(reason.FailuresUnmatched)
	wantList(s.t, "the cases", held.Reasons[0].Cases, "payments")
	if s.fault == "while-reading" {
		s.ci.upload(c, failing("refunds")).ok()
		s.reviewer.approve(held).refused(problem.Stale)
		held = s.reload(held).held(reason.FailuresUnmatched)
	}
	s.reviewer.approve(held).admitted()
	return c
}

func skippedTests(s scene) api.Candidate {
	s.ship(s.passed(s.built(promising("totals")), "totals of none", "totals[seed 17]", "totals[seed 41]"))
	c := s.submit()
	s.ci.upload(c, map[string][]byte{
		"":                 passing("totals of none", "totals[seed 3]", "totals[seed 99]"),
		"skipped":          junitReport(skippedCase("totals of none"), passedCase("totals[seed 3]"), passedCase("totals[seed 99]")),
		"fewer-parameters": passing("totals of none", "totals[seed 3]"),
	}[s.fault]).ok()
	asked := s.ci.request(c, production).held(either(s, []reason.Code{reason.ApprovalRequired}, []reason.Code{reason.CasesVanished, reason.ApprovalRequired})...)
	s.reviewer.approve(asked).admitted()
	return c
}

func stoppedReporting(s scene) api.Candidate {
	last := s.tested(promising("totals"))
	s.ci.report(last, changesSince(anyBaseline, "orders/list.go")).ok()
	s.ship(last)
	if s.fault == "after-an-override" {
		last = s.passed(s.submit(), "totals")
		s.member("on-call", access.Deployer).override(s.ci.request(last, production).ok()).hasStatus(record.Admitted)
	}
	c := s.passed(s.submit(), "totals")
	switch s.fault {
	case "":
		s.ci.report(c, changesSince(last.Revision, "orders/list.go")).ok()
	case "only-the-authors":
		s.agent.report(c, changesSince(last.Revision, "orders/list.go")).ok()
	}
	s.attempt(c, reason.ReportMissing)
	return c
}

func oldRegressionTest(s scene) api.Candidate {
	fix := func(key string, tests ...string) (api.Candidate, transitionReply) {
		arguments := map[string]string{"summary": key, "actual": "It is wrong.", "expected": "It is right."}
		s.requester.accept(s.agent.fillTemplate("bug-fix", api.UseTemplate{Key: key, Arguments: arguments}).ok()).ok()
		c := s.passed(s.submit(key), tests...)
		return c, s.ci.request(c, production)
	}
	_, first := fix("totals", "TestRegressionTotals")
	first.admitted()
	tests := []string{"TestRegressionTotals", either(s, "TestRegressionRefunds", "TestRefunds")}
	c, second := fix("refunds", tests...)
	if s.faulty() {
		wantText(s.t, "the reason", second.held(reason.EvidenceUnresolved).Reasons[0].Message, "a test that the last release did not have")
		return c
	}
	second.admitted()
	// The next change need not add another, though it still claims the fix.
	next := s.passed(s.submit("refunds"), tests...)
	s.ship(next)
	return next
}

func supersededInclude(s scene) api.Candidate {
	s.agree("house", promising("logs"))
	s.agree("house", promising("logs", "encrypts"))
	s.agree(orders, promising("totals").including(either(s, "house@2", "house@1")))
	c := s.passed(s.submit(orders), "totals", "logs", "encrypts")
	s.attempt(c, reason.ContractSuperseded)
	return c
}

// strayJob has CI jobs speak of a revision that they do not run for.
func strayJob(s scene) api.Candidate {
	grant := s.grantJobs(forge, access.Verifier)
	s.admin.grant(api.NewGrant{Role: access.Verifier, Grade: access.SelfReported, Issuer: forge.Issuer, Claims: map[string]string{"repository_id": s.key}}).ok()
	c := s.built(promising("totals"))
	own, later := s.job(forge, map[string]any{"sha": c.Revision}), s.job(forge, map[string]any{"sha": freshRevision()})
	branch := s.job(forge, map[string]any{"sha": freshRevision(), "ref": "refs/heads/topic"})
	switch s.fault {
	case "":
		own.upload(c, passing("totals")).ok()
		wantEqual(s.t, "a later job's grade", later.upload(c, passing("totals")).ok().Grade, access.Deterministic)
		branch.upload(c, failing("totals", "payments")).ok()
		s.ship(c)
	case "another-commit":
		for range 2 { // its first post must not make it an earlier job
			wantText(s.t, "the warning", theOnly(s.t, later.upload(c, passing("totals")).ok().Warnings), "another commit")
		}
		s.attempt(c, reason.EvidenceGradeLow)
	case "compromised":
		own.upload(c, passing("totals")).ok()
		s.admin.delete("/grants/" + grant.ID + "?compromised=true").answers(http.StatusNoContent)
		s.attempt(c, reason.EvidenceMissing)
	}
	return c
}

// foreignAlarm has a failure, an impact and a question come in about what is live, where the policy withdraws.
func foreignAlarm(s scene) api.Candidate {
	s.setProduction("at_risk: withdraw")
	c := s.tested(promising("totals"))
	release := s.ship(c).Release
	monitor := s.verifier(access.Deterministic, either(s, staging, production))
	if s.fault != "an-impact" {
		monitor.upload(c, failing("totals")).ok()
	}
	monitor.raise(c, traceOn("totals")).ok()
	if s.faulty() {
		wantEqual(s.t, "the release", s.release(release).Status, api.ReleaseWithdrawn)
		return c
	}
	question := yesOrNo()
	question.Revision = c.Revision
	monitor.ask(orders, question).ok()
	wantRisks(s.t, s.release(release), reason.EvidenceConflict, reason.ImpactUnresolved, reason.QuestionOpen)
	return c
}

func TestAGrantForAnyRevision(t *testing.T) {
	p := parallelProject(t)
	grant := api.NewGrant{Role: access.Verifier, Grade: access.Deterministic, Claims: p.onMain(), AnyRevision: true}
	p.admin.grant(grant).invalid("any_revision")
	p.admin.delete("/grants/" + p.reviewer.id + "?compromised=true").invalid("compromised")
	grant.Issuer = forge.Issuer
	wantTrue(t, "the grant says so", p.admin.grant(grant).ok().AnyRevision)

	c, job := p.built(promising("totals")), p.job(forge, map[string]any{"sha": freshRevision()})
	wantEqual(t, "the grade", job.upload(c, passing("totals")).ok().Grade, access.Deterministic)
	job.upload(c, failing("totals")).ok()
	p.gate(c, staging).held(reason.EvidenceConflict)
}

func TestAJobOfAnotherCommitVouchesForNothingElseEither(t *testing.T) {
	p := parallelProject(t)
	p.grantJobs(forge, access.Verifier)
	c, job := p.built(promising("totals")), p.job(forge, map[string]any{"sha": freshRevision()})
	wantEqual(t, "its report's grade", job.report(c, changesSince(anyBaseline, "a.go")).ok().Grade, access.SelfReported)
	job.classify(p.ci.upload(c, failing("totals")).ok(), record.TestDefect).refused(problem.Forbidden)
	job.assess(p.agent.raise(c, traceOn("totals")).ok(), record.Retain).refused(problem.Forbidden)
}

func TestTheSafeDefaultsCanBeSwitchedOff(t *testing.T) {
	p := parallelProject(t)
	first := p.passed(p.built(promising("totals")), "totals of none", "totals of many")
	p.ci.report(first, changesSince(anyBaseline, "a.go")).ok()
	p.ship(first)
	c := p.passed(p.submit(), "totals of none")
	p.gate(c, production).held(reason.CasesVanished, reason.ReportMissing, reason.ApprovalRequired)
	p.setProduction("watch_cases: false", "require_report: false")
	p.gate(c, production).held(reason.ApprovalRequired)
}

func TestWhichFailuresAreUnmatched(t *testing.T) {
	p := parallelProject(t)
	p.agree("preview", promising("banner").onlyIn(staging))
	p.agree(orders, promising("totals"))
	c := p.passed(p.submit(orders, "preview"), "totals")
	p.ci.upload(c, failing("sabotaged", "totals"), asControl).ok()
	p.ci.upload(c, failing("smoke"), "environment=staging").ok()
	p.gate(c, production).held(reason.ApprovalRequired)

	p.ci.upload(c, failing("banner")).ok()
	p.ci.upload(c, junitReport(passedCase("banner"), failedCase("totals")), "check=preview/banner", "variant=arm").ok()
	held := p.ci.request(c, production).held(reason.FailuresUnmatched, reason.ApprovalRequired)
	wantList(t, "the cases", reasonWith(t, held.Reasons, reason.FailuresUnmatched).Cases, "banner", "totals (arm)")
}

func TestNarrowingACheckDoesNotHideItsFailure(t *testing.T) {
	p := parallelProject(t)
	matching := func(patterns ...string) contractDoc {
		return contractOf(inWords("totals").checked(checkDoc{Match: patterns}))
	}
	c := p.built(matching("*"))
	p.ci.upload(c, junitReport(passedCase("totals"), failedCase("payments"))).ok()
	p.agree(orders, matching("totals"))
	held := p.gate(p.passed(p.resubmit(c, orders), "totals"), staging).held(reason.FailuresUnmatched)
	wantList(t, "the cases", held.Reasons[0].Cases, "payments")
}

func TestARunIsPostedOnlyForWhatItTested(t *testing.T) {
	p := parallelProject(t)
	c, run := p.built(promising("totals")), testRun(0, passing("totals"))
	run.Commit, run.Tree = c.Revision, freshRevision()
	wantText(t, "the refusal", p.ci.uploadRuns(c, run).refused(problem.Invalid).Detail, "+snapshot.")
	p.ci.upload(c, zipOf(t, run)).refused(problem.Invalid)

	run.Tree, run.Rewritten = "", []string{"version.txt"}
	posted := theOnly(t, p.ci.uploadRuns(c, run).ok().Items)
	wantEqual(t, "the verdict", posted.Summary.Verdict, evidence.Satisfies)
	held := p.ci.request(c, production).held(reason.ApprovalRequired)
	wantText(t, "the reviewer's page", p.reviewer.signIn().open(p.path("transitions", held.ID)).text(), "1 tracked file differed from the commit", "version.txt")

	run.ExitCode = 1
	again := theOnly(t, p.ci.uploadRuns(c, run).ok().Items)
	wantTrue(t, "the same report with another exit code is new evidence", again.ID != posted.ID)
	wantText(t, "why it is cut short", theOnly(t, again.Broken), "exited with 1")
}

// firstRelease has production ask for what so far stands only in staging, and is no longer claimed.
func firstRelease(s scene) api.Candidate {
	s.ci.request(s.tested(promising("totals")), staging).admitted()
	s.agree("returns", promising("refunds"))
	submission := api.NewCandidate{Revision: freshRevision(), Contracts: []string{"returns"}, Keeps: []string{"returns@1"}}
	s.agent.submit(submission).invalid("keeps[0]")
	submission.Keeps = []string{"orders@1"}
	c := s.passed(s.agent.submit(submission).ok(), "refunds", either(s, "totals", "another"))
	s.attempt(c, reason.EvidenceMissing)
	return c
}

func TestOneNewTestDoesNotShowTwoBugsAsFixed(t *testing.T) {
	p := parallelProject(t)
	for _, key := range []string{"totals", "refunds"} {
		arguments := map[string]string{"summary": key, "actual": "It is wrong.", "expected": "It is right."}
		p.requester.accept(p.agent.fillTemplate("bug-fix", api.UseTemplate{Key: key, Arguments: arguments}).ok()).ok()
	}
	c := p.passed(p.submit("totals", "refunds"), "TestRegressionTotals")
	held := p.gate(c, production).held(reason.EvidenceUnresolved)
	wantText(t, "the reason", held.Reasons[0].Message+held.Reasons[0].Remedy, "Each needs its own", "*Regression*")
	p.gate(p.passed(c, "TestRegressionRefunds"), production).admitted()
}
