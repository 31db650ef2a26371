package client

import (
	"context"
	"maps"
	"net/url"
	"slices"

	"assent/internal/api"
	"assent/internal/model/record"
)

// Request asks to release a candidate.
func (c *Client) Request(ctx context.Context, in api.NewTransition) (*Reply[api.TransitionSummary], error) {
	return call(ctx, c, post(in, "transitions"), func(got api.TransitionSummary) bool {
		return isVerdict(got, in.Candidate, in.Environment)
	})
}

// RollBack asks to roll back the release in.ID, which is an environment's last.
func (c *Client) RollBack(ctx context.Context, in api.NewRollback) (*Reply[api.TransitionSummary], error) {
	return call(ctx, c, post(in, "releases", in.ID, "rollback"), func(got api.TransitionSummary) bool {
		return got.ID != "" && isStatus(got.Status) && got.Rollback != nil && got.Rollback.From == in.ID
	})
}

// Refresh returns a transition as it is now.
func (c *Client) Refresh(ctx context.Context, was api.TransitionSummary) (*Reply[api.TransitionSummary], error) {
	return call(ctx, c, get(nil, "transitions", was.ID), func(got api.TransitionSummary) bool {
		return got.ID == was.ID && isVerdict(got, was.Candidate, was.Environment)
	})
}

// DryRun asks what the gate would say to a request, and records nothing.
func (c *Client) DryRun(ctx context.Context, in api.NewTransition) (*Reply[api.Evaluation], error) {
	query := url.Values{"environment": {in.Environment}}
	for _, name := range slices.Sorted(maps.Keys(in.Artifacts)) {
		query.Add("artifact", name+"="+in.Artifacts[name])
	}
	return call(ctx, c, get(query, "candidates", in.Candidate, "gate"), func(got api.Evaluation) bool {
		return isStatus(got.Outcome) && got.Candidate == in.Candidate && got.Environment == in.Environment
	})
}

// Releases returns a part of an environment's releases, newest first. The first part's cursor is empty.
// They do not say whether they are live or at risk.
func (c *Client) Releases(ctx context.Context, environment, cursor string) (*Reply[api.List[api.Release]], error) {
	query := url.Values{"environment": {environment}, "brief": {"true"}}
	if cursor != "" {
		query.Set("cursor", cursor)
	}
	return call(ctx, c, get(query, "releases"), func(list api.List[api.Release]) bool {
		return list.Items != nil && (list.Next == nil || *list.Next != cursor)
	})
}

// isVerdict reports whether a transition has a known status, and is about what was asked.
func isVerdict(got api.TransitionSummary, candidate, environment string) bool {
	return got.ID != "" && isStatus(got.Status) && got.Candidate == candidate && got.Environment == environment
}

func isStatus(status record.Status) bool {
	switch status {
	case record.Held, record.Admitted, record.Rejected, record.Cancelled, record.Superseded, record.Expired:
		return true
	default:
		return false
	}
}
