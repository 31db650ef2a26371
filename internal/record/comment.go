package record

// Comment is someone's words on a contract, a question or a transition. No rule reads it.
type Comment struct {
	Header
	// Subject is the id of the question or the transition, or ContractSubject of the contract.
	Subject string `json:"subject"`
	Text    string `json:"text,omitempty"`
	// Unsure is set when a requester says that they cannot answer the question yet.
	Unsure bool `json:"unsure,omitempty"`
}

// ContractSubject returns what stands for a contract in a comment. No id looks like it.
func ContractSubject(key string) string { return "contract/" + key }
