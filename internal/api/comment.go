package api

// NewRemark comments on a question or a transition.
type NewRemark struct {
	ByID
	Text string `json:"text"`
}

// NewContractRemark comments on a contract.
type NewContractRemark struct {
	InContract
	Text string `json:"text"`
}

// Remark is a comment. It never grants anything.
type Remark struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// Unsure is set when a requester said that they cannot answer the question yet.
	Unsure bool  `json:"unsure,omitempty"`
	Erased *Note `json:"erased,omitempty" doc:"Who erased its text, when and why."`
	Act
}

// Discussion is the comments on one record, oldest first. Lists leave it empty.
type Discussion struct {
	Comments   []Remark `json:"comments,omitempty"`
	CanComment Permit   `json:"can_comment"`
}
