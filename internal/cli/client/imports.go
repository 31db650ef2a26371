package client

import (
	"context"
	"crypto/rand"
	"io"
	"net/http"
	"net/url"

	"assent/internal/api"
)

// Import sends another project's bundle, with the key to verify it against.
func (c *Client) Import(ctx context.Context, key string, bundle *io.SectionReader) (*Reply[api.Import], error) {
	req := request{method: http.MethodPost, path: []string{"imports"}, query: url.Values{"key": {key}}, body: bundle,
		contentType: "application/octet-stream", key: rand.Text()}
	return call(ctx, c, req, func(got api.Import) bool { return got.From != "" })
}
