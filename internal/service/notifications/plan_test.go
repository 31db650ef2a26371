package notifications

import (
	"slices"
	"testing"

	"assent/db"
	"assent/internal/base/lists"
	"assent/internal/infra/notify"
)

func TestAnItemIsLeftToTheEventThatCameWhileItWasRead(t *testing.T) {
	about := func(id string) notify.Message { return notify.Message{Data: notify.Data{ID: id}} }
	events := []db.ListAnnouncementsRow{
		{ID: 1, Event: notify.Event{Message: about("earlier")}},
		{ID: 2, Event: notify.Event{Message: about("rollback")}},
	}
	waiting := []delivery{{Message: about("earlier")}, {Message: about("rollback")}, {Message: about("question")}}

	left := lists.Map(leaveToNewEvents(waiting, events[:1], events), func(d delivery) string { return d.Message.Data.ID })
	if want := []string{"earlier", "question"}; !slices.Equal(left, want) {
		t.Errorf("got %q, want %q", left, want)
	}
}
