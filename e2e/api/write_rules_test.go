package api_test

import (
	"net/http"

	"assent/e2e/forge/forgetest"
	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/evidence"
	"assent/internal/model/access"
	"assent/internal/model/record"
)

// serverAdmin stands, among the roles, for whoever --admin names.
const serverAdmin access.Role = "operator"

type writeRule struct {
	roles   string // "person" bars machines that hold one of the roles
	prepare func(p *Project, by *Caller) routeCall
}

// writeRules says who may use each route that writes, and makes a new project ready for one of them
// to do so. P is the project's path. It is written by hand, from what each role is for.
var writeRules = map[string]writeRule{
	"POST /projects":       {"operator", func(p *Project, _ *Caller) routeCall { return callWith("", api.NewProject{Key: p.Key + "-more"}) }},
	"DELETE P/grants/{id}": {"admin", func(p *Project, _ *Caller) routeCall { return routeCall{id: p.Member("guest", access.Viewer).ID} }},
	"DELETE P/tokens/{id}": {"admin", func(p *Project, _ *Caller) routeCall { return routeCall{id: p.CI.ID} }},
	"POST P/grants": {"admin", func(p *Project, _ *Caller) routeCall {
		return callWith("", api.NewGrant{Role: access.Viewer, Claims: p.EmailClaim("guest")})
	}},
	"POST P/ledger/{id}/erasure": {"admin", func(p *Project, _ *Caller) routeCall {
		return callWith(p.CI.Upload(p.Built(Promising("totals")), Failing("totals")).OK().ID, api.NewErasure{Reason: ErasureReason})
	}},
	"POST P/tokens": {"admin", func(*Project, *Caller) routeCall {
		return callWith("", api.NewToken{Name: "board", Roles: []access.Role{access.Viewer}})
	}},
	"POST P/signers": {"admin", func(p *Project, _ *Caller) routeCall {
		return callWith("", api.NewSigner{Name: "builder", Key: NewKey(p.T).Public})
	}},
	"DELETE P/signers/{id}": {"admin", func(p *Project, _ *Caller) routeCall { return routeCall{id: p.Signer("builder").ID} }},
	"POST P/flaky-tests":    {"reviewer", sending(api.NewFlakyTest{Case: "totals", Reason: "It races the clock."})},
	"DELETE P/flaky-tests/{id}": {"reviewer", func(p *Project, _ *Caller) routeCall {
		return routeCall{id: p.Reviewer.MarkFlaky("totals").OK().ID}
	}},
	"POST P/policy": {"admin", func(*Project, *Caller) routeCall {
		return callWith("", api.NewPolicy{Base: 1, Document: api.Document(`{"environments": {"production": {"approvals": 2}}}`)})
	}},
	"POST P/policy/preview": {"admin", sending(api.TryPolicy{Document: api.Document(`{"environments": {"production": {"approvals": 2}}}`)})},

	"POST P/contracts":                {proposers, sending(api.NewContract{Key: Orders, Document: Promising("totals").JSON()})},
	"POST P/contracts/{key}/versions": {proposers, sending(api.NewVersion{Document: Promising("totals").JSON()})},
	"POST P/contracts/{key}/match":    {proposers, sending(api.FindVersion{Document: Promising("totals").JSON()})},
	"POST P/matches":                  {"viewer " + allButViewers, sending(api.FindVersions{ReleaseTo: Production})},
	"POST P/contracts/{key}/commitments": {"requester", func(p *Project, _ *Caller) routeCall {
		return callWith("", api.Accept{Version: 1, Clauses: ClauseDigests(p.Propose(Orders, Promising("totals")), nil)})
	}},
	"POST P/contracts/{key}/decline": {"requester", func(p *Project, _ *Caller) routeCall {
		return callWith("", api.Refuse{Version: p.Propose(Orders, Promising("totals")).Version, Comment: "Not like this."})
	}},
	"POST P/contracts/{key}/keep": {"requester", func(p *Project, _ *Caller) routeCall {
		p.Agree(Orders, Promising("totals"))
		return callWith("", api.Keep{Version: p.Propose(Orders, Promising("dates")).Version})
	}},
	"POST P/contracts/{key}/retire": {"requester", func(p *Project, _ *Caller) routeCall {
		return callWith("", api.Refuse{Version: p.Agree(Orders, Promising("totals")).Version, Comment: "We no longer offer this."})
	}},

	"POST P/templates":               {"requester admin", sending(api.NewTemplate{Name: "copy", Document: api.Document(`{"title": "T", "contract": {"title": "T", "obligations": [{"id": "a", "statement": "A."}]}}`)})},
	"POST P/templates/{id}/preview":  {"viewer " + allButViewers, onTemplate(api.UseTemplate{Arguments: map[string]string{"words": "Hello"}})},
	"POST P/templates/{id}/requests": {proposers, onTemplate(api.UseTemplate{Arguments: map[string]string{"words": "Hello"}})},
	"POST P/templates/{id}/acceptances": {"requester", func(p *Project, _ *Caller) routeCall {
		return callWith(Chore, api.AcceptTemplate{Digest: p.PublishChore(ChoreText)})
	}},
	"POST P/templates/{id}/acceptances/withdraw": {"requester", func(p *Project, c *Caller) routeCall {
		c.AcceptChore(p.PublishChore(ChoreText))
		return callWith(Chore, api.None{})
	}},
	"POST P/templates/{id}/disable":  {"requester admin", onTemplate(api.Comment{Comment: "It is out of date."})},
	"POST P/templates/{id}/enable":   {"requester admin", onTemplate(api.Comment{})},
	"POST P/templates/{id}/rollback": {"requester admin", onTemplate(api.Rollback{Ref: "project-1", Base: 2})},

	"POST P/contracts/{key}/questions": {proposers, func(p *Project, _ *Caller) routeCall {
		p.Propose(Orders, Promising("totals"))
		return callWith("", YesOrNo("totals"))
	}},
	"POST P/questions/{id}/answers": {"requester", func(p *Project, _ *Caller) routeCall {
		q := QuestionBy(p, p.Agent)
		return callWith(q.ID, api.NewAnswer{Digest: q.Digest, Option: "yes"})
	}},
	"POST P/questions/{id}/dismiss":  {"requester", func(p *Project, _ *Caller) routeCall { return commentOn(QuestionBy(p, p.Agent).ID) }},
	"POST P/questions/{id}/withdraw": {proposers, func(p *Project, by *Caller) routeCall { return commentOn(QuestionBy(p, by).ID) }},

	"POST P/candidates": {"implementer verifier", sending(api.NewCandidate{Revision: "4f2a9c1", Subject: "List the orders"})},
	"POST P/candidates/{id}/strikes": {"admin", func(p *Project, _ *Caller) routeCall {
		return callWith(p.Submit().ID, api.NewStrike{Author: p.Email("owner"), Reason: "They were away."})
	}},
	"POST P/candidates/{id}/evidence": {"implementer verifier", func(p *Project, _ *Caller) routeCall {
		return routeCall{id: p.Built(Promising("totals")).ID, body: Passing("totals")}
	}},
	"POST P/candidates/{id}/test-runs": {"implementer verifier", func(p *Project, _ *Caller) routeCall {
		return routeCall{id: p.Built(Promising("totals")).ID, body: ZipOf(p.T, TestRun(0, Passing("totals")))}
	}},
	"POST P/candidates/{id}/reports": {"implementer verifier", func(p *Project, _ *Caller) routeCall {
		return callWith(p.Submit().ID, ChangesSince(AnyBaseline, "+orders/list.go"))
	}},
	"POST P/candidates/{id}/attestations": {"requester reviewer", func(p *Project, _ *Caller) routeCall {
		return callWith(p.Built(ContractOf(InWords("tone"))).ID, api.NewAttestation{Check: Orders + "/tone", Verdict: evidence.Satisfies, Summary: "I read it."})
	}},
	"POST P/evidence/{id}/classifications": {"verifier reviewer", func(p *Project, _ *Caller) routeCall {
		failure := p.Agent.Upload(p.Built(Promising("totals")), Failing("totals")).OK()
		return callWith(failure.ID, api.NewClassification{Class: record.TestDefect, Reason: "The test is wrong."})
	}},

	"POST P/candidates/{id}/impacts": {proposers + " deployer reviewer", func(p *Project, _ *Caller) routeCall {
		return callWith(p.Built(Promising("totals")).ID, TraceOn("totals"))
	}},
	"POST P/impacts/{id}/assessments": {"verifier reviewer", func(p *Project, _ *Caller) routeCall {
		impact := p.Agent.Raise(p.Built(Promising("totals")), TraceOn("totals")).OK()
		return callWith(impact.ID, api.NewAssessment{Digest: impact.Digest, Outcome: record.Retain, Reason: "The tests cover it."})
	}},

	"POST P/contracts/{key}/problems": {proposers + " deployer reviewer", func(p *Project, _ *Caller) routeCall {
		p.Built(Promising("totals"))
		return callWith("", api.NewProblem{Text: "It is one too many."})
	}},
	"POST P/problems/{id}/close": {"reviewer", func(p *Project, _ *Caller) routeCall {
		return commentOn(ProblemBy(p, p.Member("reporter", access.Requester)))
	}},
	"POST P/problems/{id}/reopen": {"requester reviewer", func(p *Project, _ *Caller) routeCall {
		reporter := p.Member("reporter", access.Requester)
		return commentOn(reporter.CloseProblem(ProblemBy(p, reporter), "").OK().ID)
	}},
	"POST P/problems/{id}/comments": {allButViewers, func(p *Project, _ *Caller) routeCall {
		return callWith(ProblemBy(p, p.Requester), api.NewComment{Text: "Which order?"})
	}},

	"POST P/specs": {proposers, func(*Project, *Caller) routeCall { return routeCall{body: []byte(OrdersSpec)} }},

	"POST P/imports": {"implementer verifier", func(p *Project, _ *Caller) routeCall {
		theirs := NewProject(p.T)
		theirs.Tested(Promising("totals"))
		sent := theirs.ImportFile()
		return routeCall{body: sent.Bytes, query: sent.Query()}
	}},

	"POST P/transitions": {"deployer", func(p *Project, _ *Caller) routeCall {
		return callWith("", api.NewTransition{Candidate: p.Submit().ID, Environment: Production})
	}},
	"POST P/transitions/{id}/reviews": {"reviewer", func(p *Project, _ *Caller) routeCall {
		held := UntestedHold(p)
		return callWith(held.ID, api.NewReview{Basis: held.Basis, Decision: record.Approve})
	}},
	"POST P/transitions/{id}/override": {"deployer person", func(p *Project, _ *Caller) routeCall {
		held := UntestedHold(p)
		return callWith(held.ID, api.NewOverride{Basis: held.Basis, Comment: "Nobody can order."})
	}},
	"POST P/transitions/{id}/retract": {"reviewer admin", func(p *Project, _ *Caller) routeCall { return commentOn(p.Reviewer.Reject(UntestedHold(p)).OK().ID) }},
	"POST P/transitions/{id}/cancel":  {"deployer", func(p *Project, _ *Caller) routeCall { return commentOn(UntestedHold(p).ID) }},

	"POST P/deployments": {"deployer", func(*Project, *Caller) routeCall {
		return callWith("", api.NewRevisionDeployment{Environment: Production, Revision: "abc", Outcome: api.Succeeded})
	}},
	"POST P/releases/{id}/deployments": {"deployer", func(p *Project, _ *Caller) routeCall {
		return callWith(WaivedRelease(p).Release, api.NewDeployment{Outcome: api.Succeeded})
	}},
	"POST P/releases/{id}/restore": {"deployer", func(p *Project, _ *Caller) routeCall {
		return commentOn(p.CI.WithdrawRelease(WaivedRelease(p).Release).OK().ID)
	}},
	"POST P/releases/{id}/rollback": {"deployer", func(p *Project, _ *Caller) routeCall {
		p.Ship(p.Tested(Promising("totals")))
		return commentOn(p.Ship(p.Passed(p.Submit(), "totals")).Release)
	}},
	"POST P/releases/{id}/withdraw": {"deployer", func(p *Project, _ *Caller) routeCall { return commentOn(WaivedRelease(p).Release) }},
	"POST P/residuals/{id}/close":   {"reviewer", func(p *Project, _ *Caller) routeCall { return commentOn(WaivedRelease(p).ID) }},

	"POST P/requests":                                {proposers, sending(api.NewRequest{Text: "Customers should see their orders."})},
	"POST P/contracts/{key}/obligations":             {proposers, onTotals(callWith("", api.NewObligation{Base: 1, Statement: "Dates are shown."}))},
	"POST P/contracts/{key}/obligations/{id}":        {proposers, onTotals(callWith("totals", api.Rewording{Base: 1, Statement: "Totals include tax."}))},
	"POST P/contracts/{key}/obligations/{id}/remove": {proposers, onTotals(callWith("totals", api.Removal{Base: 1}))},
	"POST P/contracts/{key}/selection":               {proposers, onTotals(callWith("", api.Selection{Base: 1, Keep: []string{"totals"}, Statements: map[string]string{"totals": "Totals include tax."}}))},
	"POST P/contracts/{key}/words":                   {proposers, onTotals(callWith("", api.RequestWords{Base: 1, Title: "Past orders"}))},
	"POST P/questions/{id}/unsure":                   {"requester", func(p *Project, _ *Caller) routeCall { return commentOn(QuestionBy(p, p.Agent).ID) }},
	"POST P/contracts/{key}/attestations": {"requester reviewer", func(p *Project, _ *Caller) routeCall {
		c := p.Built(ContractOf(InWords("tone")))
		return callWith("", api.NewContractAttestation{Candidate: c.ID, Check: "tone", Digest: p.CI.CheckState(c, Production, "tone").Digest, Verdict: evidence.Satisfies})
	}},

	DraftingRoute: {proposers, onWords},

	"POST P/contracts/{key}/comments": {allButViewers, onTotals(callWith("", api.NewContractComment{Text: "Is tax included?"}))},
	"POST P/questions/{id}/comments": {allButViewers, func(p *Project, _ *Caller) routeCall {
		return callWith(QuestionBy(p, p.Agent).ID, api.NewComment{Text: "Ask the shop."})
	}},
	"POST P/transitions/{id}/comments": {allButViewers, func(p *Project, _ *Caller) routeCall {
		return callWith(UntestedHold(p).ID, api.NewComment{Text: "The tests are on their way."})
	}},

	"POST /me/logins": {anyPerson, func(p *Project, _ *Caller) routeCall {
		return callWith("", api.ConfirmLogin{Code: BeginLogin(p.T, p.Server).Code})
	}},
	"DELETE /me/logins/{id}": {anyPerson, func(_ *Project, by *Caller) routeCall { return routeCall{id: by.LoggedIn().ID} }},
	"DELETE /me/sessions/{id}": {anyPerson, func(_ *Project, by *Caller) routeCall {
		by.SignIn()
		return routeCall{id: by.Sessions()[0].ID}
	}},
	"DELETE /me/sessions": {anyPerson, sending(api.None{})},
	"POST /sign-outs":     {"operator", func(p *Project, _ *Caller) routeCall { return callWith("", api.SignOut{Person: p.Email("guest")}) }},

	"POST P/forge":      {"admin", func(p *Project, _ *Caller) routeCall { return callWith("", NewForge(p.StartGitLab().Connection())) }},
	"DELETE P/forge":    {"admin", connected(api.None{})},
	"POST P/forge/test": {"admin", connected(api.None{})},
	"POST P/forge/app":  {"admin", sending(api.NewApp{Repository: "acme/shop"})},
	jobGrantsRoute:      {"admin", sending(api.NewJobGrants{})},
	"POST P/grants/{id}/forge-account": {"admin", func(p *Project, _ *Caller) routeCall {
		p.Connect(p.StartGitLab())
		return callWith(p.Member("guest", access.Reviewer).ID, api.LinkAccount{ForgeAccount: forgetest.Reviewer})
	}},

	"POST P/notifications/channels": {"admin", func(p *Project, _ *Caller) routeCall {
		return callWith("", api.NewChannel{Medium: record.Slack, Name: "#releases", URL: StartReceiver(p.T, http.StatusOK).URL})
	}},
	"POST P/notifications/channels/{id}/test": {"admin", onChannel},
	"DELETE P/notifications/channels/{id}":    {"admin", onChannel},
	"POST P/notifications/mute":               {"viewer " + allButViewers + " person", sending(api.Mute{Muted: new(true)})},
}

const (
	proposers     = "requester implementer verifier"
	allButViewers = proposers + " deployer reviewer admin"
)

func onTotals(call routeCall) func(*Project, *Caller) routeCall {
	return func(p *Project, _ *Caller) routeCall {
		p.Propose(Orders, Promising("totals"))
		return call
	}
}

const jobGrantsRoute = "POST P/forge/grants"

func connected[In any](in In) func(*Project, *Caller) routeCall {
	return func(p *Project, _ *Caller) routeCall {
		p.Connect(p.StartGitLab())
		return callWith("", in)
	}
}

func onChannel(p *Project, _ *Caller) routeCall {
	return callWith(p.AddChannel(record.Slack, StartReceiver(p.T, http.StatusOK)).ID, api.None{})
}

func sending[In any](in In) func(*Project, *Caller) routeCall {
	return func(*Project, *Caller) routeCall { return callWith("", in) }
}

func commentOn(id string) routeCall { return callWith(id, api.Comment{Comment: "For a good reason."}) }
