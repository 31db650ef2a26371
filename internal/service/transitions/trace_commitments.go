package transitions

import (
	"cmp"
	"slices"
	"time"

	"assent/internal/api"
	"assent/internal/base/lists"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/model/spec"
	"assent/internal/rules/facts"
	"assent/internal/rules/gate"
	"assent/internal/service"
)

// A traceOutcome is what came of a candidate's commitments: the decision's reasons, and the release's risks.
type traceOutcome struct {
	reasons, risks []reason.Reason
	// judged has the clauses that an ended transition was judged by. It is nil for any other.
	judged map[clauseKey]bool
	// versions has the versions of those clauses, by contract.
	versions map[string]int
}

type clauseKey struct{ contract, digest string }

func (m moment) clauses() map[clauseKey]bool {
	all := map[clauseKey]bool{}
	for _, c := range m.facts.Contracts {
		for _, clause := range c.Clauses {
			all[clauseKey{c.Key, clause.Digest}] = true
		}
	}
	return all
}

func (m moment) versions() map[string]int {
	all := map[string]int{}
	for _, c := range m.facts.Contracts {
		all[c.Key] = c.Version
	}
	return all
}

// uploads returns all the evidence at hand, also that of other revisions, by id.
func (m moment) uploads() map[string]*record.Evidence {
	all := map[string]*record.Evidence{}
	for _, revision := range m.revision.Project().Records.Revisions {
		for _, upload := range revision.Evidence {
			all[upload.ID] = upload
		}
	}
	return all
}

// commitments traces every obligation that governs the candidate, with all its runs and cases.
func (m moment) commitments(uploads map[string]*record.Evidence, outcome traceOutcome) (all []api.TracedCommitment) {
	type checkKey struct{ contract, check string }
	places := map[checkKey]int{}
	for i, state := range m.evaluation.Checks {
		places[checkKey{state.Contract, state.Check}] = i
	}
	grounds, environment := m.facts.Grounds(m.at), m.facts.Environment.Name
	for _, g := range m.revision.Governing(environment) {
		clauses, request := g.Clauses(g.Number), tracedRequest(g)
		terms := lists.Find(clauses, func(c contract.Clause) bool { return c.Kind == contract.TermsClause })
		for _, clause := range lists.Filter(clauses, func(c contract.Clause) bool { return c.Kind == contract.ObligationClause }) {
			c := tracedCommitment(g, clause)
			c.Request, c.Questions = request, tracedQuestions(g, clause, terms)
			c.Novelty, c.Since = novelty(g, clause, environment, m.revision.Name)
			for _, check := range clause.Obligation.Checks {
				i := places[checkKey{g.Key, check.ID}]
				c.Checks = append(c.Checks, api.TracedCheck{
					CheckState: m.evaluation.Checks[i], Match: check.Match, Mentions: check.Mentions, DependsOn: check.DependsOn, Paths: check.Paths,
					Runs: m.runs(grounds[i], uploads),
				})
			}
			about := func(r reason.Reason) bool { return r.Contract == c.Contract && r.Obligation == c.Obligation }
			c.Reasons, c.Risks = lists.Filter(outcome.reasons, about), lists.Filter(outcome.risks, about)
			c.Later = outcome.judged != nil && !outcome.judged[clauseKey{g.Key, clause.Digest}]
			c.Routine = concernOf(c) == routine
			all = append(all, c)
		}
		for _, c := range removedCommitments(g, environment, m.revision.Name) {
			c.Request, c.Later = request, outcome.versions != nil && outcome.versions[g.Key] < c.Version
			c.Reasons = lists.Filter(outcome.reasons, func(r reason.Reason) bool { return r.Contract == c.Contract && r.Obligation == c.Obligation })
			all = append(all, c)
		}
	}
	return all
}

func tracedCommitment(g facts.GoverningVersion, clause contract.Clause) api.TracedCommitment {
	o := clause.Obligation
	c := api.TracedCommitment{
		Contract: g.Key, Version: g.Number, Title: g.Definition(g.Number).Title, Obligation: o.ID,
		Statement: spec.Readable(g.History, g.Number, o.ID, o.Statement), Optional: o.Strength == contract.Should, Checks: []api.TracedCheck{},
	}
	if worded := g.AskedFor(g.Number, o); worded != nil {
		c.WordedBy = new(service.Act(worded))
	}
	if clause.Accepted {
		c.Acceptance = tracedAcceptance(clause.Last.Commitment)
	}
	return c
}

func tracedAcceptance(by *record.Commitment) *api.TracedAcceptance {
	acceptance := &api.TracedAcceptance{Version: by.Version, Act: service.Act(by)}
	if by.Rule != nil {
		acceptance.Rule = by.Rule.Name
	}
	return acceptance
}

// removedCommitments returns those whose removal waits to be accepted, and those that stood in an environment and that the version lacks.
func removedCommitments(g facts.GoverningVersion, environment, revision string) (removed []api.TracedCommitment) {
	definition, seen := g.Definition(g.Number), map[string]bool{}
	add := func(id, statement string, from int, by *record.Commitment) {
		if seen[id] || definition.Obligation(id) != nil {
			return
		}
		seen[id] = true
		c := api.TracedCommitment{
			Contract: g.Key, Version: g.Number, Title: definition.Title, Obligation: id,
			Statement: spec.Readable(g.History, from, id, statement), Novelty: api.Removed, Checks: []api.TracedCheck{},
		}
		if by != nil {
			c.Version, c.Acceptance = by.Version, tracedAcceptance(by)
		}
		removed = append(removed, c)
	}
	for _, clause := range g.Clauses(g.Number) {
		if clause.Kind == contract.RemovalClause {
			add(clause.Obligation.ID, clause.Obligation.Statement, clause.Last.Commitment.Version, nil)
		}
	}
	if before := promisedBefore(g, environment, revision); len(before) > 0 && before[len(before)-1].Version < g.Number {
		stood := before[len(before)-1].Version
		for _, o := range g.Definition(stood).Obligations {
			add(o.ID, o.Statement, stood, g.AcceptedRemoval(g.Number, o.ID))
		}
	}
	return removed
}

func tracedRequest(g facts.GoverningVersion) api.TracedRequest {
	original := g.Original(g.Number)
	asked := cmp.Or(original, g.Described(g.Number), g.Version(1))
	words := g.Definition(asked.Number)
	return api.TracedRequest{Text: cmp.Or(words.Intent, words.Title), ByRequester: original != nil, Act: service.Act(asked)}
}

// tracedQuestions returns the questions of some clauses, the answered ahead of the open.
func tracedQuestions(g facts.GoverningVersion, clauses ...contract.Clause) (questions []api.TracedQuestion) {
	add := func(q *record.Question, answer *api.Note) {
		if !slices.ContainsFunc(questions, func(known api.TracedQuestion) bool { return known.ID == q.ID }) {
			questions = append(questions, api.TracedQuestion{ID: q.ID, Text: q.Text, Answer: answer})
		}
	}
	for _, clause := range clauses {
		for _, answer := range clause.Answers {
			q := record.Find(g.Questions, answer.Question)
			add(q, service.Note(answer, q.Said(answer)))
		}
	}
	for _, clause := range clauses {
		for _, q := range clause.Open {
			add(q, nil)
		}
	}
	return questions
}

// promisedBefore returns what the releases before the revision's own had brought to an environment, oldest first.
func promisedBefore(g facts.GoverningVersion, environment, revision string) []*record.Promise {
	before := lists.Filter(g.Promises, func(p *record.Promise) bool { return p.Environment == environment && p.Standing })
	own := slices.IndexFunc(before, func(p *record.Promise) bool { return p.Revision == revision && p.Version == g.Number })
	if own >= 0 {
		return before[:own]
	}
	return before
}

// novelty compares a clause with what was promised before.
func novelty(g facts.GoverningVersion, clause contract.Clause, environment, revision string) (api.Novelty, *time.Time) {
	before := promisedBefore(g, environment, revision)
	var since *time.Time
	for _, promise := range slices.Backward(before) {
		if !slices.ContainsFunc(g.Clauses(promise.Version), func(c contract.Clause) bool { return c.Digest == clause.Digest }) {
			break
		}
		since = new(promise.At)
	}
	switch {
	case since != nil || !g.Claimed:
		return api.Unchanged, since
	case len(before) > 0 && g.Definition(before[len(before)-1].Version).Obligation(clause.Obligation.ID) != nil:
		return api.Reworked, nil
	default:
		return api.Introduced, nil
	}
}

// runs puts those that count first, and of those the failed, and otherwise the newest.
func (m moment) runs(grounds []gate.Ground, uploads map[string]*record.Evidence) []api.TracedRun {
	rank := func(g gate.Ground) int {
		switch {
		case g.Unused != "":
			return 2
		case len(g.Failed) == 0:
			return 1
		default:
			return 0
		}
	}
	slices.SortStableFunc(grounds, func(a, b gate.Ground) int { return cmp.Or(rank(a)-rank(b), b.At.Compare(a.At)) })
	return lists.Map(grounds, func(g gate.Ground) api.TracedRun {
		upload := uploads[g.Evidence]
		run := api.TracedRun{
			Evidence: g.Evidence, Name: upload.Name, Variant: g.Variant, Grade: g.Grade, Unused: g.Unused, CutShort: g.CutShort,
			Cases: tracedCases(g.Result), Act: service.Act(upload),
		}
		if upload.Revision != m.revision.Name {
			run.From = upload.Revision
		}
		return run
	})
}

// tracedCases lists each case once, by the worst that came of it.
func tracedCases(r *gate.Result) []api.TracedCase {
	cases, seen := []api.TracedCase{}, map[string]bool{}
	add := func(names []string, outcome api.CaseOutcome) {
		for _, name := range names {
			if !seen[name] {
				seen[name] = true
				cases = append(cases, api.TracedCase{Name: name, Outcome: outcome})
			}
		}
	}
	add(r.Failed, api.CaseFailed)
	add(r.SetAside, api.CaseSetAside)
	add(slices.Concat(r.Retried, r.Flaky), api.CaseRetried)
	add(r.Passed, api.CasePassed)
	return cases
}

// A concern ranks a commitment by how much it needs a look.
type concern int

const (
	broken concern = iota
	unsettled
	noteworthy
	routine
)

func concernOf(c api.TracedCommitment) concern {
	anyCheck := func(is func(api.TracedCheck) bool) bool { return slices.ContainsFunc(c.Checks, is) }
	switch {
	case len(c.Risks) > 0, anyCheck(func(k api.TracedCheck) bool {
		return k.Status == reason.EvidenceViolated || k.Status == reason.EvidenceConflict
	}):
		return broken
	case len(c.Reasons) > 0, c.Acceptance == nil, anyCheck(func(k api.TracedCheck) bool { return k.Status != gate.Satisfied }):
		return unsettled
	case c.Novelty != api.Unchanged, anyCheck(func(k api.TracedCheck) bool { return len(k.Flaky)+len(k.SetAside) > 0 }):
		return noteworthy
	default:
		return routine
	}
}
