package api_test

import (
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
)

// sponsoredBy sets a policy with one rule for low-risk chores for each of these people.
func sponsoredBy(p *Project, names ...string) {
	p.T.Helper()
	text := PolicyWith() + "pre_accept:\n"
	for _, name := range names {
		text += "  - {name: by-" + name + ", template: chore, max_risk: low, sponsor: " + strings.ToUpper(p.Email(name)) + "}\n"
	}
	p.SetPolicy(text)
}

// routine lets chores be accepted by rule, and returns the rule's sponsor.
func routine(p *Project) *Caller {
	p.T.Helper()
	sponsor := p.Member("sponsor", access.Requester)
	sponsoredBy(p, "sponsor")
	p.Requester.AcceptChore(p.PublishChore(ChoreText)).OK()
	return sponsor
}

func TestARoutineChangeShipsWithNoClick(t *testing.T) {
	p := ParallelProject(t)
	sponsor := routine(p)
	v := p.Chore(Orders, "what=the new footer", "folder=web")
	WantTrue(t, "it is accepted", v.Accepted)
	for _, clause := range v.Clauses {
		rule := clause.Commitment.Rule
		WantList(t, "the authority", []string{rule.Name, rule.Template, TheOnly(t, clause.Commitment.Grants)}, "by-sponsor", Chore, sponsor.ID)
	}
	WantList(t, "the requester's inbox", p.Requester.Inbox())

	built := p.Passed(p.Submit(Orders), "totals", "dates")
	p.CI.Report(built, ChangesSince(FreshRevision(), "web/footer.html")).OK()
	p.CI.Request(built, Production).Admitted()

	reader := p.Requester.SignIn()
	WantText(t, "the request's page", reader.Open(p.Path("contracts", Orders)).Text(), "Accepted by the rule by-sponsor")
	WantText(t, "the policy's page", reader.Open(p.Path("policy")).Text(), "Requests from the template chore, up to low risk")
	p.Revoke(sponsor)
	WantTrue(t, "what it accepted still stands", p.Agent.Contract(Orders).OK().Accepted)
	p.WantReplayed()
	p.WantVerified()
}

func TestWhatNoRuleCovers(t *testing.T) {
	t.Parallel()
	const terms = contract.TermsID
	all := []string{"done", "dates", terms}
	for name, try := range map[string]func(p *Project, sponsor *Caller){
		"an unlisted scope":  func(p *Project, _ *Caller) { p.WantLeft(p.Chore(Orders, "folder=src"), "given for folder", terms) },
		"an unlisted effect": func(p *Project, _ *Caller) { p.WantLeft(p.Chore(Orders, "host=vault"), "given for host", terms) },
		"an unlisted check": func(p *Project, _ *Caller) {
			v := p.Chore(Orders, "suite=trivial")
			p.WantLeft(v, "given for suite", "done")
			WantText(p.T, "the page", p.Requester.SignIn().Open(v.URL).Text(), "Not accepted by rule. The value given for suite")
			ReasonWith(p.T, p.Gate(p.Submit(Orders), Staging).OK().Reasons, reason.ClauseUnaccepted)
			WantTrue(p.T, "a person can accept the rest", p.Requester.Accept(v).OK().Accepted)
		},
		"a higher risk": func(p *Project, _ *Caller) { p.WantLeft(p.Chore(Orders, "risk=standard"), "goes up to low", all...) },
		"a removal, and a weakening": func(p *Project, _ *Caller) {
			p.Agree(Orders, Promising("totals"))
			v := p.Chore(Orders)
			WantItems(p.T, "the clauses that wait", Unaccepted(v), "removed:totals", terms)
			WantText(p.T, "the removal", v.Clauses[2].NotByRule, "drops a commitment")
			WantText(p.T, "the lower risk", v.Clauses[3].NotByRule, "promises less")
		},
		"other words for what was accepted": func(p *Project, _ *Caller) {
			p.Chore(Orders)
			p.WantLeft(p.Chore(Orders, "what=nothing at all"), "changes what was accepted", "done")
		},
		"an edited clause": func(p *Project, _ *Caller) {
			v := p.Chore(Orders, "suite=trivial")
			edited := p.Agent.ProposeText(Orders, 1, strings.Replace(v.YAML, "trivial", "easy", 1)).OK()
			WantItems(p.T, "the clauses that wait", Unaccepted(edited), "done")
		},
		"an open question": func(p *Project, _ *Caller) {
			p.Chore(Orders, "suite=trivial")
			p.Agent.Ask(Orders, YesOrNo("done")).OK()
			p.WantLeft(p.Chore(Orders), "question about it was open", "done")
		},
		"an answer": func(p *Project, _ *Caller) {
			p.Chore(Orders, "suite=trivial")
			p.Requester.Answer(p.Agent.Ask(Orders, YesOrNo("done")).OK(), "no").OK()
			p.WantLeft(p.Chore(Orders), "rests on an answer", "done")
		},
		"a declined clause": func(p *Project, _ *Caller) {
			p.Requester.Decline(p.Chore(Orders, "risk=standard"), "Not now.", "dates").OK()
			p.WantLeft(p.Chore(Orders), "Requester declined it", "dates")
		},
		"what a person proposed, dropped": func(p *Project, _ *Caller) {
			p.Requester.Propose(Orders, 0, Promising("totals")).OK()
			p.WantLeft(p.Chore(Orders), "leaves out what Requester proposed", all...)
		},
		"what a person proposed, weakened": func(p *Project, _ *Caller) {
			p.Requester.ProposeText(Orders, 0, "title: Tidy up\nrisk: high\n").OK()
			p.WantLeft(p.Chore(Orders), "than Requester proposed", terms)
		},
		"a sponsor who has left": func(p *Project, sponsor *Caller) {
			p.Revoke(sponsor)
			p.Member("sponsor", access.Reviewer)
			p.WantLeft(p.Chore(Orders), "was not a requester", all...)
		},
		"a changed template": func(p *Project, _ *Caller) {
			p.PublishChore(strings.Replace(ChoreText, "values: [web]", "values: [web, src]", 1))
			p.WantLeft(p.Chore(Orders), "No requester had accepted version 2", all...)
		},
		"no rule": func(p *Project, _ *Caller) {
			p.SetProduction()
			p.WantLeft(p.Chore(Orders), "", all...)
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := ParallelProject(t)
			try(p, routine(p))
			p.WantReplayed()
		})
	}
}

func TestARuleReachesNoFurtherThanItsPeople(t *testing.T) {
	p := ParallelProject(t)
	privacy := p.MemberWith("privacy", api.NewGrant{Role: access.Requester, Areas: []string{"privacy"}})
	sponsoredBy(p, "requester")
	digest := p.PublishChore(strings.Replace(ChoreText, "statement: Dates", "area: privacy, statement: Dates", 1))
	WantText(t, "the refusal", p.Requester.AcceptChore(digest).Refused(problem.Forbidden).Detail, "a requester for privacy")
	privacy.AcceptChore("sha256:other").Refused(problem.Stale)
	privacy.AcceptChore(digest).OK()
	TheOnly(t, privacy.AcceptChore(digest).OK().AcceptedBy)
	p.WantLeft(p.Chore("first"), "was not a requester for privacy", "dates")

	sponsoredBy(p, "requester", "privacy")
	WantList(t, "the rules", Pluck(p.Chore("second").Clauses, func(c api.Clause) string { return c.Commitment.Rule.Name }),
		"by-requester", "by-privacy", "by-requester")

	// An area that comes from an argument is asked of whoever accepted the template, too.
	open := strings.NewReplacer("statement: Dates", `area: "{{area}}", statement: Dates`, "parameters:", "parameters:\n  - {name: area, default: privacy}")
	p.Requester.AcceptChore(p.PublishChore(open.Replace(ChoreText))).OK()
	p.WantLeft(p.Chore("third"), "no such person had accepted the template", "dates")
	p.WantReplayed()
}

func TestARuleStopsWhenItsSponsorMayHaveLeftTheirGroup(t *testing.T) {
	p := ParallelProject(t)
	p.Admin.Grant(api.NewGrant{Role: access.Requester, Claims: map[string]string{"groups": p.Key}}).OK()
	claims := p.Claims("sponsor")
	claims.Extra = map[string]any{"groups": p.Key}
	sponsor := p.PersonWith(claims)
	sponsoredBy(p, "sponsor")
	sponsor.AcceptChore(p.PublishChore(ChoreText)).OK()
	for key, leave := range map[string]func(){
		"without-the-group": func() { p.Person("sponsor").SignIn() },
		"signed-out": func() {
			Post[api.SignedOut](p.Server.Operator(t), "/sign-outs", api.SignOut{Person: claims.Email}).OK()
		},
		"long-unseen": func() {
			Execute(t, p.Server.SQL(t), "UPDATE known_people SET seen_at = now() - interval '31 days' WHERE identity ->> 'email' = $1", claims.Email)
		},
	} {
		WantTrue(t, "the rule accepts", p.Chore("before-"+key).Accepted)
		leave()
		p.WantLeft(p.Chore(key), "must sign in", "done", "dates", contract.TermsID)
		sponsor.SignIn()
	}
	p.WantReplayed()
}

func TestATemplateIsAcceptedOnItsPage(t *testing.T) {
	p := ParallelProject(t)
	sponsoredBy(p, "requester")
	p.PublishChore(ChoreText)
	page := p.Requester.SignIn().Open(p.Path("templates", Chore))
	WantText(t, "the page", page.Text(), "It starts once a requester has accepted this version.")
	WantText(t, "the page afterwards", page.Form("/acceptances").Submit().Follow().Text(), "This version was accepted by Requester")
	WantText(t, "the receipt", page.Form("/requests").Submit().Follow().Text(), "The rule by-requester accepted it")
}

func TestATemplatesAcceptanceIsTakenBack(t *testing.T) {
	p := ParallelProject(t)
	sponsor := routine(p)
	withdraw := func(c *Caller) api.TemplateAcceptance {
		return Post[api.TemplateAcceptance](c, "/templates/"+Chore+"/acceptances/withdraw", api.None{}).OK()
	}
	p.StoresNothing(func() {
		WantEqual(t, "the acceptances once another takes back theirs", len(withdraw(sponsor).AcceptedBy), 1)
	})
	WantTrue(t, "the rule accepts", p.Chore("before").Accepted)

	p.PublishChore(strings.Replace(ChoreText, "Dates stay", "Times stay", 1))
	withdraw(p.Requester)
	digest := p.PublishChore(ChoreText)
	p.WantLeft(p.Chore("after"), "taken that back", "done", "dates", contract.TermsID)
	WantTrue(t, "what was accepted stands", p.Agent.Contract("before").OK().Accepted)

	p.Requester.AcceptChore(digest).OK()
	WantTrue(t, "it can be accepted again", p.Chore("again").Accepted)
	p.WantReplayed()
}
