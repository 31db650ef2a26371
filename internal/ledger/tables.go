package ledger

import (
	"context"
	"fmt"

	"assent/db"
	"assent/internal/record"
)

// file stores a record in the table of its kind.
func file(ctx context.Context, q *db.Queries, entry int64, rec record.Record) error {
	switch r := rec.(type) {
	case *record.Project:
		return q.InsertProject(ctx, entry, r)
	case *record.Policy:
		return q.InsertPolicy(ctx, entry, r)
	case *record.Grant:
		return q.InsertGrant(ctx, entry, r)
	case *record.Channel:
		return q.InsertChannel(ctx, entry, r)
	case *record.Token:
		return q.InsertToken(ctx, entry, r)
	case *record.Signer:
		return q.InsertSigner(ctx, entry, r)
	case *record.Template:
		return q.InsertTemplate(ctx, entry, r)
	case *record.Availability:
		return q.InsertAvailability(ctx, entry, r)
	case *record.Revocation:
		return q.InsertRevocation(ctx, entry, r)
	case *record.Version:
		return q.InsertVersion(ctx, entry, r)
	case *record.Question:
		return q.InsertQuestion(ctx, entry, r)
	case *record.Answer:
		return q.InsertAnswer(ctx, entry, r)
	case *record.Closure:
		return q.InsertClosure(ctx, entry, r)
	case *record.Commitment:
		return q.InsertCommitment(ctx, entry, r)
	case *record.Endorsement:
		return q.InsertEndorsement(ctx, entry, r)
	case *record.Ruling:
		return q.InsertRuling(ctx, entry, r)
	case *record.Decline:
		return q.InsertDecline(ctx, entry, r)
	case *record.Agreement:
		return q.InsertAgreement(ctx, entry, r)
	case *record.Retirement:
		return q.InsertRetirement(ctx, entry, r)
	case *record.Candidate:
		return q.InsertCandidate(ctx, entry, r)
	case *record.Submission:
		return q.InsertSubmission(ctx, entry, r)
	case *record.Strike:
		return q.InsertStrike(ctx, entry, r)
	case *record.Evidence:
		return q.InsertEvidence(ctx, entry, r)
	case *record.Report:
		return q.InsertReport(ctx, entry, r)
	case *record.Paths:
		return q.InsertPaths(ctx, entry, r)
	case *record.Reading:
		return q.InsertReading(ctx, entry, r)
	case *record.Classification:
		return q.InsertClassification(ctx, entry, r)
	case *record.Transition:
		return q.InsertTransition(ctx, entry, r)
	case *record.Impact:
		return q.InsertImpact(ctx, entry, r)
	case *record.Assessment:
		return q.InsertAssessment(ctx, entry, r)
	case *record.Request:
		return q.InsertRequest(ctx, entry, r)
	case *record.Review:
		return q.InsertReview(ctx, entry, r)
	case *record.Retraction:
		return q.InsertRetraction(ctx, entry, r)
	case *record.Override:
		return q.InsertOverride(ctx, entry, r)
	case *record.Decision:
		return q.InsertDecision(ctx, entry, r)
	case *record.Ending:
		return q.InsertEnding(ctx, entry, r)
	case *record.Release:
		return q.InsertRelease(ctx, entry, r)
	case *record.Promise:
		return q.InsertPromise(ctx, entry, r)
	case *record.Deployment:
		return q.InsertDeployment(ctx, entry, r)
	case *record.Withdrawal:
		return q.InsertWithdrawal(ctx, entry, r)
	case *record.Restoration:
		return q.InsertRestoration(ctx, entry, r)
	case *record.Alert:
		return q.InsertAlert(ctx, entry, r)
	case *record.Residual:
		return q.InsertResidual(ctx, entry, r)
	case *record.Resolution:
		return q.InsertResolution(ctx, entry, r)
	case *record.Run:
		return q.InsertRun(ctx, entry, r)
	case *record.Step:
		return q.InsertStep(ctx, entry, r)
	case *record.Confirmation:
		return q.InsertConfirmation(ctx, entry, r)
	case *record.Effect:
		return q.InsertEffect(ctx, entry, r)
	case *record.Lapse:
		return q.InsertLapse(ctx, entry, r)
	case *record.Dispatch:
		return q.InsertDispatch(ctx, entry, r)
	case *record.Observation:
		return q.InsertObservation(ctx, entry, r)
	case *record.Comment:
		return q.InsertComment(ctx, entry, r)
	case *record.Refusal:
		return nil // it has no effect, so the ledger alone keeps it
	default:
		return fmt.Errorf("there is no table for a %T", rec)
	}
}
