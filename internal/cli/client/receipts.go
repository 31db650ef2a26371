package client

import (
	"context"
	"net/url"

	"github.com/secure-systems-lab/go-securesystemslib/dsse"

	"assent/internal/api"
)

// ActiveRelease returns a list of an environment's active release, which is empty if there is none.
func (c *Client) ActiveRelease(ctx context.Context, environment string) (*Reply[api.List[api.Release]], error) {
	query := url.Values{"environment": {environment}, "status": {string(api.ReleaseActive)}}
	return call(ctx, c, get(query, "releases"), func(list api.List[api.Release]) bool { return list.Items != nil })
}

// Receipt returns a release's signed receipt.
func (c *Client) Receipt(ctx context.Context, release string) (*Reply[dsse.Envelope], error) {
	return call(ctx, c, get(nil, "releases", release, "receipt"), func(got dsse.Envelope) bool { return got.Payload != "" && len(got.Signatures) > 0 })
}
