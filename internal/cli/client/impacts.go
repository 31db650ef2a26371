package client

import (
	"context"

	"assent/internal/api"
)

// Assert raises an impact on the candidate in.ID.
func (c *Client) Assert(ctx context.Context, in api.NewImpact) (*Reply[api.Impact], error) {
	return call(ctx, c, post(in, "candidates", in.ID, "impacts"), func(got api.Impact) bool { return got.ID != "" && got.Status != "" })
}
