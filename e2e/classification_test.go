package e2e

import (
	"testing"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

// conflicted returns a candidate whose one case both passed and failed on CI, and the failure.
func (p *project) conflicted() (api.Candidate, api.Evidence) {
	p.t.Helper()
	c := p.tested(promising("totals"))
	return c, p.ci.upload(c, failing("totals")).ok()
}

func TestClassificationsLatestWordCounts(t *testing.T) {
	p := parallelProject(t)
	c, failure := p.conflicted()
	for _, row := range []struct {
		class record.Class
		want  record.Status
	}{
		{record.ImplementationDefect, record.Held}, {record.TestDefect, record.Admitted},
		{record.ScopeViolation, record.Held}, {record.EnvironmentDrift, record.Admitted},
		{record.EvidenceGap, record.Held}, {record.VerifierDefect, record.Admitted},
		{record.AuthorityGap, record.Held}, {record.DependencyFailure, record.Admitted},
		{record.Unknown, record.Held},
	} {
		p.reviewer.classify(failure, row.class).answers(201)
		wantEqual(t, string(row.class), p.gate(c, staging).ok().Outcome, row.want)
	}
}

func TestClassificationByAPersonOutranksAMachines(t *testing.T) {
	p := parallelProject(t)
	c, failure := p.conflicted()
	p.ci.classify(failure, record.DependencyFailure).ok()
	p.gate(c, staging).admitted()

	p.reviewer.classify(failure, record.ImplementationDefect).ok()
	p.ci.classify(failure, record.EnvironmentDrift).ok()
	p.gate(c, staging).held(reason.EvidenceConflict)
}

func TestClassificationNeedsIndependenceAndGrade(t *testing.T) {
	p := parallelProject(t)
	c, failure := p.conflicted()
	selfReported, secondModel := p.agent.upload(c, failing("totals")).ok(), p.verifier(access.SeparateContext)
	p.writtenBy(c, p.email("writer"), p.email("tester"))
	for _, unfit := range []*caller{
		p.agent, p.requester, p.admin, p.verifier(access.SelfReported), p.member("writer", access.Reviewer),
		p.memberWith("tester", api.NewGrant{Role: access.Verifier, Grade: access.Deterministic}),
	} {
		unfit.classify(selfReported, record.TestDefect).refused(problem.Forbidden)
	}
	secondModel.classify(failure, record.TestDefect).refused(problem.Forbidden)
	secondModel.classify(selfReported, record.TestDefect).ok()
}

func TestClassificationCountsOnlyWhereItsMakerReaches(t *testing.T) {
	p := parallelProject(t)
	c, failure := p.conflicted()
	p.verifier(access.Deterministic, staging).classify(failure, record.TestDefect).ok()
	p.gate(c, staging).admitted()
	p.gate(c, production).held(reason.EvidenceConflict, reason.ApprovalRequired)
}

func TestClassificationEndsWhenItsMakerTurnsOutAnAuthor(t *testing.T) {
	p := parallelProject(t)
	c, failure := p.conflicted()
	p.reviewer.classify(failure, record.TestDefect).ok()
	p.gate(p.writtenBy(c, p.email("reviewer")), staging).held(reason.EvidenceConflict)
}

func TestClassificationOfSomeCasesLeavesTheRest(t *testing.T) {
	p := parallelProject(t)
	const a, b = "totals with tax", "totals without tax"
	c := p.passed(p.built(promising("totals")), "totals in euros")
	failure := p.ci.upload(c, failing(a, b)).ok()
	p.storesNothing(func() {
		p.reviewer.classify(failure, record.TestDefect, "no such case").invalid("cases")
		p.reviewer.classify(failure, "bad luck").invalid("class")
		post[api.Classification](p.reviewer, "/evidence/"+failure.ID+"/classifications", api.NewClassification{Class: record.TestDefect}).invalid("reason")
	})

	p.reviewer.classify(failure, record.TestDefect, a).ok()
	state := theOnly(t, p.gate(c, staging).rejected(reason.EvidenceViolated).Checks)
	wantList(t, "failed", state.Failed, b)
	wantList(t, "set aside", state.SetAside, a)

	p.reviewer.classify(failure, record.TestDefect, b).ok()
	p.gate(p.passed(c, a), staging).held(reason.EvidenceUnresolved)
	wantItems(t, "still visible", theOnly(t, p.gate(p.passed(c, b), staging).admitted().Checks).SetAside, a, b)
}

func TestClassificationDoesNotStandInForAMissingShard(t *testing.T) {
	p := parallelProject(t)
	c := p.built(promising("totals"))
	p.ci.upload(c, passing("totals"), "shard=1/2").ok()
	p.reviewer.classify(p.ci.upload(c, junitReport(suiteError), "shard=2/2").ok(), record.EnvironmentDrift).ok()
	p.gate(c, staging).held(reason.EvidenceUnresolved)

	p.ci.upload(c, passing("other"), "shard=2/2").ok()
	p.gate(c, staging).admitted()
}

func TestClassificationSetsABrokenRunAside(t *testing.T) {
	p := parallelProject(t)
	c := p.built(promising("totals"))
	broken := p.ci.upload(c, junitReport(suiteError)).ok()
	held := p.gate(p.passed(c, "totals"), staging).held(reason.EvidenceUnresolved)
	wantList(t, "the evidence to look at", theOnly(t, held.Reasons).Evidence, broken.ID)

	p.reviewer.classify(broken, record.EnvironmentDrift).ok()
	p.gate(c, staging).admitted()
}
