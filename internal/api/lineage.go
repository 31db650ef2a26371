package api

import (
	"slices"

	"assent/internal/model/access"
)

// Lineage is how a candidate's records follow from one another, from the request to the release.
type Lineage struct {
	// Nodes are in the order of the kinds below, and oldest first within a kind.
	Nodes       []Node `json:"nodes"`
	Edges       []Edge `json:"edges"`
	MoreRuns    int    `json:"more_runs,omitempty" doc:"How many of the releases' runs are left out."`
	MoreEffects int    `json:"more_effects,omitempty" doc:"How many effects of the runs that are shown are left out."`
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
	ReportNode     NodeKind = "report"
	EvidenceNode   NodeKind = "evidence"
	ImpactNode     NodeKind = "impact"
	AssessmentNode NodeKind = "assessment"
	ReviewNode     NodeKind = "review"
	DecisionNode   NodeKind = "decision"
	ReleaseNode    NodeKind = "release"
	RunNode        NodeKind = "run"
	EffectNode     NodeKind = "effect"
)

type kindName struct {
	kind  NodeKind
	words string
}

// kindNames is in the order in which work passes through the kinds.
var kindNames = []kindName{
	{IntentNode, "Request"},
	{DefinitionNode, "Proposal"},
	{QuestionNode, "Question"},
	{AnswerNode, "Answer"},
	{CommitmentNode, "Commitment"},
	{CandidateNode, "Candidate"},
	{ReportNode, "Report"},
	{EvidenceNode, "Evidence"},
	{ImpactNode, "Impact"},
	{AssessmentNode, "Assessment"},
	{ReviewNode, "Review"},
	{DecisionNode, "Decision"},
	{ReleaseNode, "Release"},
	{RunNode, "Run"},
	{EffectNode, "Effect"},
}

// Rank is the kind's place on the way from the request to the release.
func (k NodeKind) Rank() int {
	return slices.IndexFunc(kindNames, func(name kindName) bool { return name.kind == k })
}

// Words returns what people call a node of the kind.
func (k NodeKind) Words() string {
	if i := k.Rank(); i >= 0 {
		return kindNames[i].words
	}
	return string(k)
}

// NodeState says how a record came out.
type NodeState string

// The states of a node.
const (
	NodePassed    NodeState = "passed"
	NodeFailed    NodeState = "failed"
	NodeOpen      NodeState = "open"
	NodeException NodeState = "exception"
)

// Node is one record.
type Node struct {
	ID    string    `json:"id"`
	Kind  NodeKind  `json:"kind"`
	Label string    `json:"label" doc:"In plain words."`
	URL   string    `json:"url"`
	State NodeState `json:"state,omitempty" doc:"passed, failed, open or exception; left out where there is nothing to pass."`
	// Grade is set for evidence. Stale is set for evidence that applies in no environment now, and
	// for a review that was taken back or did not count.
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
