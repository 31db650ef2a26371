package policy_test

import (
	"strings"
	"testing"

	"assent/internal/model/policy"
)

func TestARiskierChangeNeverNeedsFewerApprovals(t *testing.T) {
	t.Parallel()
	for _, row := range []struct{ from, to, want string }{
		{"approvals: 1", "approvals: 3", "line 9: environments.production.by_risk.high: a change of high risk would need fewer approvals (2) than one of standard risk (3)"},
		{"low: {approvals: 0}", "low: {approvals: 2}", "line 9: environments.production.by_risk.low: "},
		{"approvals: 1", "approvals: 2", ""},
	} {
		_, err := policy.Parse([]byte(strings.Replace(policy.Default, row.from, row.to, 1)))
		if (err == nil) != (row.want == "") || err != nil && !strings.HasPrefix(err.Error(), row.want) {
			t.Errorf("%s: got %v, want %q", row.to, err, row.want)
		}
	}
}

func TestAStoredPolicyWithFewerApprovalsAtHighRiskStillOpens(t *testing.T) {
	t.Parallel()
	p, err := policy.Load([]byte(`{"environments": {"live": {"approvals": 3, "by_risk": {"high": {"approvals": 2}}}}}`))
	if err != nil || p.Environment("live").ApprovalsFor("high") != 2 {
		t.Errorf("got %v, %v", p, err)
	}
}
