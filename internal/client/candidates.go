package client

import (
	"context"
	"crypto/rand"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"

	"assent/internal/api"
)

// Submit submits a revision.
func (c *Client) Submit(ctx context.Context, in api.NewCandidate) (*Reply[api.Candidate], error) {
	return call(ctx, c, post(in, "candidates"), func(got api.Candidate) bool { return got.ID != "" && got.Revision == in.Revision })
}

// Candidates returns a revision's newest candidates, newest first.
func (c *Client) Candidates(ctx context.Context, revision string) (*Reply[api.List[api.Candidate]], error) {
	return call(ctx, c, get(url.Values{"revision": {revision}}, "candidates"), func(list api.List[api.Candidate]) bool {
		return list.Items != nil && !slices.ContainsFunc(list.Items, func(got api.Candidate) bool {
			return got.ID == "" || got.Revision != revision
		})
	})
}

// Upload posts a file as evidence on the candidate in.ID. The file stands in for in.File, since a
// retry reads it again.
func (c *Client) Upload(ctx context.Context, in api.Upload, file *io.SectionReader) (*Reply[api.Evidence], error) {
	query := url.Values{
		"name": {in.Name}, "environment": {in.Environment}, "check": {in.Check}, "variant": {in.Variant}, "shard": {in.Shard},
	}
	maps.DeleteFunc(query, func(_ string, values []string) bool { return values[0] == "" })
	query["root"] = in.Roots
	if in.Control {
		query.Set("control", "true")
	}
	req := request{method: http.MethodPost, path: []string{"candidates", in.ID, "evidence"}, query: query, body: file,
		contentType: "application/octet-stream", key: rand.Text()}
	return call(ctx, c, req, func(got api.Evidence) bool { return got.ID != "" && got.Grade != "" })
}

// UploadRuns posts a zip that evidence.WriteRuns made, and returns the evidence for each report, in order.
// A run that has no report gets one piece of evidence, which says so.
func (c *Client) UploadRuns(ctx context.Context, candidate string, zip *io.SectionReader) (*Reply[api.List[api.Evidence]], error) {
	req := request{method: http.MethodPost, path: []string{"candidates", candidate, "test-runs"}, body: zip,
		contentType: "application/zip", key: rand.Text()}
	return call(ctx, c, req, func(got api.List[api.Evidence]) bool { return len(got.Items) > 0 && got.Items[0].ID != "" })
}
