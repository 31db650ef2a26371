package client

import (
	"context"
	"slices"

	"assent/internal/api"
	"assent/internal/model/record"
)

// StartRun starts a run, or finds the caller's one of the same session.
func (c *Client) StartRun(ctx context.Context, in api.NewRun) (*Reply[api.Run], error) {
	return call(ctx, c, post(in, "runs"), func(got api.Run) bool { return got.ID != "" && isRun(got.ID)(got) })
}

// Run returns a run as it is now.
func (c *Client) Run(ctx context.Context, id string) (*Reply[api.Run], error) {
	return call(ctx, c, get(nil, "runs", id), isRun(id))
}

// CompleteRun ends the run in.ID as done.
func (c *Client) CompleteRun(ctx context.Context, in api.Comment) (*Reply[api.Run], error) {
	return call(ctx, c, post(in, "runs", in.ID, "complete"), isRun(in.ID))
}

// FailRun ends the run in.ID as failed. It needs a comment.
func (c *Client) FailRun(ctx context.Context, in api.Comment) (*Reply[api.Run], error) {
	return call(ctx, c, post(in, "runs", in.ID, "fail"), isRun(in.ID))
}

// CancelRun stops the run in.ID and its descendants.
func (c *Client) CancelRun(ctx context.Context, in api.Comment) (*Reply[api.Run], error) {
	return call(ctx, c, post(in, "runs", in.ID, "cancel"), isRun(in.ID))
}

// RequestEffect asks whether the run in.ID may do something. A denial is a reply, not an error.
func (c *Client) RequestEffect(ctx context.Context, in api.NewEffect) (*Reply[api.Effect], error) {
	return call(ctx, c, post(in, "runs", in.ID, "effects"), func(got api.Effect) bool {
		return got.ID != "" && isEffect(got.ID)(got) && got.Run == in.ID && got.Operation == in.Operation
	})
}

// Effect returns an effect as it is now.
func (c *Client) Effect(ctx context.Context, id string) (*Reply[api.Effect], error) {
	return call(ctx, c, get(nil, "effects", id), isEffect(id))
}

// Dispatch spends the nonce of the effect in.ID. Only if it returns no error may the action be done.
func (c *Client) Dispatch(ctx context.Context, in api.NewDispatch) (*Reply[api.Effect], error) {
	req := post(in, "effects", in.ID, "dispatch")
	req.once = true
	return call(ctx, c, req, func(got api.Effect) bool {
		return got.ID == in.ID && got.Status == record.EffectDispatched
	})
}

// Observe says how the effect in.ID turned out.
func (c *Client) Observe(ctx context.Context, in api.NewObservation) (*Reply[api.Effect], error) {
	return call(ctx, c, post(in, "effects", in.ID, "observations"), isEffect(in.ID))
}

func isRun(id string) func(api.Run) bool {
	return func(got api.Run) bool { return got.ID == id && slices.Contains(record.RunStatuses(), got.Status) }
}

func isEffect(id string) func(api.Effect) bool {
	return func(got api.Effect) bool { return got.ID == id && slices.Contains(record.EffectStatuses(), got.Status) }
}
