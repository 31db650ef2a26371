package notifications

import (
	"context"
	"slices"
	"time"

	"assent/db"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/service"
)

// Settings says how the caller and the project are told.
func (o Ops) Settings(ctx context.Context, caller service.Caller, in api.InProject) (api.Notifications, error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Notifications, error) {
		return o.settings(ctx, tx, addressOf(caller.Person))
	})
}

func (o Ops) settings(ctx context.Context, tx *service.Tx, address string) (api.Notifications, error) {
	muted, err := tx.Q.ListMutes(ctx, tx.Key)
	if err != nil {
		return api.Notifications{}, err
	}
	channels, err := tx.Q.ListChannels(ctx, tx.Key)
	return api.Notifications{
		Mails: o.Notify.Mails(), Address: address, Muted: slices.Contains(muted, address),
		RemindAfter: int(time.Duration(o.Notify.RemindAfter).Seconds()), Channels: service.Map(channels, channelView),
	}, err
}

// Mute stops or resumes the project's mail to the caller.
func (o Ops) Mute(ctx context.Context, caller service.Caller, in api.Mute) (api.Notifications, error) {
	return service.Write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (_ api.Notifications, err error) {
		address := addressOf(caller.Person)
		switch {
		case address == "":
			err = problem.New(problem.Forbidden, "Only a person with a verified email is sent mail, so there is none to mute.")
		case in.Muted == nil:
			err = problem.Field("muted", "this is required: true or false")
		case *in.Muted:
			err = tx.Q.Mute(ctx, tx.Key, address)
		default:
			tx.Wake()
			err = tx.Q.Unmute(ctx, tx.Key, address)
		}
		if err != nil {
			return api.Notifications{}, err
		}
		return o.settings(ctx, tx, address)
	})
}

// Deliveries lists the log: all of it for an admin, and their own mail for anyone else.
func (o Ops) Deliveries(ctx context.Context, caller service.Caller, in api.ListDeliveries) (api.List[api.Delivery], error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.List[api.Delivery], error) {
		if in.Status != "" {
			if err := validate.OneOf("status", in.Status, api.DeliveryStatuses()...); err != nil {
				return api.List[api.Delivery]{}, err
			}
		}
		rows, next, err := service.Page(in.Paging, func(w service.Window) ([]db.Delivery, error) {
			return tx.Q.ListDeliveries(ctx, db.ListDeliveriesParams{
				Project: tx.Key, Before: w.Before, Most: w.Most, Status: string(in.Status), Search: in.Search,
				Every: tx.Member.Rights.Has(access.Admin), Recipient: addressOf(caller.Person),
			})
		}, func(d db.Delivery) int64 { return d.Entry })
		return api.List[api.Delivery]{Items: service.Map(rows, deliveryView), Next: next}, err
	})
}

func deliveryView(d db.Delivery) api.Delivery {
	return api.Delivery{
		ID: d.ID, Medium: d.Medium, To: d.Name, Type: d.Message.Type, Reminder: d.Reminder, Title: d.Message.Data.Title, URL: d.Message.Data.URL,
		Status: api.DeliveryStatus(d.Status), Attempts: d.Attempts, Outcome: d.Outcome, At: d.At.UTC(),
	}
}
