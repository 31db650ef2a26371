package client

import (
	"context"

	"assent/internal/api"
)

// Ask asks a question on the contract in.Key.
func (c *Client) Ask(ctx context.Context, in api.NewQuestion) (*Reply[api.Question], error) {
	return call(ctx, c, post(in, "contracts", in.Key, "questions"), func(got api.Question) bool { return got.ID != "" && got.Contract == in.Key })
}

// Question returns a question as it is now.
func (c *Client) Question(ctx context.Context, id string) (*Reply[api.Question], error) {
	return call(ctx, c, get(nil, "questions", id), func(got api.Question) bool { return got.ID == id && got.Status != "" })
}

// WithdrawQuestion withdraws a question that the caller asked.
func (c *Client) WithdrawQuestion(ctx context.Context, id, comment string) (*Reply[api.Question], error) {
	return call(ctx, c, post(api.Comment{Comment: comment}, "questions", id, "withdraw"), func(got api.Question) bool { return got.ID == id && got.Status != "" })
}
