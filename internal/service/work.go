package service

import (
	"context"
	"maps"
	"slices"

	"assent/db"
	"assent/internal/model/access"
	"assent/internal/model/record"
)

// LoadRuns adds all that it takes to decide an effect of some runs, or some effects again, in three
// queries. It passes over ids that the project lacks. Later loads keep what this one added.
func (tx *Tx) LoadRuns(ctx context.Context, runs, effects []string) error {
	history := slices.ContainsFunc(tx.Policy.Names, func(name string) bool { return len(tx.Policy.Environment(name).EffectRules) > 0 })
	if err := tx.loadWork(ctx, db.LoadWorkParams{Runs: runs, Effects: effects, Doubts: true, History: history}); err != nil {
		return err
	}
	var environments, keys []string
	for run := range maps.Values(tx.Records.Work.Runs) {
		environments = append(environments, run.Environment)
		keys = append(keys, Map(run.Claims, func(c record.Claim) string { return c.Contract })...)
	}
	standing, err := tx.Q.ListStandingContracts(ctx, tx.Key, union(nil, environments))
	if err != nil {
		return err
	}
	return tx.LoadContracts(ctx, union(keys, standing)...)
}

// LoadStatuses adds enough to tell the state of some runs and effects, in one query.
func (tx *Tx) LoadStatuses(ctx context.Context, runs, effects []string) error {
	return tx.loadWork(ctx, db.LoadWorkParams{Runs: runs, Effects: effects})
}

func (tx *Tx) loadWork(ctx context.Context, in db.LoadWorkParams) error {
	in.Project, in.Runs, in.Effects = tx.Key, union(nil, in.Runs), union(nil, in.Effects)
	rows, err := tx.Q.LoadWork(ctx, in)
	if err != nil {
		return err
	}
	records, err := decodeRows(rows)
	for _, rec := range records[tx.Key] {
		tx.Records.Work.Add(rec)
	}
	return err
}

// OpenRun is LoadRuns for one run, and returns it or the refusal.
func (tx *Tx) OpenRun(ctx context.Context, id string) (*record.RunRecords, error) {
	if err := tx.LoadRuns(ctx, []string{id}, nil); err != nil {
		return nil, err
	}
	if run := tx.Records.Work.Runs[id]; run != nil {
		return run, nil
	}
	return nil, Missing("run", id)
}

// OpenEffect is LoadRuns for one effect, and returns it or the refusal.
func (tx *Tx) OpenEffect(ctx context.Context, id string) (*record.EffectRecords, error) {
	if err := tx.LoadRuns(ctx, nil, []string{id}); err != nil {
		return nil, err
	}
	if effect := tx.Records.Work.Effects[id]; effect != nil {
		return effect, nil
	}
	return nil, Missing("effect", id)
}

// Is reports whether the caller is the person with this email, by their provider's word.
func (tx *Tx) Is(email string) bool {
	return tx.person != nil && email != "" && tx.person.Matches(tx.person.Issuer, map[string]string{"email": email})
}

// Independent reports whether the caller may vouch for what an actor did: they are not that actor,
// and nobody answers for both. Where the policy has self-review, a machine's owner may.
func (tx *Tx) Independent(actor access.Actor, environment string) bool {
	me := tx.Member.Actor
	if settings := tx.Policy.Environment(environment); settings != nil && settings.SelfReview && me.Kind == access.Person && actor.Kind != access.Person {
		return true
	}
	return !tx.Related(me, actor)
}
