package templates

import (
	"context"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/model/template"
	"assent/internal/service"
	"assent/internal/service/contracts"
)

const useAct = "make a request from a template"

func mayUse(tx *service.Tx, entry *template.Entry, v *template.Version) error {
	current, err := entry.Usable()
	if err == nil && v != current {
		err = problem.New(problem.Conflict, "Only the current version of a template can be used.")
	}
	return validate.First(err, contracts.MayPropose(tx, useAct))
}

// bind fills in the current version, which must be the one that the caller saw.
func bind(ctx context.Context, tx *service.Tx, in api.UseTemplate) (*template.Entry, *template.Bound, error) {
	entry, err := tx.Template(ctx, in.ID)
	if err != nil {
		return nil, nil, err
	}
	current, err := entry.Usable()
	if err != nil {
		return nil, nil, err
	}
	if in.Digest != "" && in.Digest != current.Digest {
		return nil, nil, problem.New(problem.Stale, "The template %s is now at version %d of the %s, which is not the one that you filled in. Read it, and then try again.",
			entry.Name, current.Number, current.Layer)
	}
	bound, err := current.Bind(in.Arguments)
	return entry, bound, err
}

// Preview returns the contract that Use would propose, and stores nothing.
func (o Ops) Preview(ctx context.Context, caller service.Caller, in api.UseTemplate) (api.TemplatePreview, error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.TemplatePreview, error) {
		entry, bound, err := bind(ctx, tx, in)
		if err != nil {
			return api.TemplatePreview{}, err
		}
		return api.TemplatePreview{
			Template: view(tx, entry, entry.Current()), Arguments: bound.Arguments, Defaulted: append([]string{}, bound.Defaulted...),
			Contract: bound.Proposal.Document, Digest: bound.Proposal.Digest, YAML: bound.Proposal.YAML(),
		}, nil
	})
}

// Use proposes the contract that a template makes of some arguments.
func (o Ops) Use(ctx context.Context, caller service.Caller, in api.UseTemplate) (api.Contract, error) {
	return service.Write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Contract, error) {
		if err := contracts.MayPropose(tx, useAct); err != nil {
			return api.Contract{}, err
		}
		entry, bound, err := bind(ctx, tx, in)
		if err != nil {
			return api.Contract{}, err
		}
		key, err := keyFor(ctx, tx, in, bound.Proposal)
		if err != nil {
			return api.Contract{}, err
		}
		v := entry.Current()
		via := &record.Via{Way: record.ViaTemplate, Template: &record.TemplateUse{
			Name: v.Name, Layer: string(v.Layer), Version: v.Number, Digest: v.Digest, Arguments: bound.Arguments, Defaulted: bound.Defaulted,
		}}
		number, err := contracts.ProposeOffer(ctx, tx, key, contracts.Offer{Proposal: bound.Proposal, Via: via})
		if err != nil {
			return api.Contract{}, err
		}
		return contracts.View(ctx, tx, key, number)
	})
}

// keyFor makes a key for a new contract, or loads the one that the caller named.
func keyFor(ctx context.Context, tx *service.Tx, in api.UseTemplate, proposal *contract.Proposal) (string, error) {
	if in.Key == "" {
		if in.Base != 0 {
			return "", problem.Field("key", "this is required with a base")
		}
		taken, err := tx.Q.ListContractKeys(ctx, tx.Key)
		return contract.NameFor(proposal.Title, "request", taken), err
	}
	if err := validate.Name("key", in.Key); err != nil {
		return "", err
	}
	if err := tx.LoadContracts(ctx, in.Key); err != nil {
		return "", err
	}
	switch history := tx.Contract(in.Key); {
	case history == nil && in.Base != 0:
		return "", problem.New(problem.Stale, "There is no contract %s yet. Give 0 as the base to create it.", in.Key)
	case history != nil && in.Base != history.Latest() && history.Version(history.Latest()).Digest != proposal.Digest:
		return "", problem.New(problem.Stale, "The contract %s is at version %d. Read it, and give that as the base to replace it.", in.Key, history.Latest())
	}
	return in.Key, nil
}
