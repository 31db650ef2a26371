package notify

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
)

// slackMessage's Text is only what a phone's notice shows. Its false fields are Slack's true defaults.
type slackMessage struct {
	Text        string       `json:"text"`
	Markup      bool         `json:"mrkdwn"`
	UnfurlLinks bool         `json:"unfurl_links"`
	UnfurlMedia bool         `json:"unfurl_media"`
	Blocks      []slackBlock `json:"blocks"`
}

type slackBlock struct {
	Type string    `json:"type"`
	Text slackText `json:"text"`
}

type slackText struct {
	Type  string `json:"type"`
	Text  string `json:"text"`
	Emoji *bool  `json:"emoji,omitempty"`
}

var slackEscape = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace

// Slack posts a message to an incoming webhook.
func (c Config) Slack(ctx context.Context, target string, m Message) error {
	body, err := json.Marshal(forSlack(m))
	if err != nil {
		return err
	}
	return c.post(ctx, target, http.Header{}, body, slackRefusal)
}

// slackRefusal adds the answers that Slack documents as lasting.
func slackRefusal(status int) *Failure {
	switch status {
	case http.StatusNotFound:
		return &Failure{Why: "Slack answered 404: the webhook or its channel was removed, so this channel is stopped.", Final: true, Gone: true}
	case http.StatusForbidden:
		return &Failure{Why: "Slack answered 403: the webhook was revoked, or may not post there.", Final: true}
	case http.StatusBadRequest:
		return &Failure{Why: "Slack answered 400: it does not take this message.", Final: true}
	default:
		return webhookRefusal(status)
	}
}

// forSlack puts users' text in plain blocks, which have no mentions, links or formatting.
func forSlack(m Message) slackMessage {
	out := slackMessage{Text: slackEscape(m.headline())}
	for _, text := range append([]string{m.headline()}, m.sentences()...) {
		out.Blocks = append(out.Blocks, slackBlock{"section", slackText{Type: "plain_text", Text: slackEscape(text), Emoji: new(false)}})
	}
	out.Blocks = append(out.Blocks, slackBlock{"section", slackText{Type: "mrkdwn", Text: "<" + slackEscape(m.Data.URL) + "|Open it in Assent>"}})
	return out
}
