package notifications

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"assent/internal/api"
	"assent/internal/infra/notify"
	"assent/internal/model/record"
	"assent/internal/service"
)

// SendCheckpoints queues one for each webhook that asked for them, if its project's tree has grown.
func (o Ops) SendCheckpoints(ctx context.Context) error { return o.sendCheckpoints(ctx, "", false) }

// SendFirstCheckpoints does not keep a project's new webhooks waiting for the next round.
func (o Ops) SendFirstCheckpoints(ctx context.Context, project string) error {
	return o.sendCheckpoints(ctx, project, true)
}

func (o Ops) sendCheckpoints(ctx context.Context, project string, onlyFirst bool) error {
	channels, err := o.Queries().ListCheckpointsDue(ctx, project, onlyFirst)
	for _, channel := range channels {
		err = errors.Join(err, o.sendCheckpoint(ctx, channel))
	}
	return err
}

func (o Ops) sendCheckpoint(ctx context.Context, channel *record.Channel) error {
	signed, err := o.Checkpoint(ctx, service.System(), channel.Project)
	if err != nil {
		return err
	}
	more, err := json.Marshal(signed.View())
	if err != nil {
		return err
	}
	options := service.Options{Shared: true, Subject: "notifications"}
	_, err = service.WriteWith(ctx, o.Service, service.System(), channel.Project, options, func(tx *service.Tx) (api.None, error) {
		message := notify.Message{Type: notify.Checkpoint, At: tx.Now, Data: notify.Data{
			Title: fmt.Sprintf("A checkpoint of %d entries", signed.Size), URL: tx.URL("ledger"), More: more,
		}}
		// The key makes two servers that both got this far send it once.
		if err := queue(ctx, tx, mostAttempts, channelListener(channel, nil).delivery(fmt.Sprint("checkpoint ", signed.Size), message)); err != nil {
			return api.None{}, err
		}
		return api.None{}, tx.Q.SetSentCheckpoint(ctx, channel.ID, signed.Size)
	})
	return err
}
