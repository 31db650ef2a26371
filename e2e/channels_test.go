package e2e

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/infra/notify"
	"assent/internal/model/record"
)

func (p *project) testChannel(c api.Channel) reply[api.Channel] {
	return post[api.Channel](p.admin, "/notifications/channels/"+c.ID+"/test", api.None{})
}

func TestAWebhookIsSignedAndRetriedUnderOneID(t *testing.T) {
	p := parallelProject(t)
	r := startReceiver(t, http.StatusServiceUnavailable)
	channel := p.addChannel(record.Webhook, r)
	question := questionBy(p, p.agent)
	eventually(t, "it was tried", func() bool { return len(r.all()) > 0 })
	r.status.Store(http.StatusNoContent)

	sent, tries := p.awaitDeliveries("status=sent", 1)[0], r.all()
	wantTrue(t, "it was tried again, and the log counts each try", len(tries) > 1 && sent.Attempts == len(tries))
	for _, try := range tries {
		m := try.message(t, channel.Secret)
		wantList(t, "the message", []string{try.header.Get("Webhook-Id"), m.Type, m.Data.Kind, m.Data.ID, m.Data.Project, strings.Join(m.Data.For, " ")},
			sent.ID, notify.Waiting, "question", question.ID, p.key, p.email("requester"))
		wantEqual(t, "the link", m.Data.URL, shared.url+p.path("questions", question.ID))
	}
}

func TestAChannelsSecretsAreShownOnceAndKeptNowhereElse(t *testing.T) {
	p := parallelProject(t)
	r, browser := startReceiver(t, http.StatusTemporaryRedirect), p.admin.signIn()
	form := browser.open(p.path("notifications")).form("/channels").set("medium", "webhook").set("name", "Board").set("url", " "+r.url+" ")
	form.submit().answers(http.StatusCreated) // a double click
	_, secret, _ := strings.Cut(form.submit().answers(http.StatusCreated).text(), "whsec_")
	secret = strings.Fields(secret)[0][:44]
	post[api.Channel](p.admin.withKey("once"), "/notifications/channels", api.NewChannel{Medium: record.Slack, Name: "#releases", URL: r.url}).ok()

	channels := get[api.Notifications](p.admin, "/notifications").ok().Channels
	for _, channel := range channels {
		p.testChannel(channel).ok()
	}
	for _, failed := range p.awaitDeliveries("status=failed", 2) {
		wantText(t, "why it failed", failed.Outcome, "307", "not followed")
	}
	wantText(t, "the channels' page", browser.open(p.path("notifications")).text(), "Failing", "307")
	for _, h := range r.all() {
		wantEqual(t, "where it went", h.path, receiverPath)
		if h.header.Get("Webhook-Id") != "" {
			wantEqual(t, "the type", h.message(t, secret).Type, notify.Test)
		}
	}

	var stored string
	conn := shared.sql(t)
	noError(t, conn.QueryRow(t.Context(), `SELECT concat(
		(SELECT string_agg(convert_from(body, 'UTF8'), '') FROM ledger WHERE project = $1), (SELECT string_agg(convert_from(reply, 'UTF8'), '') FROM replies),
		(SELECT string_agg(d::text, '') FROM deliveries d), (SELECT string_agg(j::text, '') FROM river_job j))`, p.key).Scan(&stored))
	wantText(t, "what is stored", stored, "#releases")
	everywhere := stored + shared.log() + browser.open(p.path("notifications")).html + string(mustJSON(channels))
	wantTrue(t, "no secret is kept or shown", !strings.Contains(everywhere, secret) && !strings.Contains(everywhere, receiverPath))

	p.admin.delete("/notifications/channels/" + channels[0].ID).ok()
	var left int
	noError(t, conn.QueryRow(t.Context(), "SELECT count(*) FROM channel_secrets WHERE channel = $1", channels[0].ID).Scan(&left))
	wantEqual(t, "the secrets of a removed channel", left, 0)
	p.testChannel(channels[0]).refused(problem.NotFound)
	post[api.Channel](newProject(t).admin, "/notifications/channels/"+channels[1].ID+"/test", api.None{}).refused(problem.NotFound)
}

func TestAReceiverThatIsGoneStopsItsChannel(t *testing.T) {
	p := parallelProject(t)
	channel := p.addChannel(record.Webhook, startReceiver(t, http.StatusGone))
	questionBy(p, p.agent)
	wantEqual(t, "the tries", p.awaitDeliveries("status=failed", 1)[0].Attempts, 1)
	eventually(t, "it is stopped", func() bool { return get[api.Notifications](p.admin, "/notifications").ok().Channels[0].Stopped })
	p.testChannel(channel).refused(problem.Conflict)
}

func TestSlackHearsOfWhatWaitsForNobodyKnown(t *testing.T) {
	p := parallelProject(t)
	p.revoke(p.requester)
	r := startReceiver(t, http.StatusOK)
	question := questionBy(p, p.agent)
	p.addChannel(record.Slack, r)
	p.awaitDeliveries("status=sent", 1)
	var message struct {
		Blocks []struct{ Text struct{ Text string } }
	}
	noError(t, json.Unmarshal(theOnly(t, r.all()).body, &message))
	wantText(t, "the first block", message.Blocks[0].Text.Text, question.Text)
	wantText(t, "the last block", message.Blocks[len(message.Blocks)-1].Text.Text, p.path("questions", question.ID)+"|")
}

func TestABadChannelNamesItsField(t *testing.T) {
	p := parallelProject(t)
	own := startReceiver(t, http.StatusOK).url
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
		refusal := post[api.Channel](p.admin, "/notifications/channels", bad.channel).invalid(bad.field)
		wantTrue(t, "the refusal does not quote the address", !strings.Contains(refusal.Detail, receiverPath))
	}
	post[api.Notifications](p.admin, "/notifications/mute", api.Mute{}).invalid("muted")
	get[api.List[api.Delivery]](p.admin, "/notifications/deliveries?status=lost").invalid("status")
}
