package contracts

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"assent/db"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/contract"
	"assent/internal/service"
)

// draftingLapse is when a try counts as lost, as it is if its server crashed or none runs jobs.
const draftingLapse = 10 * time.Minute

// AskForDraft has the model draft a request, or try again. While it is at that, asking changes nothing.
func (o Ops) AskForDraft(ctx context.Context, caller service.Caller, in api.NewDrafting) (api.Contract, error) {
	return service.Write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Contract, error) {
		history, err := tx.OpenContract(ctx, in.Key)
		if err != nil {
			return api.Contract{}, err
		}
		last, err := lastDrafting(ctx, tx, in.Key)
		if err == nil {
			err = mayDraft(tx, history, last)
		}
		switch {
		case err != nil:
		case in.Base != history.Latest():
			err = staleBase(history, in.Base)
		case !last.is(api.DraftingPending, in.Base):
			err = startDrafting(ctx, tx, in.Key, last.Try+1)
		}
		if err != nil {
			return api.Contract{}, err
		}
		return View(ctx, tx, in.Key, in.Base)
	})
}

func mayDraft(tx *service.Tx, history *contract.History, last draftingTry) error {
	latest := history.Definition(history.Latest())
	switch err := mayEdit(tx, history); {
	case err != nil:
		return err
	case tx.DraftingModel() == "":
		return problem.New(problem.Conflict, "This server has no model to draft with. Whoever runs it can name one with --drafting-url.")
	case !latest.Draft() || latest.Intent == "":
		return problem.New(problem.Conflict, "A model drafts only a request that has words of its own, and no commitments yet.")
	case last.is(api.Drafted, history.Latest()):
		return problem.New(problem.Conflict, "The model has already drafted this version.")
	default:
		return nil
	}
}

// startDrafting queues a try at the latest version, if the server has a model.
func startDrafting(ctx context.Context, tx *service.Tx, key string, try int) error {
	if tx.DraftingModel() == "" {
		return nil
	}
	next := draftingTry{Project: tx.Key, Contract: key, Try: try, Model: tx.DraftingModel()}
	if err := next.set(ctx, tx, api.DraftingPending, ""); err != nil {
		return err
	}
	return tx.InsertJob(ctx, DraftJob{Project: tx.Key, Contract: key, Try: try}, nil)
}

// draftingTry is a request's last try. It is zero if there was none.
type draftingTry db.Drafting

func lastDrafting(ctx context.Context, tx *service.Tx, key string) (draftingTry, error) {
	last, err := tx.Q.GetDrafting(ctx, tx.Key, key)
	if errors.Is(err, pgx.ErrNoRows) {
		return draftingTry{}, nil
	}
	if last.Status == string(api.DraftingPending) && tx.Now.Sub(last.At) > draftingLapse {
		last.Status, last.Message = string(api.DraftingFailed), "No server finished asking the model within ten minutes."
	}
	return draftingTry(last), err
}

func (d draftingTry) is(status api.DraftingStatus, version int) bool {
	return d.Status == string(status) && d.Version == version
}

func (d draftingTry) set(ctx context.Context, tx *service.Tx, status api.DraftingStatus, message string) error {
	d.Status, d.Message, d.Version, d.At = string(status), message, tx.Contract(d.Contract).Latest(), tx.Now
	return tx.Q.PutDrafting(ctx, db.PutDraftingParams(d))
}

// addDrafting completes a view, on a server that has a model.
func addDrafting(ctx context.Context, tx *service.Tx, history *contract.History, out *api.Contract) error {
	if tx.DraftingModel() == "" {
		return nil
	}
	last, err := lastDrafting(ctx, tx, history.Key)
	out.Drafting = &api.Drafting{
		Model: tx.DraftingModel(), Status: api.DraftingStatus(last.Status), Version: last.Version, Message: last.Message,
		CanAsk: service.Permit(mayDraft(tx, history, last)),
	}
	return err
}
