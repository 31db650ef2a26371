package policy_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"assent/internal/model/contract"
	"assent/internal/model/policy"
)

func TestRules(t *testing.T) {
	t.Parallel()
	full := policy.Input{
		Candidate: policy.Candidate{ID: "c1", Revision: "abc", Subject: "Fix", URL: "https://example.com", Authors: []string{"ada@example.com"},
			Contracts: []string{"reports"}, Capabilities: []string{"net"}, Assumptions: map[string]string{"model": "m1"}},
		Artifacts: map[string]string{"image": "sha256:1"}, Environment: only(t, "{attributes: {region: eu}}"),
		Risk: contract.High, Now: time.Date(2027, 1, 1, 23, 30, 0, 0, time.UTC),
	}
	bare := policy.Input{Environment: only(t, "")}
	elsewhere := policy.Input{Environment: bare.Environment, Now: full.Now.In(time.FixedZone("east", 3600))}
	for _, row := range []struct {
		in         policy.Input
		expr, want string
	}{
		{full, `candidate.id + candidate.revision + candidate.subject == "c1abcFix" && candidate.url.startsWith("https:")`, "true <nil>"},
		{full, `candidate.authors.all(a, a.endsWith("@example.com")) && "reports" in candidate.contracts`, "true <nil>"},
		{full, `candidate.capabilities == ["net"] && candidate.assumptions.model == "m1"`, "true <nil>"},
		{full, `environment == "live" && attributes.region == "eu" && artifacts.image == "sha256:1"`, "true <nil>"},
		{full, `now.getDayOfWeek() == 5 && now.getHours("Europe/Berlin") == 0`, "true <nil>"},
		{elsewhere, `now.getHours() == 23 && string(now) == "2027-01-01T23:30:00Z"`, "true <nil>"},
		{full, `risk != "high"`, "false <nil>"},
		{bare, `size(candidate.authors) + size(artifacts) + size(attributes) == 0 && !has(candidate.assumptions.model)`, "true <nil>"},
		{bare, `candidate.assumptions.model != "m2"`, "false no such key"},
		{full, `attributes["zone"] != "a"`, "false no such key"},
		{full, `dyn(risk)`, "false it gave something other"},
		{full, `nonsense`, "false undeclared reference"},
		{full, strings.Repeat("[0,1,2,3,4,5,6,7,8,9].all(i, ", 10) + "true" + strings.Repeat(")", 10), "false operation cancelled: actual cost limit"},
	} {
		holds, err := policy.Rule{Expr: row.expr}.Holds(row.in)
		if got := fmt.Sprint(holds, err); !strings.HasPrefix(got, row.want) {
			t.Errorf("%s: got %s, want %s", row.expr, got, row.want)
		}
	}
}
