package contracts

import (
	"context"
	"slices"
	"strings"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/service"
)

// Asking is a question as it stands on its contract's latest version, as something for the caller
// to act on.
type Asking struct {
	contract.Asked
	history *contract.History
	member  access.Member
}

// NewAsking returns a question of a contract that is loaded.
func NewAsking(tx *service.Tx, question *record.Question) Asking {
	history := tx.Contract(question.Contract)
	return Asking{history.Asked(question, history.Latest()), history, tx.Member}
}

func openQuestion(ctx context.Context, tx *service.Tx, id string) (Asking, error) {
	key, err := tx.Q.GetQuestionContract(ctx, tx.Key, id)
	if err != nil {
		return Asking{}, service.Found(err, "question", id)
	}
	history, err := tx.OpenContract(ctx, key)
	if err != nil {
		return Asking{}, err
	}
	return NewAsking(tx, record.Find(history.Questions, id)), nil
}

func (a Asking) grants() []string {
	return a.member.Rights.Over(a.history.QuestionAuthority(a.Question), access.Requester)
}

// MayAnswer returns nil if the caller may answer the question now, or the refusal.
func (a Asking) MayAnswer() error {
	if a.grants() == nil {
		return problem.New(problem.Forbidden, "This question is for %s to answer or dismiss.", contract.Entitled(a.history.QuestionAuthority(a.Question)))
	}
	return a.stillIn(contract.Open, contract.Answered, contract.Dismissed)
}

func (a Asking) mayDismiss() error { return validate.First(a.MayAnswer(), a.stillIn(contract.Open)) }

func (a Asking) mayWithdraw() error {
	if a.Imported != nil {
		return problem.New(problem.Forbidden, "This question was imported, so its asker is not here to withdraw it. A requester can answer or dismiss it.")
	}
	if a.By.ID != a.member.ID {
		return problem.New(problem.Forbidden, "Only %s, who asked this question, may withdraw it.", a.By.Name)
	}
	if !a.member.Rights.Has(access.Requester, access.Implementer, access.Verifier) {
		return problem.New(problem.Forbidden, "You no longer have the role under which you asked this question.")
	}
	if a.Status == contract.Open && a.history.Raises(a.history.Latest(), a.Question) {
		return problem.New(problem.Conflict, "The spec still raises this question. Settle it in the file and push that, or have a requester answer or dismiss it.")
	}
	return a.stillIn(contract.Open)
}

func (a Asking) stillIn(statuses ...contract.QuestionStatus) error {
	if a.history.Retired() {
		return a.history.ErrRetired()
	}
	if !slices.Contains(statuses, a.Status) {
		return problem.New(problem.Conflict, "This question has already been %s.", a.Status)
	}
	return nil
}

// Answer stores a requester's choice. It replaces an earlier one, for the versions that still take answers.
func (o Ops) Answer(ctx context.Context, caller service.Caller, in api.NewAnswer) (api.Question, error) {
	return service.Write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Question, error) {
		a, err := openQuestion(ctx, tx, in.ID)
		if err != nil {
			return api.Question{}, err
		}
		answer := &record.Answer{
			Contract: a.Contract, Question: a.ID, Digest: in.Digest, Option: in.Option, Text: strings.TrimSpace(in.Text), Grants: a.grants(),
		}
		if err := validate.First(a.MayAnswer(), a.validAnswer(answer)); err != nil {
			return api.Question{}, err
		}
		if a.Answer == nil || a.Answer.Option != answer.Option || a.Answer.Text != answer.Text {
			if err := a.mayReplace(in.Replaces); err != nil {
				return api.Question{}, err
			}
			if err := a.store(ctx, tx, answer); err != nil {
				return api.Question{}, err
			}
		}
		return wholeQuestion(ctx, tx, a.Question)
	})
}

func (a Asking) validAnswer(answer *record.Answer) error {
	switch {
	case answer.Digest == "":
		return problem.Field("digest", "this is required: the digest of the question as you read it")
	case answer.Digest != a.history.QuestionDigest(a.Question):
		return problem.New(problem.Stale, "What this question is about was reworded after you read it; the request is now at version %d. "+
			"%sRead it again before you answer.", a.history.Latest(), a.history.ChangedSince(a.history.ReadAt(a.Question, answer.Digest)))
	case answer.Option == "" && answer.Text == "" && len(a.Options) > 0:
		return problem.Field("option", "choose an option, or answer in your own words")
	case answer.Option == "":
		return validate.Text("text", answer.Text)
	case len(a.Options) == 0:
		return problem.Field("option", "this question has no options; answer it in your own words")
	default:
		offered := service.Map(a.Options, func(o record.Option) string { return o.ID })
		return validate.First(validate.OneOf("option", answer.Option, offered...), validate.Optional("text", answer.Text, validate.Text))
	}
}

// store appends an answer, and proposes the wording that comes with it. Without any, if the latest
// version is standing and so keeps the answers it had, the answer opens the next with the same document.
func (a Asking) store(ctx context.Context, tx *service.Tx, answer *record.Answer) error {
	if a.Consequential {
		answer.From = a.history.AnswersFrom()
	}
	if err := tx.Make(ctx, answer); err != nil {
		return err
	}
	if wording := a.history.WordingAfter(a.Question, answer.Option); wording != "" {
		obligation := a.history.Rewordable(a.Question)
		proposal, err := edited(ctx, tx, a.history, a.history.Reword(obligation, wording, obligation.Detail))
		if err == nil {
			_, err = propose(ctx, tx, a.Contract, Offer{Proposal: proposal}, answer.ID)
		}
		return err
	}
	if latest := a.history.Latest(); answer.From > latest {
		stored, err := tx.Q.LoadVersions(ctx, []string{a.history.Version(latest).ID})
		if err != nil {
			return err
		}
		next := *stored[0]
		next.Header, next.Number, next.Parents, next.Answer = record.Header{}, latest+1, nil, answer.ID
		if err := tx.Append(ctx, &next); err != nil {
			return err
		}
		tx.Definitions[next.ID] = a.history.Definition(latest)
	}
	return markAgreed(ctx, tx, a.Contract)
}

// Dismiss closes a question that a requester holds to need no answer.
func (o Ops) Dismiss(ctx context.Context, caller service.Caller, in api.Comment) (api.Question, error) {
	return o.closeQuestion(ctx, caller, in, func(a Asking) (*record.Closure, error) {
		return &record.Closure{Grants: a.grants()}, validate.First(a.mayDismiss(), validate.Text("comment", in.Comment))
	})
}

// Withdraw closes a question that its asker takes back.
func (o Ops) Withdraw(ctx context.Context, caller service.Caller, in api.Comment) (api.Question, error) {
	return o.closeQuestion(ctx, caller, in, func(a Asking) (*record.Closure, error) {
		return &record.Closure{Withdrawn: true}, a.mayWithdraw()
	})
}

func (o Ops) closeQuestion(ctx context.Context, caller service.Caller, in api.Comment, decide func(Asking) (*record.Closure, error)) (api.Question, error) {
	return service.Write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Question, error) {
		a, err := openQuestion(ctx, tx, in.ID)
		if err != nil {
			return api.Question{}, err
		}
		closure, err := decide(a)
		if err != nil {
			return api.Question{}, err
		}
		closure.Contract, closure.Question, closure.Comment = a.Contract, a.ID, strings.TrimSpace(in.Comment)
		if err := tx.Append(ctx, closure); err != nil {
			return api.Question{}, err
		}
		return wholeQuestion(ctx, tx, a.Question)
	})
}
