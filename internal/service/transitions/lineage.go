package transitions

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"assent/internal/api"
	"assent/internal/contract"
	"assent/internal/evidence"
	"assent/internal/facts"
	"assent/internal/record"
	"assent/internal/service"
)

// tracer gathers one candidate's lineage.
type tracer struct {
	api.Lineage
	tx        *service.Tx
	candidate *record.Candidate
	revision  *facts.Revision
	nodes     map[string]bool
	edges     map[api.Edge]bool
}

// Lineage traces a candidate, whose revision is loaded, from its requests to its releases.
func Lineage(tx *service.Tx, candidate *record.Candidate, states []State) api.Lineage {
	t := &tracer{
		Lineage: api.Lineage{Edges: []api.Edge{}}, tx: tx, candidate: candidate, revision: tx.Revision(candidate.Revision),
		nodes: map[string]bool{}, edges: map[api.Edge]bool{},
	}
	label := "Revision " + api.ShortRevision(candidate.Revision)
	if t.revision.Subject != "" {
		label += ": " + t.revision.Subject
	}
	t.node(candidate, api.Node{Kind: api.CandidateNode, Label: label, URL: tx.URL("candidates", candidate.ID)})
	for _, governor := range t.revision.Governing(tx.Policy.Names...) {
		t.version(governor)
	}
	t.reports(states)
	applying := t.evidence()
	for _, s := range states {
		t.transition(s, applying[s.Environment])
	}
	t.impacts(states)
	slices.SortStableFunc(t.Nodes, func(a, b api.Node) int {
		return cmp.Or(cmp.Compare(a.Kind.Rank(), b.Kind.Rank()), a.At.Compare(b.At))
	})
	return t.Lineage
}

func (t *tracer) node(rec record.Record, node api.Node) {
	node.ID, node.Act = cmp.Or(node.ID, rec.Head().ID), service.Act(rec)
	if !t.nodes[node.ID] {
		t.Nodes, t.nodes[node.ID] = append(t.Nodes, node), true
	}
}

func (t *tracer) edge(from, relation, to string) {
	if edge := (api.Edge{From: from, To: to, Relation: relation}); !t.edges[edge] {
		t.Edges, t.edges[edge] = append(t.Edges, edge), true
	}
}

func (t *tracer) version(g facts.Governor) {
	version, definition := g.Version(g.Number), g.Definition(g.Number)
	intent, page := "intent_"+g.Key, t.tx.URL("contracts", g.Key, "versions", strconv.Itoa(g.Number))
	state := versionState(g)
	t.node(g.Version(1), api.Node{ID: intent, Kind: api.IntentNode, State: state, Label: cmp.Or(definition.Intent, definition.Title), URL: t.tx.URL("contracts", g.Key)})
	t.node(version, api.Node{Kind: api.DefinitionNode, State: state, Label: fmt.Sprintf("%s, version %d", definition.Title, g.Number), URL: page})
	t.edge(intent, "defined_by", version.ID)
	relation := "governs"
	if g.Claimed {
		relation = "claimed_by"
	}
	t.edge(version.ID, relation, t.candidate.ID)

	for _, question := range g.Questions {
		if question.Version > g.Number && question.Revision != t.candidate.Revision {
			continue
		}
		url, asked, state := t.tx.URL("questions", question.ID), g.Asked(question, g.Number), api.NodePassed
		if asked.Status == contract.Open {
			state = api.NodeOpen
		}
		t.node(question, api.Node{Kind: api.QuestionNode, State: state, Label: question.Text, URL: url})
		t.edge(version.ID, "raises", question.ID)
		if answer := asked.Answer; answer != nil {
			t.node(answer, api.Node{Kind: api.AnswerNode, State: api.NodePassed, Label: cmp.Or(question.Label(answer.Option), answer.Text), URL: url})
			t.edge(question.ID, "answered_by", answer.ID)
		}
	}
	for _, clause := range g.Clauses(g.Number) {
		if !clause.Accepted {
			continue
		}
		commitment := clause.Last.Commitment
		t.node(commitment, api.Node{Kind: api.CommitmentNode, State: api.NodePassed, Label: commitmentLabel(commitment), URL: page})
		t.edge(version.ID, "accepted_by", commitment.ID)
		t.edge(commitment.ID, "binds", t.candidate.ID)
		for _, answer := range clause.Answers {
			t.edge(answer.ID, "informs", commitment.ID)
		}
	}
}

// versionState gives an agreed claim no state: it is what the candidate is for, and stays in sight.
func versionState(g facts.Governor) api.NodeState {
	switch {
	case !g.Accepted(g.Number):
		return api.NodeOpen
	case g.Claimed:
		return ""
	default:
		return api.NodePassed
	}
}

func commitmentLabel(c *record.Commitment) string {
	if c.Rule != nil {
		return fmt.Sprintf("The rule %s accepted %d of version %d's commitments", c.Rule.Name, len(c.Clauses), c.Version)
	}
	if len(c.Clauses) == 1 {
		return fmt.Sprintf("Accepted 1 commitment of version %d", c.Version)
	}
	return fmt.Sprintf("Accepted %d commitments of version %d", len(c.Clauses), c.Version)
}

// evidence adds the revision's uploads and the earlier ones that stand for it. It returns, for each
// environment, the ids of those that count there.
func (t *tracer) evidence() map[string][]string {
	counting, anywhere := map[string][]string{}, map[string]bool{}
	for _, environment := range t.tx.Policy.Names {
		subject := facts.Subject{ReleaseSubject: record.ReleaseSubject{Candidate: t.candidate.ID, Revision: t.candidate.Revision}, Environment: environment}
		for _, result := range t.tx.Build(subject).Counting(t.tx.Now) {
			counting[environment], anywhere[result.Evidence] = append(counting[environment], result.Evidence), true
			if result.AttestedOn != "" {
				earlier := t.tx.Revision(result.AttestedOn)
				t.upload(earlier, record.Find(earlier.Evidence, result.Evidence), true)
				t.edge(result.Evidence, "stands_for", t.candidate.ID)
			}
			if result.ReusedFrom != "" {
				t.reused(result.ReusedFrom, result.Evidence, true)
			}
		}
	}
	// Once a release is replaced nothing is reused for it any more, but it was admitted on this.
	for _, release := range t.revision.Releases {
		for _, reuse := range release.Reused {
			for _, id := range reuse.Evidence {
				if release.Candidate == t.candidate.ID && t.reused(reuse.Revision, id, false) {
					counting[release.Environment] = append(counting[release.Environment], id)
				}
			}
		}
	}
	for _, upload := range t.revision.Evidence {
		t.upload(t.revision, upload, anywhere[upload.ID])
		t.edge(t.candidate.ID, "examined_by", upload.ID)
	}
	return counting
}

// reused adds an earlier revision's upload, and reports whether that revision was at hand.
func (t *tracer) reused(revision, id string, counts bool) bool {
	source := t.tx.Revision(revision)
	upload := record.Find(source.Evidence, id)
	if upload == nil {
		return false
	}
	if !t.nodes[id] {
		t.upload(source, upload, counts)
		t.Nodes[len(t.Nodes)-1].Label += ", reused because the files it depends on are the same"
	}
	t.edge(id, "reused_for", t.candidate.ID)
	return true
}

var attestationWords = map[evidence.Verdict]string{
	evidence.Satisfies:  "Checked by a person, and found right",
	evidence.Violates:   "Checked by a person, and found wrong",
	evidence.Unresolved: "Checked by a person, who could not tell",
}

var verdictStates = map[evidence.Verdict]api.NodeState{
	evidence.Satisfies: api.NodePassed, evidence.Violates: api.NodeFailed, evidence.Unresolved: api.NodeOpen,
}

func (t *tracer) upload(revision *facts.Revision, e *record.Evidence, counts bool) {
	label := fmt.Sprintf("%s: %d passed, %d failed", cmp.Or(e.Name, "Report"), e.Summary.Passed, e.Summary.Failed)
	if revision.Attests(e) {
		label = attestationWords[e.Summary.Verdict]
	} else if figure, ok := e.Summary.Figure(); ok {
		label = cmp.Or(e.Name, "Report") + ": " + figure.String()
	} else if e.Summary.Verdict != evidence.Satisfies && e.Summary.Failed == 0 {
		label += ", and it settles nothing"
	}
	state := verdictStates[e.Summary.Verdict]
	if e.Control {
		label, state = "Control, on a build broken on purpose: "+cmp.Or(e.Name, "report"), ""
	}
	if revision.Name != t.revision.Name {
		label += ", on revision " + api.ShortRevision(revision.Name)
	}
	void := e.Summary.Verdict == evidence.Satisfies && t.tx.Void(e)
	t.node(e, api.Node{
		Kind: api.EvidenceNode, State: state, Label: label, URL: t.tx.URL("evidence", e.ID),
		Grade: revision.EvidenceGrade(e, t.tx.Reach(e)...), Stale: !counts || void,
	})
}

var decisionWords = map[record.Status]string{record.Held: "Held for ", record.Admitted: "Admitted to ", record.Rejected: "Rejected for "}

func (t *tracer) transition(s State, evidence []string) {
	if s.Decision == nil {
		return
	}
	decision, url := s.Decision, t.tx.URL("transitions", s.ID)
	label := decisionWords[decision.Status] + s.Environment
	if s.Ending != nil {
		label += ", then " + string(s.Ending.Status)
	}
	t.node(decision, api.Node{Kind: api.DecisionNode, State: decisionState(s), Label: label, URL: url})
	t.edge(t.candidate.ID, "decided_by", decision.ID)
	for _, id := range evidence {
		if upload := record.Find(t.revision.Evidence, id); upload == nil || !upload.At.After(decision.At) {
			t.edge(id, "weighed_in", decision.ID)
		}
	}
	for _, review := range t.revision.Reviews {
		if review.Transition == s.ID {
			t.node(review, api.Node{Kind: api.ReviewNode, State: reviewState(review), Label: reviewLabel(review), URL: url, Stale: t.revision.Retracted(review.ID)})
			t.edge(t.candidate.ID, "reviewed_by", review.ID)
			t.edge(review.ID, "weighed_in", decision.ID)
		}
	}
	for _, release := range t.revision.Releases {
		if release.Transition == s.ID {
			t.node(release, api.Node{Kind: api.ReleaseNode, State: t.releaseState(release), Label: t.releaseLabel(release), URL: t.tx.URL("releases", release.ID)})
			t.edge(decision.ID, "admits", release.ID)
		}
	}
}

func decisionState(s State) api.NodeState {
	switch {
	case s.Decision.Status == record.Rejected:
		return api.NodeFailed
	case s.Ending != nil:
		return ""
	case s.Decision.Status != record.Admitted:
		return api.NodeOpen
	case len(s.Decision.Reasons) > 0: // waived or overridden
		return api.NodeException
	default:
		return api.NodePassed
	}
}

func reviewState(review *record.Review) api.NodeState {
	switch {
	case review.Decision == record.Reject:
		return api.NodeFailed
	case len(review.Waives) > 0:
		return api.NodeException
	default:
		return api.NodePassed
	}
}

func (t *tracer) releaseState(release *record.Release) api.NodeState {
	if release.Overridden || release.Waivers > 0 || t.revision.Withdrawal(release.ID) != nil {
		return api.NodeException
	}
	return api.NodePassed
}

func reviewLabel(review *record.Review) string {
	switch {
	case review.Decision == record.Reject:
		return "Rejected for " + review.Environment
	case len(review.Waives) > 0:
		return "Approved for " + review.Environment + ", with a waiver"
	default:
		return "Approved for " + review.Environment
	}
}

func (t *tracer) releaseLabel(release *record.Release) string {
	label := "Released to " + release.Environment
	if release.Overridden {
		label += " by breaking the glass"
	} else if release.Waivers > 0 {
		label += " with a waiver"
	}
	if t.revision.Withdrawal(release.ID) != nil {
		label += ", then withdrawn"
	}
	return label
}
