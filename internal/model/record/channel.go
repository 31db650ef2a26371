package record

// Medium is a way to tell someone.
type Medium string

// The media. Mail goes to people, and the others to channels.
const (
	Email   Medium = "email"
	Slack   Medium = "slack"
	Webhook Medium = "webhook"
)

// Channel is a place to which a project's notifications are posted, until a Revocation ends it. Its
// address and its signing key are no part of the record.
type Channel struct {
	Header
	Medium Medium `json:"medium"`
	Name   string `json:"name"`
	// Checkpoints is set for a webhook that is also sent the ledger's checkpoints.
	Checkpoints bool `json:"checkpoints,omitempty"`
}
