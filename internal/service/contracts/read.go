package contracts

import (
	"context"
	"slices"
	"strconv"

	"assent/db"
	"assent/internal/api"
	"assent/internal/contract"
	"assent/internal/service"
)

// Contract returns a contract's latest version.
func (o Ops) Contract(ctx context.Context, caller service.Caller, in api.InContract) (api.Contract, error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Contract, error) {
		history, err := tx.OpenContract(ctx, in.Key)
		if err != nil {
			return api.Contract{}, err
		}
		return view(ctx, tx, in.Key, history.Latest())
	})
}

// Version returns one version of a contract.
func (o Ops) Version(ctx context.Context, caller service.Caller, in api.InVersion) (api.Contract, error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Contract, error) {
		history, err := tx.OpenContract(ctx, in.Key)
		if err != nil {
			return api.Contract{}, err
		}
		if !history.Has(in.Version) {
			return api.Contract{}, service.Missing("contract version", in.Key+"@"+strconv.Itoa(in.Version))
		}
		return view(ctx, tx, in.Key, in.Version)
	})
}

// Contracts lists the contracts, each at its latest version.
func (o Ops) Contracts(ctx context.Context, caller service.Caller, in api.ListIn) (out api.List[api.ContractSummary], err error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.List[api.ContractSummary], error) {
		rows, next, err := service.Page(in.Paging, func(w service.Window) ([]db.ListContractsRow, error) {
			return tx.Q.ListContracts(ctx, tx.Key, w.Before, w.Most)
		}, func(row db.ListContractsRow) int64 { return row.Entry })
		keys := service.Map(rows, func(row db.ListContractsRow) string { return row.Contract })
		if err == nil {
			err = tx.LoadContracts(ctx, keys...)
		}
		if err != nil {
			return out, err
		}
		items := service.Map(keys, func(key string) api.ContractSummary { return summary(tx, tx.Contract(key), tx.Contract(key).Latest()) })
		return api.List[api.ContractSummary]{Items: items, Next: next}, nil
	})
}

// Versions lists a contract's versions, newest first.
func (o Ops) Versions(ctx context.Context, caller service.Caller, in api.InContract) (api.List[api.ContractSummary], error) {
	return listOf(ctx, o, caller, in, summaries)
}

// Commitments lists each acceptance of a clause of a contract, newest first.
func (o Ops) Commitments(ctx context.Context, caller service.Caller, in api.InContract) (api.List[api.Commitment], error) {
	return listOf(ctx, o, caller, in, func(_ *service.Tx, history *contract.History) (all []api.Commitment) {
		for _, commitment := range slices.Backward(history.Commitments) {
			for _, accepted := range commitment.Clauses {
				all = append(all, commitmentView(&contract.Acceptance{Accepted: accepted, Commitment: commitment}))
			}
		}
		return all
	})
}

func listOf[T any](ctx context.Context, o Ops, caller service.Caller, in api.InContract, items func(*service.Tx, *contract.History) []T) (api.List[T], error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.List[T], error) {
		history, err := tx.OpenContract(ctx, in.Key)
		if err != nil {
			return api.List[T]{}, err
		}
		return api.Whole(items(tx, history)), nil
	})
}
