package notifications

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/riverqueue/river"

	"assent/db"
	"assent/internal/api"
	"assent/internal/infra/notify"
	"assent/internal/model/record"
	"assent/internal/service"
)

// mostText keeps a stored message, and so a webhook, small however much someone wrote.
const mostText = 2000

// timeToDeploy is left to a pipeline before people are told that its release is not deployed.
const timeToDeploy = 15 * time.Minute

// listener is an address or a channel, with all that waits as it sees it.
type listener struct {
	member
	medium          record.Medium
	recipient, name string
	items           []item
}

// item is an inbox's, with the names of those who can act on it if it is for a channel.
type item struct {
	api.InboxItem
	actors []string
}

type delivery = db.InsertDeliveryParams

// Plan queues what a project's people and channels have not been told, and the reminders that are
// due. It may run any number of times, also on two servers at once.
func (o Ops) Plan(ctx context.Context, project string) error {
	// Events are read first, so that the inboxes already hold what they are about.
	events, err := o.Queries().ListAnnouncements(ctx, project)
	if err != nil {
		return err
	}
	a, err := o.audience(ctx, project)
	if err != nil || len(events)+len(a.members)+len(a.channels) == 0 {
		return err
	}
	listeners, err := o.listeners(ctx, a)
	if err != nil {
		return err
	}
	waiting, err := o.untold(ctx, a, listeners)
	if err != nil || len(events)+len(waiting) == 0 {
		return err
	}
	eventsNow, err := o.Queries().ListAnnouncements(ctx, project)
	if err != nil {
		return err
	}
	waiting = leaveToNewEvents(waiting, events, eventsNow)
	_, err = service.WriteWith(ctx, o.Service, service.System(), project, service.Options{Shared: true, Subject: "notifications"}, func(tx *service.Tx) (api.None, error) {
		if err := queue(ctx, tx, mostAttempts, append(announced(events, listeners), waiting...)...); err != nil {
			return api.None{}, err
		}
		return api.None{}, tx.Q.DeleteAnnouncements(ctx, service.Map(events, func(e db.ListAnnouncementsRow) int64 { return e.ID }))
	})
	return err
}

// listeners reads each member's inbox. A channel hears of all that is in any of them, and of what
// waits for someone who is not yet known.
func (o Ops) listeners(ctx context.Context, a audience) (listeners []listener, err error) {
	var all []item
	for _, m := range a.members {
		inbox, err := o.inbox(ctx, m.caller, a.project)
		if err != nil {
			return nil, err
		}
		if m.address != "" {
			items := service.Map(inbox.Items, func(it api.InboxItem) item { return item{InboxItem: it} })
			listeners = append(listeners, listener{member: m, medium: record.Email, recipient: m.address, name: m.address, items: items})
		}
		for _, it := range inbox.Items {
			i := slices.IndexFunc(all, func(other item) bool { return other.Key == it.Key })
			if i < 0 {
				i, all = len(all), append(all, item{InboxItem: it})
			}
			all[i].actors = append(all[i].actors, m.caller.Actor().Name)
		}
	}
	if len(a.channels) == 0 {
		return listeners, nil
	}
	inbox, err := o.inbox(ctx, service.System(), a.project)
	for _, it := range inbox.Waiting {
		if !slices.ContainsFunc(all, func(other item) bool { return other.URL == it.URL }) {
			all = append(all, item{InboxItem: it})
		}
	}
	for _, c := range a.channels {
		listeners = append(listeners, channelListener(c.Record, all))
	}
	return listeners, err
}

func channelListener(c *record.Channel, items []item) listener {
	return listener{medium: c.Medium, recipient: c.ID, name: c.Name, items: items}
}

func (l listener) delivery(key string, m notify.Message) delivery {
	return delivery{Key: key, Recipient: l.recipient, Reminder: m.Type == notify.Reminder, Medium: l.medium, Name: l.name, Message: m}
}

// untold returns a first message for each item that has had none, and a reminder where one is due.
func (o Ops) untold(ctx context.Context, a audience, listeners []listener) (due []delivery, err error) {
	type telling struct {
		key, recipient string
		reminder       bool
	}
	var keys []string
	for _, l := range listeners {
		keys = append(keys, service.Map(l.items, func(it item) string { return it.Key })...)
	}
	rows, err := o.Queries().ListTold(ctx, a.project, keys)
	told := map[telling]*db.ListToldRow{}
	for _, row := range rows {
		told[telling{row.Key, row.Recipient, row.Reminder}] = &row
	}
	for _, l := range listeners {
		for _, it := range l.items {
			switch first := told[telling{it.Key, l.recipient, false}]; {
			case first == nil && it.Kind == api.ToDeploy && a.now.Sub(it.At) < timeToDeploy:
			case first == nil:
				due = append(due, l.delivery(it.Key, it.message(notify.Waiting, a.now)))
			case first.Status != string(api.Pending) && o.Notify.RemindAfter.Passed(first.At, a.now) && told[telling{it.Key, l.recipient, true}] == nil:
				due = append(due, l.delivery(it.Key, it.message(notify.Reminder, a.now)))
			}
		}
	}
	return due, err
}

func (it item) message(kind string, now time.Time) notify.Message {
	return notify.Message{Type: kind, At: now, Data: notify.Data{
		Kind: string(it.Kind), ID: it.ID, Title: it.Title, Detail: it.Detail, URL: it.URL, Blocking: it.Blocking, Effect: it.Effect, For: it.actors,
	}}
}

// leaveToNewEvents drops the messages about items whose event came while the inboxes were read. An item is told
// only once, so its plain message would take the place of the event's. The event has queued another Plan, which tells both.
func leaveToNewEvents(waiting []delivery, before, after []db.ListAnnouncementsRow) []delivery {
	for _, row := range after {
		if !slices.ContainsFunc(before, func(seen db.ListAnnouncementsRow) bool { return seen.ID == row.ID }) {
			waiting = slices.DeleteFunc(waiting, func(d delivery) bool { return d.Message.Data.ID == row.Event.Message.Data.ID })
		}
	}
	return waiting
}

// announced addresses events. One that is about a listener's item takes that item's key, so that they are told once.
func announced(events []db.ListAnnouncementsRow, listeners []listener) (due []delivery) {
	for _, row := range events {
		event := row.Event
		for _, l := range listeners {
			if !l.rights.Has(event.Roles...) && !slices.Contains(event.People, l.recipient) && !slices.Contains(event.Channels, l.medium) {
				continue
			}
			key := fmt.Sprint("event ", row.ID)
			if i := slices.IndexFunc(l.items, func(it item) bool { return it.ID == event.Message.Data.ID }); i >= 0 {
				key = l.items[i].Key
			}
			due = append(due, l.delivery(key, event.Message))
		}
	}
	return due
}

func newID() string { return "msg_" + strings.ToLower(rand.Text()) }

// queue logs each delivery that is new, with the job that will make it.
func queue(ctx context.Context, tx *service.Tx, attempts int, deliveries ...delivery) error {
	project, err := tx.Q.GetProject(ctx, tx.Key)
	if err != nil {
		return err
	}
	for _, d := range deliveries {
		data := &d.Message.Data
		d.ID, d.Project, data.Project, data.ProjectName = newID(), tx.Key, tx.Key, project.Name
		data.Title, data.Detail = fmt.Sprintf("%.*s", mostText, data.Title), fmt.Sprintf("%.*s", mostText, data.Detail)
		added, err := tx.Q.InsertDelivery(ctx, d)
		if err == nil && added > 0 {
			err = tx.InsertJob(ctx, DeliverJob{ID: d.ID}, &river.InsertOpts{Queue: DeliveryQueue, MaxAttempts: attempts})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
