package notifications

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"assent/db"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/infra/notify"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/service"
)

const (
	mostChannels = 20
	mostURL      = 2000
)

// AddChannel adds a channel, and returns a webhook's signing key this once. A retry replaces the webhook.
func (o Ops) AddChannel(ctx context.Context, caller service.Caller, in api.NewChannel) (api.Channel, error) {
	in.Name, in.URL = strings.TrimSpace(in.Name), strings.TrimSpace(in.URL)
	if in.Medium != record.Webhook {
		return service.Write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Channel, error) { return o.addChannel(ctx, tx, in, "") })
	}
	return service.WriteSecret(ctx, o.Service, caller, in.Project, func(tx *service.Tx, earlier string) (api.Channel, string, error) {
		view, err := o.addChannel(ctx, tx, in, earlier)
		return view, view.ID, err
	})
}

func (o Ops) addChannel(ctx context.Context, tx *service.Tx, in api.NewChannel, replaces string) (api.Channel, error) {
	channels, err := tx.Q.ListChannels(ctx, tx.Key)
	others := slices.DeleteFunc(slices.Clone(channels), func(c db.ListChannelsRow) bool { return c.Record.ID == replaces })
	if err = validate.First(err, tx.Require("add a channel", access.Admin), o.validChannel(in, len(others))); err != nil {
		return api.Channel{}, err
	}
	if len(others) < len(channels) {
		if err := removeChannel(ctx, tx, replaces); err != nil {
			return api.Channel{}, err
		}
	}
	channel := &record.Channel{Medium: in.Medium, Name: in.Name, Checkpoints: in.Checkpoints}
	if err := tx.Make(ctx, channel); err != nil {
		return api.Channel{}, err
	}
	view := channelView(db.ListChannelsRow{Record: channel})
	if in.Medium == record.Webhook {
		view.Secret, view.Replaces = notify.NewSecret(), replaces
	}
	return view, tx.Q.InsertChannelSecret(ctx, channel.ID, in.URL, view.Secret)
}

// validChannel never quotes the address.
func (o Ops) validChannel(in api.NewChannel, others int) error {
	if err := validate.First(validate.OneOf("medium", in.Medium, record.Slack, record.Webhook), validate.Line("name", in.Name), validate.URL("url", in.URL)); err != nil {
		return err
	}
	target, _ := url.Parse(in.URL) // validate.URL has read it
	switch {
	case strings.Contains(in.Name, "://"):
		return problem.Field("name", "everyone in the project sees the name, so it may not hold an address")
	case in.Checkpoints && in.Medium != record.Webhook:
		return problem.Field("checkpoints", "only a webhook can be sent checkpoints")
	case utf8.RuneCountInString(in.URL) > mostURL:
		return problem.Field("url", "this may be at most 2,000 characters long")
	case o.Notify.Refuses(target):
		return problem.Field("url", "%v", notify.ErrPrivate)
	case others >= mostChannels:
		return problem.New(problem.Conflict, "A project may have at most %d channels. Remove one first.", mostChannels)
	}
	return nil
}

// RemoveChannel ends a channel, and forgets its address and its key.
func (o Ops) RemoveChannel(ctx context.Context, caller service.Caller, in api.ByID) (api.None, error) {
	return service.Write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.None, error) {
		if _, err := openChannel(ctx, tx, "remove a channel", in.ID); err != nil {
			return api.None{}, err
		}
		return api.None{}, removeChannel(ctx, tx, in.ID)
	})
}

func removeChannel(ctx context.Context, tx *service.Tx, id string) error {
	if err := tx.Q.DeleteChannelSecret(ctx, id); err != nil {
		return err
	}
	return tx.Append(ctx, &record.Revocation{Subject: id})
}

// TestChannel queues a message that is tried once. The delivery log says how that went.
func (o Ops) TestChannel(ctx context.Context, caller service.Caller, in api.ByID) (api.Channel, error) {
	return service.Write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Channel, error) {
		channel, err := openChannel(ctx, tx, "test a channel", in.ID)
		if err != nil {
			return api.Channel{}, err
		}
		if channel.Stopped {
			return api.Channel{}, problem.New(problem.Conflict, "This channel is stopped, since its address is gone. Remove it, and add it again.")
		}
		test := notify.Message{Type: notify.Test, At: tx.Now, Data: notify.Data{
			Title: "A test from Assent", Detail: tx.Member.Name + " is checking this channel. There is nothing to do.", URL: tx.URL("notifications"),
		}}
		return channelView(channel), queue(ctx, tx, 1, channelListener(channel.Record, nil).delivery(newID(), test))
	})
}

func openChannel(ctx context.Context, tx *service.Tx, act, id string) (db.ListChannelsRow, error) {
	channels, err := tx.Q.ListChannels(ctx, tx.Key)
	if err = validate.First(err, tx.Require(act, access.Admin)); err != nil {
		return db.ListChannelsRow{}, err
	}
	if i := slices.IndexFunc(channels, func(c db.ListChannelsRow) bool { return c.Record.ID == id }); i >= 0 {
		return channels[i], nil
	}
	return db.ListChannelsRow{}, service.Missing("channel", id)
}

func channelView(c db.ListChannelsRow) api.Channel {
	return api.Channel{
		ID: c.Record.ID, Medium: c.Record.Medium, Name: c.Record.Name, Checkpoints: c.Record.Checkpoints,
		Stopped: c.Stopped, Failure: c.Failure, Act: service.Act(c.Record),
	}
}
