package ledger

import (
	"context"
	"errors"
	"fmt"

	"assent/db"
	"assent/internal/model/record"
)

// The kinds of row in open_records, which lists what is still open so that nobody reads a project's history to find it.
const (
	openContract = "contract" // a contract that is not retired
	openPromised = "promised" // one of those that has been released
	openResidual = "residual" // a residual that nobody has closed
	openAwaiting = "awaiting" // a run that waits for a person, with the entry of that step
	openUnsure   = "unsure"   // a question that someone was unsure of, until it is answered or closed

	openUnreplied = "unreplied" // a subject on which a requester waits for those who build, with the entry at which that began
)

// A projector updates the tables that are derived from one record. It only queues its statements.
type projector struct {
	*db.Queries
	*record.Header
}

// project updates every table that is derived from records. It refuses a kind that it does not list.
func project(ctx context.Context, tx *db.Tx, rec record.Record) error {
	p := projector{tx.Queue(), rec.Head()}
	switch r := rec.(type) {
	case *record.Version:
		if r.Number > 1 {
			return p.noteName(ctx)
		}
		return errors.Join(p.noteName(ctx), p.open(ctx, openContract, r.Contract))
	case *record.Commitment, *record.Review:
		return p.noteName(ctx)
	case *record.Answer:
		return errors.Join(p.noteName(ctx), p.close(ctx, r.Question, openUnsure, openUnreplied))
	case *record.Closure:
		return p.close(ctx, r.Question, openUnsure, openUnreplied)
	case *record.Question:
		if !r.ToBuilders {
			return nil
		}
		return p.open(ctx, openUnreplied, r.ID)
	case *record.Comment:
		return p.comment(ctx, r)
	case *record.ProblemStep:
		return p.close(ctx, r.Problem, openUnreplied)
	case *record.Promise:
		return p.open(ctx, openPromised, r.Contract)
	case *record.Retirement:
		return errors.Join(p.close(ctx, r.Contract, openContract, openPromised), p.close(ctx, record.ContractSubject(r.Contract), openUnreplied))
	case *record.Submission:
		return p.InsertClaims(ctx, r.Entry)
	case *record.Transition:
		return errors.Join(p.insertSubject(ctx, r), p.InsertTransitionStatus(ctx, r.ID, r.Project, r.Subject))
	case *record.Decision:
		return setStatus(ctx, db.New(tx), r.Transition, r.Status, &r.ID)
	case *record.Ending:
		return setStatus(ctx, db.New(tx), r.Transition, r.Status, nil)
	case *record.Release:
		return errors.Join(p.SupersedeRelease(ctx, r.Project, r.Environment), p.InsertReleaseStatus(ctx, r.ID, r.Project, r.Environment))
	case *record.Withdrawal:
		return p.WithdrawRelease(ctx, r.Release)
	case *record.Restoration:
		return p.RestoreRelease(ctx, r.Release)
	case *record.Deployment:
		return p.InsertDeploymentAttempt(ctx, r.Entry)
	case *record.Residual:
		return p.open(ctx, openResidual, r.ID)
	case *record.Resolution:
		return p.close(ctx, r.Residual, openResidual)
	case *record.Step:
		return p.step(ctx, r)
	case *record.Dispatch:
		return p.InsertOpenDispatch(ctx, r.Due, r.Effect)
	case *record.Observation:
		if r.Outcome == record.SeenUncertain {
			return p.DoubtDispatch(ctx, r.At, r.Effect)
		}
		return p.SettleDispatch(ctx, r.Effect)
	case *record.Erasure:
		if r.File != "" {
			return p.EraseFile(ctx, r.File, r.Project)
		}
		return errors.Join(p.EraseProblemPicture(ctx, r.Project, r.Subject), p.EraseRepliesQuoting(ctx, r.Subject))
	case *record.Problem, *record.Fix, *record.Endorsement, *record.Ruling, *record.Decline, *record.Agreement,
		*record.Candidate, *record.Strike, *record.Report, *record.Paths, *record.Evidence, *record.Reading,
		*record.Classification, *record.Impact, *record.Assessment, *record.Request, *record.Retraction, *record.Override,
		*record.Alert, *record.Run, *record.Confirmation, *record.Effect, *record.Lapse, *record.Project, *record.Policy,
		*record.Grant, *record.Token, *record.Signer, *record.Channel, *record.Revocation, *record.Template,
		*record.Availability, *record.Refusal, *record.Mark, *record.Unmark, *record.Forge, *record.PullRequests:
		return nil
	default:
		return errors.New("its kind has no case among the projections")
	}
}

func (p projector) open(ctx context.Context, kind, key string) error {
	return p.OpenRecord(ctx, db.OpenRecordParams{Project: p.Project, Kind: kind, Key: key, Entry: p.Entry})
}

func (p projector) close(ctx context.Context, key string, kinds ...string) error {
	return p.CloseRecord(ctx, p.Project, kinds, key)
}

func (p projector) comment(ctx context.Context, c *record.Comment) error {
	switch {
	case c.Unsure:
		return p.open(ctx, openUnsure, c.Subject)
	case c.ToBuilders:
		return p.open(ctx, openUnreplied, c.Subject)
	case c.Reply:
		return p.close(ctx, c.Subject, openUnreplied)
	default:
		return nil
	}
}

// noteName keeps the name under which a person last asked, answered, accepted or reviewed.
func (p projector) noteName(ctx context.Context) error {
	if p.By.Email == "" {
		return nil
	}
	return p.SetActingName(ctx, p.Project, p.By.Email, p.By.Name)
}

func (p projector) step(ctx context.Context, s *record.Step) (err error) {
	if s.Residual == "" { // a run that is quarantined still waits for its person
		err = p.close(ctx, s.Run, openAwaiting)
	}
	if err == nil && s.Status == record.RunAwaiting {
		err = p.open(ctx, openAwaiting, s.Run)
	}
	return err
}

func (p projector) insertSubject(ctx context.Context, t *record.Transition) error {
	if t.Type == record.ToEffect {
		return p.InsertEffectSubject(ctx, db.InsertEffectSubjectParams{Transition: t.ID, Project: t.Project, Run: t.Effect.Run, Effect: t.Effect.Effect})
	}
	return p.InsertReleaseSubject(ctx, db.InsertReleaseSubjectParams{Transition: t.ID, Project: t.Project, Revision: t.Release.Revision, Candidate: t.Release.Candidate})
}

func setStatus(ctx context.Context, q *db.Queries, transition string, status record.Status, decision *string) error {
	changed, err := q.SetTransitionStatus(ctx, string(status), decision, transition)
	if err == nil && changed != 1 {
		return fmt.Errorf("transition %s is not held", transition)
	}
	return err
}
