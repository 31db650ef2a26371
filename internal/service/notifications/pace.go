package notifications

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"

	"assent/db"
	"assent/internal/infra/notify"
	"assent/internal/model/record"
)

const (
	// slackGap is Slack's limit for an incoming webhook: one message a second.
	slackGap = time.Second
	// longestPause caps one Retry-After.
	longestPause = time.Hour
	// longestQueued bounds how long a message waits for a channel that is paused again and again.
	longestQueued = 48 * time.Hour
)

// takeTurn returns nil if a message may go to its channel now, and otherwise snoozes its job, which uses up no try.
// The pause is in the database, so it holds for all messages and all servers.
func (o Ops) takeTurn(ctx context.Context, d db.Delivery) error {
	var gap time.Duration
	if d.Medium == record.Slack {
		gap = slackGap
	}
	q := o.Queries()
	taken, err := q.TakeChannelTurn(ctx, gap.Seconds(), d.Recipient)
	if err != nil || taken > 0 {
		return err
	}
	pause, err := q.GetChannelPause(ctx, d.Entry, d.Recipient)
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return noChannel
	case err != nil:
		return err
	case time.Since(d.Message.At) > longestQueued:
		return &notify.Failure{Why: "The receiver was too busy to take it within two days.", Final: true}
	}
	// Each message wakes when those ahead of it should have gone, so that they do not all ask every second.
	return river.JobSnooze(time.Duration(pause.Seconds*float64(time.Second)) + time.Duration(pause.Ahead)*gap)
}
