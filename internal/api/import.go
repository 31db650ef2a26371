package api

import (
	"io"

	"assent/internal/base/problem"
)

// MaxImportBytes is the largest bundle that can be imported.
const MaxImportBytes = 128 << 20

// ImportTooLarge is the refusal of a bundle past MaxImportBytes.
func ImportTooLarge() error {
	return problem.New(problem.TooLarge, "A bundle to import may be at most 128 MiB. Export it without its files.")
}

// NewImport brings in another project's bundle.
type NewImport struct {
	InProject
	Key string `query:"key" json:"-" required:"true" doc:"The public key of the instance that made the bundle."`
	// File is the request's body, or a form's part named file.
	File io.Reader `json:"-"`
	Name string    `query:"name" json:"-" doc:"The file's name, which a form sends. It is not kept."`
}

// Import counts what an import added.
type Import struct {
	// From is the bundle's project.
	From       string `json:"from"`
	Versions   int    `json:"versions"`
	Questions  int    `json:"questions"`
	Candidates int    `json:"candidates"`
	Evidence   int    `json:"evidence"`
	Impacts    int    `json:"impacts"`
	// Contracts lists the keys of the bundle's contracts, new or not.
	Contracts []string `json:"contracts"`
	Warnings  []string `json:"warnings"`
	URL       string   `json:"url"`
}

// SetFile gives the request its body.
func (in *NewImport) SetFile(file io.Reader) { in.File = file }
