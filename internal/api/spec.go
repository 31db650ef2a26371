package api

import "io"

// NewSpec proposes the version that a file makes.
type NewSpec struct {
	InProject
	Key  string    `query:"key" json:"-" doc:"Left out, a new contract is made, with a key from the file's title."`
	Base int       `query:"base" json:"-" doc:"The contract's latest version. 0 creates it."`
	Name string    `query:"name" json:"-" doc:"The file's name, to show beside each obligation's line."`
	File io.Reader `json:"-"`
}

// SetFile gives the request its body.
func (in *NewSpec) SetFile(file io.Reader) { in.File = file }

// Place is where an obligation stood in a spec, when the version was proposed.
type Place struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line"`
}
