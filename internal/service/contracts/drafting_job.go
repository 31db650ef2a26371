package contracts

import (
	"context"
	"errors"
	"time"

	"github.com/riverqueue/river"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/infra/llm"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/service"
)

// DraftingQueue keeps a slow model from holding up other work. Only servers that have a model work it.
const DraftingQueue = "drafting"

// DraftJob asks for Draft.
type DraftJob struct {
	Project  string `json:"project"`
	Contract string `json:"contract"`
	Try      int    `json:"try"`
}

// Kind implements river.JobArgs.
func (DraftJob) Kind() string { return "draft_request" }

// InsertOpts implements river.JobArgsWithInsertOpts. Each try may cost money, so none is made unasked.
func (DraftJob) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: DraftingQueue, MaxAttempts: 1}
}

// Draft asks the model about a request, between two transactions, and proposes what it says.
func (o Ops) Draft(ctx context.Context, job DraftJob) error {
	var words string
	err := o.whileWanted(ctx, job, func(_ *service.Tx, history *contract.History, _ draftingTry) error {
		words = history.Definition(history.Latest()).Intent
		return nil
	})
	if err != nil || words == "" {
		return err
	}
	draft, failed := o.Drafting.Ask(ctx, words)

	// A server that is stopping still says how the try ended.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 30*time.Second)
	defer cancel()
	if failed == nil {
		failed = o.whileWanted(ctx, job, func(tx *service.Tx, history *contract.History, try draftingTry) error {
			if err := o.proposeDraft(ctx, tx, history, draft); err != nil {
				return err
			}
			return try.set(ctx, tx, api.Drafted, "")
		})
	}
	if failed == nil {
		return nil
	}
	message, fault := whyNotDrafted(failed)
	return errors.Join(fault, o.whileWanted(ctx, job, func(tx *service.Tx, _ *contract.History, try draftingTry) error {
		return try.set(ctx, tx, api.DraftingFailed, message)
	}))
}

// whyNotDrafted returns what to tell people, and the error too if it is one for the log.
func whyNotDrafted(err error) (string, error) {
	switch refusal, ok := errors.AsType[*problem.Error](err); {
	case !ok:
		return "The draft could not be stored. The server's log says why.", err
	case refusal.Code == problem.Unavailable:
		return refusal.Message, nil
	default:
		refusal.Line = 0 // of a document that nobody sees
		return "What the model proposed is not valid: " + refusal.Error(), nil
	}
}

// whileWanted runs a step under the lock, unless the try was replaced, or what it was asked for has changed.
func (o Ops) whileWanted(ctx context.Context, job DraftJob, step func(*service.Tx, *contract.History, draftingTry) error) error {
	_, err := service.Write(ctx, o.Service, service.System(), job.Project, func(tx *service.Tx) (none api.None, _ error) {
		history, err := tx.OpenContract(ctx, job.Contract)
		if err != nil {
			return none, err
		}
		switch try, err := lastDrafting(ctx, tx, job.Contract); {
		case err != nil || try.Try != job.Try || try.Status != string(api.DraftingPending):
			return none, err
		case try.Version != history.Latest() || history.Retired():
			return none, try.set(ctx, tx, api.DraftingOvertaken, "The request was changed before the model had answered, so its draft was not used.")
		case try.Model != o.Drafting.Model:
			return none, try.set(ctx, tx, api.DraftingFailed, "The server now has another model than the one that was named, so the words were not sent.")
		default:
			return none, step(tx, history, try)
		}
	})
	return err
}

func (o Ops) proposeDraft(ctx context.Context, tx *service.Tx, history *contract.History, draft *llm.Draft) error {
	tx.Member = o.Drafting.Member()
	proposal, err := edited(ctx, tx, history, draft.Edit())
	if err != nil {
		return err
	}
	questions := service.Map(draft.Questions, func(q llm.Question) api.NewQuestion {
		return api.NewQuestion{Text: q.Text, Why: q.Why, Affects: q.Affects, Options: service.Map(q.Options, func(o llm.Option) api.Option {
			return api.Option{Label: o.Label, Consequence: o.Consequence}
		})}
	})
	offer := Offer{Proposal: proposal, Via: &record.Via{Way: record.ViaDraft, Model: o.Drafting.Model}, Questions: questions}
	if _, err := ProposeOffer(ctx, tx, history.Key, offer); err != nil {
		return err
	}
	tx.Wake() // so that the requesters are told
	return nil
}
