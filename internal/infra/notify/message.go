package notify

import (
	"encoding/json"
	"strings"
	"time"
	"unicode"
)

// The types of message that are not announcements.
const (
	Waiting    = "inbox.waiting"
	Reminder   = "inbox.reminder"
	Test       = "channel.test"
	Checkpoint = "ledger.checkpoint"
)

// Message is one thing to tell. Its JSON is a webhook's body, and is the same on every try.
type Message struct {
	Type string    `json:"type"`
	At   time.Time `json:"timestamp"`
	Data Data      `json:"data"`
}

// Data is what a message is about. All but its URL may hold users' text.
type Data struct {
	Project     string `json:"project"`
	ProjectName string `json:"project_name"`
	// Kind and ID are those of the inbox's item.
	Kind     string `json:"kind,omitempty"`
	ID       string `json:"id,omitempty"`
	Title    string `json:"title"`
	Detail   string `json:"detail,omitempty"`
	URL      string `json:"url"`
	Effect   string `json:"effect,omitempty"`
	Blocking bool   `json:"blocking,omitempty"`
	// For names those who can act on it.
	For []string `json:"for,omitempty"`
	// More is whatever else an announcement has for programs.
	More json.RawMessage `json:"more,omitempty"`
}

// Failure is a try that did not deliver. Its words hold no secret, so they can be logged and shown.
type Failure struct {
	Why string
	// Final is set if trying again would not help, and Gone if no other message would arrive either.
	Final, Gone bool
	// RetryAfter is how long the receiver asked to be sent nothing.
	RetryAfter time.Duration
}

func (f *Failure) Error() string { return f.Why }

func (m Message) headline() string {
	title := line(m.Data.Title, 200)
	if m.Type == Reminder {
		title = "Still waiting: " + title
	}
	return "[" + line(m.Data.ProjectName, 60) + "] " + title
}

// sentences is what follows the headline.
func (m Message) sentences() (said []string) {
	if detail := line(m.Data.Detail, 500); detail != "" {
		said = append(said, detail)
	}
	if m.Data.Effect != "" && m.Data.Blocking {
		said = append(said, "A run waits until this is settled.")
	} else if m.Data.Blocking {
		said = append(said, "A release is held until this is settled.")
	}
	if len(m.Data.For) > 0 {
		said = append(said, "Who can act: "+line(strings.Join(m.Data.For, ", "), 300))
	}
	return said
}

// line cuts text to one line of at most so many characters, with no line breaks or bidirectional overrides.
func line(text string, most int) string {
	words := strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	})
	runes := []rune(strings.Join(words, " "))
	if len(runes) > most {
		runes = append(runes[:most-1], '…')
	}
	return string(runes)
}
