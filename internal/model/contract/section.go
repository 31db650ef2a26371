package contract

import "assent/internal/base/validate"

// Section is a part of a spec that is no obligation, such as its edge cases. It is accepted with the terms.
type Section struct {
	Heading string `json:"heading,omitempty"`
	// Text is Markdown.
	Text string `json:"text,omitempty"`
}

func validSection(field string, s Section) error {
	return validate.Text(field+".text", s.Heading+s.Text)
}
