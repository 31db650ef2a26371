package e2e

import (
	"fmt"

	"assent/internal/api"
	"assent/internal/model/record"
)

// traceOn returns an impact, like no other, on an obligation of the contract "orders".
func traceOn(obligation string) api.NewImpact {
	return api.NewImpact{
		Obligation: orders + "/" + obligation, Observation: fmt.Sprintf("Trace %d", serials.Add(1)),
		Basis: record.ByTrace, Reason: "A second page is now read.",
	}
}

func (c *caller) raise(candidate api.Candidate, in api.NewImpact) reply[api.Impact] {
	return post[api.Impact](c, "/candidates/"+candidate.ID+"/impacts", in)
}

func (c *caller) impact(impact api.Impact) api.Impact {
	c.t.Helper()
	return get[api.Impact](c, "/impacts/"+impact.ID).ok()
}

func (c *caller) assess(impact api.Impact, outcome record.Outcome) reply[api.Impact] {
	return post[api.Impact](c, "/impacts/"+impact.ID+"/assessments", api.NewAssessment{Digest: impact.Digest, Outcome: outcome, Reason: "I read the trace."})
}

func (c *caller) backlog() api.Backlog {
	c.t.Helper()
	return get[api.Impacts](c, "/impacts").ok().Backlog
}

// impactSome leaves a held release with an impact in each state but the one that would reject it, and another revision with that.
func (p busyProject) impactSome() {
	raise := func(c api.Candidate) api.Impact {
		in := traceOn(p.cases[0])
		in.Observation, in.Reason = awkward(in.Observation), awkward(in.Reason)
		return p.ci.raise(c, in).ok()
	}
	c := p.passed(p.build(), p.cases...)
	raise(c)
	p.reviewer.assess(raise(c), record.Retain).ok()
	p.reviewer.assess(raise(c), record.Retest).ok()
	p.ci.request(c, production).hasStatus(record.Held)
	p.reviewer.assess(raise(p.build()), record.Repair).ok()
}
