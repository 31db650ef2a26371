//go:build linux || darwin

package private

import (
	"context"
	"errors"
	"sync/atomic"
	"syscall"
	"time"
)

// The pause before a restart doubles while PostgreSQL keeps failing.
const (
	shortestPause = 100 * time.Millisecond
	longestPause  = 10 * time.Second
)

// supervisor keeps the PostgreSQL of a cluster running.
type supervisor struct {
	cluster *cluster
	args    []string
	// noSpace is set while the last start has failed for lack of space.
	noSpace atomic.Bool
}

// watch starts PostgreSQL again each time that it exits, and shuts it down when the context ends.
func (s *supervisor) watch(ctx context.Context, postgres *child) error {
	pause := shortestPause
	for {
		since := time.Now()
		select {
		case <-ctx.Done():
			return shutDown(postgres)
		case <-postgres.done:
		}
		s.cluster.log.Error("the private PostgreSQL stopped, and is being started again", "exit", postgres.err, "disk_full", s.diskFull())
		if time.Since(since) > longestPause {
			pause = shortestPause
		}
		failure := stoppedUnexpectedly(postgres)
		for failure != nil {
			select {
			case <-ctx.Done():
				return failure
			case <-time.After(pause):
			}
			pause = min(2*pause, longestPause)
			next, err := s.restart(ctx)
			if errors.Is(err, context.Canceled) {
				return failure
			}
			postgres, failure = next, err
		}
	}
}

func (s *supervisor) restart(ctx context.Context) (postgres *child, err error) {
	// The dead server's processes share the old lock. A new one is granted once the last of them has gone.
	s.cluster.close()
	err = s.cluster.claim(ctx)
	if err == nil {
		postgres, err = s.cluster.serve(ctx, s.args)
	}
	s.noSpace.Store(errors.Is(err, syscall.ENOSPC))
	switch {
	case err == nil:
		s.cluster.log.Warn("the private PostgreSQL is running again")
	case ctx.Err() == nil:
		s.cluster.log.Error("the private PostgreSQL did not start, and will be tried again", "error", err)
	}
	return postgres, err
}

func (s *supervisor) diskFull() bool { return s.noSpace.Load() || lowOnSpace(s.cluster.path) }
