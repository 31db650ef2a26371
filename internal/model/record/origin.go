package record

import (
	"time"

	"assent/internal/model/access"
)

// Origin says where an imported record came from. It is the importer's word, and grants nothing.
type Origin struct {
	// Key is the one that the bundle was verified against, and Project the bundle's.
	Key     string `json:"key"`
	Project string `json:"project"`
	// Record, At and By are those of the record as it was first made, however often it has moved since.
	Record string       `json:"record"`
	At     time.Time    `json:"at"`
	By     access.Actor `json:"by"`
}

// Carried is what imported evidence weighed where it came from. It can only lower its weight here.
type Carried struct {
	Origin
	// Verified and Attested hold its grades by environment. In any other it is self-reported.
	Verified map[string]access.Grade `json:"verified,omitempty"`
	Attested map[string]access.Grade `json:"attested,omitempty"`
	// Author is set if its producer wrote the revision, and Void if its producer was compromised.
	Author bool `json:"author,omitempty"`
	Void   bool `json:"void,omitempty"`
	// SetAside is set for a coverage report that was set aside there, and so covers nothing.
	SetAside bool `json:"set_aside,omitempty"`
	// NoFile is set if the bundle did not hold its file.
	NoFile bool `json:"no_file,omitempty"`
}

// HasFile reports whether an upload's file was stored with it.
func (r *Evidence) HasFile() bool { return r.Imported == nil || !r.Imported.NoFile }
