package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

func (p *project) try(text string) api.PolicyPreview {
	p.t.Helper()
	return post[api.PolicyPreview](p.admin, "/policy/preview", api.TryPolicy{Document: api.TextDocument(text)}).answers(http.StatusOK)
}

// wantOutcomes requires the changes of outcome, newest first, each with the codes that it adds.
func wantOutcomes(t *testing.T, what string, preview api.PolicyPreview, want ...string) {
	t.Helper()
	var got []string
	for _, d := range preview.Decisions {
		if d.Was != d.WouldBe {
			got = append(got, fmt.Sprintf("%s>%s%v", d.Was, d.WouldBe, openCodes(d.Added)))
		}
	}
	wantList(t, what, got, want...)
	wantEqual(t, "the count for "+what, preview.Outcomes.Count, len(want))
}

func TestAPolicyThatAsksTheSameChangesNoDecision(t *testing.T) {
	p := parallelProject(t)
	knownHistory(p)
	p.revoke(p.reviewer)
	entries, preview := len(p.ledger()), p.try(policyWith("require_report: false", "hold_ttl: 29d"))
	wantEqual(t, "the decisions tried", preview.Outcomes.Of, 12)
	wantEqual(t, "those changed, though the digest is another and the reviewer has left", len(preview.Decisions), 0)
	wantEqual(t, "the ledger's entries", len(p.ledger()), entries)
}

func TestAPreviewFindsWhatAPolicyWouldHaveChanged(t *testing.T) {
	p := parallelProject(t)
	c := p.tested(promising("totals"))
	p.ship(c)
	p.ci.upload(c, failing("totals")).ok() // after the decision, so it must not count
	wantOutcomes(t, "no approval", p.try(policyWith("approvals: 0")), "held>admitted[]")
	wantOutcomes(t, "two approvals", p.try(policyWith("approvals: 2")), "admitted>held[approval_required]")
	wantOutcomes(t, "staging first", p.try(policyWith("after: staging")), "admitted>held[prior_environment]")
	wantOutcomes(t, "no production", p.try("environments: {staging: {}}"), "admitted>cancelled[]", "held>cancelled[]")
	wantEqual(t, "holds with other reasons", p.try(policyWith("after: staging")).Reasons.Count, 1)

	p.setProduction("approvals: 2")
	wantTrue(t, "the policy in force is said to do the same", p.try(policyWith("approvals: 2")).Decisions[0].Already)
	p.reviewer.approve(p.ci.request(p.passed(p.submit(), "totals"), production).held(reason.ApprovalRequired)).held(reason.ApprovalRequired)
	wantOutcomes(t, "one approval again", p.try(policyWith()), "held>admitted[]")
}

func TestAPreviewKeepsExceptionsOnlyWhereThePolicyWould(t *testing.T) {
	p := parallelProject(t)
	p.reviewer.waive(untestedHold(p), reason.EvidenceMissing).admitted()
	p.member("oncall", access.Deployer).override(p.ci.request(p.passed(p.submit(), "totals"), production).held(reason.ApprovalRequired)).hasStatus(record.Admitted)
	wantOutcomes(t, "no waivers", p.try(policyWith("waivable: []")), "admitted>held[evidence_missing]")
	wantOutcomes(t, "no glass", p.try(policyWith("break_glass: false")), "admitted>held[approval_required]")
	wantOutcomes(t, "a reason that nobody saw", p.try(policyWith("after: staging")), "admitted>held[prior_environment]", "admitted>held[prior_environment]")
}

func TestAPreviewLooksAtRevisionsThatTheDecisionDidNot(t *testing.T) {
	p := parallelProject(t)
	p.ci.upload(p.built(promising("totals")), failing("totals"), asControl).ok()
	p.ship(p.passed(p.submit(orders), "totals"))
	wantOutcomes(t, "controls, with one on an earlier revision", p.try(policyWith("negative_controls: true")))

	without := newProject(t)
	without.ship(without.tested(promising("totals")))
	wantOutcomes(t, "controls, with none", without.try(policyWith("negative_controls: true")), "admitted>held[control_missing]")
}

func TestAnAdminTriesAPolicyAndThenSavesIt(t *testing.T) {
	p := parallelProject(t)
	p.ship(p.tested(promising("totals")))
	v := p.admin.signIn()
	editor := v.open(p.path("policy"))
	wantText(t, "the editor", editor.html, `formaction="`+p.path("policy", "preview")+`"`)
	try := func(from webPage, text string) webPage {
		return v.post(p.path("policy", "preview"), from.form("/policy").set("document", text).fields)
	}
	shown := try(editor, policyWith("approvals: 2")).answers(http.StatusCreated)
	wantText(t, "the preview", shown.text(), "outcome of 1 of the last 2 decisions", "Would be held", "2 reviewers must approve")
	wantEqual(t, "the version after trying", get[api.Policy](p.admin, "/policy").ok().Version, 1)

	mistaken := try(shown, policyWith("approvals: many")).answers(http.StatusUnprocessableEntity)
	wantText(t, "what stays typed", mistaken.form("/policy").fields.Get("document"), "approvals: many")
	shown.form("/policy").submit().answers(http.StatusSeeOther)
	wantText(t, "what was saved", get[api.Policy](p.admin, "/policy").ok().YAML, "approvals: 2")
}
