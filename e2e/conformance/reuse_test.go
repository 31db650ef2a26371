package conformance_test

import (
	"slices"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/model/reason"
	"assent/internal/rules/gate"
)

func changedPath(s scene) api.Candidate {
	first := s.ShippedWithInputs()
	c := s.Having(s.Submit(), "totals=2", "dates=1")
	s.WantReused(c, "dates", first)
	s.WantNotReused(c, "totals", gate.NoSource)
	if !s.faulty() {
		s.Passed(c, "totals")
	}

	if held := s.attempt(c, reason.EvidenceMissing); s.faulty() {
		WantEqual(s.T, "the check that waits", TheOnly(s.T, held.Reasons).Check, "totals")
	}
	return c
}

// In the fault, only the change's author says that it is harmless.
func unmentionedDetail(s scene) api.Candidate {
	first, c := s.ShippedWithInputs(), s.Submit(Orders)
	either(s, s.CI, s.Agent).Report(c, s.SinceLive("totals=1", "dates=1")).OK()

	verdict := s.attempt(c, reason.EvidenceMissing, reason.ReportMissing)
	if s.faulty() {
		WantText(s.T, "the reason", verdict.Reasons[0].Message, "not reused, because no report")
		return c
	}
	reused := s.Admin.CheckState(c, Production, "totals").Reused
	WantEqual(s.T, "the rule", reused.Rule, gate.SameInputs)
	WantTrue(s.T, "the lineage leads from the evidence", slices.Contains(verdict.Lineage.Edges, api.Edge{From: TheOnly(s.T, reused.Evidence), To: c.ID, Relation: "reused_for"}))
	WantText(s.T, "a requester's page", s.Requester.SignIn().Open(s.Path("contracts", Orders)).Text(), "Checked on an earlier build")
	reader := s.Reviewer.SignIn()
	for _, page := range []string{verdict.URL, c.Page, s.Path("contracts", Orders), c.Page + "/checks?environment=production"} {
		WantText(s.T, page, reader.Open(page).Text(), "Reused from revision "+api.ShortRevision(first.Revision), "the files it depends on are the same")
	}
	return c
}

func incompleteAnalysis(s scene) api.Candidate {
	const limit = "The adapter is chosen at run time."
	s.ShippedWithInputs()
	c, report := s.Submit(), s.SinceLive("totals=1", "dates=1")
	report.Unresolved = either(s, nil, []string{limit})
	if s.fault == "in-the-authors-report" {
		s.Agent.Report(c, report).OK()
	} else {
		s.CI.Report(c, report).OK()
	}
	s.Having(c, "totals=1", "dates=1") // a later, clean report takes nothing back

	if held := s.attempt(c, reason.EvidenceMissing); s.faulty() {
		s.WantNotReused(c, "totals", gate.Unresolved)
		WantText(s.T, "the page", s.Reviewer.SignIn().Open(held.URL).Text(), "is incomplete", limit)
	}
	return c
}

func unexaminedMerge(s scene) api.Candidate {
	s.Agree(Orders, InFolders("totals", "dates", "export"))
	left := s.Passed(s.Having(s.Submit(Orders), "totals=left", "dates=1", "export=left"), "totals", "dates", "export")
	right := s.Passed(s.Having(s.Submit(Orders), "totals=1", "dates=right", "export=right"), "totals", "dates", "export")
	s.Gate(left, Production).Held(reason.ApprovalRequired)
	s.Gate(right, Production).Held(reason.ApprovalRequired)
	merge := s.Having(s.Submit(Orders), "totals=left", "dates=right", "export=both")
	s.WantReused(merge, "totals", left)
	s.WantReused(merge, "dates", right)
	s.WantNotReused(merge, "export", gate.NoSource)
	if !s.faulty() {
		s.Passed(merge, "export")
	}

	s.attempt(merge, reason.EvidenceMissing)
	return merge
}
