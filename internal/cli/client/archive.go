package client

import (
	"context"
	"net/http"
)

// ArchiveForJobs returns where the server offers its own program for Linux on amd64, or "" if it does not.
func (c *Client) ArchiveForJobs(ctx context.Context) (string, error) {
	const path = "/download/assent-linux-amd64.tar.gz"
	res, err := c.send(ctx, request{method: http.MethodHead}.at(path))
	if err != nil || res.status != http.StatusOK || res.header.Get("Content-Type") != "application/gzip" {
		return "", err
	}
	return c.config.URL + path, nil
}
