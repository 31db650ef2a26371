package mcp

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"assent/internal/cli/client"
)

func TestAWaitEndsBeforeAClientGivesUp(t *testing.T) {
	t.Parallel()
	never := func(string) bool { return false }
	open := func(context.Context, string) (*client.Reply[string], error) {
		return &client.Reply[string]{Value: "open"}, nil
	}
	for name, c := range map[string]struct {
		seconds *int
		want    time.Duration
	}{
		"by default": {nil, 50 * time.Second},
		"an hour":    {new(3600), 50 * time.Second},
		"less":       {new(7), 7 * time.Second},
		"one look":   {new(0), 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			got, err := await(t.Context(), waiting{Seconds: c.seconds}, open, never)
			if waited := time.Since(start); got != "open" || err != nil || waited != c.want {
				t.Errorf("%s: got %q and %v after %s, want it still open after %s", name, got, err, waited, c.want)
			}
		})
	}
	synctest.Test(t, func(t *testing.T) {
		silent := func(ctx context.Context, _ string) (*client.Reply[string], error) {
			<-ctx.Done()
			return nil, ctx.Err()
		}
		start := time.Now()
		_, err := await(t.Context(), waiting{}, silent, never)
		if waited := time.Since(start); !errors.Is(err, context.DeadlineExceeded) || waited >= time.Minute {
			t.Errorf("a server that does not answer: got %v after %s", err, waited)
		}
	})
}
