package requester

import (
	"strings"
	"testing"

	"github.com/a-h/templ"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/web/ui"
)

func shownTo(t *testing.T, role access.Role, c templ.Component) string {
	t.Helper()
	env := ui.Env{Project: &api.Project{Key: "shop", Roles: []access.Role{role}}}
	html, err := templ.ToGoHTML(ui.WithEnv(t.Context(), env), c)
	if err != nil {
		t.Fatal(err)
	}
	return string(html)
}

func TestTheAcceptPageGivesEachAnswerOnceAndDeclinesByAButton(t *testing.T) {
	t.Parallel()
	clause := func(restsOn ...string) api.Clause {
		allowed := api.Permit{Allowed: true}
		return api.Clause{Kind: contract.ObligationClause, Obligation: &contract.Obligation{}, RestsOn: restsOn, CanAccept: allowed, CanDecline: allowed}
	}
	c := api.Contract{Clauses: []api.Clause{clause("all", "some", "one"), clause("all", "some"), clause("all")}}
	for _, id := range []string{"all", "some", "one"} {
		c.Questions = append(c.Questions, api.Question{ID: id, Text: "Asked of " + id, Answer: &api.Answer{}})
	}
	page := shownTo(t, access.Requester, AcceptPage(c))
	for _, words := range []string{
		"Asked of all", "Asked of some", "Asked of one", "Rests on the answer", "What rests on it",
		`<summary class="button danger">Something is wrong: decline`,
	} {
		if n := strings.Count(page, words); n != 1 {
			t.Errorf("want %q once, got it %d times", words, n)
		}
	}
}

func TestABuildsNameLeadsOnlyEngineersToItsCandidate(t *testing.T) {
	t.Parallel()
	named, unnamed := api.Candidate{ID: "candidate_1", Subject: "Add totals"}, api.Candidate{ID: "candidate_2", Revision: "abc123"}
	if got := shownTo(t, access.Reviewer, buildName(named)); !strings.Contains(got, "/candidates/candidate_1") {
		t.Errorf("want a link for a reviewer, got %s", got)
	}
	if got := shownTo(t, access.Requester, buildName(named)); strings.Contains(got, "<a") || !strings.Contains(got, named.Subject) {
		t.Errorf("want only its subject for a requester, got %s", got)
	}
	if got := shownTo(t, access.Requester, buildName(unnamed)); got != "" {
		t.Errorf("want no id for a requester, got %s", got)
	}
}
