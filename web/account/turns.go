package account

import (
	"slices"

	"assent/internal/api"
	"assent/web/parts"
)

// A block is a part of an inbox's list: one queue of one project, or else some other items.
type block struct {
	items []api.InboxItem
	queue parts.Queue
}

// blocks keeps the items' order, but gathers each queue at the place of its first item.
func blocks(items []api.InboxItem) (all []block) {
	for _, item := range items {
		i := slices.IndexFunc(all, func(b block) bool { return sameQueue(b.items[0], item) })
		if last := len(all) - 1; item.Glance == nil && last >= 0 && all[last].queue == nil {
			i = last
		}
		if i < 0 {
			i, all = len(all), append(all, block{})
		}
		all[i].items = append(all[i].items, item)
		if item.Glance != nil {
			all[i].queue = all[i].queue.With(parts.QueueItem{Glance: *item.Glance, URL: item.URL, Since: item.At, Action: item.Effect != ""})
		}
	}
	return all
}

func inQueue(item api.InboxItem) bool { return item.Glance != nil }

func sameQueue(a, b api.InboxItem) bool {
	return inQueue(a) && inQueue(b) && a.Project == b.Project && a.Kind == b.Kind &&
		a.Glance.Environment == b.Glance.Environment && (a.Effect == "") == (b.Effect == "")
}

// queueButton names the step that opens the newest of a queue.
func queueButton(b block) string {
	switch {
	case b.items[0].Kind != api.ToReview:
		return parts.InboxKinds.Of(b.items[0].Kind).About
	case len(b.queue) > 1:
		return "Review the newest"
	default:
		return "Review the " + b.queue.Noun()
	}
}
