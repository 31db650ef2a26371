package conformance_test

import (
	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
)

func undecidedData(s scene) api.Candidate {
	c := s.Built(ContractOf(ByMethod("speed", contract.Data, contract.Criteria{Expr: "data.p95 < 200"})))
	file := map[string]string{
		"":               `{"p95": 150.5}`,
		"missing-field":  `{"p99": 150.5}`,
		"stated-verdict": `{"results": [{"contract": "` + Orders + `", "check": "speed", "verdict": "satisfies"}]}`,
	}[s.fault]
	s.CI.Upload(c, []byte(file), "check=speed").OK()
	s.attempt(c, reason.EvidenceUnresolved)
	return c
}
