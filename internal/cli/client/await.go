package client

import (
	"context"
	"time"
)

const (
	firstLook   = 200 * time.Millisecond
	slowestLook = 2 * time.Second
)

// Wait says how long to keep looking at something, and for what.
type Wait[T any] struct {
	Limit time.Duration
	Look  func() (*Reply[T], error)
	Done  func(T) bool
	// MayPass tells whether a failure that has lasted so long may yet end by itself.
	MayPass func(err error, lasted time.Duration) bool
}

// Await looks until the thing is done or the time is up, and returns the last look. If that failed
// it returns the failure, since an earlier reply may no longer be true.
func Await[T any](ctx context.Context, w Wait[T]) (*Reply[T], error) {
	deadline, answered := time.Now().Add(w.Limit), time.Now()
	for pause := firstLook; ; pause = min(pause*3/2, slowestLook) {
		reply, err := w.Look()
		switch {
		case !time.Now().Before(deadline), err == nil && w.Done(reply.Value), err != nil && !w.MayPass(err, time.Since(answered)):
			return reply, err
		case err == nil:
			answered = time.Now()
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(min(pause, time.Until(deadline))):
		}
	}
}
