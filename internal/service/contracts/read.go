package contracts

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"assent/db"
	"assent/internal/api"
	"assent/internal/base/validate"
	"assent/internal/model/contract"
	"assent/internal/rules/gate"
	"assent/internal/service"
	"assent/internal/service/candidates"
)

// Contract returns a contract's latest version.
func (o Ops) Contract(ctx context.Context, caller service.Caller, in api.InContract) (api.Contract, error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Contract, error) {
		history, err := tx.OpenContract(ctx, in.Key)
		if err != nil {
			return api.Contract{}, err
		}
		return View(ctx, tx, in.Key, history.Latest())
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
		return View(ctx, tx, in.Key, in.Version)
	})
}

func searchOf(in api.SearchIn) (string, error) {
	search := strings.Join(strings.Fields(in.Search), " ")
	return search, validate.Optional("q", search, validate.Line)
}

type listed struct {
	api.ContractSummary
	entry int64
}

// Contracts lists the contracts, each at its latest version.
func (o Ops) Contracts(ctx context.Context, caller service.Caller, in api.FindContracts) (out api.List[api.ContractSummary], err error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.List[api.ContractSummary], error) {
		search, err := searchOf(in.SearchIn)
		err = validate.First(err, validate.Optional("unclaimed_by", in.UnclaimedBy, validate.Line))
		if in.Progress != "" {
			err = validate.First(err, validate.OneOf("progress", in.Progress, api.Steps()...))
		}
		if err != nil {
			return out, err
		}
		rows, next, err := service.Page(in.Paging, func(w service.Window) ([]listed, error) {
			return findContracts(ctx, tx, w, search, in.Progress, candidates.FoldRevision(in.UnclaimedBy))
		}, func(row listed) int64 { return row.entry })
		return api.List[api.ContractSummary]{Items: service.Map(rows, func(row listed) api.ContractSummary { return row.ContractSummary }), Next: next}, err
	})
}

func findContracts(ctx context.Context, tx *service.Tx, w service.Window, search string, progress api.Progress, unclaimedBy string) (found []listed, err error) {
	derived := progress != "" || unclaimedBy != ""
	query := db.ListContractsParams{Project: tx.Key, Before: w.Before, Most: w.Most, Search: search, OnlyOpen: derived}
	if derived {
		query.Most = math.MaxInt32 // the database cannot tell which will be wanted
	}
	rows, err := tx.Q.ListContracts(ctx, query)
	if err != nil {
		return nil, err
	}
	keyOf := func(row db.ListContractsRow) string { return row.Contract }
	if err := tx.LoadContracts(ctx, service.Map(rows, keyOf)...); err != nil {
		return nil, err
	}
	if unclaimedBy != "" {
		if err := tx.LoadOutlines(ctx, unclaimedBy); err != nil {
			return nil, err
		}
		claims := tx.Revision(unclaimedBy).Claims()
		rows = slices.DeleteFunc(rows, func(row db.ListContractsRow) bool { return !unclaimed(tx, tx.Contract(row.Contract), claims) })
	}
	board, err := newBoard(ctx, tx, service.Map(rows, keyOf), func(b *board, key string, version int) bool {
		history := tx.Contract(key)
		latest := version == history.Latest() || history.OnlyRenames(history.Latest(), version)
		return latest && !history.Retired() && b.shipped(history, version).release == nil
	})
	for i := 0; i < len(rows) && len(found) < int(w.Most) && err == nil; i++ {
		history := tx.Contract(rows[i].Contract)
		if s := board.summary(history, history.Latest()); progress == "" || (s.Progress == progress || s.Change == progress) && s.Retired == nil {
			found = append(found, listed{s, rows[i].Entry})
		}
	}
	return found, err
}

// Versions lists a contract's versions, newest first.
func (o Ops) Versions(ctx context.Context, caller service.Caller, in api.InContract) (api.List[api.ContractSummary], error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (none api.List[api.ContractSummary], _ error) {
		history, err := tx.OpenContract(ctx, in.Key)
		if err != nil {
			return none, err
		}
		serving, err := tx.LoadServing(ctx, tx.Policy.Names...)
		if err != nil {
			return none, err
		}
		b := &board{tx: tx, serving: serving, inDoubt: map[string]map[string]gate.Doubt{}}
		return api.Whole(b.versions(tx.Contract(history.Key))), nil
	})
}

// Commitments lists each acceptance of a clause of a contract, newest first.
func (o Ops) Commitments(ctx context.Context, caller service.Caller, in api.InContract) (api.List[api.Commitment], error) {
	return listOf(ctx, o.Service, caller, in, func(_ *service.Tx, history *contract.History) (all []api.Commitment) {
		for _, commitment := range slices.Backward(history.Commitments) {
			for _, accepted := range commitment.Clauses {
				all = append(all, commitmentView(&contract.Acceptance{Accepted: accepted, Commitment: commitment}))
			}
		}
		return all
	})
}

func listOf[T any](ctx context.Context, s *service.Service, caller service.Caller, in api.InContract, items func(*service.Tx, *contract.History) []T) (api.List[T], error) {
	return service.Read(ctx, s, caller, in.Project, func(tx *service.Tx) (api.List[T], error) {
		history, err := tx.OpenContract(ctx, in.Key)
		if err != nil {
			return api.List[T]{}, err
		}
		return api.Whole(items(tx, history)), nil
	})
}
