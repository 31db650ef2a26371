package mcp

import (
	"context"

	"assent/internal/api"
	"assent/internal/cli/work"
	"assent/internal/model/contract"
	"assent/internal/model/record"
)

func (s *server) addQuestionTools() {
	addTool(s, "ask", writes, "Ask the requester a question about a contract. Then call wait_for_answer with its id.", s.ask)
	addTool(s, "wait_for_answer", reads, "Wait until a question is answered, dismissed or withdrawn, or the requester is not sure or comments on it. Then take its next_step.", s.waitForAnswer)
	addTool(s, "withdraw_question", writes, "Withdraw a question that you asked, so that it holds nothing up.", s.withdrawQuestion)
}

type question struct {
	Next     string                  `json:"next_step,omitempty"`
	ID       string                  `json:"id"`
	Status   contract.QuestionStatus `json:"status"`
	Contract string                  `json:"contract"`
	Text     string                  `json:"text"`
	Options  []record.Option         `json:"options,omitempty"`
	Affects  []string                `json:"affects,omitempty"`
	Answer   *api.Answer             `json:"answer,omitempty"`
	Closed   *api.Note               `json:"closed,omitempty"`
	Unsure   *api.Note               `json:"unsure,omitempty"`
	Said     []work.Said             `json:"said,omitempty"`
	URL      string                  `json:"url"`
}

func questionOf(q api.Question) question {
	return question{ID: q.ID, Status: q.Status, Contract: q.Contract, Text: q.Text, Options: q.Options, Affects: q.Affects,
		Answer: q.Answer, Closed: q.Closed, Unsure: q.Unsure, URL: q.URL}
}

// withNextStep is the reply of a tool that is about one question.
func withNextStep(q api.Question, err error) (question, error) {
	out := questionOf(q)
	out.Next, out.Said = toolNames().AfterQuestion(q), work.Heard(q)
	return out, err
}

type newQuestion struct {
	Contract      string       `json:"contract" jsonschema:"The contract's key."`
	Text          string       `json:"text" jsonschema:"The question, in words for someone who is no engineer."`
	Why           string       `json:"why,omitempty" jsonschema:"Why it matters."`
	Options       []api.Option `json:"options,omitempty" jsonschema:"Answers to choose from, each with its consequence. One with a statement rewords the one obligation affected."`
	Affects       []string     `json:"affects,omitempty" jsonschema:"The ids of the obligations that it bears on. None is all of the contract."`
	Consequential *bool        `json:"consequential,omitempty" jsonschema:"Whether it holds acceptance and releases while it is open. True unless given."`
}

func (s *server) ask(ctx context.Context, in newQuestion) (question, error) {
	return withNextStep(valueOf(s.API.Ask(ctx, api.NewQuestion{InContract: api.InContract{Key: in.Contract},
		Text: in.Text, Why: in.Why, Options: in.Options, Affects: in.Affects, Consequential: in.Consequential})))
}

func (s *server) waitForAnswer(ctx context.Context, in waiting) (question, error) {
	return withNextStep(await(ctx, in, s.API.Question, work.StopsWaiting))
}

type withdrawal struct {
	ID      string `json:"id" jsonschema:"The question's id."`
	Comment string `json:"comment,omitempty" jsonschema:"Why, for the requester."`
}

func (s *server) withdrawQuestion(ctx context.Context, in withdrawal) (question, error) {
	return withNextStep(valueOf(s.API.WithdrawQuestion(ctx, in.ID, in.Comment)))
}
