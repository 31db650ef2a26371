package e2e

import (
	"testing"

	"assent/internal/evidence"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

func TestOnlyItsOwnToolCompletesAShardedScan(t *testing.T) {
	p := parallelProject(t)
	c := p.built(contractOf(byMethod("scan", contract.Analysis, contract.Criteria{Tool: "semgrep"})))
	p.ci.upload(c, scanBy("semgrep"), "shard=1/2").ok()
	p.ci.upload(c, scanBy("eslint"), "shard=2/2").ok()
	p.gate(c, staging).held(reason.EvidenceUnresolved)
	p.ci.upload(c, scanBy("semgrep"), "shard=2/2").ok()
	p.gate(c, staging).admitted()

	p.ci.upload(c, []byte(`{"version": "2.1.0", "runs": []}`)).ok()
	p.gate(c, staging).held(reason.EvidenceUnresolved)
}

func TestCodeThatDoesNotLoadIsNoControl(t *testing.T) {
	p := parallelProject(t)
	p.setProduction("approvals: 0", "negative_controls: true")
	c := p.passed(p.built(contractOf(inWords("all").checked(checkDoc{Match: []string{}}))), "totals")
	for _, unloaded := range [][]byte{
		junitReport(caseElement("tests.test_totals", `<error message="collection failure">SyntaxError</error>`)),
		failing("TestMain"),
		[]byte("TAP version 13\nnot ok 1 - totals.test.js\n  ---\n  failureType: 'testCodeFailure'\n  exitCode: 1\n  ...\n1..1\n"),
		attestedTests(c.Revision, `"result": "FAILED"`),
	} {
		p.ci.upload(c, unloaded, asControl).ok()
		p.gate(c, production).held(reason.ControlMissing)
	}
	p.ci.upload(c, failing("totals"), asControl).ok()
	p.gate(c, production).admitted()
}

func TestOnlyAWholeRouteFollowsUpAFailure(t *testing.T) {
	p := parallelProject(t)
	c := p.built(contractOf(byMethod("closing", contract.State, contract.Criteria{Path: []string{"requested", "closed"}})))
	for _, failed := range [][]byte{
		passOn("closing", evidence.Grounds{}, caseDoc{"closed", evidence.Passed}, caseDoc{"requested", evidence.Failed}),
		passOn("closing", evidence.Grounds{}, caseDoc{"closed", evidence.Failed}, caseDoc{"requested", evidence.Passed}),
	} {
		p.reviewer.classify(p.ci.upload(c, failed).ok(), record.EnvironmentDrift).ok()
	}
	p.gate(c, staging).held(reason.EvidenceUnresolved)

	p.reviewer.classify(p.ci.upload(c, verdictOn("closing", evidence.Violates)).ok(), record.EnvironmentDrift).ok()
	p.ci.upload(c, passOn("closing", evidence.Grounds{}, caseDoc{"requested", evidence.Passed}, caseDoc{"closed", evidence.Passed})).ok()
	p.gate(c, staging).admitted()
}
