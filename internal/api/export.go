package api

// Export asks for a project's bundle.
type Export struct {
	InProject
	Files bool `query:"files" json:"-" doc:"Also the evidence files."`
}

// UnknownSize is the Size of a File that is made as it is sent.
const UnknownSize = -1
