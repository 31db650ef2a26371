package client

import (
	"context"
	"slices"

	"assent/internal/api"
	"assent/internal/model/record"
)

// ToolCall asks whether a coding agent may make a call. A denial is a reply, not an error.
func (c *Client) ToolCall(ctx context.Context, in api.NewToolCall) (*Reply[api.ToolCall], error) {
	return call(ctx, c, post(in, "tool-calls"), func(got api.ToolCall) bool {
		return got.Run != "" && (in.Run == "" || got.Run == in.Run) &&
			slices.Contains([]record.EffectStatus{record.EffectAllowed, record.EffectHeld, record.EffectDenied}, got.Status)
	})
}
