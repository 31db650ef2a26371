package mcp

import (
	"context"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const progressEvery = 2 * time.Second

// sendProgress tells a client that asked for it that a call is still running, until stop returns.
func sendProgress(ctx context.Context, req *sdk.CallToolRequest) (stop func()) {
	token := req.Params.GetProgressToken()
	if token == nil {
		return func() {}
	}
	done, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		ticker := time.NewTicker(progressEvery)
		defer ticker.Stop()
		for passed := progressEvery; ; passed += progressEvery {
			select {
			case <-done:
				return
			case <-ticker.C:
			}
			params := &sdk.ProgressNotificationParams{ProgressToken: token, Progress: passed.Seconds(), Message: "Still waiting, after " + passed.String() + "."}
			_ = req.Session.NotifyProgress(ctx, params) // it fails only once the client has gone
		}
	}()
	return func() {
		close(done)
		<-stopped
	}
}
