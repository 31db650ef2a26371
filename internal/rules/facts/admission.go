package facts

import (
	"slices"

	"assent/internal/base/lists"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

// ReleaseBy returns the release that follows when an evaluation admits a transition.
func (r *Revision) ReleaseBy(t *record.Transition, e gate.Evaluation) *record.Release {
	release := &record.Release{
		Revision: t.Release.Revision, Transition: t.ID, Candidate: t.Release.Candidate, Environment: t.Environment,
		Artifacts: t.Release.Artifacts, Waivers: len(e.Reasons) - len(e.Open()), Overridden: r.OverrideOf(t.ID) != nil,
		ReportExpected: e.ReportExpected, SameTree: attestedElsewhere(e), Rollback: r.rolledBack(t, e),
		ForgeApprovals: r.ForgeApprovals(t.Environment, e), CarriedApprovals: carriedIn(e),
	}
	for _, c := range e.Checks {
		if from := c.Reused; from != nil {
			release.Reused = append(release.Reused, record.Reuse{Contract: c.Contract, Check: c.Check, Rule: from.Rule, Revision: from.Revision, Evidence: from.Evidence})
		}
	}
	return release
}

// carriedIn returns the approvals of earlier revisions that count in an evaluation, each once.
func carriedIn(e gate.Evaluation) (carried []record.CarriedApproval) {
	seen := map[string]bool{}
	for _, change := range e.Changes {
		for _, a := range change.Approvals {
			if a.From != "" && !seen[a.Review] {
				seen[a.Review] = true
				carried = append(carried, record.CarriedApproval{Review: a.Review, Revision: a.From, Name: a.Name, Email: a.Email})
			}
		}
	}
	return carried
}

// Follows returns the promises, the residuals and the fixes of a release that was just stored. A rollback promises nothing new.
// A record that is not Assent's own says whose it is.
func (r *Revision) Follows(release *record.Release, e gate.Evaluation) []record.Record {
	if release.Rollback != nil {
		return slices.Concat(r.afterRollback(release), r.residuals(release, e), fixes(release, e))
	}
	return slices.Concat(r.promises(release), r.residuals(release, e), fixes(release, e))
}

// Overtakes reports whether admitting one transition ends another that is held. It does unless the held one is the
// newer: by a trusted report of its changes or, for want of one, by having been both submitted and asked for later.
// A rollback ends all that wait, which could undo it unasked, and a held one ends with the release that it is from.
// Both revisions must be there.
func (p *Project) Overtakes(admitted, held *record.Transition) bool {
	contains := func(newer, older *record.Transition) bool {
		r := p.Revision(newer.Release.Revision)
		return slices.ContainsFunc(r.Reports, func(report *record.Report) bool {
			_, passes := report.After(older.Release.Revision)
			return passes && r.distrust(report, held.Environment) == ""
		})
	}
	submitted := func(t *record.Transition) int64 {
		return record.Find(p.Records.Revisions[t.Release.Revision].Candidates, t.Release.Candidate).Entry
	}
	switch {
	case held.Environment != admitted.Environment:
		return false
	case admitted.Rollback != nil || held.Rollback != nil:
		return true
	case contains(held, admitted):
		return false
	default:
		return contains(admitted, held) || held.Entry < admitted.Entry || submitted(held) < submitted(admitted)
	}
}

func (r *Revision) promises(release *record.Release) (made []record.Record) {
	for _, claim := range r.Claims() {
		if history := r.project.Contract(claim.Contract); !history.Retired() && !history.Promised(claim.Version, release.Environment) {
			made = append(made, &record.Promise{
				Contract: claim.Contract, Version: claim.Version, Environment: release.Environment,
				Revision: release.Revision, Release: release.ID, Standing: history.Accepted(claim.Version),
			})
		}
	}
	return made
}

func (r *Revision) residuals(release *record.Release, e gate.Evaluation) (left []record.Record) {
	leave := func(owner access.Actor, rights access.Rights, comment string, override bool, reasons ...reason.Reason) {
		left = append(left, &record.Residual{
			Revision: release.Revision, Transition: release.Transition, Release: release.ID, Environment: release.Environment,
			Override: override, Owner: owner, Rights: rights, Comment: comment, Reasons: reasons,
		})
	}
	for _, why := range e.Reasons {
		if why.Waived {
			last := record.Find(r.Reviews, why.Waivers[len(why.Waivers)-1])
			leave(last.By, last.Rights, last.Comment, false, why)
		}
	}
	if override := r.OverrideOf(release.Transition); override != nil {
		leave(override.By, override.Rights, override.Comment, true, e.Open()...)
	}
	return left
}

// OverrideOf returns the record by which the glass was broken on a transition, or nil.
func (r *Revision) OverrideOf(transition string) *record.Override {
	return lists.Find(r.Overrides, func(override *record.Override) bool { return override.Transition == transition })
}
