package server_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/infra/notify"
	"assent/internal/model/record"
)

func testChannel(p *Project, c api.Channel) Reply[api.Channel] {
	return Post[api.Channel](p.Admin, "/notifications/channels/"+c.ID+"/test", api.None{})
}

func TestAWebhookIsSignedAndRetriedUnderOneID(t *testing.T) {
	p := ParallelProject(t)
	r := StartReceiver(t, http.StatusServiceUnavailable)
	channel := p.AddChannel(record.Webhook, r)
	question := QuestionBy(p, p.Agent)
	Eventually(t, "it was tried", func() bool { return len(r.All()) > 0 })
	r.Status.Store(http.StatusNoContent)

	sent, tries := p.AwaitDeliveries("status=sent", 1)[0], r.All()
	WantTrue(t, "it was tried again, and the log counts each try", len(tries) > 1 && sent.Attempts == len(tries))
	for _, try := range tries {
		m := try.Message(t, channel.Secret)
		WantList(t, "the message", []string{try.Header.Get("Webhook-Id"), m.Type, m.Data.Kind, m.Data.ID, m.Data.Project, strings.Join(m.Data.For, " ")},
			sent.ID, notify.Waiting, "question", question.ID, p.Key, p.Email("requester"))
		WantEqual(t, "the link", m.Data.URL, Shared.URL+p.Path("questions", question.ID))
	}
}

func TestAChannelsSecretsAreShownOnceAndKeptNowhereElse(t *testing.T) {
	p := ParallelProject(t)
	r, browser := StartReceiver(t, http.StatusTemporaryRedirect), p.Admin.SignIn()
	form := browser.Open(p.Path("notifications")).Form("/channels").Set("medium", "webhook").Set("name", "Board").Set("url", " "+r.URL+" ")
	form.Submit().Answers(http.StatusCreated) // a double click
	_, secret, _ := strings.Cut(form.Submit().Answers(http.StatusCreated).Text(), "whsec_")
	secret = strings.Fields(secret)[0][:44]
	Post[api.Channel](p.Admin.WithKey("once"), "/notifications/channels", api.NewChannel{Medium: record.Slack, Name: "#releases", URL: r.URL}).OK()

	channels := Get[api.Notifications](p.Admin, "/notifications").OK().Channels
	for _, channel := range channels {
		testChannel(p, channel).OK()
	}
	for _, failed := range p.AwaitDeliveries("status=failed", 2) {
		WantText(t, "why it failed", failed.Outcome, "307", "not followed")
	}
	WantText(t, "the channels' page", browser.Open(p.Path("notifications")).Text(), "Failing", "307")
	for _, h := range r.All() {
		WantEqual(t, "where it went", h.Path, ReceiverPath)
		if h.Header.Get("Webhook-Id") != "" {
			WantEqual(t, "the type", h.Message(t, secret).Type, notify.Test)
		}
	}

	var stored string
	conn := Shared.SQL(t)
	NoError(t, conn.QueryRow(t.Context(), `SELECT concat(
		(SELECT string_agg(convert_from(body, 'UTF8'), '') FROM ledger WHERE project = $1), (SELECT string_agg(convert_from(reply, 'UTF8'), '') FROM replies),
		(SELECT string_agg(d::text, '') FROM deliveries d), (SELECT string_agg(j::text, '') FROM river_job j))`, p.Key).Scan(&stored))
	WantText(t, "what is stored", stored, "#releases")
	everywhere := stored + Shared.Log() + browser.Open(p.Path("notifications")).HTML + string(MustJSON(channels))
	WantTrue(t, "no secret is kept or shown", !strings.Contains(everywhere, secret) && !strings.Contains(everywhere, ReceiverPath))

	p.Admin.Delete("/notifications/channels/" + channels[0].ID).OK()
	var left int
	NoError(t, conn.QueryRow(t.Context(), "SELECT count(*) FROM channel_secrets WHERE channel = $1", channels[0].ID).Scan(&left))
	WantEqual(t, "the secrets of a removed channel", left, 0)
	testChannel(p, channels[0]).Refused(problem.NotFound)
	Post[api.Channel](NewProject(t).Admin, "/notifications/channels/"+channels[1].ID+"/test", api.None{}).Refused(problem.NotFound)
}

func TestAReceiverThatIsGoneStopsItsChannel(t *testing.T) {
	p := ParallelProject(t)
	channel := p.AddChannel(record.Webhook, StartReceiver(t, http.StatusGone))
	QuestionBy(p, p.Agent)
	WantEqual(t, "the tries", p.AwaitDeliveries("status=failed", 1)[0].Attempts, 1)
	Eventually(t, "it is stopped", func() bool { return Get[api.Notifications](p.Admin, "/notifications").OK().Channels[0].Stopped })
	testChannel(p, channel).Refused(problem.Conflict)
}

func TestAChannelThatHasFailedForAWeekIsStopped(t *testing.T) {
	p := ParallelProject(t)
	conn, channel := Shared.SQL(t), p.AddChannel(record.Webhook, StartReceiver(t, http.StatusNotFound))
	// lastTry has a new message fail as if it had used up all its other tries.
	lastTry := func(failed int) {
		Execute(t, conn, "UPDATE channel_secrets SET paused_until = now() + interval '1 hour' WHERE channel = $1", channel.ID)
		testChannel(p, channel).OK()
		Execute(t, conn, "UPDATE deliveries SET attempts = 13 WHERE recipient = $1 AND status = 'pending'", channel.ID)
		endPause(p, channel, "status=failed", failed)
	}
	stopped := func() bool { return Get[api.Notifications](p.Admin, "/notifications").OK().Channels[0].Stopped }

	lastTry(1)
	WantTrue(t, "one lost message does not stop it", !stopped())
	Execute(t, conn, "UPDATE deliveries SET at = at - interval '8 days' WHERE recipient = $1", channel.ID)
	lastTry(2)
	WantTrue(t, "it is stopped", stopped())
	WantText(t, "the channels' page", p.Admin.SignIn().Open(p.Path("notifications")).Text(), "Stopped", "404", "over a week")
}

func TestRetryAfterPausesAllOfAChannelsMessages(t *testing.T) {
	p := ParallelProject(t)
	r := StartReceiver(t, http.StatusTooManyRequests)
	r.RetryAfter.Store(3000)
	channel := p.AddChannel(record.Slack, r)
	testChannel(p, channel).OK()
	p.AwaitDeliveries("status=failed", 1)
	r.Status.Store(http.StatusOK)

	for range 3 {
		testChannel(p, channel).OK()
	}
	awaitSnoozed(p, channel, 3)
	WantEqual(t, "the calls during the pause", len(r.All()), 1)
	ended := time.Now()
	for _, sent := range endPause(p, channel, "status=sent", 3) {
		WantEqual(t, "the tries, of which waiting is none", sent.Attempts, 1)
	}
	WantTrue(t, "Slack gets at most one a second", time.Since(ended) >= 2*time.Second)
}

// snoozedJobs selects the jobs of a channel that wait for a long pause to end.
const snoozedJobs = `state = 'scheduled' AND scheduled_at > now() + interval '30 minutes' AND args ->> 'id' IN (SELECT id FROM deliveries WHERE recipient = $1)`

func awaitSnoozed(p *Project, channel api.Channel, count int) {
	conn := Shared.SQL(p.T)
	Eventually(p.T, "its messages wait", func() bool {
		var waiting int
		NoError(p.T, conn.QueryRow(p.T.Context(), "SELECT count(*) FROM river_job WHERE "+snoozedJobs, channel.ID).Scan(&waiting))
		return waiting >= count
	})
}

// endPause lets a paused channel's messages go now, and returns the part of the log that a query picks.
func endPause(p *Project, channel api.Channel, query string, count int) []api.Delivery {
	awaitSnoozed(p, channel, 1)
	conn := Shared.SQL(p.T)
	Execute(p.T, conn, "UPDATE channel_secrets SET paused_until = now() WHERE channel = $1", channel.ID)
	Execute(p.T, conn, "UPDATE river_job SET state = 'available', scheduled_at = now() WHERE "+snoozedJobs, channel.ID)
	return p.AwaitDeliveries(query, count)
}

func TestSlackHearsOfWhatWaitsForNobodyKnown(t *testing.T) {
	p := ParallelProject(t)
	p.Revoke(p.Requester)
	r := StartReceiver(t, http.StatusOK)
	question := QuestionBy(p, p.Agent)
	p.AddChannel(record.Slack, r)
	p.AwaitDeliveries("status=sent", 1)
	var message struct {
		Blocks []struct{ Text struct{ Text string } }
	}
	NoError(t, json.Unmarshal(TheOnly(t, r.All()).Body, &message))
	WantText(t, "the first block", message.Blocks[0].Text.Text, question.Text)
	WantText(t, "the last block", message.Blocks[len(message.Blocks)-1].Text.Text, p.Path("questions", question.ID)+"|")
}

func TestABadChannelNamesItsField(t *testing.T) {
	p := ParallelProject(t)
	own := StartReceiver(t, http.StatusOK).URL
	for _, bad := range []struct {
		field   string
		channel api.NewChannel
	}{
		{"medium", api.NewChannel{Medium: record.Email, Name: "Board", URL: own}},
		{"name", api.NewChannel{Medium: record.Slack, URL: own}},
		{"name", api.NewChannel{Medium: record.Slack, Name: own, URL: own}},
		{"url", api.NewChannel{Medium: record.Slack, Name: "Board", URL: strings.TrimPrefix(own, "http://")}},
		{"url", api.NewChannel{Medium: record.Slack, Name: "Board", URL: own + strings.Repeat("x", 2000)}},
	} {
		refusal := Post[api.Channel](p.Admin, "/notifications/channels", bad.channel).Invalid(bad.field)
		WantTrue(t, "the refusal does not quote the address", !strings.Contains(refusal.Detail, ReceiverPath))
	}
	Post[api.Notifications](p.Admin, "/notifications/mute", api.Mute{}).Invalid("muted")
	Get[api.List[api.Delivery]](p.Admin, "/notifications/deliveries?status=lost").Invalid("status")
}
