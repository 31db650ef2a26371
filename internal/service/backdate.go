package service

import (
	"context"
	"errors"
	"time"
)

// ErrNotEmpty is Backdated's refusal of a store that has a project.
var ErrNotEmpty = errors.New("records can be dated in the past only in an empty store")

// Backdated returns a second service on the same database, which reads the time through a clock. It is for the demo
// alone, and a test holds that. The service that answers requests never has a clock, and no setting gives it one.
func (s *Service) Backdated(ctx context.Context, clock func(now time.Time) time.Time) (*Service, error) {
	projects, err := s.Queries().ListProjects(ctx, true, []string{})
	if err != nil {
		return nil, err
	}
	if len(projects) > 0 {
		return nil, ErrNotEmpty
	}
	past := *s
	past.store = s.store.WithClock(clock)
	return &past, nil
}
