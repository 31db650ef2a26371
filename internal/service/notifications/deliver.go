package notifications

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"

	"assent/db"
	"assent/internal/api"
	"assent/internal/infra/notify"
	"assent/internal/model/record"
	"assent/internal/service"
)

// needless is why a message is no longer to be sent.
type needless string

func (n needless) Error() string { return string(n) }

const (
	dealtWith needless = "It was dealt with before it could be sent."
	unreached needless = "They have muted this project or no longer have a role in it, or their address is gone."
	noChannel needless = "The channel was removed or stopped."
)

// Deliver makes one try, and logs how it went. It returns an error if there should be another.
func (o Ops) Deliver(ctx context.Context, id string, last bool) error {
	q := o.Queries()
	d, err := q.GetDelivery(ctx, id)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil
	} else if err != nil {
		return err
	}
	tried := o.send(ctx, d)
	if snooze, ok := errors.AsType[*river.JobSnoozeError](tried); ok {
		return snooze
	}
	// What was sent is logged even if the server is stopping, or it would be sent again.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	if failure, failed := errors.AsType[*notify.Failure](tried); failed {
		if err := o.heed(ctx, d, failure); err != nil {
			return err
		}
	}
	status, outcome := judge(tried, last)
	if err := q.UpdateDelivery(ctx, string(status), outcome, id); err != nil {
		return err
	}
	switch {
	case status == api.Pending:
		return tried
	case status == api.Sent && !d.Reminder:
		return o.PlanIn(ctx, d.Project, time.Duration(o.Notify.RemindAfter))
	default:
		return nil
	}
}

// heed applies what a failure means for the other messages to its address: a pause, or no more of them.
// It adds to the failure if it stops a channel for having failed too long.
func (o Ops) heed(ctx context.Context, d db.Delivery, failure *notify.Failure) error {
	q, toChannel := o.Queries(), d.Medium != record.Email
	if toChannel && !failure.Gone && d.Attempts+1 >= mostAttempts {
		dead, err := q.HasFailedForAWeek(ctx, d.Recipient)
		if err != nil {
			return err
		}
		if dead {
			failure.Final, failure.Gone = true, true
			failure.Why += " Nothing has arrived for over a week, so the channel is stopped."
		}
	}
	switch {
	case failure.Gone && toChannel:
		return errors.Join(q.MarkGone(ctx, d.ID), q.DeleteChannelSecret(ctx, d.Recipient))
	case failure.Gone:
		return q.MarkGone(ctx, d.ID)
	case failure.RetryAfter > 0:
		return q.PauseChannel(ctx, min(failure.RetryAfter, longestPause).Seconds(), d.Recipient)
	default:
		return nil
	}
}

func judge(tried error, last bool) (api.DeliveryStatus, string) {
	if tried == nil {
		return api.Sent, ""
	}
	if why, ok := errors.AsType[needless](tried); ok {
		return api.Skipped, string(why)
	}
	failure, ok := errors.AsType[*notify.Failure](tried)
	if !ok {
		failure = &notify.Failure{Why: "Assent could not prepare it."}
	}
	if last || failure.Final {
		return api.Undelivered, failure.Why
	}
	return api.Pending, failure.Why
}

// send asks again whether the message is needed, since a retry may come hours after the plan.
func (o Ops) send(ctx context.Context, d db.Delivery) error {
	if d.Medium == record.Email && !o.Notify.Mails() {
		return &notify.Failure{Why: "The server that took this job has no mail server set."}
	}
	a, err := o.audience(ctx, d.Project)
	if err != nil {
		return err
	}
	if d.Medium == record.Email {
		i := slices.IndexFunc(a.members, func(m member) bool { return m.address == d.Recipient })
		if i < 0 {
			return unreached
		}
		if err := o.stillWaits(ctx, d, a.members[i]); err != nil {
			return err
		}
		return o.Notify.Mail(ctx, d.ID, d.Recipient, o.BaseURL+api.ProjectPath(d.Project, "notifications"), d.Message)
	}
	channel, err := o.Queries().GetChannelSecret(ctx, d.Recipient)
	if errors.Is(err, pgx.ErrNoRows) {
		return noChannel
	} else if err != nil {
		return err
	}
	if err := o.stillWaits(ctx, d, append([]member{{caller: service.System()}}, a.members...)...); err != nil {
		return err
	}
	if err := o.takeTurn(ctx, d); err != nil {
		return err
	}
	if d.Medium == record.Slack {
		return o.Notify.Slack(ctx, channel.Url, d.Message)
	}
	return o.Notify.Webhook(ctx, d.ID, channel.Url, channel.Secret, d.Message)
}

// stillWaits looks for a message's item in some inboxes. News stays news, whatever was done since.
func (o Ops) stillWaits(ctx context.Context, d db.Delivery, members ...member) error {
	if d.Message.Type != notify.Waiting && d.Message.Type != notify.Reminder {
		return nil
	}
	for _, m := range members {
		inbox, err := o.inbox(ctx, m.caller, d.Project)
		if m.caller == service.System() {
			inbox.Items = inbox.Waiting
		}
		if err != nil || slices.ContainsFunc(inbox.Items, func(it api.InboxItem) bool { return it.Key == d.Key }) {
			return err
		}
	}
	return dealtWith
}
