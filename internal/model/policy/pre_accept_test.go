package policy

import (
	"strings"
	"testing"
)

const preAcceptRule = "  - {name: routine, template: bug-fix, max_risk: low, sponsor: rita@example.com}\n"

func TestARuleOfAcceptanceVoidsNoApproval(t *testing.T) {
	t.Parallel()
	var digests []string
	for rules, text := range []string{Default, Default + "pre_accept:\n" + preAcceptRule} {
		proposal, err := Parse([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		p, err := Load(proposal.JSON)
		if err != nil || len(p.PreAccepting("bug-fix")) != rules || len(p.PreAccepting("migration")) != 0 {
			t.Fatalf("got %+v, %v", p, err)
		}
		digests = append(digests, p.Environment("production").Digest)
	}
	if digests[0] != digests[1] {
		t.Error("the rule changed the environment's digest")
	}
}

func TestABadRuleOfAcceptanceIsRefused(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{"[0].max_risk", "max_risk: low, ", ""},
		{"[0].template", "bug-fix", `"*"`},
		{"[0].sponsor", "rita@example.com", "rita"},
		{"[0].sponsor", "rita@example.com", `"*@example.com"`},
		{"[1].name", preAcceptRule, preAcceptRule + preAcceptRule},
	} {
		_, err := Parse([]byte(Default + "pre_accept:\n" + strings.Replace(preAcceptRule, c[1], c[2], 1)))
		if err == nil || !strings.Contains(err.Error(), "pre_accept"+c[0]) {
			t.Errorf("with %q: got %v", c[2], err)
		}
	}
}
