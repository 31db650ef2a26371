package api_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/evidence"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

func TestControlIsNeitherAPassNorAFailure(t *testing.T) {
	p := ParallelProject(t)
	c := p.Built(ContractOf(TestedBy("totals"), InWords("tone")))
	p.Requester.Upload(c, VerdictOn("tone", evidence.Violates), AsControl).Refused(problem.Invalid)
	p.Requester.Upload(c, VerdictOn("tone", evidence.Satisfies)).OK()
	WantText(t, "the warning", TheOnly(t, p.CI.Upload(c, Passing("totals"), AsControl).OK().Warnings), "does not show")
	report := Failing("totals", "unrelated")
	control := p.CI.Upload(c, report, AsControl).OK()
	WantEqual(t, "the stage", p.Gate(c, Staging).Held(reason.EvidenceMissing).Stage, gate.Implemented)

	WantTrue(t, "no failure is stray", control.Control && !slices.ContainsFunc(control.Failures, func(f api.Failure) bool { return f.Unmatched }))
	p.Reviewer.Classify(control, record.TestDefect).Refused(problem.Conflict)
	WantEqual(t, "failing uploads", len(ListOf[api.Evidence](p.CI, "/candidates/"+c.ID+"/evidence?verdict=violates")), 0)
	released := p.Ship(p.Passed(c, "totals"))
	WantTrue(t, "the lineage has no failure", !slices.ContainsFunc(released.Lineage.Nodes, func(n api.Node) bool { return n.State == api.NodeFailed }))
	WantText(t, "its page", p.Reviewer.SignIn().Open(control.URL).Answers(200).Text(), "This is a control", "Caught the fault")

	WantTrue(t, "the same bytes as a real run are no repeat", p.CI.Upload(c, report).OK().ID != control.ID)
	p.Gate(c, Staging).Held(reason.EvidenceConflict, reason.FailuresUnmatched)
}

func TestControlStandsForLaterRevisions(t *testing.T) {
	p := ParallelProject(t)
	p.SetProduction("negative_controls: true")
	older, first, prober := p.Tested(Promising("totals")), p.Submit(Orders), p.Verifier(access.Deterministic)
	later := p.Passed(p.Submit(Orders), "totals")
	asked := p.CI.Request(later, Production).Held(reason.ControlMissing, reason.ApprovalRequired)
	control := prober.Upload(first, Failing("totals"), AsControl).OK()

	asked = p.Reload(asked).Held(reason.ApprovalRequired)
	WantEqual(t, "the control", *asked.Checks[0].Control, gate.Control{Evidence: control.ID, Caught: true, Revision: first.Revision})
	WantTrue(t, "it is in the lineage", slices.Contains(asked.Lineage.Edges, api.Edge{From: control.ID, To: later.ID, Relation: "stands_for"}))
	WantText(t, "the page", p.Reviewer.SignIn().Open(asked.URL).Text(), "Caught a deliberate fault back at revision "+api.ShortRevision(first.Revision))
	p.Gate(older, Production).Held(reason.ControlMissing, reason.ApprovalRequired)

	blind := p.Passed(p.Submit(Orders), "totals")
	p.Agent.Upload(blind, Passing("totals"), AsControl).OK()
	p.Gate(blind, Production).Held(reason.ApprovalRequired)
	p.CI.Upload(blind, Passing("totals"), AsControl).OK()
	p.Gate(blind, Production).Held(reason.ControlInsensitive, reason.ApprovalRequired)
	p.Gate(p.Passed(p.Submit(Orders), "totals"), Production).Held(reason.ControlInsensitive, reason.ApprovalRequired)

	p.Admin.Delete("/tokens/" + prober.ID + "?compromised=true").Answers(204)
	p.Reload(asked).Held(reason.ControlMissing, reason.ApprovalRequired)

	p.CI.Upload(blind, Failing("totals"), AsControl).OK()
	p.Agree(Orders, ContractOf(TestedBy("totals").Saying("Totals leave out tax.")))
	p.Gate(p.Passed(p.Submit(Orders), "totals"), Production).Held(reason.ControlMissing, reason.ApprovalRequired)
}

func TestVanishedCasesAreThoseOfTheLastReleaseThatStands(t *testing.T) {
	p := ParallelProject(t)
	p.SetProduction("watch_cases: true")
	first := p.Passed(p.Built(Promising("totals", "dates")), "totals a", "totals b", "dates")
	p.Agent.Upload(first, Passing("totals on my machine")).OK()
	p.Ship(first)
	second := p.Passed(p.Submit(), "totals a", "dates")
	p.Agent.Upload(second, Passing("totals b")).OK()
	asked := p.CI.Request(second, Production).Held(reason.CasesVanished, reason.ApprovalRequired)
	WantList(t, "the cases", ReasonWith(t, asked.Reasons, reason.CasesVanished).Cases, "totals b")
	released := p.Reviewer.Approve(asked).Admitted()
	WantEqual(t, "asking again", p.CI.Request(second, Production).Admitted().ID, released.ID)

	p.Agree(Orders, Promising("totals"))
	third := p.Submit(Orders)
	p.Gate(third, Production).Held(reason.EvidenceMissing, reason.ApprovalRequired)
	asked = p.CI.Request(p.Passed(third, "totals a"), Production).Held(reason.ApprovalRequired)
	p.CI.WithdrawRelease(released.Release).OK()
	p.Reload(asked).Held(reason.CasesVanished, reason.ApprovalRequired)
}

func TestIndependentReviewIsOfThisVeryRevision(t *testing.T) {
	p := ParallelProject(t)
	p.SetProduction("independent_review: true")
	tested := p.Tested(Promising("dates"))
	missing := p.Reviewer.Approve(p.CI.Request(tested, Production).OK()).Held(reason.IndependentReviewMissing)
	WantText(t, "the way out", missing.Reasons[0].Remedy, "revmux", "add a commitment")

	first := p.Built(ContractOf(InWords("totals")))
	attest(p.Requester, first, evidence.Satisfies).OK()
	p.Ship(first)

	later := writtenBy(p, p.Submit(), p.Email("requester"))
	attest(p.Requester, later, evidence.Satisfies).OK()
	asked := p.CI.Request(later, Production).Held(reason.IndependentReviewMissing, reason.ApprovalRequired)
	page := p.Reviewer.SignIn().Open(asked.URL)
	WantTrue(t, "the page offers to check it", strings.Contains(page.Text(), "I have checked this myself"))
	attest(p.Reviewer, later, evidence.Satisfies).OK()
	p.Reload(asked).Held(reason.ApprovalRequired)
}

func TestCleanRevmuxRunIsAnIndependentReview(t *testing.T) {
	p := ParallelProject(t)
	p.SetProduction("independent_review: true")
	run := func(reported int, findings string) []byte {
		return fmt.Appendf(nil, `{"sources": {"expected": 2, "reported": %d}, "findings": [%s]}`, reported, findings)
	}
	c, second := p.Tested(Promising("totals")), p.Verifier(access.SeparateContext)
	asked := p.Reviewer.Approve(p.CI.Request(c, Production).OK()).Held(reason.IndependentReviewMissing)
	p.Agent.Upload(c, run(2, "")).OK()
	second.Upload(c, run(1, "")).OK()
	p.Reload(asked).Held(reason.IndependentReviewMissing)

	found := second.Upload(c, run(2, `{"severity": "major", "title": "The sum overflows.", "file": "sum.go", "line": 3}`)).OK()
	second.Upload(c, run(2, "")).OK()
	asked = p.Reload(asked).Held(reason.IndependentReviewMissing)
	WantList(t, "what to classify", asked.Reasons[0].Evidence, found.ID)
	WantList(t, "the reviewer's inbox", p.Reviewer.Inbox(), api.ToReview)
	p.Reviewer.SignIn().Open(asked.URL).Form("/classifications").Set("class", string(record.VerifierDefect)).Set("reason", "It cannot overflow.").Submit().Confirm().Answers(303)
	p.Reload(asked).Admitted()
}
