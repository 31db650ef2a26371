package record

// ReviewSnapshot is what a release was made of at one moment, so that what is new since can be told. It is
// kept beside the records, and no rule reads it.
type ReviewSnapshot struct {
	// Contracts holds the governing versions, by key.
	Contracts map[string]SeenVersion `json:"contracts"`
	// Items names all else: commits, authors, evidence, reasons, reviews and comments.
	Items map[string]bool `json:"items"`
}

// SeenVersion is a version, with the digest that each of its clauses had.
type SeenVersion struct {
	Version int               `json:"version"`
	Clauses map[string]string `json:"clauses"`
}
