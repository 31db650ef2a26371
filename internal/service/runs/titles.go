package runs

import (
	"context"

	"assent/internal/api"
	"assent/internal/base/lists"
	"assent/internal/model/record"
	"assent/internal/service"
	"assent/internal/service/transitions"
)

// runSummaries returns runs in brief. One that gives no purpose, as no hooked agent does, is named by what it works
// on and by its first action.
func runSummaries(ctx context.Context, tx *service.Tx, runs []*record.RunRecords) ([]api.RunSummary, error) {
	var unnamed, keys []string
	for _, run := range runs {
		if run.Purpose != "" {
			continue
		}
		unnamed = append(unnamed, run.ID)
		if onOneRequest(run) {
			keys = append(keys, run.Claims[0].Contract)
		}
	}
	var firsts []*record.Effect
	err := tx.LoadContracts(ctx, keys...)
	if err == nil && len(unnamed) > 0 {
		firsts, err = tx.Q.ListFirstEffects(ctx, unnamed)
	}
	if err != nil {
		return nil, err
	}
	return service.Map(runs, func(run *record.RunRecords) api.RunSummary {
		summary := runSummary(tx, run)
		summary.Title = runTitle(tx, run, lists.Find(firsts, func(e *record.Effect) bool { return e.Run == run.ID }))
		return summary
	}), nil
}

func onOneRequest(run *record.RunRecords) bool { return run.Release == "" && len(run.Claims) > 0 }

func runTitle(tx *service.Tx, run *record.RunRecords, first *record.Effect) string {
	if run.Purpose != "" {
		return run.Purpose
	}
	title := "Work on the release in " + run.Environment
	if onOneRequest(run) {
		claim := run.Claims[0]
		title = "Work on “" + tx.Contract(claim.Contract).Definition(claim.Version).Title + "”"
	}
	if first != nil {
		title += ", starting with " + transitions.ActionTitle(record.EffectSubject{Operation: first.Operation, Target: first.Target})
	}
	return title
}
