// Package contracts holds the operations on contracts, their commitments and their questions.
package contracts

import (
	"context"
	"slices"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/service"
)

// Ops is the area's operations.
type Ops struct{ *service.Service }

// MayPropose returns nil if the caller may propose versions and ask questions, or the refusal.
func MayPropose(tx *service.Tx, act string) error {
	return tx.Require(act, access.Requester, access.Implementer, access.Verifier)
}

// Create proposes a contract's first version.
func (o Ops) Create(ctx context.Context, caller service.Caller, in api.NewContract) (api.Contract, error) {
	return o.Propose(ctx, caller, api.NewVersion{InContract: api.InContract{InProject: in.InProject, Key: in.Key}, Document: in.Document})
}

// Propose stores the next version of a contract, unless the document equals the latest.
func (o Ops) Propose(ctx context.Context, caller service.Caller, in api.NewVersion) (api.Contract, error) {
	file, invalid := readDocument(in.Key, in.Name, in.Document, in.Earlier)
	return service.Write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Contract, error) {
		if err := validate.First(MayPropose(tx, "propose a contract"), validate.Name("key", in.Key), invalid); err != nil {
			return api.Contract{}, err
		}
		return proposeSent(ctx, tx, in.Key, in.Base, file)
	})
}

func proposeSent(ctx context.Context, tx *service.Tx, key string, base int, file sent) (api.Contract, error) {
	if err := tx.LoadContracts(ctx, key); err != nil {
		return api.Contract{}, err
	}
	history := tx.Contract(key)
	if history != nil && file.Change != nil && file.gave(history, history.Latest()) {
		return View(ctx, tx, key, history.Latest())
	}
	offer, err := file.offer(ctx, tx, key, false)
	if err == nil && file.takesEdits(history, offer) {
		offer, err = file.offer(ctx, tx, key, true)
	}
	switch {
	case err != nil:
		return api.Contract{}, err
	case history == nil && base != 0:
		return api.Contract{}, problem.New(problem.Stale, "There is no contract %s yet. Give 0 as the base to create it.", key)
	case history != nil:
		from := file.base(history)
		for _, head := range slices.Backward(history.Heads()) {
			if (from > 0 || head == history.Latest()) && offer.isVersion(history, head) && history.Continues(head, from) {
				return View(ctx, tx, key, head)
			}
		}
		if base != history.Latest() && !history.Retired() {
			return api.Contract{}, staleBase(history, base)
		}
		if from > 0 {
			offer.Parents = history.ParentsFor(offer.Definition, from)
		}
	}
	number, err := ProposeOffer(ctx, tx, key, offer)
	if err != nil {
		return api.Contract{}, err
	}
	return View(ctx, tx, key, number)
}

func staleBase(history *contract.History, base int) error {
	return problem.New(problem.Stale, "This request is now at version %d, by %s, and what you sent is based on version %d. %sRead the latest, and then try again.",
		history.Latest(), history.Version(history.Latest()).By.Name, base, history.ChangedSince(base))
}

// propose names the answer that opens the version, if one does.
func propose(ctx context.Context, tx *service.Tx, key string, offer Offer, answer string) (int, error) {
	number, err := store(ctx, tx, key, offer, answer)
	if err != nil {
		return 0, err
	}
	return number, markAgreed(ctx, tx, key)
}

// markAgreed follows every change that can leave a version fully accepted.
func markAgreed(ctx context.Context, tx *service.Tx, key string) error {
	for version := tx.Contract(key).NewlyAgreed(); version > 0; version = tx.Contract(key).NewlyAgreed() {
		if err := tx.AppendAs(ctx, access.Assent(), &record.Agreement{Contract: key, Version: version}); err != nil {
			return err
		}
	}
	return nil
}
