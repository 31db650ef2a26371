package e2e

import (
	"assent/internal/api"
	"assent/internal/contract"
	"assent/internal/effect"
	"assent/internal/facts"
	"assent/internal/policy"
	"assent/internal/record"
)

// wantRunsConsistent requires that every verdict follows from the records before it, and that the
// lists' filters agree with the states that the replies give.
func (p *project) wantRunsConsistent() {
	p.t.Helper()
	p.replayEffects()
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

func (p *project) replayEffects() {
	p.t.Helper()
	rows, err := p.server.sql(p.t).Query(p.t.Context(), `SELECT id, kind, body FROM ledger WHERE project = $1 ORDER BY id`, p.key)
	noError(p.t, err)
	defer rows.Close()
	all := &facts.Project{Records: record.NewSet(), Definitions: map[string]*contract.Definition{}}
	for rows.Next() {
		var entry int64
		var kind record.Kind
		var body []byte
		noError(p.t, rows.Scan(&entry, &kind, &body))
		rec, err := record.Decode(kind, entry, body)
		noError(p.t, err)
		switch r := rec.(type) {
		case *record.Version:
			all.Definitions[r.ID], err = contract.Load(r.Document)
		case *record.Policy:
			all.Policy, err = policy.Load(r.Document)
		case *record.Effect:
			replayed := all.EffectFacts(r, r.At)
			wantEqual(p.t, "the replayed facts of "+r.Operation+" "+r.Target, replayed.Digest(), r.Facts)
			wantEqual(p.t, "the replayed verdict", string(effect.Decide(replayed, r.At).Outcome), string(r.Verdict))
		}
		noError(p.t, err)
		all.Records.Add(rec)
	}
	noError(p.t, rows.Err())
}
