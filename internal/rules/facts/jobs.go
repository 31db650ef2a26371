package facts

import (
	"slices"

	"assent/internal/model/access"
	"assent/internal/model/record"
)

// JobOn returns a CI job's rights as they hold for this revision, given the commit that its token names.
//
// A grant vouches for that commit, and for those that earlier jobs under it have vouched for, so that a later
// job can look at what is live. On any other revision it gives the lowest grade, unless it says any_revision.
func (r *Revision) JobOn(job access.Member, commit string) access.Member {
	if commit == "" || commit == r.Name {
		return job
	}
	job.Rights = slices.Clone(job.Rights)
	for i, right := range job.Rights {
		if !right.Posts() || record.Find(r.project.Records.Grants, right.Grant).AnyRevision || r.vouchedUnder(right.Grant) {
			continue
		}
		job.Rights[i].OtherRevision = true
		if right.Role == access.Verifier {
			job.Rights[i].Grade = access.SelfReported
		}
	}
	return job
}

func (r *Revision) vouchedUnder(grant string) bool {
	under := func(rights access.Rights) bool {
		return slices.ContainsFunc(rights.Strongest(), func(right access.Right) bool { return right.Grant == grant && !right.OtherRevision })
	}
	return slices.ContainsFunc(r.Reports, func(report *record.Report) bool { return under(report.Rights) }) ||
		slices.ContainsFunc(r.Evidence, func(e *record.Evidence) bool { return under(e.Rights) || e.Poster != nil && under(e.Poster.Rights) })
}
