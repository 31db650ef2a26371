package notify

import (
	"assent/internal/model/access"
	"assent/internal/model/record"
)

// Event is news that is told whether or not anyone can act on it.
type Event struct {
	// Message needs only its type and its words. If its ID is that of an item in someone's inbox, it
	// stands for that item's first message too.
	Message Message `json:"message"`
	// Roles and People, by address, say who is mailed. Only those with a role in the project ever are.
	Roles  []access.Role `json:"roles,omitempty"`
	People []string      `json:"people,omitempty"`
	// Channels lists the kinds of channel that are told.
	Channels []record.Medium `json:"channels,omitempty"`
}
