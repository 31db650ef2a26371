package work

import (
	"context"
	"fmt"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/cli/client"
)

// Subject is what a comment or an item of the inbox is about. The tags describe it to an MCP client.
type Subject struct {
	Contract   string `json:"contract,omitempty" jsonschema:"The contract's key."`
	Question   string `json:"question,omitempty" jsonschema:"A question's id, to comment there instead."`
	Problem    string `json:"problem,omitempty" jsonschema:"A problem's id, to comment there instead."`
	Transition string `json:"transition,omitempty" jsonschema:"A release request's id, to comment there instead."`
}

// AfterComment says what to do once a comment is posted.
func (n Names) AfterComment(on Subject) string {
	if on.Question != "" {
		return fmt.Sprintf("If you asked the question, use %s. Use %s to see what is left.", n.WaitForAnswer, n.Inbox)
	}
	return fmt.Sprintf("Use %s to see what is left.", n.Inbox)
}

// Comment posts a comment. A contract may be named beside one of the others, as the inbox names both.
func Comment(ctx context.Context, server *client.Client, on Subject, text string) (*client.Reply[api.PostedComment], error) {
	collection, id, named := "contracts", on.Contract, 0
	for other, otherID := range map[string]string{"questions": on.Question, "problems": on.Problem, "transitions": on.Transition} {
		if otherID != "" {
			collection, id = other, otherID
			named++
		}
	}
	if id == "" || named > 1 {
		return nil, problem.New(problem.Invalid, "Say what the comment is on: one contract, question, problem or transition.")
	}
	return server.Comment(ctx, collection, id, text)
}
