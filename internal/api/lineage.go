package api

import "assent/internal/access"

// Lineage is how a candidate's records follow from one another, from the request to the release.
type Lineage struct {
	// Nodes are in the order of the kinds below, and oldest first within a kind.
	Nodes []Node `json:"nodes"`
	Edges []Edge `json:"edges"`
}

// NodeKind is the kind of a record in a lineage.
type NodeKind string

// The kinds of node.
const (
	IntentNode     NodeKind = "intent"
	DefinitionNode NodeKind = "definition"
	QuestionNode   NodeKind = "question"
	AnswerNode     NodeKind = "answer"
	CommitmentNode NodeKind = "commitment"
	CandidateNode  NodeKind = "candidate"
	EvidenceNode   NodeKind = "evidence"
	ReviewNode     NodeKind = "review"
	DecisionNode   NodeKind = "decision"
	ReleaseNode    NodeKind = "release"
)

// Node is one record.
type Node struct {
	ID    string   `json:"id"`
	Kind  NodeKind `json:"kind"`
	Label string   `json:"label" doc:"In plain words."`
	URL   string   `json:"url"`
	// Grade is set for evidence. Stale is set for evidence that applies in no environment now, and
	// for a review that was taken back.
	Grade access.Grade `json:"grade,omitempty"`
	Stale bool         `json:"stale,omitempty"`
	Act
}

// Edge leads from a record to one that rests on it.
type Edge struct {
	From     string `json:"from"`
	To       string `json:"to"`
	Relation string `json:"relation"`
}
