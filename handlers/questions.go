package handlers

import (
	"assent/internal/api"
	"assent/internal/service/contracts"
	"assent/web"
)

func questionRoutes(ops contracts.Ops) []Route {
	const question = projectPath + "/questions/{id}"
	return []Route{
		get(contractPath+"/questions", "List a contract's questions", ops.QuestionsOn, web.QuestionsPage),
		post(contractPath+"/questions", "Ask a question", ops.Ask, questioned[api.NewQuestion]("Your question is in the requesters' inbox.")),
		get(projectPath+"/questions", "List the project's questions", ops.Questions, web.QuestionsPage),
		get(question, "Read a question", ops.Question, web.QuestionPage),
		get(question+"/answers", "List a question's answers", ops.Answers, web.AnswersPage),
		post(question+"/answers", "Answer a question", ops.Answer, questioned[api.NewAnswer]("Your answer is recorded.")),
		post(question+"/dismiss", "Dismiss a question", ops.Dismiss, questioned[api.Comment]("The question is dismissed, and no longer holds anything up.")),
		post(question+"/withdraw", "Withdraw one's own question", ops.Withdraw, questioned[api.Comment]("The question is withdrawn, and no longer holds anything up.")),
	}
}

func questioned[In any](notice string) func(In, api.Question) receipt {
	return func(_ In, q api.Question) receipt { return goTo(q.URL, notice) }
}
