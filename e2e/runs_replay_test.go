package e2e

import (
	"assent/internal/api"
	"assent/internal/model/record"
)

// wantRunsConsistent requires that every verdict follows from the records before it, and that the
// lists' filters agree with the states that the replies give.
func (p *project) wantRunsConsistent() {
	p.t.Helper()
	p.wantReplayed()
	var runs, effects []string
	for _, status := range record.RunStatuses() {
		for _, run := range listOf[api.RunSummary](p.admin, "/runs?status="+string(status)) {
			wantEqual(p.t, "a listed run's status", run.Status, status)
			runs = append(runs, run.ID)
		}
	}
	for _, status := range record.EffectStatuses() {
		for _, e := range listOf[api.Effect](p.admin, "/effects?status="+string(status)) {
			wantEqual(p.t, "a listed effect's status", e.Status, status)
			effects = append(effects, e.ID)
		}
	}
	wantItems(p.t, "the runs of every status", runs, pluck(listOf[api.RunSummary](p.admin, "/runs"), func(r api.RunSummary) string { return r.ID })...)
	wantItems(p.t, "the effects of every status", effects, pluck(listOf[api.Effect](p.admin, "/effects"), func(e api.Effect) string { return e.ID })...)
}
