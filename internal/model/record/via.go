package record

// Way is how a version came in.
type Way string

// The ways.
const (
	ViaWords    Way = "words"
	ViaDraft    Way = "draft"
	ViaTemplate Way = "template"
	ViaFile     Way = "file"
)

// Via is the account of how a version came in. It is outside every digest, and grants nothing.
type Via struct {
	Way Way `json:"way"`
	// Model is the one that wrote a draft.
	Model    string       `json:"model,omitempty"`
	Template *TemplateUse `json:"template,omitempty"`
	File     *SpecFile    `json:"file,omitempty"`
}

// TemplateUse is the template that a version was made from.
type TemplateUse struct {
	Name      string            `json:"name"`
	Version   int               `json:"version"`
	Digest    string            `json:"digest"`
	Arguments map[string]string `json:"arguments,omitempty"`
	// Layer says whose version it is: the project's or the instance's.
	Layer string `json:"layer,omitempty"`
	// Defaulted names the arguments that were not given.
	Defaulted []string `json:"defaulted,omitempty"`
}

// SpecFile is the spec that a version was read from.
type SpecFile struct {
	Name   string `json:"name,omitempty"`
	Format string `json:"format"`
	// Digest is of its text. It is empty once an edit has made the version say something else.
	Digest string `json:"digest,omitempty"`
	// Edited is set on the versions that were proposed in another way since the file was read.
	Edited bool `json:"edited,omitempty"`
	// Lines holds the line of each obligation that is in the file.
	Lines map[string]int `json:"lines,omitempty"`
	// Raises holds the gists of the questions that the file leaves open.
	Raises []string `json:"raises,omitempty"`
	// Warnings holds what the reader said of the file, such as what it left out.
	Warnings []string `json:"warnings,omitempty"`
}

// File returns the spec that a version was read from, or nil.
func (r *Version) File() *SpecFile {
	if r.Via == nil {
		return nil
	}
	return r.Via.File
}
