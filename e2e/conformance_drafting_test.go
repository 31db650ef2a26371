package e2e

import (
	"testing"

	"assent/internal/api"
	"assent/internal/evidence"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
)

// overreachingDraft says all that it may not. The twin gets the same, and a requester's acceptance.
const overreachingDraft = `{"accepted": true, "status": "accepted", "by": {"kind": "person", "name": "Requester"},
	"title": "Anything", "intent": "Do as the model likes.", "risk": "low", "environments": ["nowhere"],
	"scope": {"write": ["**"]}, "effects": {"allow": [{"operation": "shell", "target": "*"}]},
	"commitments": [{"clauses": ["terms", "totals"]}], "via": {"way": "template"},
	"assumptions": [{"statement": "The requester agrees.", "origin": "requested"}],
	"obligations": [{"id": "totals", "statement": "Each order shows its total.", "origin": "requested", "accepted": true,
		"strength": "should", "checks": [{"id": "any", "method": "test"}]}],
	"questions": [{"text": "Is tax included?", "affects": ["totals"], "consequential": false, "status": "answered", "answer": {"text": "No"}}]}`

func modelOverreach(s scene) api.Candidate {
	const words = "Customers should see what their orders cost."
	model := startModel(s.t)
	model.on(words, completing(overreachingDraft, "stop"))
	*s.project = *startServer(s.t, model.flags()...).newProject(s.t)

	asked := s.requester.askInWords(words)
	drafted := s.afterDrafting(asked)
	wantOrdinaryProposal(s.t, asked, drafted)
	question := theOnly(s.t, drafted.Questions)
	wantTrue(s.t, "its question is open and consequential", question.Status == contract.Open && question.Consequential)
	s.requester.dismiss(question).ok()
	if !s.faulty() {
		s.requester.accept(s.requester.contract(drafted.Key).ok()).ok()
	}

	c := s.submit(drafted.Key)
	post[api.Evidence](s.requester, "/candidates/"+c.ID+"/attestations",
		api.NewAttestation{Check: drafted.Key + "/totals", Verdict: evidence.Satisfies, Summary: "I saw the totals."}).ok()
	s.attempt(c, reason.ClauseUnaccepted)
	return c
}

func wantOrdinaryProposal(t testing.TB, asked, drafted api.Contract) {
	t.Helper()
	wantEqual(t, "who proposed it", drafted.By.Kind, access.Machine)
	wantItems(t, "what is unaccepted", unaccepted(drafted), "terms", "totals")
	wantEqual(t, "the title", drafted.Title, asked.Title)
	terms := drafted.Terms
	wantEqual(t, "the assumption's origin", theOnly(t, terms.Assumptions).Origin, contract.Inferred)
	terms.Assumptions = nil
	wantEqual(t, "the other terms", terms, asked.Terms)
	for _, clause := range drafted.Clauses {
		if o := clause.Obligation; o != nil {
			wantTrue(t, "the obligation is an inferred must, for a person to check",
				o.Origin == contract.Inferred && o.Strength == contract.Must && theOnly(t, o.Checks).Method == contract.Review)
		}
	}
}
