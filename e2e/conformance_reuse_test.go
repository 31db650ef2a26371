package e2e

import (
	"slices"

	"assent/internal/api"
	"assent/internal/model/reason"
	"assent/internal/rules/gate"
)

// shippedWithInputs releases a first revision, with reported inputs for the checks totals and dates.
func (p *project) shippedWithInputs() api.Candidate {
	p.t.Helper()
	first := p.having(p.tested(inFolders("totals", "dates")), "totals=1", "dates=1")
	p.ship(first)
	return first
}

func changedPath(s scene) api.Candidate {
	first := s.shippedWithInputs()
	c := s.having(s.submit(), "totals=2", "dates=1")
	s.wantReused(c, "dates", first)
	s.wantNotReused(c, "totals", gate.NoSource)
	if !s.faulty() {
		s.passed(c, "totals")
	}

	if held := s.attempt(c, reason.EvidenceMissing); s.faulty() {
		wantEqual(s.t, "the check that waits", theOnly(s.t, held.Reasons).Check, "totals")
	}
	return c
}

// In the fault, only the change's author says that it is harmless.
func unmentionedDetail(s scene) api.Candidate {
	first, c := s.shippedWithInputs(), s.submit(orders)
	either(s, s.ci, s.agent).report(c, s.sinceLive("totals=1", "dates=1")).ok()

	verdict := s.attempt(c, reason.EvidenceMissing, reason.ReportMissing)
	if s.faulty() {
		wantText(s.t, "the reason", verdict.Reasons[0].Message, "not reused, because no report")
		return c
	}
	reused := s.admin.checkState(c, production, "totals").Reused
	wantEqual(s.t, "the rule", reused.Rule, gate.SameInputs)
	wantTrue(s.t, "the lineage leads from the evidence", slices.Contains(verdict.Lineage.Edges, api.Edge{From: theOnly(s.t, reused.Evidence), To: c.ID, Relation: "reused_for"}))
	reader := s.requester.signIn()
	for _, page := range []string{verdict.URL, c.Page, s.path("contracts", orders), c.Page + "/checks?environment=production"} {
		wantText(s.t, page, reader.open(page).text(), "Reused from revision "+api.ShortRevision(first.Revision), "the files it depends on are the same")
	}
	return c
}

func incompleteAnalysis(s scene) api.Candidate {
	const limit = "The adapter is chosen at run time."
	s.shippedWithInputs()
	c, report := s.submit(), s.sinceLive("totals=1", "dates=1")
	report.Unresolved = either(s, nil, []string{limit})
	if s.fault == "in-the-authors-report" {
		s.agent.report(c, report).ok()
	} else {
		s.ci.report(c, report).ok()
	}
	s.having(c, "totals=1", "dates=1") // a later, clean report takes nothing back

	if held := s.attempt(c, reason.EvidenceMissing); s.faulty() {
		s.wantNotReused(c, "totals", gate.Unresolved)
		wantText(s.t, "the page", s.reviewer.signIn().open(held.URL).text(), "is incomplete", limit)
	}
	return c
}

func unexaminedMerge(s scene) api.Candidate {
	s.agree(orders, inFolders("totals", "dates", "export"))
	left := s.passed(s.having(s.submit(orders), "totals=left", "dates=1", "export=left"), "totals", "dates", "export")
	right := s.passed(s.having(s.submit(orders), "totals=1", "dates=right", "export=right"), "totals", "dates", "export")
	s.gate(left, production).held(reason.ApprovalRequired)
	s.gate(right, production).held(reason.ApprovalRequired)
	merge := s.having(s.submit(orders), "totals=left", "dates=right", "export=both")
	s.wantReused(merge, "totals", left)
	s.wantReused(merge, "dates", right)
	s.wantNotReused(merge, "export", gate.NoSource)
	if !s.faulty() {
		s.passed(merge, "export")
	}

	s.attempt(merge, reason.EvidenceMissing)
	return merge
}
