package e2e

import (
	"testing"
	"time"

	"assent/internal/api"
	"assent/internal/evidence"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

// awaitStatus waits until the check "totals" has a status in production.
func (p *project) awaitStatus(c api.Candidate, status reason.Code) {
	p.t.Helper()
	eventually(p.t, "the check is "+string(status), func() bool { return p.admin.checkState(c, production, "totals").Status == status })
}

// assuming submits a candidate's revision again, for another model.
func (p *project) assuming(c api.Candidate, model string) api.Candidate {
	p.t.Helper()
	return p.agent.submit(api.NewCandidate{Revision: c.Revision, Assumptions: map[string]string{"model": model}}).ok()
}

func TestResultIsBoundToWhatItsCheckSays(t *testing.T) {
	t.Parallel()
	for name, row := range map[string]struct {
		edit func(*obligationDoc)
		want reason.Code
	}{
		"statement": {func(o *obligationDoc) { o.Statement = "Totals leave out tax." }, reason.EvidenceStale},
		"detail":    {func(o *obligationDoc) { o.Detail = "Also for gifts." }, reason.EvidenceStale},
		"match":     {func(o *obligationDoc) { o.Checks[0].Match = []string{"*"} }, reason.EvidenceStale},
		"max_age":   {func(o *obligationDoc) { o.Checks[0].MaxAge = "30d" }, gate.Satisfied},
		"origin":    {func(o *obligationDoc) { o.Origin = "requested" }, gate.Satisfied},
	} {
		t.Run(name, func(t *testing.T) {
			p := parallelProject(t)
			d := promising("totals")
			c := p.tested(d)
			row.edit(&d.Obligations[0])
			p.agree(orders, d)
			wantEqual(t, "the check", p.admin.checkState(p.resubmit(c, orders), production, "totals").Status, row.want)
		})
	}
}

func TestResultThatNamesAnEnvironmentAppliesOnlyThere(t *testing.T) {
	p := parallelProject(t)
	c := p.built(contractOf(testedBy("totals"), inWords("smoke").checked(checkDoc{PerEnvironment: true})))
	satisfiedIn := func(environment string) (checks []string) {
		for _, state := range p.gate(c, environment).ok().Checks {
			if state.Status == gate.Satisfied {
				checks = append(checks, state.Check)
			}
		}
		return checks
	}
	p.ci.upload(c, passing("totals", "smoke"), "environment=staging").ok()
	wantItems(t, "in staging", satisfiedIn(staging), "totals", "smoke")
	wantItems(t, "in production", satisfiedIn(production))

	p.passed(c, "totals", "smoke")
	wantItems(t, "after a run that names none", satisfiedIn(production), "totals")
	p.ci.upload(c, passing("smoke"), "environment=production").ok()
	p.ci.upload(c, failing("smoke"), "environment=staging").ok()
	wantItems(t, "after its own run", satisfiedIn(production), "totals", "smoke")

	p.setProduction("attributes: {region: north}")
	wantItems(t, "after its attributes changed", satisfiedIn(production), "totals")
}

func TestFailureCountsUnderAnyAssumptions(t *testing.T) {
	p := parallelProject(t)
	c := p.built(promising("totals"))
	p.ci.upload(c, failing("totals")).ok()
	other := p.assuming(c, "another")
	p.gate(other, staging).rejected(reason.EvidenceViolated)
	p.gate(p.passed(other, "totals"), staging).held(reason.EvidenceConflict)
}

func TestFailureBeforeAClaimCountsWhenItsFileIsRepeated(t *testing.T) {
	p := parallelProject(t)
	p.agree(orders, promising("totals"))
	c, report := p.submit(), failing("totals")
	p.ci.upload(c, report).ok()
	p.gate(p.resubmit(c, orders), staging).held(reason.EvidenceMissing, reason.FailuresUnmatched)

	p.ci.upload(c, report).ok()
	p.gate(c, staging).rejected(reason.EvidenceViolated)
}

func TestRepeatDoesNotRenewEvidenceThatStillApplies(t *testing.T) {
	p := parallelProject(t)
	c, report := p.built(totalsChecked(checkDoc{MaxAge: "1h"})), passing("totals")
	first := p.ci.upload(c, report).answers(201)
	wantEqual(t, "its time", p.ci.upload(c, report).answers(200).At, first.At)

	p.agree(orders, totalsChecked(checkDoc{MaxAge: "1s"}))
	p.awaitStatus(p.resubmit(c, orders), reason.EvidenceStale)
}

func TestPassExpiresAndFailureDoesNot(t *testing.T) {
	p := parallelProject(t)
	good := p.built(totalsChecked(checkDoc{MaxAge: "1s"}))
	bad, report := p.submit(orders), passing("totals")
	p.ci.upload(bad, failing("totals")).ok()
	first := p.ci.upload(good, report).answers(201)

	p.awaitStatus(good, reason.EvidenceStale)
	p.gate(bad, staging).rejected(reason.EvidenceViolated)
	wantTrue(t, "a repeat of what has expired is new evidence", p.ci.upload(good, report).answers(201).ID != first.ID)
}

func TestResultEndsAtItsValidUntil(t *testing.T) {
	p := parallelProject(t)
	lasting := p.built(promising("totals"))
	brief := p.submit(orders)
	until := func(end *time.Time) []byte {
		return resultsFile(resultDoc{Contract: orders, Check: "totals", Verdict: evidence.Satisfies, ValidUntil: end})
	}
	p.ci.upload(lasting, until(new(time.Now().Add(time.Hour)))).ok()
	p.ci.upload(brief, until(shortly())).ok()

	p.awaitStatus(brief, reason.EvidenceStale)
	p.gate(lasting, staging).admitted()
}

func TestRepeatIsTheSameBytesProducerRevisionAssumptionsAndQuery(t *testing.T) {
	p := parallelProject(t)
	c, report := p.built(promising("totals")), passing("totals")
	first := p.ci.upload(c, report, "name=unit").answers(201)
	p.storesNothing(func() {
		wantEqual(t, "under another name", p.ci.upload(c, report, "name=again").answers(200).ID, first.ID)
	})

	p.ci.upload(c, append(report, '\n')).answers(201)
	p.verifier(access.Deterministic).upload(c, report).answers(201)
	p.ci.upload(p.submit(orders), report).answers(201)
	p.ci.upload(p.assuming(c, "another"), report).answers(201)
	for _, query := range []string{"variant=arm", "shard=1/1", "environment=staging", "check=orders/totals"} {
		p.ci.upload(c, report, query).answers(201)
	}
}

func TestRepeatAddsResultsForNewChecks(t *testing.T) {
	p := parallelProject(t)
	c, report := p.built(promising("totals")), passing("totals", "sorting")
	first := p.ci.upload(c, report).ok()
	p.agree(orders, promising("totals", "sorting"))
	p.gate(p.resubmit(c, orders), staging).held(reason.EvidenceMissing)

	again := p.ci.upload(c, report).ok()
	wantEqual(t, "the evidence", again.ID, first.ID)
	wantItems(t, "its results", pluck(again.Results, func(r api.Result) string { return r.Check }), "totals", "sorting")
	p.gate(c, staging).admitted()
}

func TestRepeatOfAFailureSetAsideCountsAgain(t *testing.T) {
	p := parallelProject(t)
	c, report := p.tested(promising("totals")), failing("totals")
	first := p.ci.upload(c, report).ok()
	p.reviewer.classify(first, record.EnvironmentDrift).ok()
	p.gate(c, staging).admitted()

	wantTrue(t, "it is new evidence", p.ci.upload(c, report).answers(201).ID != first.ID)
	p.gate(c, staging).held(reason.EvidenceConflict)
}
