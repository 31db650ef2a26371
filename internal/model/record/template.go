package record

import "encoding/json"

// Template is one numbered, immutable version of a project's template. Whoever made the first owns it.
type Template struct {
	Header
	Name     string          `json:"name"`
	Number   int             `json:"number"`
	Digest   string          `json:"digest"`
	Document json.RawMessage `json:"document"`
	Source   string          `json:"source"`
	// Restores is set on a rollback, and says which version this one is a copy of.
	Restores *TemplateVersion `json:"restores,omitempty"`
	Comment  string           `json:"comment,omitempty"`
}

// TemplateVersion picks a version among those of one name.
type TemplateVersion struct {
	Layer  string `json:"layer"`
	Number int    `json:"number"`
}

// Availability takes a template's name out of use in a project, or puts it back.
type Availability struct {
	Header
	Template string `json:"template"`
	Disabled bool   `json:"disabled"`
	Comment  string `json:"comment,omitempty"`
}
