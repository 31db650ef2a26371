package contracts

import (
	"context"
	"strings"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/service"
)

// Request makes a draft of someone's own words, which the implementers then find in their inbox.
func (o Ops) Request(ctx context.Context, caller service.Caller, in api.NewRequest) (api.Contract, error) {
	proposal, invalid := contract.Request(in.Text)
	return service.Write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Contract, error) {
		if err := validate.First(MayPropose(tx, "make a request"), validate.Text("text", in.Text), invalid); err != nil {
			return api.Contract{}, err
		}
		taken, err := tx.Q.ListContractKeys(ctx, tx.Key)
		if err != nil {
			return api.Contract{}, err
		}
		key := contract.NameFor(proposal.Title, "request", taken)
		if _, err := ProposeOffer(ctx, tx, key, Offer{Proposal: proposal, Via: &record.Via{Way: record.ViaWords}}); err != nil {
			return api.Contract{}, err
		}
		if err := startDrafting(ctx, tx, key, 1); err != nil {
			return api.Contract{}, err
		}
		return View(ctx, tx, key, 1)
	})
}

// Obligation returns an obligation of a contract's latest version.
func (o Ops) Obligation(ctx context.Context, caller service.Caller, in api.InObligation) (api.Obligation, error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Obligation, error) {
		history, err := tx.OpenContract(ctx, in.Key)
		if err != nil {
			return api.Obligation{}, err
		}
		obligation, err := obligationOf(history, in.ID)
		if err != nil {
			return api.Obligation{}, err
		}
		return api.Obligation{Obligation: *clarified(history, history.Latest(), obligation), Contract: summary(tx, history, history.Latest()), CanEdit: service.Permit(mayEdit(tx, history))}, nil
	})
}

func obligationOf(history *contract.History, id string) (*contract.Obligation, error) {
	if obligation := history.Definition(history.Latest()).Obligation(id); obligation != nil {
		return obligation, nil
	}
	return nil, problem.New(problem.NotFound, "The latest version of this request has no such commitment.")
}

// Add proposes the next version, with one obligation more. Only a requester's counts as asked for.
func (o Ops) Add(ctx context.Context, caller service.Caller, in api.NewObligation) (api.Contract, error) {
	return o.edit(ctx, caller, in.InContract, in.Base, func(tx *service.Tx, history *contract.History) (contract.Edit, error) {
		origin := contract.Inferred
		if tx.Member.Rights.Has(access.Requester) {
			origin = contract.Requested
		}
		return history.Add(in.Statement, in.Detail, origin), validate.Text("statement", in.Statement)
	})
}

// Reword proposes the next version, with other words for one obligation.
func (o Ops) Reword(ctx context.Context, caller service.Caller, in api.Rewording) (api.Contract, error) {
	return o.edit(ctx, caller, in.InContract, in.Base, func(_ *service.Tx, history *contract.History) (contract.Edit, error) {
		obligation, err := obligationOf(history, in.ID)
		if err != nil {
			return nil, err
		}
		// The form shows markers in plain words. Sending those back is no rewording.
		statement, detail, shown := in.Statement, in.Detail, clarified(history, history.Latest(), obligation)
		if statement == shown.Statement {
			statement = obligation.Statement
		}
		if detail == "" && !in.ClearDetail || strings.ReplaceAll(detail, "\r\n", "\n") == shown.Detail {
			detail = obligation.Detail
		}
		return history.Reword(obligation, statement, detail), validate.Text("statement", in.Statement)
	})
}

// Remove proposes the next version, without one obligation.
func (o Ops) Remove(ctx context.Context, caller service.Caller, in api.Removal) (api.Contract, error) {
	return o.edit(ctx, caller, in.InContract, in.Base, func(_ *service.Tx, history *contract.History) (contract.Edit, error) {
		obligation, err := obligationOf(history, in.ID)
		return history.Remove(obligation), err
	})
}

func mayEdit(tx *service.Tx, history *contract.History) error {
	err := MayPropose(tx, "change a request's commitments")
	if err == nil && history.Retired() {
		return history.ErrRetired()
	}
	return err
}

func (o Ops) edit(ctx context.Context, caller service.Caller, in api.InContract, base int, choose func(*service.Tx, *contract.History) (contract.Edit, error)) (api.Contract, error) {
	return service.Write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Contract, error) {
		history, err := tx.OpenContract(ctx, in.Key)
		if err == nil {
			err = mayEdit(tx, history)
		}
		if err != nil {
			return api.Contract{}, err
		}
		if base != history.Latest() {
			return api.Contract{}, staleBase(history, base)
		}
		edit, err := choose(tx, history)
		if err != nil {
			return api.Contract{}, err
		}
		proposal, err := edited(ctx, tx, history, edit)
		version := base
		if err == nil && proposal.Digest != history.Version(base).Digest {
			renames := history.Accepted(base) && proposal.PromisesTheSame(history.Definition(base)) && proposal.Title != history.Definition(base).Title
			version, err = propose(ctx, tx, in.Key, Offer{Proposal: proposal, Renames: renames}, "")
		}
		if err != nil {
			return api.Contract{}, err
		}
		return View(ctx, tx, in.Key, version)
	})
}

func edited(ctx context.Context, tx *service.Tx, history *contract.History, edit contract.Edit) (*contract.Proposal, error) {
	stored, err := tx.Q.LoadVersions(ctx, []string{history.Version(history.Latest()).ID})
	if err != nil {
		return nil, err
	}
	return edit.Apply(stored[0].Source)
}
