package facts_test

import (
	"strings"
	"testing"

	lt "assent/internal/audit/ledgertest"
	"assent/internal/rules/facts"
	"assent/internal/rules/gate"
)

func TestEarlierRulesKeepTheirControlPlane(t *testing.T) {
	l, c := tested(t)
	tester(l).Report(c, lt.Change{Paths: []string{workflow, ".mcp.json"}})
	subject := facts.SubjectOf(c.Request(production).Record)
	guarded := func(rules int) string {
		return strings.Join(l.BuildUnder(subject, rules).Diff.ControlPlane.First, " ")
	}
	want(t, "under today's rules", guarded(gate.RulesVersion), workflow+" .mcp.json")
	want(t, "under rules 3", guarded(3), workflow)
	want(t, "under today's again", guarded(gate.RulesVersion), workflow+" .mcp.json")
}
