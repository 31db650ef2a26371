package contracts

import (
	"context"
	"maps"
	"math"
	"slices"
	"strconv"

	"assent/db"
	"assent/internal/api"
	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/service"
	"assent/internal/service/comments"
)

// Question returns a question.
func (o Ops) Question(ctx context.Context, caller service.Caller, in api.ByID) (api.Question, error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Question, error) {
		a, err := openQuestion(ctx, tx, in.ID)
		if err != nil {
			return api.Question{}, err
		}
		return wholeQuestion(ctx, tx, a.Question)
	})
}

// Questions lists the project's questions.
func (o Ops) Questions(ctx context.Context, caller service.Caller, in api.FindQuestions) (out api.List[api.Question], err error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.List[api.Question], error) {
		search, err := searchOf(in.SearchIn)
		if in.Status != "" {
			err = validate.First(err, validate.OneOf("status", in.Status, contract.Open, contract.Answered, contract.Dismissed, contract.Withdrawn))
		}
		if err != nil {
			return out, err
		}
		rows, next, err := service.Page(in.Paging, func(w service.Window) ([]db.ListQuestionsRow, error) {
			return tx.Q.ListQuestions(ctx, db.ListQuestionsParams{Project: tx.Key, Before: w.Before, Most: w.Most, Search: search, Status: string(in.Status)})
		}, func(row db.ListQuestionsRow) int64 { return row.Entry })
		if err == nil {
			err = tx.LoadContracts(ctx, service.Map(rows, func(row db.ListQuestionsRow) string { return row.Record.Contract })...)
		}
		if err != nil {
			return out, err
		}
		items := service.Map(rows, func(row db.ListQuestionsRow) api.Question { return questionView(tx, NewAsking(tx, row.Record)) })
		return api.List[api.Question]{Items: items, Next: next}, nil
	})
}

// QuestionsOn lists one contract's questions, oldest first.
func (o Ops) QuestionsOn(ctx context.Context, caller service.Caller, in api.InContract) (api.List[api.Question], error) {
	return listOf(ctx, o.Service, caller, in, func(tx *service.Tx, history *contract.History) []api.Question {
		return questionViews(tx, history, history.Latest())
	})
}

// Answers lists the answers that a question has had, newest first.
func (o Ops) Answers(ctx context.Context, caller service.Caller, in api.ByID) (out api.List[api.Answer], err error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.List[api.Answer], error) {
		a, err := openQuestion(ctx, tx, in.ID)
		if err != nil {
			return out, err
		}
		var answers []api.Answer
		for _, answer := range slices.Backward(a.history.Answers) {
			if answer.Question == a.ID {
				answers = append(answers, a.answerView(answer))
			}
		}
		return api.Whole(answers), nil
	})
}

func questionViews(tx *service.Tx, history *contract.History, version int) []api.Question {
	views := []api.Question{}
	for _, question := range history.Questions {
		if question.Version <= version {
			views = append(views, questionView(tx, Asking{history.Asked(question, version), history, tx.Member}))
		}
	}
	return views
}

func questionView(tx *service.Tx, a Asking) api.Question {
	definition, now := a.history.Definition(a.history.Latest()), NewAsking(tx, a.Question)
	view := api.Question{
		ID: a.ID, Digest: a.history.QuestionDigest(a.Question), Status: a.Status, Contract: a.Contract, Version: a.Version,
		Text: a.Text, Why: a.Why, Options: append([]record.Option{}, a.Options...), Affects: append([]string{}, a.Affects...),
		Environments: a.Environments, Revision: a.Revision, Consequential: a.Consequential, ByModel: a.By.IsModel(),
		Title: definition.Title, Intent: clarifiedTerms(a.history, a.history.Latest(), definition.Terms).Intent, URL: tx.URL("questions", a.ID), Act: service.Act(a.Question),
		CanAnswer: service.Permit(now.MayAnswer()), CanDismiss: service.Permit(now.mayDismiss()), CanWithdraw: service.Permit(now.mayWithdraw()),
	}
	if len(a.Affects) > 0 {
		view.Statements = service.Map(a.history.Affected(a.Question), func(c contract.Clause) string {
			return clarified(a.history, a.history.Latest(), c.Obligation).Statement
		})
	}
	view.Original = originalRequest(a.history)
	if obligation := a.history.Rewordable(a.Question); a.history.KeepsWording(a.Question) {
		view.KeptWording = obligation.Statement
	} else if obligation != nil {
		view.Wording, view.Restores = obligation.Statement, a.history.WordingAfter(a.Question, "")
	}
	if a.Answer != nil {
		view.Answer = new(a.answerView(a.Answer))
	}
	if a.Closure != nil {
		view.Closed = service.Note(a.Closure, a.Closure.Comment)
	}
	return view
}

func (a Asking) answerView(answer *record.Answer) api.Answer {
	view := api.Answer{ID: answer.ID, Option: answer.Option, Label: a.Label(answer.Option), Text: answer.Text, Act: service.Act(answer)}
	view.Replaced = a.replaced(answer)
	for _, version := range a.history.Versions {
		if version.Answer == answer.ID && version.Digest != a.history.Version(version.Number-1).Digest {
			view.Proposed = version.Number
		}
	}
	return view
}

// wholeQuestion adds to a question what was said about it, and where the caller's turn goes on.
func wholeQuestion(ctx context.Context, tx *service.Tx, question *record.Question) (api.Question, error) {
	view := questionView(tx, NewAsking(tx, question))
	withBuilders, err := tx.Q.ListUnrepliedQuestionsIn(ctx, []string{tx.Key})
	if err != nil {
		return api.Question{}, err
	}
	view.WithBuilders = slices.Contains(withBuilders, question.ID)
	unmet, err := doubtsIn(ctx, tx)
	view.Unsure = unmet.about(question.ID)
	if err == nil {
		view.Discussion, err = comments.Of(ctx, tx, question.ID)
	}
	if err == nil {
		view.Next, err = nextStep(ctx, tx, question, slices.AppendSeq(withBuilders, maps.Keys(unmet)))
	}
	return view, err
}

// nextStep finishes one request before it leads to another's question. It passes over those that
// are waiting for someone to explain or to reply.
func nextStep(ctx context.Context, tx *service.Tx, after *record.Question, waiting []string) (*api.Step, error) {
	toAnswer := func(questions []*record.Question) *api.Step {
		for _, other := range questions {
			if next := NewAsking(tx, other); other.ID != after.ID && !slices.Contains(waiting, other.ID) && next.Status == contract.Open && next.MayAnswer() == nil {
				return &api.Step{Kind: api.ToAnswer, Title: other.Text, URL: tx.URL("questions", other.ID)}
			}
		}
		return nil
	}
	history := tx.Contract(after.Contract)
	if step := toAnswer(history.Questions); step != nil {
		return step, nil
	}
	signing, err := NewSigning(ctx, tx, history, history.Latest())
	if err != nil || !tx.Member.Rights.Has(access.Requester, access.Reviewer) {
		return nil, err
	}
	if signing.Acceptable() > 0 {
		return &api.Step{Kind: api.ToAccept, Title: history.Definition(signing.Number).Title, URL: VersionURL(tx, history.Key, signing.Number)}, nil
	}
	rows, err := tx.Q.ListQuestions(ctx, db.ListQuestionsParams{Project: tx.Key, Before: math.MaxInt64, Most: validate.MaxList, Status: string(contract.Open)})
	slices.Reverse(rows)
	if err == nil {
		err = tx.LoadContracts(ctx, service.Map(rows, func(row db.ListQuestionsRow) string { return row.Record.Contract })...)
	}
	if err != nil {
		return nil, err
	}
	return toAnswer(service.Map(rows, func(row db.ListQuestionsRow) *record.Question { return row.Record })), nil
}

// VersionURL returns the address of the page on which a version is accepted.
func VersionURL(tx *service.Tx, key string, version int) string {
	return tx.URL("contracts", key, "versions", strconv.Itoa(version))
}
