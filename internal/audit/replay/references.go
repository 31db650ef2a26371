package replay

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"assent/internal/model/record"
)

// refers requires what a record names to have come before it, and to be of the revision under which
// it is filed: a failure that was filed under another would be read by no decision.
func (r *Replay) refers(rec record.Record) error {
	switch rec := rec.(type) {
	case *record.Policy:
		last := cmp.Or(r.all.Policy, &record.Policy{})
		return next(rec.Version, last.Version)
	case *record.Version:
		return next(rec.Number, len(cmp.Or(r.all.Contracts[rec.Contract], &record.Contract{}).Versions))
	case *record.Question:
		return r.versions(record.Claim{Contract: rec.Contract, Version: rec.Version})
	case *record.Answer:
		return names(r, rec.Question, func(q *record.Question) bool { return q.Contract == rec.Contract })
	case *record.Closure:
		return names(r, rec.Question, func(q *record.Question) bool { return q.Contract == rec.Contract })
	case *record.Commitment:
		return r.versions(record.Claim{Contract: rec.Contract, Version: rec.Version})
	case *record.Decline:
		return r.versions(record.Claim{Contract: rec.Contract, Version: rec.Version})
	case *record.Ruling:
		return r.versions(record.Claim{Contract: rec.Contract, Version: rec.Version})
	case *record.Agreement:
		return r.versions(record.Claim{Contract: rec.Contract, Version: rec.Version})
	case *record.Retirement:
		return r.versions(record.Claim{Contract: rec.Contract, Version: rec.Version})
	case *record.Decision:
		return names(r, rec.Transition, exists[*record.Transition])
	case *record.Ending:
		return names(r, rec.Transition, exists[*record.Transition])
	case *record.Resolution:
		return names(r, rec.Residual, exists[*record.Residual])
	default:
		return cmp.Or(r.refersInRevision(rec), r.refersInRun(rec))
	}
}

func (r *Replay) refersInRevision(rec record.Record) error {
	candidate := func(id, revision string) error {
		return names(r, id, func(c *record.Candidate) bool { return c.Revision == revision })
	}
	upload := func(id, revision string) error {
		return names(r, id, func(e *record.Evidence) bool { return e.Revision == revision })
	}
	transition := func(id, revision string) error {
		return names(r, id, func(t *record.Transition) bool { return t.Release.Revision == revision })
	}
	release := func(id, revision string) error {
		return names(r, id, func(l *record.Release) bool { return l.Revision == revision })
	}
	switch rec := rec.(type) {
	case *record.Submission:
		return cmp.Or(candidate(rec.Candidate, rec.Revision), r.versions(rec.Claims...), r.versions(rec.Keeps...))
	case *record.Evidence:
		return candidate(rec.Candidate, rec.Revision)
	case *record.Reading:
		return upload(rec.Evidence, rec.Revision)
	case *record.Classification:
		return upload(rec.Evidence, rec.Revision)
	case *record.Report:
		return candidate(rec.Candidate, rec.Revision)
	case *record.Paths:
		return names(r, rec.Report, func(report *record.Report) bool { return report.Revision == rec.Revision })
	case *record.Impact:
		return cmp.Or(candidate(rec.Candidate, rec.Revision), r.versions(record.Claim{Contract: rec.Contract, Version: rec.Version}))
	case *record.Assessment:
		return names(r, rec.Impact, func(i *record.Impact) bool { return i.Revision == rec.Revision })
	case *record.Transition:
		switch rec.Type {
		case record.ToRelease:
			if record.SnapshotOf(rec.Release.Revision) != "" {
				return errors.New("it asks to release a snapshot of uncommitted work")
			}
			return candidate(rec.Release.Candidate, rec.Release.Revision)
		case record.ToEffect:
			return nil
		default:
			return fmt.Errorf("it is of the unknown type %.40q", rec.Type)
		}
	case *record.Request:
		return transition(rec.Transition, rec.Revision)
	case *record.Review:
		return names(r, rec.Transition, func(t *record.Transition) bool {
			return t.Release.Revision == rec.Revision && t.Environment == rec.Environment
		})
	case *record.Retraction:
		return transition(rec.Transition, rec.Revision)
	case *record.Override:
		return transition(rec.Transition, rec.Revision)
	case *record.Deployment:
		return release(rec.Release, rec.Revision)
	case *record.Withdrawal:
		return release(rec.Release, rec.Revision)
	case *record.Restoration:
		return release(rec.Release, rec.Revision)
	default:
		return nil
	}
}

func (r *Replay) refersInRun(rec record.Record) error {
	switch rec := rec.(type) {
	case *record.Run:
		if rec.Root != rec.Line()[0] {
			return errors.New("its root is not the first run of its family")
		}
		if len(rec.Ancestors) == 0 {
			return r.versions(rec.Claims...)
		}
		return cmp.Or(r.versions(rec.Claims...), names(r, rec.Parent(), func(parent *record.Run) bool { return slices.Equal(parent.Line(), rec.Ancestors) }))
	case *record.Step:
		return names(r, rec.Run, exists[*record.Run])
	case *record.Confirmation:
		return names(r, rec.Run, exists[*record.Run])
	case *record.Effect:
		return names(r, rec.Run, exists[*record.Run])
	case *record.Lapse:
		return names(r, rec.Effect, exists[*record.Effect])
	case *record.Dispatch:
		return names(r, rec.Effect, exists[*record.Effect])
	case *record.Observation:
		if e := r.all.Work.Effects[rec.Effect]; e == nil || e.Dispatch == nil {
			return fmt.Errorf("it is about the effect %.120q, which was not dispatched", rec.Effect)
		}
	}
	return nil
}

func names[R record.Record](r *Replay, id string, fits func(R) bool) error {
	switch found, ok := r.ids[id].(R); {
	case !ok:
		return fmt.Errorf("it names the %s %.120q, and no such record comes before it", record.KindOf(found), id)
	case !fits(found):
		return fmt.Errorf("it names %s, which is about something else", name(found))
	}
	return nil
}

func exists[R record.Record](R) bool { return true }

func (r *Replay) versions(claims ...record.Claim) error {
	for _, claim := range claims {
		if c := r.all.Contracts[claim.Contract]; c == nil || claim.Version < 1 || claim.Version > len(c.Versions) {
			return fmt.Errorf("it names the version %.120q, and no such record comes before it", claim)
		}
	}
	return nil
}

func next(number, last int) error {
	if number != last+1 {
		return fmt.Errorf("it is version %d, where version %d is due", number, last+1)
	}
	return nil
}
