package runs

import (
	"context"

	"assent/db"
	"assent/internal/api"
	"assent/internal/model/record"
	"assent/internal/service"
	"assent/internal/service/transitions"
)

// openRun loads a run with what it takes to show or end it: also its newest effects, and its family's last dispatches.
func openRun(ctx context.Context, tx *service.Tx, id string) (*record.RunRecords, error) {
	shown, err := tx.Q.ListShownEffects(ctx, tx.Key, id)
	if err == nil {
		err = tx.LoadRuns(ctx, []string{id}, shown)
	}
	if err != nil {
		return nil, err
	}
	if run := tx.Records.Work.Runs[id]; run != nil {
		return run, nil
	}
	return nil, service.Missing("run", id)
}

func show(ctx context.Context, tx *service.Tx, id string) (api.Run, error) {
	run, err := openRun(ctx, tx, id)
	if err != nil {
		return api.Run{}, err
	}
	return runView(ctx, tx, run)
}

// Run returns a run.
func (o Ops) Run(ctx context.Context, caller service.Caller, in api.ByID) (api.Run, error) {
	return transitions.ReadEffects(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Run, error) { return show(ctx, tx, in.ID) })
}

// Runs lists runs, newest first.
func (o Ops) Runs(ctx context.Context, caller service.Caller, in api.ListRuns) (api.List[api.RunSummary], error) {
	return transitions.ReadEffects(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (none api.List[api.RunSummary], err error) {
		if err := service.Filter("status", in.Status, record.RunStatuses()...); err != nil {
			return none, err
		}
		search := service.Among(record.KindOf(&record.Run{}), in.Release == "" && (in.Search+in.Contract != "" || in.Status != ""))
		rows, next, err := service.SearchPage(ctx, tx, in.Paging, search, func(w service.Window) ([]db.ListRunsRow, error) {
			return tx.Q.ListRuns(ctx, db.ListRunsParams{
				Project: tx.Key, Environment: in.Environment, Release: in.Release, Contract: in.Contract, Status: string(in.Status),
				Search: in.Search, Now: tx.Now, After: w.After, Before: w.Before, Most: w.Most,
			})
		}, func(row db.ListRunsRow) int64 { return row.Entry })
		if err != nil {
			return none, err
		}
		ids := service.Map(rows, func(row db.ListRunsRow) string { return row.ID })
		if err := tx.LoadStatuses(ctx, ids, nil); err != nil {
			return none, err
		}
		items, err := runSummaries(ctx, tx, service.Map(ids, func(id string) *record.RunRecords { return tx.Records.Work.Runs[id] }))
		return api.List[api.RunSummary]{Items: items, Next: next}, err
	})
}

// Effect returns an effect, and to its requester the nonce of one that is allowed.
func (o Ops) Effect(ctx context.Context, caller service.Caller, in api.ByID) (api.Effect, error) {
	view, err := transitions.ReadEffects(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Effect, error) {
		e, err := tx.OpenEffect(ctx, in.ID)
		if err != nil {
			return api.Effect{}, err
		}
		return effectView(tx, e), nil
	})
	return o.withNonce(ctx, caller, view, err)
}

// Effects lists effects, newest first.
func (o Ops) Effects(ctx context.Context, caller service.Caller, in api.ListEffects) (api.List[api.Effect], error) {
	return transitions.ReadEffects(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (none api.List[api.Effect], err error) {
		if err := service.Filter("status", in.Status, record.EffectStatuses()...); err != nil {
			return none, err
		}
		search := service.Among(record.KindOf(&record.Effect{}), in.Run == "" && (in.Search+in.Environment != "" || in.Status != ""))
		rows, next, err := service.SearchPage(ctx, tx, in.Paging, search, func(w service.Window) ([]db.ListEffectsRow, error) {
			return tx.Q.ListEffects(ctx, db.ListEffectsParams{
				Project: tx.Key, Run: in.Run, Environment: in.Environment, Status: string(in.Status), Search: in.Search, Now: tx.Now, After: w.After, Before: w.Before, Most: w.Most,
			})
		}, func(row db.ListEffectsRow) int64 { return row.Entry })
		if err != nil {
			return none, err
		}
		ids := service.Map(rows, func(row db.ListEffectsRow) string { return row.ID })
		if err := tx.LoadStatuses(ctx, nil, ids); err != nil {
			return none, err
		}
		if err := tx.LoadContracts(ctx, citedContracts(tx.Records.Work)...); err != nil {
			return none, err
		}
		return api.List[api.Effect]{Items: service.Map(ids, func(id string) api.Effect { return effectView(tx, tx.Records.Work.Effects[id]) }), Next: next}, nil
	})
}

// citedContracts lists the contracts that some runs keep, or that their effects' reasons name.
func citedContracts(work *record.Work) (keys []string) {
	for _, run := range work.Runs {
		for _, claim := range run.Claims {
			keys = append(keys, claim.Contract)
		}
	}
	for _, e := range work.Effects {
		for _, r := range e.Reasons {
			if r.Contract != "" {
				keys = append(keys, r.Contract)
			}
		}
	}
	return keys
}
