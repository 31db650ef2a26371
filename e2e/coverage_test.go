package e2e

import (
	"fmt"
	"testing"

	"assent/internal/api"
	"assent/internal/evidence"
	"assent/internal/evidence/coverage"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

// measured returns a candidate whose one check, "reach", asks for 75% of src.
func (p *project) measured(method contract.Method) api.Candidate {
	p.t.Helper()
	return p.built(contractOf(inWords("reach").checked(checkDoc{Method: method, Criteria: contract.Criteria{Minimum: new(75.0), Paths: []string{"src/**"}}})))
}

func TestCoverageMergesAcrossFormats(t *testing.T) {
	p := parallelProject(t)
	c, reader := p.measured(contract.Coverage), p.reviewer.signIn()
	outside := p.ci.upload(c, lcovOf("/ci/vendor/src/big.js", "++++++++++++"), "root=/ci").ok()
	wantText(t, "the warning", theOnly(t, outside.Warnings), "no lines", "orders/reach")
	p.gate(c, staging).held(reason.EvidenceUnresolved)

	unit := p.ci.upload(c, lcovOf(`C:\ci\src\cart.js`, "++--"), "root=c:/ci").ok()
	wantEqual(t, "one upload's verdict", theOnly(t, unit.Results).Verdict, evidence.Unresolved)
	wantText(t, "its page", reader.open(unit.URL).text(), "src/cart.js", "2 of 4 lines covered (50%). Lines not run: 3–4.")
	p.ci.upload(c, verdictOn("reach", evidence.Satisfies)).ok()
	short := p.ci.request(c, staging).rejected(reason.EvidenceViolated)
	wantText(t, "the reason", short.Reasons[0].Message, "The tests run 50% of the code (2 of 4 lines), and at least 75% is required.")
	wantText(t, "the release's page", reader.open(short.URL).text(), "Lines not run: 3–4.", "Say what caused this")

	browser := []byte(`<coverage><sources><source>/ci/src</source></sources><packages><class filename="cart.js">
<lines><line number="3" hits="1"/></lines></class></packages></coverage>`)
	p.agent.upload(c, browser, "root=/ci").ok()
	p.gate(c, production).rejected(reason.EvidenceViolated, reason.ApprovalRequired)
	p.ci.upload(c, browser, "root=/ci").ok()
	p.gate(c, production).held(reason.ApprovalRequired)
	p.ci.request(c, staging).admitted()
	wantEqual(t, "the total", theOnly(t, p.ci.checkState(c, staging, "reach").Totals).Figure, coverage.Figure{Unit: coverage.Lines, Reached: 3, Missed: 1})
	wantText(t, "the checks' page", reader.open(c.Page+"/checks?environment=staging").text(), "3 of 4 lines covered (75%), at least 75% required")
}

func TestCoverageThatIsSetAsideIsMeasuredAgain(t *testing.T) {
	p := parallelProject(t)
	c := p.measured(contract.Coverage)
	profile := func(file string, count int) []byte {
		return fmt.Appendf(nil, "mode: set\nexample.com/shop/src/%s.go:1.1,9.2 4 %d\n", file, count)
	}
	p.ci.upload(c, profile("cart", 1), "shard=1/2").ok()
	p.gate(c, staging).held(reason.EvidenceUnresolved)
	faulty := p.ci.upload(c, profile("tax", 0), "shard=2/2").ok()
	p.gate(c, staging).rejected(reason.EvidenceViolated)

	p.reviewer.classify(faulty, record.VerifierDefect).ok()
	wantText(t, "the reason", p.gate(c, staging).held(reason.EvidenceUnresolved).Reasons[0].Message, "no other measures these files", "src/tax.go")
	p.ci.upload(c, profile("tax", 1), "shard=2/2", "root=example.com/shop").ok()
	p.gate(c, staging).admitted()

	plain := p.ci.upload(c, lcovOf("src/fees.js", "--------")).ok()
	p.gate(c, staging).rejected(reason.EvidenceViolated)
	p.reviewer.classify(plain, record.ImplementationDefect).ok()
	p.gate(c, staging).rejected(reason.EvidenceViolated)
}

func TestMutationReportsAreJudgedEachByItself(t *testing.T) {
	p := parallelProject(t)
	c := p.measured(contract.Mutation)
	p.ci.upload(c, mutantsOf("tools/src/a.js", "Killed"), "root=/ci").ok()
	p.ci.upload(c, mutantsOf("src/a.js", "CompileError")).ok()
	p.gate(c, staging).held(reason.EvidenceUnresolved)

	weak := p.ci.upload(c, mutantsOf("src/a.js", "Killed", "Survived", "NoCoverage", "Ignored")).ok()
	wantText(t, "the reason", p.gate(c, staging).rejected(reason.EvidenceViolated).Reasons[0].Message, "catch 33.3% of the faults", "(1 of 3), and at least 75%")
	wantText(t, "its page", p.reviewer.signIn().open(weak.URL).text(), "src/a.js:7", "No test failed. Equality: a <= b", "No test runs this code.")
	p.ci.upload(c, mutantsOf("src/a.js", "Killed", "Killed", "Timeout", "Survived")).ok()
	p.gate(c, staging).held(reason.EvidenceConflict)
	p.reviewer.classify(weak, record.EnvironmentDrift).ok()
	wantEqual(t, "the score", theOnly(t, p.gate(c, staging).admitted().Checks[0].Totals).Percent(), "75%")

	p.ci.upload(c, mutantsOf("src/a.js", "Killed", "Pending")).ok()
	p.gate(c, staging).held(reason.EvidenceUnresolved)
	p.ci.upload(c, mutantsOf("src/a.js", "Survived", "Pending")).ok()
	p.gate(c, staging).held(reason.EvidenceConflict)
}
