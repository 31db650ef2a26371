package gate_test

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"assent/internal/model/access"
	"assent/internal/rules/gate"
)

// BenchmarkEvaluate compares Evaluate with OPA on the same facts, and with itself on ten times as
// many. GATE_PEER names another Rego file to compare with.
func BenchmarkEvaluate(b *testing.B) {
	var small float64
	b.Run("100", func(b *testing.B) {
		f := awaitingApproval(100)
		peer := opaTime(b, f)
		small = evaluateTime(b, f)
		b.ReportMetric(peer/small, "times-OPA's-speed")
		if peer < 20*small {
			b.Errorf("Evaluate is %.1f times as fast as OPA, want 20", peer/small)
		}
	})
	b.Run("1000", func(b *testing.B) {
		growth := evaluateTime(b, awaitingApproval(1000)) / small
		b.ReportMetric(growth, "times-the-time-of-100")
		if small > 0 && growth > 15 {
			b.Errorf("ten times the obligations take %.1f times as long", growth)
		}
	})
}

func awaitingApproval(obligations int) *gate.Facts {
	f := passing(obligations)
	needing(1)(f)
	return f
}

func evaluateTime(b *testing.B, f *gate.Facts) float64 {
	b.Helper()
	b.ReportAllocs()
	var e gate.Evaluation
	for b.Loop() {
		e = gate.Evaluate(f, now)
	}
	if got := verdict(e); got != "held approval_required" {
		b.Fatalf("the facts are %s", got)
	}
	return float64(b.Elapsed().Nanoseconds()) / float64(b.N)
}

// opaTime returns the nanoseconds that OPA spends evaluating the facts, once they are parsed.
func opaTime(b *testing.B, f *gate.Facts) float64 {
	b.Helper()
	input := filepath.Join(b.TempDir(), "input.json")
	if err := os.WriteFile(input, opaInput(b, f), 0o600); err != nil {
		b.Fatal(err)
	}
	opa := func(args ...string) []byte {
		args = append(args, "--data", cmp.Or(os.Getenv("GATE_PEER"), "testdata/peer.rego"), "--input", input, "data.gate.decision")
		out, err := exec.CommandContext(b.Context(), "opa", args...).Output()
		if err != nil {
			b.Fatalf("running opa, which `make bench` installs: %v\n%s", err, out)
		}
		return out
	}
	if got, want := strings.TrimSpace(string(opa("eval", "--format", "raw"))), `{"admitted":false,"reasons":[{"code":"approval_required"}]}`; got != want {
		b.Fatalf("OPA decides %s, want %s", got, want)
	}
	var result struct {
		Extra struct {
			Evaluation float64 `json:"histogram_timer_rego_query_eval_ns_mean"`
		}
	}
	if err := json.Unmarshal(opa("bench", "--format", "json"), &result); err != nil || result.Extra.Evaluation == 0 {
		b.Fatalf("reading what opa bench measured: %v", err)
	}
	return result.Extra.Evaluation
}

func opaInput(b *testing.B, f *gate.Facts) []byte {
	b.Helper()
	type item struct {
		ID       string `json:"id"`
		Digest   string `json:"digest"`
		MinCases int    `json:"min_cases,omitempty"`
	}
	type result struct {
		Check    string       `json:"check_digest"`
		Revision string       `json:"revision"`
		Grade    access.Grade `json:"grade"`
		Passed   []string     `json:"passed"`
		Failed   []string     `json:"failed"`
	}
	input := struct {
		Revision    string          `json:"revision"`
		Authors     []string        `json:"authors"`
		Approvals   []item          `json:"approvals"`
		Policy      json.RawMessage `json:"policy"`
		Clauses     []item          `json:"clauses"`
		Commitments []item          `json:"commitments"`
		Checks      []item          `json:"checks"`
		Results     []result        `json:"results"`
	}{
		Revision: strings.Repeat("a", 40), Authors: []string{"author@example.com"}, Approvals: []item{},
		Policy: []byte(`{"min_grade": "deterministic", "approvals": 1}`),
	}
	for _, clause := range f.Contracts[0].Clauses {
		input.Clauses = append(input.Clauses, item{ID: clause.ID, Digest: clause.Digest})
	}
	input.Commitments = input.Clauses
	for _, check := range f.Contracts[0].Checks {
		input.Checks = append(input.Checks, item{check.ID, check.Digest, check.MinCases})
		for _, r := range check.Results {
			input.Results = append(input.Results, result{r.Check, input.Revision, r.Grade, r.Passed, []string{}})
		}
	}
	data, err := json.Marshal(input)
	if err != nil {
		b.Fatal(err)
	}
	return data
}
