package e2e

import (
	"strings"
	"testing"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
)

const (
	chore     = "chore"
	choreText = `title: A chore
parameters:
  - {name: what, default: the tidying}
  - {name: folder, default: docs, values: [web]}
  - {name: host, default: mirror}
  - {name: suite, default: totals}
  - {name: risk, type: choice, default: low, values: [low, standard]}
contract:
  title: A chore
  risk: "{{risk}}"
  scope: {write: ["{{folder}}/**"]}
  effects: {allow: [{operation: read, target: "{{host}}"}]}
  obligations:
    - {id: done, statement: "After {{what}}, all still works.", checks: [{id: done, method: test, match: ["{{suite}}"]}]}
    - {id: dates, statement: Dates stay as they are., checks: [{id: dates, method: test, match: [dates]}]}
`
)

func (c *caller) acceptChore(digest string) reply[api.TemplateAcceptance] {
	return post[api.TemplateAcceptance](c, "/templates/"+chore+"/acceptances", api.AcceptTemplate{Digest: digest})
}

// publishChore returns the digest of the template's new version.
func (p *project) publishChore(text string) string {
	p.t.Helper()
	base := get[api.Template](p.admin, "/templates/"+chore)
	if !base.succeeded() {
		return p.admin.publishTemplate(chore, 0, text).ok().Digest
	}
	return p.admin.publishTemplate(chore, base.ok().Base, text).ok().Digest
}

// chore has the agent propose a contract's next version from the template, with arguments as "name=value".
func (p *project) chore(key string, arguments ...string) api.Contract {
	p.t.Helper()
	in := api.UseTemplate{Key: key, Arguments: map[string]string{}}
	for _, argument := range arguments {
		name, value, _ := strings.Cut(argument, "=")
		in.Arguments[name] = value
	}
	if latest := p.agent.contract(key); latest.succeeded() {
		in.Base = latest.ok().Version
	}
	return p.agent.fillTemplate(chore, in).ok()
}

// sponsoredBy sets a policy with one rule for low-risk chores for each of these people.
func (p *project) sponsoredBy(names ...string) {
	p.t.Helper()
	text := policyWith() + "pre_accept:\n"
	for _, name := range names {
		text += "  - {name: by-" + name + ", template: chore, max_risk: low, sponsor: " + strings.ToUpper(p.email(name)) + "}\n"
	}
	p.setPolicy(text)
}

// routine lets chores be accepted by rule, and returns the rule's sponsor.
func (p *project) routine() *caller {
	p.t.Helper()
	sponsor := p.member("sponsor", access.Requester)
	p.sponsoredBy("sponsor")
	p.requester.acceptChore(p.publishChore(choreText)).ok()
	return sponsor
}

// wantLeft requires exactly these clauses to wait, each for the reason.
func (p *project) wantLeft(v api.Contract, why string, ids ...string) {
	p.t.Helper()
	wantItems(p.t, "the clauses that wait", unaccepted(v), ids...)
	for _, clause := range v.Clauses {
		if !clause.Accepted {
			wantText(p.t, "why no rule accepted "+clause.ID, clause.NotByRule, why)
		}
	}
}

func TestARoutineChangeShipsWithNoClick(t *testing.T) {
	p := parallelProject(t)
	sponsor := p.routine()
	v := p.chore(orders, "what=the new footer", "folder=web")
	wantTrue(t, "it is accepted", v.Accepted)
	for _, clause := range v.Clauses {
		rule := clause.Commitment.Rule
		wantList(t, "the authority", []string{rule.Name, rule.Template, theOnly(t, clause.Commitment.Grants)}, "by-sponsor", chore, sponsor.id)
	}
	wantList(t, "the requester's inbox", p.requester.inbox())

	built := p.passed(p.submit(orders), "totals", "dates")
	p.ci.report(built, changesSince(freshRevision(), "web/footer.html")).ok()
	p.ci.request(built, production).admitted()

	reader := p.requester.signIn()
	wantText(t, "the request's page", reader.open(p.path("contracts", orders)).text(), "Accepted by the rule by-sponsor")
	wantText(t, "the policy's page", reader.open(p.path("policy")).text(), "Requests from the template chore, up to low risk")
	p.revoke(sponsor)
	wantTrue(t, "what it accepted still stands", p.agent.contract(orders).ok().Accepted)
	p.wantReplayed()
	p.wantVerified()
}

func TestWhatNoRuleCovers(t *testing.T) {
	t.Parallel()
	const terms = contract.TermsID
	all := []string{"done", "dates", terms}
	for name, try := range map[string]func(p *project, sponsor *caller){
		"an unlisted scope":  func(p *project, _ *caller) { p.wantLeft(p.chore(orders, "folder=src"), "given for folder", terms) },
		"an unlisted effect": func(p *project, _ *caller) { p.wantLeft(p.chore(orders, "host=vault"), "given for host", terms) },
		"an unlisted check": func(p *project, _ *caller) {
			v := p.chore(orders, "suite=trivial")
			p.wantLeft(v, "given for suite", "done")
			wantText(p.t, "the page", p.requester.signIn().open(v.URL).text(), "Not accepted by rule. The value given for suite")
			reasonWith(p.t, p.gate(p.submit(orders), staging).ok().Reasons, reason.ClauseUnaccepted)
			wantTrue(p.t, "a person can accept the rest", p.requester.accept(v).ok().Accepted)
		},
		"a higher risk": func(p *project, _ *caller) { p.wantLeft(p.chore(orders, "risk=standard"), "goes up to low", all...) },
		"a removal, and a weakening": func(p *project, _ *caller) {
			p.agree(orders, promising("totals"))
			v := p.chore(orders)
			wantItems(p.t, "the clauses that wait", unaccepted(v), "removed:totals", terms)
			wantText(p.t, "the removal", v.Clauses[2].NotByRule, "drops a commitment")
			wantText(p.t, "the lower risk", v.Clauses[3].NotByRule, "promises less")
		},
		"other words for what was accepted": func(p *project, _ *caller) {
			p.chore(orders)
			p.wantLeft(p.chore(orders, "what=nothing at all"), "changes what was accepted", "done")
		},
		"an edited clause": func(p *project, _ *caller) {
			v := p.chore(orders, "suite=trivial")
			edited := p.agent.proposeText(orders, 1, strings.Replace(v.YAML, "trivial", "easy", 1)).ok()
			wantItems(p.t, "the clauses that wait", unaccepted(edited), "done")
		},
		"an open question": func(p *project, _ *caller) {
			p.chore(orders, "suite=trivial")
			p.agent.ask(orders, yesOrNo("done")).ok()
			p.wantLeft(p.chore(orders), "question about it was open", "done")
		},
		"an answer": func(p *project, _ *caller) {
			p.chore(orders, "suite=trivial")
			p.requester.answer(p.agent.ask(orders, yesOrNo("done")).ok(), "no").ok()
			p.wantLeft(p.chore(orders), "rests on an answer", "done")
		},
		"a declined clause": func(p *project, _ *caller) {
			p.requester.decline(p.chore(orders, "risk=standard"), "Not now.", "dates").ok()
			p.wantLeft(p.chore(orders), "Requester declined it", "dates")
		},
		"what a person proposed, dropped": func(p *project, _ *caller) {
			p.requester.propose(orders, 0, promising("totals")).ok()
			p.wantLeft(p.chore(orders), "leaves out what Requester proposed", all...)
		},
		"what a person proposed, weakened": func(p *project, _ *caller) {
			p.requester.proposeText(orders, 0, "title: Tidy up\nrisk: high\n").ok()
			p.wantLeft(p.chore(orders), "than Requester proposed", terms)
		},
		"a sponsor who has left": func(p *project, sponsor *caller) {
			p.revoke(sponsor)
			p.member("sponsor", access.Reviewer)
			p.wantLeft(p.chore(orders), "was not a requester", all...)
		},
		"a changed template": func(p *project, _ *caller) {
			p.publishChore(strings.Replace(choreText, "values: [web]", "values: [web, src]", 1))
			p.wantLeft(p.chore(orders), "No requester had accepted version 2", all...)
		},
		"no rule": func(p *project, _ *caller) {
			p.setProduction()
			p.wantLeft(p.chore(orders), "", all...)
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := parallelProject(t)
			try(p, p.routine())
			p.wantReplayed()
		})
	}
}

func TestARuleReachesNoFurtherThanItsPeople(t *testing.T) {
	p := parallelProject(t)
	privacy := p.memberWith("privacy", api.NewGrant{Role: access.Requester, Areas: []string{"privacy"}})
	p.sponsoredBy("requester")
	digest := p.publishChore(strings.Replace(choreText, "statement: Dates", "area: privacy, statement: Dates", 1))
	wantText(t, "the refusal", p.requester.acceptChore(digest).refused(problem.Forbidden).Detail, "a requester for privacy")
	privacy.acceptChore("sha256:other").refused(problem.Stale)
	privacy.acceptChore(digest).ok()
	theOnly(t, privacy.acceptChore(digest).ok().AcceptedBy)
	p.wantLeft(p.chore("first"), "was not a requester for privacy", "dates")

	p.sponsoredBy("requester", "privacy")
	wantList(t, "the rules", pluck(p.chore("second").Clauses, func(c api.Clause) string { return c.Commitment.Rule.Name }),
		"by-requester", "by-privacy", "by-requester")

	// An area that comes from an argument is asked of whoever accepted the template, too.
	open := strings.NewReplacer("statement: Dates", `area: "{{area}}", statement: Dates`, "parameters:", "parameters:\n  - {name: area, default: privacy}")
	p.requester.acceptChore(p.publishChore(open.Replace(choreText))).ok()
	p.wantLeft(p.chore("third"), "no such person had accepted the template", "dates")
	p.wantReplayed()
}

func TestATemplateIsAcceptedOnItsPage(t *testing.T) {
	p := parallelProject(t)
	p.sponsoredBy("requester")
	p.publishChore(choreText)
	page := p.requester.signIn().open(p.path("templates", chore))
	wantText(t, "the page", page.text(), "It starts once a requester has accepted this version.")
	wantText(t, "the page afterwards", page.form("/acceptances").submit().follow().text(), "This version was accepted by Requester")
	wantText(t, "the receipt", page.form("/requests").submit().follow().text(), "The rule by-requester accepted it")
}

// ruleSome has a rule accept a part of one request.
func (p busyProject) ruleSome() {
	rule := "pre_accept:\n  - {name: chores, template: chore, max_risk: low, sponsor: " + p.email("requester") + "}\n"
	p.setPolicy(strings.TrimSpace(get[api.Policy](p.admin, "/policy").ok().YAML) + "\n" + rule)
	p.requester.acceptChore(p.publishChore(choreText)).ok()
	p.wantLeft(p.chore("tidying", "folder=src"), "given for folder", contract.TermsID)
}
