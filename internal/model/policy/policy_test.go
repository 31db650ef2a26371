package policy_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"assent/internal/base/problem"
	"assent/internal/model/contract"
	"assent/internal/model/policy"
	"assent/internal/model/reason"
)

func load(t *testing.T, text string) *policy.Policy {
	t.Helper()
	proposal, err := policy.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	loaded, err := policy.Load(proposal.JSON)
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

func only(t *testing.T, settings string) *policy.Environment {
	t.Helper()
	return load(t, "environments:\n  live: "+settings).Environment("live")
}

func TestEffectiveValues(t *testing.T) {
	t.Parallel()
	standard := load(t, policy.Default)
	if fmt.Sprint(standard.Names) != "[staging production]" || standard.Environment("other") != nil {
		t.Errorf("got %v", standard.Names)
	}
	for _, row := range []struct {
		e    *policy.Environment
		want string
	}{
		{standard.Environment("staging"), "self_reported 0/0/0 standard 7d 30d glass=false self=false waives=true"},
		{standard.Environment("production"), "deterministic 0/1/2 standard 7d 30d glass=true self=false waives=true"},
		{only(t, ""), "deterministic 1/1/1 standard 7d 30d glass=false self=false waives=false"},
		{only(t, "{approvals: 3, by_risk: {low: {}}, hold_ttl: 1h}"), "deterministic 3/3/3 standard 7d 1h glass=false self=false waives=false"},
	} {
		e := row.e
		got := fmt.Sprintf("%s %d/%d/%d %s %s %s glass=%v self=%v waives=%v", e.MinGrade,
			e.ApprovalsFor(contract.Low), e.ApprovalsFor(contract.Standard), e.ApprovalsFor(contract.High),
			e.UnclaimedRisk, e.ApprovalTTL, e.HoldTTL, e.BreakGlass, e.SelfReview, e.Waives("evidence_missing"))
		if got != row.want {
			t.Errorf("got %s, want %s", got, row.want)
		}
	}
}

func TestNoPolicyWaivesWhatReviewCannotClear(t *testing.T) {
	t.Parallel()
	e := only(t, `{waivable: ["*"]}`)
	for code, want := range map[reason.Code]bool{
		"evidence_violated": false, "reviewer_rejected": false, "no_contract": false, "question_open": false, "clause_unaccepted": false,
		"capability_unsupported": false, "authority_lapsed": false, "approval_required": false,
		"contract_superseded": true, "evidence_conflict": true, "prior_environment": true, "rule_failed": true,
	} {
		if e.Waives(code) != want {
			t.Errorf("%s: want %v", code, want)
		}
	}
}

func TestCapabilitiesTakeBothForms(t *testing.T) {
	t.Parallel()
	if e := only(t, "{capabilities: [a, {name: b, enforced_by: c}]}"); !e.Enforces("a") || !e.Enforces("b") || e.Enforces("c") {
		t.Errorf("got %+v", e.Capabilities)
	}
}

func TestRefusalsNameTheLine(t *testing.T) {
	t.Parallel()
	const live = "environments:\n  live:\n    "
	for _, row := range []struct{ text, want string }{
		{"environments: {}", "line 1: environments: a policy needs at least one"},
		{"environments:\n  a:\n  api-*:", "line 3: environments.api-*: "},
		{live + "approval: 1", "line 3: environments.live.approval: there is no such field"},
		{live + "min_grade: best", "line 3: environments.live.min_grade: "},
		{live + "approvals: -1\n    by_risk: {low: {}}", "line 3: environments.live.approvals: "},
		{live + "by_risk:\n      huge: {approvals: 1}", "line 4: environments.live.by_risk.huge: "},
		{live + "by_risk:\n      low:\n        approvals: -1", "line 5: environments.live.by_risk.low.approvals: "},
		{live + "unclaimed_risk: none", "line 3: environments.live.unclaimed_risk: "},
		{live + "approval_ttl: 7", "line 3: environments.live.approval_ttl: "},
		{live + "waivable: [evidnce_*]", "line 3: environments.live.waivable: "},
		{live + "capabilities: [{enforced_by: a}]", "line 3: environments.live.capabilities[0]: "},
		{live + "after: nowhere", "line 3: environments.live.after: the policy has no"},
		{live + "after: live", "line 3: environments.live.after: this leads back"},
		{"environments:\n  a: {after: b}\n  b: {after: c}\n  c: {after: b}", "line 3: environments.b.after: this leads back"},
		{live + "rules:\n    - name: r\n      expr: risk ==", "line 5: environments.live.rules[0].expr: "},
		{live + "rules: [{name: r, expr: risk}]", "line 3: environments.live.rules[0].expr: "},
		{live + "rules: [{name: r, expr: candidate.colour == 1}]", "line 3: environments.live.rules[0].expr: "},
		{live + "rules:\n    - {name: r, expr: true}\n    - {name: r, expr: true}", "line 5: environments.live.rules[1].name: "},
	} {
		if _, err := policy.Parse([]byte(row.text)); !problem.Is(err, problem.Invalid) || !strings.HasPrefix(err.Error(), row.want) {
			t.Errorf("%q: got %v, want %s", row.text, err, row.want)
		}
	}
}

// Stored approvals and evidence are bound to these digests, so the JSON beneath them never changes.
func TestDigestsArePinned(t *testing.T) {
	t.Parallel()
	const bare = `{"approval_ttl":"7d","approvals":1,"hold_ttl":"30d","min_grade":"deterministic","unclaimed_risk":"standard"}`
	full := only(t, `{attributes: {pg: 17.10}, by_risk: {high: {approvals: 2}}, waivable: [rule_failed, evidence_*], break_glass: true,
    self_review: true, capabilities: [c], rules: [{name: r, expr: "true", message: m}]}`)
	for _, row := range []struct{ got, canonical string }{
		{only(t, "").Digest, bare},
		{only(t, "{approvals: 1, approval_ttl: 168h, waivable: [], x-note: hello}").Digest, bare},
		{load(t, "environments: {live: {}, next: {after: live}}").Environment("live").Digest, bare},
		{only(t, "").AttributesDigest, `{}`},
		{full.AttributesDigest, `{"pg":"17.10"}`},
		{full.Digest, `{"approval_ttl":"7d","approvals":1,"attributes":{"pg":"17.10"},"break_glass":true,"by_risk":{"high":{"approvals":2}},` +
			`"capabilities":[{"name":"c"}],"hold_ttl":"30d","min_grade":"deterministic","rules":[{"expr":"true","message":"m","name":"r"}],` +
			`"self_review":true,"unclaimed_risk":"standard","waivable":["evidence_*","rule_failed"]}`},
	} {
		if row.got != fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(row.canonical))) {
			t.Errorf("%s is not the digest of %s", row.got, row.canonical)
		}
	}
}
