package autoaccept_test

import (
	"testing"

	lt "assent/internal/audit/ledgertest"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/policy"
	"assent/internal/model/record"
	"assent/internal/model/template"
	"assent/internal/rules/autoaccept"
)

const chore = `title: A chore
contract:
  title: A chore
  risk: low
  obligations:
    - {id: ours, statement: Ours only., area: privacy, checks: [{id: ours, method: test, match: [ours]}]}
    - {id: dates, statement: Dates stay., checks: [{id: dates, method: test, match: [dates]}]}
`

// proposeChore proposes a chore under a rule whose sponsor has the area as "Privacy".
func proposeChore(t *testing.T) (*lt.Ledger, []*record.Endorsement) {
	t.Helper()
	l := lt.New(t)
	l.SetPolicy(policy.Default + "pre_accept: [{name: chores, template: chore, max_risk: low, sponsor: " + lt.Email("sponsor") + "}]")
	l.Person("sponsor", record.Grant{Role: access.Requester, Areas: []string{"Privacy"}})
	officer := l.Person("officer", record.Grant{Role: access.Requester, Areas: []string{"privacy"}})
	parsed, err := template.Parse([]byte(chore))
	if err != nil {
		t.Fatal(err)
	}
	bound, err := parsed.Bind(nil)
	if err != nil {
		t.Fatal(err)
	}
	endorsement := &record.Endorsement{Template: "chore", Version: 1, Digest: parsed.Digest, Document: parsed.JSON, Rights: officer.Member().Rights}
	officer.Add(endorsement)
	version := &record.Version{
		Contract: "orders", Number: 1, Digest: bound.Proposal.Digest, Document: bound.Proposal.JSON,
		Via: &record.Via{Way: record.ViaTemplate, Template: &record.TemplateUse{Name: "chore", Version: 1, Digest: parsed.Digest}},
	}
	l.Agent.Add(version)
	l.Definitions[version.ID], l.Now = bound.Proposal.Definition, version.At
	return l, []*record.Endorsement{endorsement}
}

// The ledger replays each record as it is added.
func TestARuleMatchesAreasInAnyCaseAndOldCommitmentsReplayAsTheyWere(t *testing.T) {
	t.Parallel()
	for _, anyCase := range []bool{true, false} {
		l, endorsements := proposeChore(t)
		decide, clauses := autoaccept.Decide, 3
		if !anyCase {
			decide, clauses = autoaccept.DecideInExactCase, 2
		}
		outcome := decide(l.Project, "orders", endorsements)
		if made := outcome.Commitments; len(made) != 1 || len(made[0].Clauses) != clauses || made[0].Rule.AnyCase != anyCase {
			t.Fatalf("any case %v: got %+v", anyCase, outcome)
		}
		l.Assent().Add(outcome.Commitments[0])
	}
}

func TestRespellingAnAreaWeakensNothingAndNamesItOnce(t *testing.T) {
	t.Parallel()
	l := lt.New(t)
	officer := l.Person("officer", record.Grant{Role: access.Requester, Areas: []string{"PRIVACY"}})
	l.Propose("orders", "- {id: ours, statement: Ours only., area: privacy}")
	officer.Accept("orders")
	l.Propose("orders", "- {id: ours, statement: Only ours., area: Privacy}")
	history := l.Contract("orders")
	clause := history.Clauses(2)[0]
	if who := contract.Entitled(history.Authority(2, clause)); who != "a requester for Privacy in all environments" {
		t.Errorf("got %q", who)
	}
	if weakenings := history.Weakenings(2, clause); len(weakenings) > 0 {
		t.Errorf("got %+v", weakenings)
	}
	officer.Accept("orders")
}
