package facts

import (
	"slices"

	"assent/internal/model/access"
	"assent/internal/model/record"
)

// Uncounted says why an approval did not count in a decision on its transition, or nothing if it did.
// A decision under earlier rules does not list them, so there it gives what the records still show.
func (p *Project) Uncounted(review *record.Review, d *record.Decision) record.ApprovalFlaw {
	if d.KeepsUncounted() {
		return d.Uncounted[review.ID]
	}
	lasted := func(right access.Right) bool {
		revoked := func(r *record.Revocation) bool { return r.Subject == right.Grant && !r.At.After(d.At) }
		return !right.Expired(d.At) && !slices.ContainsFunc(p.Records.Revocations, revoked)
	}
	switch {
	case review.Revision != "" && !d.SelfReview && p.Revision(review.Revision).authorBy(review, d):
		return record.ApprovalByAuthor
	case review.Bindings != d.Bindings:
		return record.ApprovalOutdated
	case !slices.ContainsFunc(review.Rights, lasted):
		return record.ApprovalGrantEnded
	default:
		return ""
	}
}

// authorBy reports whether a review's maker is an author, and was listed as one by the time of a decision.
func (r *Revision) authorBy(review *record.Review, d *record.Decision) bool {
	return r.WrittenBy(review.By) && slices.ContainsFunc(r.Submissions, func(s *record.Submission) bool {
		return !s.At.After(d.At) && slices.Contains(s.Authors, access.FoldEmail(review.By.Email))
	})
}
