package contracts

import (
	"context"
	"slices"
	"strconv"

	"assent/db"
	"assent/internal/api"
	"assent/internal/contract"
	"assent/internal/record"
	"assent/internal/service"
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
func (o Ops) Questions(ctx context.Context, caller service.Caller, in api.ListIn) (out api.List[api.Question], err error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.List[api.Question], error) {
		rows, next, err := service.Page(in.Paging, func(w service.Window) ([]db.ListQuestionsRow, error) {
			return tx.Q.ListQuestions(ctx, tx.Key, w.Before, w.Most)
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
	return listOf(ctx, o, caller, in, func(tx *service.Tx, history *contract.History) []api.Question {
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
				answers = append(answers, answerView(a.Question, answer))
			}
		}
		return api.Whole(answers), nil
	})
}

// questionViews returns the questions that apply to a version, as they stand for it.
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
		Environments: a.Environments, Revision: a.Revision, Consequential: a.Consequential,
		Title: definition.Title, Intent: definition.Intent, URL: tx.URL("questions", a.ID), Act: service.Act(a.Question),
		CanAnswer: service.Permit(now.MayAnswer()), CanDismiss: service.Permit(now.mayDismiss()), CanWithdraw: service.Permit(now.mayWithdraw()),
	}
	if len(a.Affects) > 0 {
		view.Statements = service.Map(a.history.Affected(a.Question), func(c contract.Clause) string { return c.Obligation.Statement })
	}
	if a.Answer != nil {
		view.Answer = new(answerView(a.Question, a.Answer))
	}
	if a.Closure != nil {
		view.Closed = service.Note(a.Closure, a.Closure.Comment)
	}
	return view
}

func answerView(question *record.Question, answer *record.Answer) api.Answer {
	return api.Answer{ID: answer.ID, Option: answer.Option, Label: question.Label(answer.Option), Text: answer.Text, Act: service.Act(answer)}
}

// wholeQuestion adds to a question where the caller's turn goes on.
func wholeQuestion(ctx context.Context, tx *service.Tx, question *record.Question) (api.Question, error) {
	a := NewAsking(tx, question)
	view, latest := questionView(tx, a), a.history.Latest()
	for _, other := range a.history.Questions {
		if next := NewAsking(tx, other); other.ID != a.ID && next.Status == contract.Open && next.MayAnswer() == nil {
			view.Next = &api.Step{Kind: api.ToAnswer, Title: other.Text, URL: tx.URL("questions", other.ID)}
			return view, nil
		}
	}
	signing, err := NewSigning(ctx, tx, a.history, latest)
	if err == nil && signing.Acceptable() > 0 {
		view.Next = &api.Step{Kind: api.ToAccept, Title: view.Title, URL: VersionURL(tx, a.Contract, latest)}
	}
	return view, err
}

// VersionURL returns the address of the page on which a version is accepted.
func VersionURL(tx *service.Tx, key string, version int) string {
	return tx.URL("contracts", key, "versions", strconv.Itoa(version))
}
