package views

import (
	"context"
	"slices"

	"assent/internal/api"
	"assent/internal/base/lists"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/rules/facts"
	"assent/internal/service"
	"assent/internal/service/admin"
	"assent/internal/service/contracts"
	"assent/internal/service/impacts"
	"assent/internal/service/transitions"
)

// Overview returns a project with what is live, held and open in it.
func (o Ops) Overview(ctx context.Context, caller service.Caller, in api.ReadProject) (api.Overview, error) {
	if in.Brief && caller.Showing == 0 {
		return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Overview, error) {
			project, err := admin.ProjectIn(ctx, o.Service, tx)
			return briefOverview(project), err
		})
	}
	return transitions.ReadQueue(ctx, o.Service, caller, in.Project, func(tx *service.Tx, queue []api.TransitionSummary) (api.Overview, error) {
		project, err := admin.ProjectIn(ctx, o.Service, tx)
		if err != nil {
			return api.Overview{}, err
		}
		out := api.Overview{Project: project, Held: []api.TransitionSummary{}, HeldEffects: []api.TransitionSummary{}}
		for _, held := range queue {
			if held.Effect == nil {
				out.Held = append(out.Held, held)
			} else {
				out.HeldEffects = append(out.HeldEffects, held)
			}
		}
		servings, err := tx.LoadServing(ctx, tx.Policy.Names...)
		if err != nil {
			return out, err
		}
		live, err := transitions.Live(ctx, tx, servings)
		if err != nil {
			return out, err
		}
		if out.Residuals, err = transitions.OpenResiduals(ctx, tx); err != nil {
			return out, err
		}
		histories, err := admin.OpenContracts(ctx, tx)
		if err != nil {
			return out, err
		}
		problems, err := openProblems(ctx, tx, histories, servings)
		if err != nil {
			return out, err
		}
		access, err := admin.AccessIn(ctx, o.Service, tx, histories)
		out.Gaps, out.Empty = gaps(access), len(histories)+len(out.Held)+len(live)+len(out.Residuals) == 0
		out.Standing = service.Map(servings, func(serving facts.Serving) api.Standing { return standing(serving, live, out.Held, problems) })
		out.Questions = openQuestions(tx, histories, out.Held)
		return out, err
	})
}

func briefOverview(project api.Project) api.Overview {
	return api.Overview{
		Project: project, Standing: []api.Standing{}, Held: []api.TransitionSummary{}, HeldEffects: []api.TransitionSummary{},
		Residuals: []api.Residual{}, Questions: []api.OpenQuestion{}, Gaps: []string{},
	}
}

func gaps(access api.Access) []string {
	return slices.DeleteFunc(service.Map(access.Abilities, func(a api.Ability) string { return a.Gap }), func(gap string) bool { return gap == "" })
}

func openProblems(ctx context.Context, tx *service.Tx, histories []*contract.History, servings service.Servings) ([]api.ReportedProblem, error) {
	states := slices.Concat(service.Map(histories, tx.OpenProblems)...)
	slices.SortStableFunc(states, func(a, b facts.ProblemState) int { return a.At.Compare(b.At) })
	texts, err := impacts.LoadTexts(ctx, tx.Q, states)
	return service.Map(states, func(s facts.ProblemState) api.ReportedProblem { return impacts.ProblemView(tx, s, texts, servings) }), err
}

func standing(serving facts.Serving, live []api.Release, held []api.TransitionSummary, problems []api.ReportedProblem) api.Standing {
	environment := serving.Environment
	s := api.Standing{Environment: environment}
	s.Problems = lists.Filter(problems, func(p api.ReportedProblem) bool { return serving.Versions[p.Contract]+serving.Released[p.Contract] > 0 })
	if serving.Bypassed() {
		s.Unadmitted = serving.Succeeded.Revision
	}
	for _, release := range live {
		switch {
		case release.Environment != environment:
		case release.Status == api.ReleaseActive:
			s.Release = &release
		default:
			s.Deployed = &release
		}
	}
	for _, t := range held {
		if t.Environment == environment {
			s.Held++
		}
	}
	return s
}

func openQuestions(tx *service.Tx, histories []*contract.History, held []api.TransitionSummary) []api.OpenQuestion {
	open, reasons := []api.OpenQuestion{}, slices.Concat(service.Map(held, func(t api.TransitionSummary) []reason.Reason { return t.Reasons })...)
	for _, history := range histories {
		for _, q := range history.Questions {
			if contracts.NewAsking(tx, q).Status == contract.Open {
				open = append(open, api.OpenQuestion{
					ID: q.ID, Text: q.Text, Contract: history.Key, Title: history.Definition(history.Latest()).Title, URL: tx.URL("questions", q.ID),
					Blocking: slices.ContainsFunc(reasons, func(r reason.Reason) bool { return r.Question == q.ID }), Act: service.Act(q),
				})
			}
		}
	}
	slices.SortStableFunc(open, func(a, b api.OpenQuestion) int { return a.At.Compare(b.At) })
	return open
}
