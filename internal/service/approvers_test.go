package service

import (
	"strings"
	"testing"

	"assent/internal/audit/ledgertest"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/store"
)

func TestNobodyCanApproveWithoutAReviewerForEachArea(t *testing.T) {
	t.Parallel()
	l := ledgertest.New(t)
	l.SetProduction("approvals_from: [security]")
	agent := access.Actor{ID: "token_agent", Owner: ledgertest.Email("owner")}
	held := &record.Transition{Environment: "production", Effect: record.EffectSubject{Risk: string(contract.Standard), Parties: []access.Actor{agent}}}
	why := func() string {
		l.Forget()
		return (&Tx{Tx: &store.Tx{Project: l.Project, Now: l.Now}, service: &Service{}}).NoApprover(held)
	}
	l.Person("owner", record.Grant{Role: access.Reviewer, Areas: []string{"security"}})
	l.Person("lawyer", record.Grant{Role: access.Reviewer, Areas: []string{"legal"}})
	l.Person("elsewhere", record.Grant{Role: access.Reviewer, Areas: []string{"security"}, Environments: []string{"staging"}})
	if got := why(); !strings.HasPrefix(got, "Nobody can approve this yet for security.") {
		t.Errorf("with only the owner for the area: got %q", got)
	}
	l.Person("guard", record.Grant{Role: access.Reviewer, Areas: []string{"Security"}})
	if got := why(); got != "" {
		t.Errorf("with a reviewer for the area: got %q", got)
	}
}
