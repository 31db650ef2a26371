package client

import (
	"context"

	"assent/internal/api"
)

// Impacts returns a part of the impacts, newest first: of one revision, unless that is empty.
func (c *Client) Impacts(ctx context.Context, revision string, page api.Paging) (*Reply[api.Impacts], error) {
	query := pageQuery(page)
	if revision != "" {
		query.Set("revision", revision)
	}
	return call(ctx, c, get(query, "impacts"), func(got api.Impacts) bool { return got.Items != nil })
}

// Assert raises an impact on the candidate in.ID.
func (c *Client) Assert(ctx context.Context, in api.NewImpact) (*Reply[api.Impact], error) {
	return call(ctx, c, post(in, "candidates", in.ID, "impacts"), func(got api.Impact) bool { return got.ID != "" && got.Status != "" })
}
