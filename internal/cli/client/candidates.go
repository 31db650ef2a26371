package client

import (
	"context"
	"crypto/rand"
	"io"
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

// Candidate returns one candidate.
func (c *Client) Candidate(ctx context.Context, id string) (*Reply[api.Candidate], error) {
	return call(ctx, c, get(nil, "candidates", id), func(got api.Candidate) bool { return got.ID == id && got.Revision != "" })
}

// UploadRuns posts a zip that evidence.WriteRuns made, and returns the evidence for each report, in order.
// A run that has no report gets one piece of evidence, which says so.
func (c *Client) UploadRuns(ctx context.Context, candidate string, zip *io.SectionReader) (*Reply[api.List[api.Evidence]], error) {
	req := request{method: http.MethodPost, path: []string{"candidates", candidate, "test-runs"}, body: zip,
		contentType: "application/zip", key: rand.Text()}
	return call(ctx, c, req, func(got api.List[api.Evidence]) bool { return len(got.Items) > 0 && got.Items[0].ID != "" })
}
