package runs

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"assent/internal/api"
	"assent/internal/base/text"
	"assent/internal/model/record"
	"assent/internal/service"
)

// A lineage shows this many runs, and this many effects of each.
const mostTraced = 5

var runNodeStates = map[record.RunStatus]api.NodeState{
	record.RunExecuting: api.NodeOpen, record.RunAwaiting: api.NodeOpen, record.RunReconciling: api.NodeOpen, record.RunComplete: api.NodePassed,
	record.RunPartial: api.NodeException, record.RunFailed: api.NodeFailed, record.RunQuarantined: api.NodeFailed,
}

var effectNodes = map[record.EffectStatus]struct {
	words string
	state api.NodeState
}{
	record.EffectAllowed: {"Allowed", ""}, record.EffectHeld: {"Held", api.NodeOpen}, record.EffectDenied: {"Denied", api.NodeFailed},
	record.EffectEnded: {"Ended", ""}, record.EffectDispatched: {"Started", api.NodeOpen}, record.EffectInDoubt: {"In doubt", api.NodeOpen},
	record.EffectConfirmed: {"Done", api.NodePassed}, record.EffectFailed: {"Failed", api.NodeFailed},
}

// Trace leads a lineage on from its releases, to some of their runs and effects.
func Trace(ctx context.Context, tx *service.Tx, lineage *api.Lineage) error {
	releases := slices.DeleteFunc(slices.Clone(lineage.Nodes), func(n api.Node) bool { return n.Kind != api.ReleaseNode })
	if len(releases) == 0 {
		return nil
	}
	rows, err := tx.Q.ListTraced(ctx, mostTraced, tx.Key, service.Map(releases, func(n api.Node) string { return n.ID }))
	if err != nil {
		return err
	}
	var runs, effects []string
	for _, row := range rows {
		runs, effects = append(runs, row.ID), append(effects, row.Effects...)
		lineage.MoreRuns = int(row.Runs) - len(rows)
		lineage.MoreEffects += int(row.EffectCount) - len(row.Effects)
	}
	if err := tx.LoadStatuses(ctx, runs, effects); err != nil {
		return err
	}
	add := func(rec record.Record, from, relation string, node api.Node) {
		node.ID, node.Act = rec.Head().ID, service.Act(rec)
		lineage.Nodes, lineage.Edges = append(lineage.Nodes, node), append(lineage.Edges, api.Edge{From: from, To: node.ID, Relation: relation})
	}
	for _, run := range tx.Records.Work.RunsWhere(func(r *record.RunRecords) bool { return slices.Contains(runs, r.ID) }) {
		from, relation := run.Release, "runs_as"
		if slices.Contains(runs, run.Parent()) {
			from, relation = run.Parent(), "starts"
		}
		add(run, from, relation, api.Node{
			Kind: api.RunNode, State: runNodeStates[tx.RunStatus(run, tx.Now)], Label: cmp.Or(run.Purpose, "Run in "+run.Environment), URL: tx.URL("runs", run.ID),
		})
	}
	for _, e := range tx.Records.Work.EffectsWhere(func(e *record.EffectRecords) bool { return slices.Contains(effects, e.ID) }) {
		shown := effectNodes[tx.EffectStatus(e, tx.Now)]
		add(e, e.Run, "requests", api.Node{Kind: api.EffectNode, State: shown.state, Label: shown.words + ": " + Title(e.Effect), URL: tx.URL("effects", e.ID)})
	}
	return nil
}

// Title names an effect in one short line. Its parameters stay out of it, and so out of notifications.
func Title(e *record.Effect) string {
	whole := e.Operation + " " + e.Target
	if start := fmt.Sprintf("%.160s", whole); start != whole {
		return text.Line(start) + "…"
	}
	return text.Line(whole)
}
