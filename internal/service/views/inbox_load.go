package views

import (
	"context"

	"assent/db"
	"assent/internal/model/record"
	"assent/internal/service"
	"assent/internal/service/transitions"
	"assent/internal/store"
)

// sortAll loads what is open in some projects, in the same queries however many they are, and sorts it.
func sortAll(ctx context.Context, q *db.Queries, group service.Group) ([]*sorter, error) {
	projects, byProject, doubts := group.Keys(), map[string]*sorter{}, map[string]*record.Comment{}
	sorters := service.Map(group, func(tx *service.Tx) *sorter {
		byProject[tx.Key] = &sorter{tx: tx, doubts: doubts, names: map[string]string{}}
		return byProject[tx.Key]
	})
	var keys, revisions, outlines []string

	contracts, err := q.ListOpenContracts(ctx, projects)
	if err != nil {
		return nil, err
	}
	for _, row := range contracts {
		s := byProject[row.Project]
		s.contracts, keys = append(s.contracts, row), append(keys, row.Contract)
	}

	held, err := q.ListHeldIn(ctx, projects)
	if err != nil {
		return nil, err
	}
	for _, row := range held {
		s := byProject[row.Transition.Project]
		s.held = append(s.held, transitions.State{Transition: row.Transition, Status: record.Held, Decision: row.Decision})
		revisions = append(revisions, row.Transition.Release.Revision)
	}

	holds, err := store.OpenHolds(ctx, q, projects...)
	if err != nil {
		return nil, err
	}
	for _, hold := range holds {
		s := byProject[hold.Transition.Project]
		s.effects = append(s.effects, transitions.StateOf(hold))
		for _, ground := range hold.Transition.Effect.Grounds {
			if ground.Contract != "" {
				keys = append(keys, ground.Contract)
			}
		}
	}

	active, err := q.ListActiveIn(ctx, projects)
	if err != nil {
		return nil, err
	}
	for _, row := range active {
		s := byProject[row.Release.Project]
		s.live, revisions = append(s.live, service.NewLive(row)), append(revisions, row.Release.Revision)
	}

	deployed, err := group.Deployed(ctx, q)
	if err != nil {
		return nil, err
	}
	for project, environments := range deployed {
		byProject[project].deployed = environments
		for _, d := range environments {
			revisions = append(revisions, d.Revisions()...)
		}
	}

	toTry, err := findBuildsToTry(ctx, q, group, byProject)
	if err != nil {
		return nil, err
	}
	revisions = append(revisions, toTry...)

	takenBack, err := findTakenBack(ctx, q, projects, byProject)
	if err != nil {
		return nil, err
	}
	revisions = append(revisions, takenBack...)

	residuals, err := q.ListOpenResidualsIn(ctx, projects)
	if err != nil {
		return nil, err
	}
	for _, residual := range residuals {
		s := byProject[residual.Project]
		s.residuals, outlines = append(s.residuals, residual), append(outlines, residual.Revision)
	}

	backlog, err := q.ListCurrentBacklog(ctx, projects)
	if err != nil {
		return nil, err
	}
	for _, impact := range backlog {
		s := byProject[impact.Project]
		s.impacts, revisions = append(s.impacts, impact), append(revisions, impact.Revision)
	}

	lastWords, err := q.ListLastWordsIn(ctx, projects)
	if err != nil {
		return nil, err
	}
	for _, comment := range lastWords {
		doubts[comment.Subject] = comment
	}

	people, err := q.ListNamesIn(ctx, projects)
	if err != nil {
		return nil, err
	}
	for _, person := range people {
		byProject[person.Project].names[person.Email] = person.Name
	}

	if err := sortForges(ctx, q, projects, byProject); err != nil {
		return nil, err
	}

	if err := sortRuns(ctx, q, projects, byProject); err != nil {
		return nil, err
	}

	err = group.Load(ctx, keys, revisions, outlines)
	if err == nil {
		err = loadSaid(ctx, q, projects, sorters)
	}
	for i := 0; i < len(sorters) && err == nil; i++ {
		err = sorters[i].sort(ctx)
	}
	return sorters, err
}
