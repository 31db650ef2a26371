package e2e

import (
	"testing"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/evidence"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/rules/gate"
)

// posted is one upload in a table.
type posted struct {
	by    *caller
	file  []byte
	query string
}

// statusAfter returns the status in production of the check "totals", on a fresh revision with these uploads.
func (p *project) statusAfter(uploads ...posted) reason.Code {
	p.t.Helper()
	c := p.submit(orders)
	for _, upload := range uploads {
		upload.by.upload(c, upload.file, upload.query).ok()
	}
	return p.admin.checkState(c, production, "totals").Status
}

func totalsChecked(check checkDoc) contractDoc { return contractOf(inWords("totals").checked(check)) }

func TestEvidenceAddsUpCaseByCaseInAnyOrder(t *testing.T) {
	p := parallelProject(t)
	p.agree(orders, totalsChecked(checkDoc{MinCases: 2}))
	ci := func(file []byte) posted { return posted{by: p.ci, file: file} }
	agent := func(file []byte) posted { return posted{by: p.agent, file: file} }
	const a, b = "totals with tax", "totals without tax"
	for _, row := range []struct {
		name          string
		first, second posted
		want          reason.Code
	}{
		{"two files make two cases", ci(passing(a)), ci(passing(b)), gate.Satisfied},
		{"a compressed file", ci(gzipOf(t, passing(a))), ci(passing(b)), gate.Satisfied},
		{"one case twice is one", ci(passing(a, a)), ci(passing(a)), reason.EvidenceUnresolved},
		{"a skip is no pass", ci(passing(a)), ci(junitReport(skippedCase(b))), reason.EvidenceUnresolved},
		{"a skip does not undo a pass", ci(passing(a, b)), ci(junitReport(skippedCase(b))), gate.Satisfied},
		{"other passes do not outweigh a failure", ci(passing(a, b)), ci(failing("totals in euros")), reason.EvidenceViolated},
		{"a name that fails anywhere in a file", ci(passing(a)), ci(junitReport(failedCase(b), passedCase(b))), reason.EvidenceViolated},
		{"a failure and a pass", ci(passing(a, b)), ci(failing(b)), reason.EvidenceConflict},
		{"a failure counts at any grade", ci(passing(a, b)), agent(failing(b)), reason.EvidenceConflict},
		{"a low pass does not answer a failure", agent(passing(a, b)), ci(failing(b)), reason.EvidenceViolated},
		{"enough but for grade", ci(passing(a)), agent(passing(b)), reason.EvidenceGradeLow},
		{"too few at any grade", agent(passing(a)), agent(passing(a)), reason.EvidenceUnresolved},
		{"a suite error", ci(passing(a, b)), ci(junitReport(suiteError)), reason.EvidenceUnresolved},
		{"an unresolved verdict", ci(passing(a, b)), ci(verdictOn("totals", evidence.Unresolved)), reason.EvidenceUnresolved},
		{"a verdict without cases is a case", ci(passing(a)), ci(verdictOn("totals", evidence.Satisfies)), gate.Satisfied},
		{"a violation without cases", ci(passing(a, b)), ci(verdictOn("totals", evidence.Violates)), reason.EvidenceViolated},
		{"cases of no check", ci(passing("other")), ci(failing("another")), reason.EvidenceMissing},
	} {
		wantEqual(t, row.name, p.statusAfter(row.first, row.second), row.want)
		wantEqual(t, row.name+", in the other order", p.statusAfter(row.second, row.first), row.want)
	}
}

func TestEvidenceOfShardsAndVariants(t *testing.T) {
	p := parallelProject(t)
	p.agree(orders, totalsChecked(checkDoc{Variants: []string{"arm"}}))
	arm := func(by *caller, shard string, file []byte) posted {
		return posted{by, file, "variant=arm&shard=" + shard}
	}
	first := arm(p.ci, "1/2", passing("totals"))
	for _, row := range []struct {
		name    string
		uploads []posted
		want    reason.Code
	}{
		{"a shard with nothing on the check", []posted{arm(p.ci, "2/2", passing("other")), first}, gate.Satisfied},
		{"one shard twice", []posted{first, arm(p.ci, "1/2", passing("totals"))}, reason.EvidenceUnresolved},
		{"a shard of another split", []posted{first, arm(p.ci, "2/3", passing("totals"))}, reason.EvidenceUnresolved},
		{"a shard of another variant", []posted{first, {p.ci, passing("totals"), "variant=x86&shard=2/2"}}, reason.EvidenceUnresolved},
		{"a broken shard", []posted{first, arm(p.ci, "2/2", junitReport(suiteError))}, reason.EvidenceUnresolved},
		{"a shard at a lower grade", []posted{first, arm(p.agent, "2/2", passing("other"))}, reason.EvidenceUnresolved},
		{"all shards at a low grade", []posted{arm(p.agent, "1/2", passing("totals")), arm(p.agent, "2/2", passing("other"))}, reason.EvidenceGradeLow},
		{"a broken shard run again", []posted{first, arm(p.ci, "2/2", junitReport(suiteError)), arm(p.ci, "2/2", passing("other"))}, reason.EvidenceUnresolved},
		{"no variant named", []posted{{p.ci, passing("totals"), ""}}, reason.EvidenceUnresolved},
		{"a failure in an unlisted variant", []posted{arm(p.ci, "1/1", passing("totals")), {p.ci, failing("totals"), "variant=x86"}}, reason.EvidenceViolated},
	} {
		wantEqual(t, row.name, p.statusAfter(row.uploads...), row.want)
	}
}

func TestEvidenceMatchesClassAndNameOrNameAlone(t *testing.T) {
	p := parallelProject(t)
	matching := func(id string, patterns ...string) obligationDoc {
		return inWords(id).checked(checkDoc{Method: contract.Test, Match: patterns})
	}
	c := p.built(contractOf(matching("by-class", "shop.Cart.*"), matching("by-name", "adds*"), matching("any"),
		matching("whole-only", "adds"), inWords("lint").checked(checkDoc{Method: contract.Analysis}), inWords("tone")))
	report := p.ci.upload(c, junitReport(`<testcase classname="shop.Cart" name="adds tax"/>`)).answers(201)
	wantEqual(t, "the format", report.Format, evidence.JUnit)
	wantItems(t, "the checks spoken to", pluck(report.Results, func(r api.Result) string { return r.Check }), "by-class", "by-name", "any")
}

func TestEvidenceCutsShortOnlyTheCheckItNames(t *testing.T) {
	p := parallelProject(t)
	c := p.tested(promising("totals", "sorting"))
	p.ci.upload(c, junitReport(suiteError), "check=orders/sorting").ok()
	wantEqual(t, "the check", theOnly(t, p.gate(c, staging).held(reason.EvidenceUnresolved).Reasons).Check, "sorting")
	p.ci.upload(c, junitReport(suiteError)).ok()
	wantEqual(t, "reasons", len(p.gate(c, staging).held(reason.EvidenceUnresolved).Reasons), 2)
}

func TestEvidenceRetriedByItsToolPassesAsFlaky(t *testing.T) {
	p := parallelProject(t)
	c := p.built(promising("totals"))
	p.ci.upload(c, junitReport(flakyCase("totals add up"))).ok()
	wantList(t, "the flaky cases", theOnly(t, p.gate(c, staging).admitted().Checks).Flaky, "totals add up")
}

func TestEvidenceOnAShouldIsReportedAndNeverBlocks(t *testing.T) {
	p := parallelProject(t)
	speed, polish := testedBy("speed"), testedBy("polish")
	speed.Strength, polish.Strength = contract.Should, contract.Should
	c := p.passed(p.built(contractOf(testedBy("totals"), speed, polish)), "totals")
	p.ci.upload(c, failing("speed")).ok()

	wantEqual(t, "the failed one", p.admin.checkState(c, production, "speed").Status, reason.EvidenceViolated)
	wantEqual(t, "the untested one", p.admin.checkState(c, production, "polish").Status, reason.EvidenceMissing)
	p.ship(c)
}

func TestEvidenceOfNoCheckIsKeptAndItsFailuresShown(t *testing.T) {
	p := parallelProject(t)
	c := p.tested(promising("totals"))
	stray := p.ci.upload(c, failing("checkout survives a reload")).answers(201)
	wantTrue(t, "it warns, and has no result", len(stray.Warnings) > 0 && len(stray.Results) == 0)
	wantTrue(t, "its failure is marked", theOnly(t, get[api.Evidence](p.reviewer, "/evidence/"+stray.ID).ok().Failures).Unmatched)

	asked := p.ci.request(c, production).held(reason.FailuresUnmatched, reason.ApprovalRequired)
	wantText(t, "the reviewer's page", p.reviewer.signIn().open(asked.URL).answers(200).text(), "checkout survives a reload", "got 3, want 4")
}

func TestEvidenceInAssentsFormat(t *testing.T) {
	p := parallelProject(t)
	p.agree("returns", promising("refunds"))
	c := p.built(totalsChecked(checkDoc{Method: contract.Analysis}))
	p.storesNothing(func() {
		p.ci.upload(c, verdictOn("unheard-of", evidence.Satisfies)).refused(problem.Invalid)
		p.ci.upload(c, resultsFile(resultDoc{Contract: orders, Check: "totals", Verdict: evidence.Satisfies},
			resultDoc{Contract: "returns", Check: "refunds", Verdict: evidence.Satisfies})).refused(problem.Invalid)
	})
	said := p.verifier(access.Deterministic).upload(c, verdictOn("totals", evidence.Satisfies)).answers(201)
	wantEqual(t, "the format", said.Format, evidence.Assent)
	p.gate(c, staging).admitted()

	p.ci.upload(c, resultsFile(resultDoc{Contract: orders, Check: "totals", Verdict: evidence.Satisfies,
		Cases: []caseDoc{{"rounding", evidence.Failed}}})).ok()
	rejected := p.gate(c, staging).rejected(reason.EvidenceViolated)
	wantText(t, "the reason", theOnly(t, rejected.Reasons).Message, inWords("totals").Statement)
}
