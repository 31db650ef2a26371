package e2e

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"assent/internal/api"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

// Each method here is one call of the API. Where a call must name what its caller saw (a base, a
// digest, a basis), it takes that from the value it is given, so a test shows staleness by passing an old one.

func (c *caller) grant(grant api.NewGrant) reply[api.Grant] {
	return post[api.Grant](c, "/grants", grant)
}

func (c *caller) postPolicy(base int, text string) reply[api.Policy] {
	return post[api.Policy](c, "/policy", api.NewPolicy{Base: base, Document: api.TextDocument(text)})
}

func (c *caller) contract(key string) reply[api.Contract] {
	return get[api.Contract](c, "/contracts/"+key)
}

func (c *caller) version(key string, version int) reply[api.Contract] {
	return get[api.Contract](c, "/contracts/"+key+"/versions/"+strconv.Itoa(version))
}

func (c *caller) propose(key string, base int, d contractDoc) reply[api.Contract] {
	return post[api.Contract](c, "/contracts/"+key+"/versions", api.NewVersion{Base: base, Document: d.json()})
}

func (c *caller) proposeText(key string, base int, text string) reply[api.Contract] {
	return post[api.Contract](c, "/contracts/"+key+"/versions", api.NewVersion{Base: base, Document: api.TextDocument(text)})
}

// accept commits to the clauses with these ids or, given none, to all that are not yet accepted.
func (c *caller) accept(v api.Contract, ids ...string) reply[api.Contract] {
	return post[api.Contract](c, "/contracts/"+v.Key+"/commitments", api.Accept{Version: v.Version, Clauses: clauseDigests(v, ids)})
}

// decline chooses its clauses as accept does.
func (c *caller) decline(v api.Contract, comment string, ids ...string) reply[api.Contract] {
	return post[api.Contract](c, "/contracts/"+v.Key+"/decline", api.Refuse{Version: v.Version, Clauses: clauseDigests(v, ids), Comment: comment})
}

func clauseDigests(v api.Contract, ids []string) []string {
	digests := []string{}
	for _, clause := range v.Clauses {
		if slices.Contains(ids, clause.ID) || len(ids) == 0 && !clause.Accepted {
			digests = append(digests, clause.Digest)
		}
	}
	return digests
}

// unaccepted returns the ids of the clauses that still wait.
func unaccepted(v api.Contract) (ids []string) {
	for _, clause := range v.Clauses {
		if !clause.Accepted {
			ids = append(ids, clause.ID)
		}
	}
	return ids
}

func (c *caller) retire(v api.Contract) reply[api.Contract] {
	return post[api.Contract](c, "/contracts/"+v.Key+"/retire", api.Refuse{Version: v.Version, Comment: "We no longer offer this."})
}

func (c *caller) ask(key string, question api.NewQuestion) reply[api.Question] {
	return post[api.Question](c, "/contracts/"+key+"/questions", question)
}

func (c *caller) question(q api.Question) reply[api.Question] {
	return get[api.Question](c, "/questions/"+q.ID)
}

func (c *caller) answer(q api.Question, option string) reply[api.Question] {
	return post[api.Question](c, "/questions/"+q.ID+"/answers", api.NewAnswer{Digest: q.Digest, Option: option})
}

func (c *caller) dismiss(q api.Question) reply[api.Question] {
	return post[api.Question](c, "/questions/"+q.ID+"/dismiss", api.Comment{Comment: "It makes no difference to us."})
}

func (c *caller) withdrawQuestion(q api.Question) reply[api.Question] {
	return post[api.Question](c, "/questions/"+q.ID+"/withdraw", api.Comment{Comment: "I found the answer."})
}

func (c *caller) submit(candidate api.NewCandidate) reply[api.Candidate] {
	return post[api.Candidate](c, "/candidates", candidate)
}

func (c *caller) strike(candidate api.Candidate, strike api.NewStrike) reply[api.Candidate] {
	return post[api.Candidate](c, "/candidates/"+candidate.ID+"/strikes", strike)
}

// upload posts a file of evidence, with query parameters such as "shard=1/2".
func (c *caller) upload(candidate api.Candidate, file []byte, query ...string) reply[api.Evidence] {
	path := "/candidates/" + candidate.ID + "/evidence?" + strings.Join(query, "&")
	return send[api.Evidence](c, http.MethodPost, path, "application/octet-stream", file)
}

func (c *caller) classify(e api.Evidence, class record.Class, cases ...string) reply[api.Classification] {
	return post[api.Classification](c, "/evidence/"+e.ID+"/classifications",
		api.NewClassification{Class: class, Reason: "I read the run's log.", Cases: cases})
}

// checkState returns what the evidence shows about one check.
func (c *caller) checkState(candidate api.Candidate, environment, check string) gate.CheckState {
	c.t.Helper()
	states := listOf[gate.CheckState](c, "/candidates/"+candidate.ID+"/checks?environment="+environment)
	return theOnly(c.t, slices.DeleteFunc(states, func(state gate.CheckState) bool { return state.Check != check }))
}

func (c *caller) gate(candidate api.Candidate, environment string) gateReply {
	return gateReply{get[api.Evaluation](c, "/candidates/"+candidate.ID+"/gate?environment="+environment)}
}

// request asks for a release, with artifacts as "name=digest".
func (c *caller) request(candidate api.Candidate, environment string, artifacts ...string) transitionReply {
	in := api.NewTransition{Candidate: candidate.ID, Environment: environment, Artifacts: map[string]string{}}
	for _, artifact := range artifacts {
		name, digest, _ := strings.Cut(artifact, "=")
		in.Artifacts[name] = digest
	}
	return transitionReply{post[api.Transition](c, "/transitions", in)}
}

func actOn[In any](c *caller, t api.Transition, act string, in In) transitionReply {
	return transitionReply{post[api.Transition](c, "/transitions/"+t.ID+"/"+act, in)}
}

func (c *caller) approve(t api.Transition) transitionReply {
	return actOn(c, t, "reviews", api.NewReview{Basis: t.Basis, Decision: record.Approve})
}

// waive approves, and waives every reason that has one of the codes.
func (c *caller) waive(t api.Transition, codes ...reason.Code) transitionReply {
	review := api.NewReview{Basis: t.Basis, Decision: record.Approve, Comment: "I checked this by hand."}
	for _, r := range t.Reasons {
		if slices.Contains(codes, r.Code) {
			review.Waive = append(review.Waive, r.ID)
		}
	}
	return actOn(c, t, "reviews", review)
}

func (c *caller) reject(t api.Transition) transitionReply {
	return actOn(c, t, "reviews", api.NewReview{Basis: t.Basis, Decision: record.Reject, Comment: "The totals are wrong."})
}

func (c *caller) retract(t api.Transition) transitionReply {
	return actOn(c, t, "retract", api.Comment{Comment: "I misread it."})
}

func (c *caller) cancel(t api.Transition) transitionReply {
	return actOn(c, t, "cancel", api.Comment{})
}

func (c *caller) override(t api.Transition) transitionReply {
	return actOn(c, t, "override", api.NewOverride{Basis: t.Basis, Comment: "Nobody can place an order."})
}

func (c *caller) deploy(release string, outcome api.DeploymentOutcome) reply[api.Release] {
	return post[api.Release](c, "/releases/"+release+"/deployments", api.NewDeployment{Outcome: outcome})
}

func (c *caller) withdrawRelease(release string) reply[api.Release] {
	return post[api.Release](c, "/releases/"+release+"/withdraw", api.Comment{Comment: "It slows the shop down."})
}

func (c *caller) closeResidual(r api.Residual) reply[api.Residual] {
	return post[api.Residual](c, "/residuals/"+r.ID+"/close", api.Comment{Comment: "The missing test exists now."})
}

// inbox returns the kind of each thing that the caller can act on now.
func (c *caller) inbox() []api.InboxKind {
	c.t.Helper()
	return pluck(listOf[api.InboxItem](c.atRoot(), "/inbox"), func(item api.InboxItem) api.InboxKind { return item.Kind })
}

func questionBy(p *project, by *caller) api.Question {
	p.propose(orders, promising("totals"))
	return by.ask(orders, yesOrNo()).ok()
}

func untestedHold(p *project) api.Transition {
	return p.ci.request(p.built(promising("totals")), production).held(reason.EvidenceMissing, reason.ApprovalRequired)
}

func waivedRelease(p *project) api.Residual {
	p.reviewer.waive(untestedHold(p), reason.EvidenceMissing).admitted()
	return theOnly(p.t, listOf[api.Residual](p.admin, "/residuals"))
}

// inboxOf returns the titles of the caller's items of one kind.
func (c *caller) inboxOf(kind api.InboxKind) (titles []string) {
	c.t.Helper()
	for _, item := range listOf[api.InboxItem](c.atRoot(), "/inbox") {
		if item.Kind == kind {
			titles = append(titles, item.Title)
		}
	}
	return titles
}
