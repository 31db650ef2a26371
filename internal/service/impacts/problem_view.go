package impacts

import (
	"cmp"
	"context"
	"slices"

	"assent/db"
	"assent/internal/api"
	"assent/internal/base/lists"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/rules/gate"
	"assent/internal/service"
	"assent/internal/service/comments"
)

// Texts holds the comments that some problems and their steps name, by id.
type Texts map[string]db.ListCommentsByIDRow

// LoadTexts takes one query, or none if there is nothing to load.
func LoadTexts(ctx context.Context, q *db.Queries, states []facts.ProblemState) (Texts, error) {
	var ids []string
	for _, s := range states {
		ids = append(ids, s.Comment, cmp.Or(s.Closing, &record.ProblemStep{}).Comment, cmp.Or(s.Reopening, &record.ProblemStep{}).Comment)
	}
	if len(ids) == 0 {
		return nil, nil
	}
	rows, err := q.ListCommentsByID(ctx, ids)
	texts := Texts{}
	for _, row := range rows {
		texts[row.Record.ID] = row
	}
	return texts, err
}

func (t Texts) of(comment string) string { return cmp.Or(t[comment].Record, &record.Comment{}).Text }

func (t Texts) note(step *record.ProblemStep) *api.Note {
	switch {
	case step == nil:
		return nil
	case step.Assessment != "":
		return service.Note(step, "It was assessed again, with another outcome.")
	default:
		return service.Note(step, t.of(step.Comment))
	}
}

// statementOf returns an obligation's newest wording, or "" if no version has it.
func statementOf(history *contract.History, id string) string {
	for version := history.Latest(); version > 0; version-- {
		if obligation := history.Definition(version).Obligation(id); obligation != nil {
			return obligation.Statement
		}
	}
	return ""
}

// ProblemView returns a problem whose contract is loaded. It needs what is live only if the problem has fixes.
func ProblemView(tx *service.Tx, s facts.ProblemState, texts Texts, servings service.Servings) api.ReportedProblem {
	history := tx.Contract(s.Contract)
	view := api.ReportedProblem{
		ID: s.ID, Status: api.ProblemOpen, Contract: s.Contract, Title: history.Definition(history.Latest()).Title,
		Obligation: s.Obligation, Statement: statementOf(history, s.Obligation),
		Text: cmp.Or(s.Finding, texts.of(s.Comment)), Comment: s.Comment, Erased: service.Erased(texts[s.Comment].Erasure),
		Impact: s.Impact, NewTest: s.NewTest, Fix: fixView(s, servings), Reopened: texts.note(s.Reopening), Closed: texts.note(s.Closing),
		Yours: s.By.ID == tx.Member.ID, URL: tx.URL("problems", s.ID), Act: service.Act(s),
	}
	view.HasPicture = s.Picture != "" && view.Erased == nil
	view.Untold = view.Yours && s.Closing != nil && !s.Acknowledged && !s.Retired
	if s.Retired && view.Closed == nil {
		view.Closed = service.Note(history.Retirement, "The request was retired. "+history.Retirement.Comment)
	}
	switch {
	case s.Closed():
		view.Status = api.ProblemClosed
	case view.Fix != nil && slices.Contains(view.Fix.LiveIn, lastWith(tx, history, s.Obligation)):
		view.Status = api.ProblemFixed
	case view.Fix != nil && len(view.Fix.LiveIn) > 0 && lastWith(tx, history, s.Obligation) == "": // it is only included
		view.Status = api.ProblemFixed
	}
	return view
}

func fixIn(s facts.ProblemState, release *record.Release) *record.Fix {
	return lists.Find(s.Fixes, func(fix *record.Fix) bool { return release != nil && fix.Release == release.ID })
}

// fixView says nothing of where a closed problem's fix is, since later releases do not record that.
func fixView(s facts.ProblemState, servings service.Servings) *api.ProblemFix {
	if len(s.Fixes) == 0 {
		return nil
	}
	view := &api.ProblemFix{Release: s.Fixes[0].Release, Cases: s.Fixes[len(s.Fixes)-1].Cases, LiveIn: []string{}}
	if s.Closed() {
		return view
	}
	view.Lost = true
	for _, serving := range servings {
		live := fixIn(s, serving.Release) != nil
		if live {
			view.LiveIn = append(view.LiveIn, serving.Environment)
		}
		view.Lost = view.Lost && !live && fixIn(s, serving.Active) == nil
	}
	return view
}

// ProblemViews is ProblemView for each of some problems, with what that needs.
func ProblemViews(ctx context.Context, tx *service.Tx, states []facts.ProblemState) ([]api.ReportedProblem, error) {
	texts, err := LoadTexts(ctx, tx.Q, states)
	var servings service.Servings
	if err == nil && slices.ContainsFunc(states, func(s facts.ProblemState) bool { return len(s.Fixes) > 0 && !s.Closed() }) {
		servings, err = tx.Apart().LoadServing(ctx, tx.Policy.Names...)
	}
	return service.Map(states, func(s facts.ProblemState) api.ReportedProblem { return ProblemView(tx, s, texts, servings) }), err
}

func stateOf(tx *service.Tx, key, id string) facts.ProblemState {
	return lists.Find(tx.Problems(tx.Contract(key)), func(s facts.ProblemState) bool { return s.ID == id })
}

// ProblemsAt returns the problems of an evaluation, each with what its candidate does about it.
func ProblemsAt(ctx context.Context, tx *service.Tx, judged []gate.ProblemState) ([]api.ReportedProblem, error) {
	views, err := ProblemViews(ctx, tx, service.Map(judged, func(p gate.ProblemState) facts.ProblemState { return stateOf(tx, p.Contract, p.ID) }))
	for i := range views {
		views[i].Here = judged[i].Here
	}
	return views, err
}

// ProblemsOf returns the open problems of what has been released to a release's environment. Of each that
// was reported before the release, it says whether that has a fix.
func ProblemsOf(ctx context.Context, tx *service.Tx, release *record.Release) ([]api.ReportedProblem, error) {
	keys, err := tx.Q.ListContractsWithProblems(ctx, tx.Key)
	if err != nil {
		return nil, err
	}
	var carried map[string]int
	if len(keys) > 0 {
		if err := tx.Load(ctx, keys, []string{release.Revision}); err != nil {
			return nil, err
		}
		carried = tx.Carried(release)
	}
	var states []facts.ProblemState
	for _, key := range keys {
		history := tx.Contract(key)
		states = append(states, lists.Filter(tx.OpenProblems(history), func(s facts.ProblemState) bool {
			version := carried[key] // an included request is in a release, though never promised by itself
			has := version > 0 && (s.Obligation == "" || history.Definition(version).Obligation(s.Obligation) != nil)
			return has || facts.Brought(history, s.Obligation, release.Environment) || slices.Contains(s.Broken, release.Revision)
		})...)
	}
	views, err := ProblemViews(ctx, tx, states)
	for i, s := range states {
		if fix := fixIn(s, release); fix != nil {
			views[i].Here = gate.ShownBy(fix.Cases)
		} else if s.At.Before(release.At) {
			views[i].Here = gate.NotFixed
		}
	}
	return views, err
}

func openProblem(ctx context.Context, tx *service.Tx, id string) (facts.ProblemState, error) {
	key, err := tx.Q.GetProblemContract(ctx, tx.Key, id)
	if err == nil {
		err = tx.LoadContracts(ctx, key)
	}
	if err != nil {
		return facts.ProblemState{}, service.Found(err, "problem", id)
	}
	return stateOf(tx, key, id), nil
}

func problemDetail(ctx context.Context, tx *service.Tx, id string) (api.ProblemDetail, error) {
	s, err := openProblem(ctx, tx, id)
	if err != nil {
		return api.ProblemDetail{}, err
	}
	views, err := ProblemViews(ctx, tx, []facts.ProblemState{s})
	if err != nil {
		return api.ProblemDetail{}, err
	}
	out := api.ProblemDetail{ReportedProblem: views[0], CanClose: service.Permit(mayClose(tx, s)), CanReopen: service.Permit(mayReopen(tx, s))}
	if out.HasPicture {
		kept, err := tx.Q.FileKept(ctx, tx.Key, s.Picture)
		if err != nil {
			return api.ProblemDetail{}, err
		}
		out.PictureExpired = !kept
	}
	out.Discussion, err = comments.Of(ctx, tx, id)
	// The report, and the words of the step that now counts, have their own fields.
	shown := []string{s.Comment, cmp.Or(s.Closing, s.Reopening, &record.ProblemStep{}).Comment}
	out.Comments = slices.DeleteFunc(out.Comments, func(c api.PostedComment) bool { return slices.Contains(shown, c.ID) })
	return out, err
}

// Problem returns a problem.
func (o Ops) Problem(ctx context.Context, caller service.Caller, in api.ByID) (api.ProblemDetail, error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.ProblemDetail, error) { return problemDetail(ctx, tx, in.ID) })
}

// Problems lists a contract's problems, newest first.
func (o Ops) Problems(ctx context.Context, caller service.Caller, in api.InContract) (none api.List[api.ReportedProblem], _ error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.List[api.ReportedProblem], error) {
		history, err := tx.OpenContract(ctx, in.Key)
		if err != nil {
			return none, err
		}
		views, err := ProblemViews(ctx, tx, tx.Problems(history))
		slices.Reverse(views)
		return api.Whole(views), err
	})
}

// AddProblems gives a contract's view its problems, once it has its build.
func AddProblems(ctx context.Context, tx *service.Tx, history *contract.History, out *api.Contract) (err error) {
	out.CanReport = service.Permit(MayReport(tx, history, out.Build != nil))
	out.Problems, err = ProblemViews(ctx, tx, tx.OpenProblems(history))
	out.ClosedProblems = len(history.Problems) - len(out.Problems)
	return err
}
