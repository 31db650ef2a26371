// Package contracts holds the operations on contracts, their commitments and their questions.
package contracts

import (
	"context"
	"errors"
	"slices"

	"assent/internal/access"
	"assent/internal/api"
	"assent/internal/contract"
	"assent/internal/problem"
	"assent/internal/record"
	"assent/internal/service"
	"assent/internal/valid"
)

// Ops is the area's operations.
type Ops struct{ *service.Service }

func mayPropose(tx *service.Tx, act string) error {
	return tx.Require(act, access.Requester, access.Implementer, access.Verifier)
}

// Create proposes a contract's first version.
func (o Ops) Create(ctx context.Context, caller service.Caller, in api.NewContract) (api.Contract, error) {
	return o.Propose(ctx, caller, api.NewVersion{InContract: api.InContract{InProject: in.InProject, Key: in.Key}, Document: in.Document})
}

// Propose stores the next version of a contract, unless the document equals the latest.
func (o Ops) Propose(ctx context.Context, caller service.Caller, in api.NewVersion) (api.Contract, error) {
	proposal, invalid := service.ParseDocument(in.Document, contract.Parse)
	return service.Write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Contract, error) {
		if err := valid.First(mayPropose(tx, "propose a contract"), valid.Name("key", in.Key), invalid); err != nil {
			return api.Contract{}, err
		}
		if err := tx.LoadContracts(ctx, in.Key); err != nil {
			return api.Contract{}, err
		}
		history := tx.Contract(in.Key)
		switch {
		case history == nil && in.Base != 0:
			return api.Contract{}, problem.New(problem.Stale, "There is no contract %s yet. Give 0 as the base to create it.", in.Key)
		case history != nil && history.Version(history.Latest()).Digest == proposal.Digest:
			return view(ctx, tx, in.Key, history.Latest())
		case history != nil && in.Base != history.Latest() && !history.Retired():
			return api.Contract{}, staleBase(history, in.Base)
		}
		number, err := propose(ctx, tx, in.Key, proposal)
		if err != nil {
			return api.Contract{}, err
		}
		return view(ctx, tx, in.Key, number)
	})
}

func staleBase(history *contract.History, base int) error {
	return problem.New(problem.Stale, "This request is now at version %d, by %s, and what you sent is based on version %d. %sRead the latest, and then try again.",
		history.Latest(), history.Version(history.Latest()).By.Name, base, history.ChangedSince(base))
}

func propose(ctx context.Context, tx *service.Tx, key string, proposal *contract.Proposal) (int, error) {
	return proposeFor(ctx, tx, key, proposal, "")
}

// proposeFor names the answer that opens the version, if one does.
func proposeFor(ctx context.Context, tx *service.Tx, key string, proposal *contract.Proposal, answer string) (int, error) {
	number, err := store(ctx, tx, key, Offer{Proposal: proposal}, answer)
	if err != nil {
		return 0, err
	}
	return number, markAgreed(ctx, tx, key)
}

// markAgreed follows every change that can leave a version fully accepted.
func markAgreed(ctx context.Context, tx *service.Tx, key string) error {
	if version := tx.Contract(key).NewlyAgreed(); version > 0 {
		return tx.AppendAs(ctx, access.Assent(), &record.Agreement{Contract: key, Version: version})
	}
	return nil
}

var errNoVersion = errors.New("no version equals the document")

// Match finds the newest version that equals a document, and proposes it if there is none. Every
// pipeline step asks this, so it takes the lock only when it must propose.
func (o Ops) Match(ctx context.Context, caller service.Caller, in api.FindVersion) (api.FoundVersion, error) {
	proposal, invalid := service.ParseDocument(in.Document, contract.Parse)
	find := func(tx *service.Tx) (api.FoundVersion, error) {
		if err := valid.First(valid.Name("key", in.Key), invalid); err != nil {
			return api.FoundVersion{}, err
		}
		if err := tx.LoadContracts(ctx, in.Key); err != nil {
			return api.FoundVersion{}, err
		}
		if history := tx.Contract(in.Key); history != nil {
			for _, version := range slices.Backward(history.Versions) {
				if version.Digest == proposal.Digest {
					claim := !history.Retired() && !history.Stands(version.Number, tx.Policy.Names)
					return api.FoundVersion{
						Key: in.Key, Version: version.Number, Claim: claim, Retired: history.Retired(),
						Unvisited: history.Unvisited(version.Number, tx.Policy.Names),
					}, nil
				}
			}
		}
		return api.FoundVersion{}, errNoVersion
	}
	if found, err := service.Read(ctx, o.Service, caller, in.Project, find); !errors.Is(err, errNoVersion) {
		return found, err
	}
	return service.Write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.FoundVersion, error) {
		if found, err := find(tx); !errors.Is(err, errNoVersion) {
			return found, err
		}
		if err := mayPropose(tx, "propose this new version of "+in.Key); err != nil {
			return api.FoundVersion{}, err
		}
		number, err := propose(ctx, tx, in.Key, proposal)
		return api.FoundVersion{Key: in.Key, Version: number, Proposed: true, Claim: true}, err
	})
}
