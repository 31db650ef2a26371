package client

import (
	"context"

	"assent/internal/api"
)

// Inbox returns what the caller can act on now, in all of their projects.
func (c *Client) Inbox(ctx context.Context) (*Reply[api.Inbox], error) {
	return call(ctx, c, get(nil).at(api.Prefix+"/inbox"), func(got api.Inbox) bool { return got.Items != nil })
}

// Comment comments on a record in a collection: contracts, questions, problems or transitions.
func (c *Client) Comment(ctx context.Context, collection, id, text string) (*Reply[api.PostedComment], error) {
	return call(ctx, c, post(api.NewComment{Text: text}, collection, id, "comments"), func(got api.PostedComment) bool { return got.ID != "" })
}
