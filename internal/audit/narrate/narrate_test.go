package narrate_test

import (
	"encoding/json"
	"strings"
	"testing"

	"assent/internal/audit/narrate"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

func TestEveryKindOfRecordHasASentence(t *testing.T) {
	for _, row := range record.Kinds() {
		rec, err := record.Decode(row.Kind, 1, []byte(`{"by": {"name": "Vera"}, "status": "cancelled"}`))
		if err != nil {
			t.Fatal(err)
		}
		if got := (narrate.Context{}).Tell(rec).Sentence; !strings.HasPrefix(got, "Vera ") || strings.Contains(got, "%!") {
			t.Errorf("a %s needs a sentence, and has %q", row.Kind, got)
		}
	}
}

func head(id string) record.Header { return record.Header{ID: id, By: access.Actor{Name: "Vera"}} }

var known = narrate.Context{
	Records: map[string]record.Record{
		"grant":  &record.Grant{Header: head("grant"), Role: access.Reviewer, Claims: map[string]string{"email": "lee@example.com"}},
		"effect": &record.Effect{Header: head("effect"), Operation: "shell", Target: "make deploy", Environment: "production"},
		"action": &record.Transition{Header: head("action"), Type: record.ToEffect, Environment: "production", Effect: record.EffectSubject{Operation: "shell", Target: "make deploy"}},
		"asked":  &record.Transition{Header: head("asked"), Type: record.ToRelease, Environment: "staging", Release: record.ReleaseSubject{Revision: "r1"}},
	},
	Policies:  map[int]*record.Policy{1: {Document: json.RawMessage(`{"environments":{"old":{},"production":{"approvals":2,"min_grade":"deterministic"}}}`)}},
	Revisions: map[string]narrate.Revision{"r1": {Subject: "Add totals", Authors: []string{"lee@example.com"}}},
	Titles:    map[string][]narrate.Title{"orders": {{Version: 1, Text: "List orders"}, {Entry: 9, Version: 2, Text: "A later title"}}},
	Names:     map[string]string{"lee@example.com": "Lee Park"},
}

func TestASentenceSaysWhatHappenedToWhat(t *testing.T) {
	by := head("id")
	for _, c := range []struct {
		rec        record.Record
		want, page string
	}{
		{&record.Review{Header: by, Transition: "action", Decision: record.Approve}, "Vera approved the command “make deploy” in production.", "transitions/action"},
		{&record.Observation{Header: by, Effect: "effect", Outcome: record.SeenFailed}, "Vera reported that the command “make deploy” in production failed.", "effects/effect"},
		{
			&record.Effect{Header: by, Operation: "publish", Target: "shop\u200b", Environment: "production", Verdict: record.EffectDenied, Reasons: []reason.Reason{{Message: "It is forbidden."}}},
			"Vera asked for the action publish on “shop<U+200B>” in production, which was denied: It is forbidden.", "effects/id",
		},
		{&record.Revocation{Header: by, Subject: "grant"}, "Vera revoked a grant of the role of reviewer from lee@example.com.", "grants/grant"},
		{
			&record.Policy{Header: by, Version: 2, Document: json.RawMessage(`{"environments":{"production":{"approvals":0,"min_grade":"deterministic","self_review":true}}}`)},
			"Vera changed the policy to version 2: the environment old removed, approvals in production from 2 to 0 and approval by authors in production turned on.", "policy/versions",
		},
		{
			&record.Policy{Header: by, Version: 2, Document: json.RawMessage(`{"environments":{"old":{"waivable":["evidence_*","scope_violation"]},` +
				`"production":{"approvals":2,"min_grade":"deterministic"}},"pre_accept":[{"max_risk":"low","name":"chores","template":"chore"}]}`)},
			"Vera changed the policy to version 2: what may be waived in old set to “evidence …” and “scope violation” and " +
				"rules that accept requests: “chores” added (highest risk “low”, template “chore”).", "policy/versions",
		},
		{
			&record.Review{Header: by, Transition: "asked", Decision: record.Reject, Comment: "Not\n\u202eyet."},
			"Vera rejected the release of “Add totals” (r1) to staging: “Not <U+202E>yet.”", "transitions/asked",
		},
		{&record.Deployment{Header: by, Revision: "r2", Environment: "production", Succeeded: true}, "Vera deployed revision r2 to production without the gate.", "release-log"},
		{&record.Comment{Header: by, Subject: record.ContractSubject("orders")}, "Vera commented on “List orders”, in words that were erased.", "contracts/orders"},
	} {
		if line := known.Tell(c.rec); line.Sentence != c.want || strings.Join(line.Page, "/") != c.page {
			t.Errorf("got %q at %v, want %q at %s", line.Sentence, line.Page, c.want, c.page)
		}
	}
}

func TestASearchFindsWhatConcernsAPersonOrATarget(t *testing.T) {
	for _, c := range []struct {
		rec           record.Record
		finds, misses string
	}{
		{&record.Revocation{Subject: "grant"}, "REVOKED Park", "claims"},
		{&record.Decision{Transition: "asked", Status: record.Held}, "lee park", "lee production"},
		{&record.Dispatch{Effect: "effect"}, "make deploy", "lee"},
		{&record.Version{Document: json.RawMessage(`{"intent": "Café"}`)}, "CAFÉ", "intent"},
	} {
		line := known.Tell(c.rec)
		if !known.Matches(c.rec, line, c.finds) || known.Matches(c.rec, line, c.misses) {
			t.Errorf("%q must be found by %q, and not by %q", line.Sentence, c.finds, c.misses)
		}
	}
}
