package transitions

import (
	"cmp"
	"fmt"

	"assent/internal/api"
	"assent/internal/evidence"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
)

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
