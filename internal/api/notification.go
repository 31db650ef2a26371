package api

import (
	"time"

	"assent/internal/model/record"
)

// Notifications says how the caller and the project are told of what waits.
type Notifications struct {
	Mails       bool      `json:"mails" doc:"Whether this server has a mail server."`
	Address     string    `json:"address,omitempty" doc:"The caller's verified email."`
	Muted       bool      `json:"muted"`
	RemindAfter int       `json:"remind_after" doc:"The seconds until the one reminder."`
	Channels    []Channel `json:"channels" nullable:"false"`
}

// Mute stops or resumes a project's mail to the caller.
type Mute struct {
	InProject
	Muted *bool `json:"muted"`
}

// NewChannel adds a place to post notifications to.
type NewChannel struct {
	InProject
	Medium      record.Medium `json:"medium" doc:"slack or webhook."`
	Name        string        `json:"name"`
	URL         string        `json:"url" doc:"It is kept secret, and never shown again."`
	Checkpoints bool          `json:"checkpoints,omitempty" doc:"Also send a webhook the ledger's signed checkpoints."`
}

// Channel is a Slack channel or a webhook.
type Channel struct {
	ID          string        `json:"id"`
	Medium      record.Medium `json:"medium"`
	Name        string        `json:"name"`
	Secret      string        `json:"secret,omitempty" doc:"A webhook's signing key, shown only when it is added."`
	Replaces    string        `json:"replaces,omitempty" doc:"In the reply to a retry, the webhook that the earlier try added, which is now removed."`
	Checkpoints bool          `json:"checkpoints,omitempty" doc:"It is also sent the ledger's checkpoints."`
	Stopped     bool          `json:"stopped" doc:"Its address is gone, so it is sent no more."`
	Failure     string        `json:"failure,omitempty" doc:"Why the latest try failed, if it did."`
	Act
}

// DeliveryStatus is how far a message has got.
type DeliveryStatus string

// The states of a delivery.
const (
	Pending     DeliveryStatus = "pending"
	Sent        DeliveryStatus = "sent"
	Undelivered DeliveryStatus = "failed"
	Skipped     DeliveryStatus = "skipped"
)

// DeliveryStatuses lists every state of a delivery.
func DeliveryStatuses() []DeliveryStatus {
	return []DeliveryStatus{Pending, Sent, Undelivered, Skipped}
}

// ListDeliveries asks for a part of the delivery log.
type ListDeliveries struct {
	SearchIn
	Status DeliveryStatus `query:"status" json:"-" doc:"pending, sent, failed or skipped."`
}

// Delivery is one message to one person or channel.
type Delivery struct {
	ID       string         `json:"id" doc:"Also its webhook-id."`
	Medium   record.Medium  `json:"medium"`
	To       string         `json:"to" doc:"An address, or a channel's name."`
	Type     string         `json:"type"`
	Reminder bool           `json:"reminder"`
	Title    string         `json:"title"`
	URL      string         `json:"url"`
	Status   DeliveryStatus `json:"status"`
	Attempts int            `json:"attempts"`
	Outcome  string         `json:"outcome,omitempty" doc:"Why the last try failed, or why it was skipped."`
	At       time.Time      `json:"at" doc:"When it was queued or last tried."`
}
