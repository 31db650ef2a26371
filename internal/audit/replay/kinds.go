package replay

import (
	"cmp"
	"errors"

	"assent/internal/model/access"
	"assent/internal/model/record"
)

// checks is what replay asks of one record besides its place in the ledger. A nil says that there is nothing to object to.
type checks struct {
	// references is nil if what it names came before it, and is of the revision under which it is filed:
	// a failure that was filed under another would be read by no decision.
	references error
	// rights is nil if its maker held the rights that it cites, and they have the role that it takes.
	rights error
	// rules asks the rules again, for a record that holds their answer. It runs only once all else fits.
	rules func() error
}

var errUnlisted = errors.New("replay does not know how to check this kind of record")

// checksOf has a case for every kind, and refuses any other. It finds rights even where a reference is broken.
func (r *Replay) checksOf(rec record.Record) checks {
	head := rec.Head()
	switch rec := rec.(type) {
	case *record.Project, *record.Grant, *record.Token, *record.Signer, *record.Template, *record.Availability, *record.Revocation,
		*record.Channel, *record.Forge, *record.Refusal, *record.Candidate, *record.Strike, *record.Alert:
		return checks{} // taken as recorded
	case *record.Comment, *record.Erasure:
		return checks{} // see erasures
	case *record.Release, *record.Promise, *record.Fix, *record.Residual:
		return checks{} // compared with what its decision leads to, in matchExpected; a run's residual is taken as recorded
	case *record.Policy:
		return checks{next(rec.Version, cmp.Or(r.all.Policy, &record.Policy{}).Version), nil, nil}

	case *record.Version:
		return checks{cmp.Or(next(rec.Number, len(cmp.Or(r.all.Contracts[rec.Contract], &record.Contract{}).Versions)), r.parents(rec)), nil, nil}
	case *record.Question:
		return checks{r.version(rec.Contract, rec.Version), nil, nil}
	case *record.Answer:
		return checks{r.question(rec.Question, rec.Contract), r.requests(head, rec.Grants), nil}
	case *record.Closure:
		return checks{r.question(rec.Question, rec.Contract), r.mayClose(rec), nil}
	case *record.Commitment:
		return checks{r.version(rec.Contract, rec.Version), nil, func() error { return r.commitment(rec) }}
	case *record.Endorsement:
		return checks{nil, nil, func() error { return r.endorsement(rec) }}
	case *record.Decline:
		return checks{r.version(rec.Contract, rec.Version), nil, nil}
	case *record.Ruling:
		return checks{r.version(rec.Contract, rec.Version), nil, nil}
	case *record.Agreement:
		return checks{r.version(rec.Contract, rec.Version), nil, func() error { return r.agreement(rec) }}
	case *record.Problem:
		return r.problemChecks(rec)
	case *record.ProblemStep:
		return r.problemStepChecks(rec)
	case *record.Retirement:
		return checks{r.version(rec.Contract, rec.Version), r.requests(head, rec.Grants), nil}

	case *record.Submission:
		return checks{cmp.Or(r.candidate(rec.Candidate, rec.Revision), r.versions(rec.Claims...), r.versions(rec.Keeps...)), nil, nil}
	case *record.Evidence:
		return checks{r.candidate(rec.Candidate, rec.Revision), r.mayPost(rec), nil}
	case *record.Reading:
		return checks{r.upload(rec.Evidence, rec.Revision), nil, nil}
	case *record.Classification:
		return checks{r.upload(rec.Evidence, rec.Revision), r.holds(head.By, head.At, rec.Rights), nil}
	case *record.Mark:
		return checks{nil, r.holds(head.By, head.At, rec.Rights), nil}
	case *record.Unmark:
		return checks{nil, r.holds(head.By, head.At, rec.Rights), nil}
	case *record.Report:
		return checks{r.candidate(rec.Candidate, rec.Revision), r.holds(head.By, head.At, rec.Rights), nil}
	case *record.Paths:
		return checks{names(r, rec.Report, func(report *record.Report) bool { return report.Revision == rec.Revision }), nil, nil}
	case *record.Impact:
		return checks{cmp.Or(r.candidate(rec.Candidate, rec.Revision), r.version(rec.Contract, rec.Version)), nil, nil}
	case *record.Assessment:
		impact := names(r, rec.Impact, func(i *record.Impact) bool { return i.Revision == rec.Revision })
		return checks{impact, r.holds(head.By, head.At, rec.Rights), nil}

	case *record.Transition:
		if rec.Type == record.ToEffect {
			return checks{} // compared with its effect, in matchExpected
		}
		return checks{r.releasable(rec), r.acts(head, rec.Environment, rec.Rights, access.Deployer), func() error { return r.rollback(rec) }}
	case *record.Request:
		return checks{r.transition(rec.Transition, rec.Revision), r.acts(head, r.environmentOf(rec.Transition), rec.Rights, access.Deployer), nil}
	case *record.Override:
		return checks{r.transition(rec.Transition, rec.Revision), r.acts(head, r.environmentOf(rec.Transition), rec.Rights, access.Deployer), nil}
	case *record.Review:
		transition := names(r, rec.Transition, func(t *record.Transition) bool {
			return t.Release.Revision == rec.Revision && t.Environment == rec.Environment
		})
		return checks{transition, r.mayReview(rec), nil}
	case *record.PullRequests:
		return checks{r.connected(rec), nil, nil}
	case *record.Retraction:
		return checks{r.transition(rec.Transition, rec.Revision), nil, nil}
	case *record.Decision:
		return checks{exists[*record.Transition](r, rec.Transition), nil, func() error { return r.decision(rec) }}
	case *record.Ending:
		return checks{exists[*record.Transition](r, rec.Transition), nil, func() error { return r.stillHeld(rec.Transition) }}

	case *record.Deployment:
		if rec.Release == "" {
			return checks{nil, r.acts(head, rec.Environment, rec.Rights, access.Deployer), nil}
		}
		return checks{r.release(rec.Release, rec.Revision), nil, nil}
	case *record.Withdrawal:
		return checks{r.release(rec.Release, rec.Revision), nil, nil}
	case *record.Restoration:
		rights := r.acts(head, r.environmentOf(rec.Release), rec.Rights, access.Deployer)
		return checks{r.release(rec.Release, rec.Revision), rights, func() error { return r.restoration(rec) }}
	case *record.Resolution:
		return checks{exists[*record.Residual](r, rec.Residual), nil, nil}

	case *record.Run:
		return checks{r.family(rec), r.acts(head, rec.Environment, rec.Rights, access.Implementer, access.Deployer), nil}
	case *record.Step:
		return checks{exists[*record.Run](r, rec.Run), nil, nil}
	case *record.Confirmation:
		return checks{exists[*record.Run](r, rec.Run), r.acts(head, r.environmentOf(rec.Run), rec.Rights, access.Verifier, access.Reviewer), nil}
	case *record.Effect:
		rights := r.acts(head, rec.Environment, rec.Rights, access.Implementer, access.Deployer)
		return checks{exists[*record.Run](r, rec.Run), rights, func() error { return r.verdict(rec) }}
	case *record.Lapse:
		return checks{exists[*record.Effect](r, rec.Effect), nil, nil}
	case *record.Dispatch:
		return checks{exists[*record.Effect](r, rec.Effect), nil, func() error { return r.dispatch(rec) }}
	case *record.Observation:
		return checks{r.dispatched(rec.Effect), r.holds(head.By, head.At, rec.Rights), nil}
	default:
		return checks{errUnlisted, nil, nil}
	}
}
