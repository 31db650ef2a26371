package contracts

import (
	"context"
	"maps"
	"slices"
	"strings"

	"assent/internal/api"
	"assent/internal/base/document"
	"assent/internal/base/problem"
	"assent/internal/model/contract"
	"assent/internal/service"
)

// Obligations lists those of a contract's latest version.
func (o Ops) Obligations(ctx context.Context, caller service.Caller, in api.InContract) (api.Obligations, error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Obligations, error) {
		history, err := tx.OpenContract(ctx, in.Key)
		if err != nil {
			return api.Obligations{}, err
		}
		latest := history.Latest()
		out := api.Obligations{
			Items: []contract.Obligation{}, NonGoals: history.Definition(latest).NonGoals,
			Contract: summary(tx, history, latest), CanEdit: service.Permit(mayEdit(tx, history)),
		}
		for _, obligation := range history.Definition(latest).Obligations {
			out.Items = append(out.Items, *clarified(history, latest, &obligation))
		}
		if file := history.Version(latest).File(); file != nil {
			out.Warnings = file.Warnings
		}
		return out, nil
	})
}

// Select proposes the next version, with some obligations left out and some reworded.
func (o Ops) Select(ctx context.Context, caller service.Caller, in api.Selection) (api.Contract, error) {
	return o.edit(ctx, caller, in.InContract, in.Base, func(_ *service.Tx, history *contract.History) (contract.Edit, error) {
		if len(in.Keep) == 0 {
			return nil, problem.Field("keep", "keep at least one commitment; if none is wanted, retire the request")
		}
		for _, id := range slices.AppendSeq(slices.Clone(in.Keep), maps.Keys(in.Statements)) {
			if _, err := obligationOf(history, id); err != nil {
				return nil, problem.Field("keep", "the latest version has no commitment %.120q", id)
			}
		}
		var edits []contract.Edit
		// An edit finds its obligation by position, so the last goes first.
		for _, obligation := range slices.Backward(history.Definition(history.Latest()).Obligations) {
			statement := strings.TrimSpace(in.Statements[obligation.ID])
			switch {
			case !slices.Contains(in.Keep, obligation.ID):
				edits = append(edits, history.Remove(&obligation))
			case statement != "" && statement != clarified(history, history.Latest(), &obligation).Statement:
				edits = append(edits, history.Reword(&obligation, statement, obligation.Detail))
			}
		}
		return func(doc document.Fields) {
			for _, edit := range edits {
				edit(doc)
			}
		}, nil
	})
}
