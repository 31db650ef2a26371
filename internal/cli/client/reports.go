package client

import (
	"context"
	"net/url"

	"assent/internal/api"
	"assent/internal/model/scope"
)

// ReportBrief asks what a report on a candidate must cover to count in an environment.
func (c *Client) ReportBrief(ctx context.Context, candidate, environment string) (*Reply[api.ReportBrief], error) {
	return call(ctx, c, get(url.Values{"environment": {environment}}, "candidates", candidate, "baseline"), func(got api.ReportBrief) bool {
		return got.Candidate == candidate && got.Environment == environment && got.DependsOn != nil
	})
}

// PostReport posts a report on the candidate in.ID.
func (c *Client) PostReport(ctx context.Context, in api.NewReport) (*Reply[api.Report], error) {
	if in.Changed == nil {
		in.Changed = []scope.Change{}
	}
	return call(ctx, c, post(in, "candidates", in.ID, "reports"), func(got api.Report) bool { return got.ID != "" && got.Grade != "" })
}

// Report returns a report.
func (c *Client) Report(ctx context.Context, id string) (*Reply[api.Report], error) {
	return call(ctx, c, get(nil, "reports", id), func(got api.Report) bool { return got.ID == id })
}

// Reports returns the newest reports on a candidate's revision.
func (c *Client) Reports(ctx context.Context, candidate string) (*Reply[api.List[api.Report]], error) {
	return call(ctx, c, get(nil, "candidates", candidate, "reports"), func(list api.List[api.Report]) bool { return list.Items != nil })
}
