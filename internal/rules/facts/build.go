package facts

import (
	"slices"

	"assent/internal/base/digest"
	"assent/internal/base/glob"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/policy"
	"assent/internal/model/record"
	"assent/internal/model/spec"
	"assent/internal/rules/gate"
	"assent/internal/rules/revindex"
)

// Subject is what the gate is asked about.
type Subject struct {
	record.ReleaseSubject
	Environment string
	// Transition is the one whose reviews count, if any.
	Transition string
	// DryRun leaves out the transition's requester and its override.
	DryRun bool
	// Live is set if the candidate is the environment's active release.
	Live bool
	// Released is set to ask about a release that was made, which cannot go backwards from itself.
	Released bool
}

// SubjectOf returns what a transition asks about.
func SubjectOf(transition *record.Transition) Subject {
	return Subject{ReleaseSubject: transition.Release, Environment: transition.Environment, Transition: transition.ID}
}

// Build returns the gate's facts about a candidate. An environment that the policy lacks gives
// facts in which nothing governs, and those hold.
func (p *Project) Build(subject Subject) *gate.Facts { return p.build(subject, gate.RulesVersion) }

// BuildUnder returns the facts as a known version of the gate's rules saw them.
func (p *Project) BuildUnder(subject Subject, rules int) *gate.Facts {
	return p.build(subject, rules).Under(rules)
}

func (p *Project) build(subject Subject, rules int) *gate.Facts {
	revision := p.Revision(subject.Revision)
	candidate := record.Find(revision.Candidates, subject.Candidate)
	f := &gate.Facts{
		Version: gate.RulesVersion, Candidate: revision.forRules(candidate), Assumptions: digest.OfPairs(candidate.Assumptions),
		Artifacts: subject.Artifacts, Environment: policy.Environment{Name: subject.Environment}, Live: subject.Live,
		Rollback: revision.rollbackOf(subject.Transition),
	}
	var changes []change
	var across revindex.Index
	if environment := p.Policy.Environment(subject.Environment); environment != nil {
		f.Environment = *environment
		f.Environment.ControlPlane.First = gate.HasFirstControlPlane(rules)
		results := revision.results(subject.Environment)
		f.Contracts = revision.contracts(results)
		results.addImpacts(f)
		results.addProblems(f)
		across = results.across
		if f.Rollback == nil {
			changes = revision.changes(subject.Environment)
		}
		if changes != nil {
			f.History = revision.history(candidate, subject.Environment, changes)
			for i, c := range f.Contracts {
				f.Contracts[i].Standing = c.Claimed && p.Contract(c.Key).Standing(subject.Environment) > 0
			}
		}
		f.Diff = revision.diff(&f.Environment, results.expectsReport(), changes, f.History)
		if f.Rollback == nil && !subject.Released {
			revision.addBackwards(f, across)
		}
		f.Unmatched = results.unmatched()
		if environment.IndependentReview {
			f.ReviewRuns = revision.reviewRuns(subject.Environment)
		}
	}
	for _, c := range f.Contracts {
		if c.Claimed {
			f.Candidate.Contracts = append(f.Candidate.Contracts, c.Key)
		}
	}
	f.Questions = revision.questions(subject.Environment)
	f.Bindings = record.Bindings{
		Candidate: candidate.Digest, Artifacts: digest.OfPairs(subject.Artifacts), Clauses: clausesDigest(f.Contracts), Policy: f.Environment.Digest,
	}
	f.AdmittedTo = revision.admittedTo()
	revision.addReviews(f, subject, changes, across)
	if !subject.DryRun && subject.Transition != "" {
		revision.addRequest(f, subject)
	}
	return f
}

// admittedTo lists the environments where the revision has a release that was not withdrawn.
func (r *Revision) admittedTo() (environments []string) {
	for _, release := range r.Releases {
		if r.Withdrawal(release.ID) == nil && !slices.Contains(environments, release.Environment) {
			environments = append(environments, release.Environment)
		}
	}
	return environments
}

func (r *Revision) forRules(candidate *record.Candidate) policy.Candidate {
	return policy.Candidate{
		ID: candidate.ID, Revision: r.Name, Subject: r.Subject, URL: r.URL,
		Capabilities: candidate.Capabilities, Assumptions: candidate.Assumptions,
		Authors: slices.DeleteFunc(r.Authors(), func(author string) bool { _, isID := r.Submitter(author); return isID }),
	}
}

func (r *Revision) contracts(results results) []gate.Contract {
	var contracts []gate.Contract
	environment := results.environment
	for _, g := range r.Governing(environment) {
		definition := g.Definition(g.Number)
		c := gate.Contract{
			Key: g.Key, Title: definition.Title, Version: g.Number, Risk: definition.Risk,
			Capabilities: definition.Capabilities, Claimed: g.Claimed, Draft: definition.Draft(), FileDeleted: r.Deletion(g.Key) != nil,
		}
		switch included := g.Number != g.Own; {
		case g.Claimed:
			c.New, c.SupersededBy = g.IsNew(g.Number, environment, r.Name) || r.keepsToScope(g, environment), g.Superseded(g.Number, environment)
		case included && g.ClosedBy(g.Number) > 0 && !g.Accepted(g.Number):
			c.SupersededBy = g.ClosedBy(g.Number) // it can no longer be accepted
		case included && r.includedIn(environment)[g.Key].byClaim:
			c.SupersededBy = g.Superseded(g.Number, environment)
			c.StalePin = c.SupersededBy > 0
		}
		if other := r.includedIn(environment)[g.Key].diverged; other > 0 {
			c.SupersededBy, c.StalePin = other, false
		}
		c.Diverged = c.SupersededBy > 0 && g.Diverged(g.Number, c.SupersededBy)
		clauses, checks := g.Clauses(g.Number), g.Checks()
		c.Clauses, c.Checks = slices.Grow(c.Clauses, len(clauses)), slices.Grow(c.Checks, len(checks))
		for _, clause := range clauses {
			c.Clauses = append(c.Clauses, g.clause(clause))
		}
		for _, check := range checks {
			c.Checks = append(c.Checks, gate.Check{
				ID: check.ID, Obligation: check.Obligation.ID, Statement: g.statement(check.Obligation), Strength: check.Obligation.Strength,
				Method: check.Method, Digest: check.Digest, MinCases: check.Cases(), Variants: check.Variants, Judge: check.Judge(),
				Minimum:        check.MinPercent(),
				PerEnvironment: check.PerEnvironment, MaxAge: check.MaxAge, Results: results.of(check),
			})
		}
		results.addComparisons(c.Checks, checks)
		results.addOldTests(c.Checks, checks, g)
		results.addSought(c.Checks, checks, g)
		results.addReuse(c.Checks, checks)
		contracts = append(contracts, c)
	}
	return contracts
}

// statement returns an obligation's statement as messages quote it.
func (g GoverningVersion) statement(o *contract.Obligation) string {
	return spec.Readable(g.History, g.Number, o.ID, o.Statement)
}

func (g GoverningVersion) clause(clause contract.Clause) gate.Clause {
	c := gate.Clause{ID: clause.ID, Kind: clause.Kind, Digest: clause.Digest, Accepted: clause.Accepted}
	if clause.Obligation != nil {
		c.Obligation, c.Statement = clause.Obligation.ID, g.statement(clause.Obligation)
	}
	if !clause.Accepted {
		c.Declined, c.Areas = g.Declined(g.Number, clause) != nil, g.Authority(g.Number, clause).Areas
	}
	return c
}

// clausesDigest covers what the governing versions promise. It leaves out removals, which stop
// being clauses when they are accepted, and changes nothing that was promised.
func clausesDigest(contracts []gate.Contract) string {
	count := 0
	for i := range contracts {
		count += len(contracts[i].Clauses)
	}
	promised := make(map[string]string, count)
	for _, c := range contracts {
		for _, clause := range c.Clauses {
			if clause.Kind != contract.RemovalClause {
				promised[c.Key+"/"+clause.ID] = clause.Digest
			}
		}
	}
	return digest.OfPairs(promised)
}

// questions returns the open, consequential questions that apply to a claimed version, or to one
// that it includes, or name the revision, and affect the environment.
func (r *Revision) questions(environment string) []gate.Question {
	var open []gate.Question
	for _, history := range r.project.Contracts() {
		claimed, included := r.claims[history.Key] > 0, r.includedIn(environment)[history.Key].byClaim
		governing := r.governing(history, environment)
		for _, q := range history.Questions {
			bears := q.Revision == r.Name || (claimed || included) && governing >= q.Version
			if !bears || !q.Consequential || history.Retired() || !glob.Within(q.Environments, environment) {
				continue
			}
			version := governing
			if version == 0 {
				version = history.Latest()
			}
			// A standing version keeps the answers it had, so a later one does not hold what includes it.
			keeps := !claimed && q.Revision != r.Name && version == history.Standing(environment)
			if asked := history.Asked(q, version); asked.Status == contract.Open && (!asked.Late || !keeps) {
				open = append(open, gate.Question{ID: q.ID, Contract: history.Key, Text: q.Text, Late: asked.Late})
			}
		}
	}
	return open
}

func (r *Revision) addReviews(f *gate.Facts, subject Subject, changes []change, across revindex.Index) {
	authors, indexes := r.AuthorshipIn(subject.Environment, subject.Transition), changeIndexes(f.History)
	f.Approvals = r.carriedApprovals(f, changes, across, authors)
	for _, review := range r.Reviews {
		switch {
		case review.Environment != subject.Environment || r.Retracted(review.ID):
		case review.Decision != record.Approve:
			f.Rejections = append(f.Rejections, gate.Rejection{Review: review.ID, Name: review.By.Name, Comment: review.Comment})
		case review.Transition == subject.Transition:
			f.Approvals = append(f.Approvals, r.approval(f, review, indexes, authors))
		}
	}
	r.addForgeReviews(f, subject, changes, authors)
}

func (r *Revision) addRequest(f *gate.Facts, subject Subject) {
	requester := r.Requester(subject.Transition)
	f.Requester = &gate.Requester{ID: requester.ID, Name: requester.Name, Validity: r.project.validity(requester.Rights)}
	for _, override := range r.Overrides {
		if override.Transition == subject.Transition {
			f.Override = override.Basis
		}
	}
}

// Requester returns whoever last asked for a transition, with the rights under which they did.
func (r *Revision) Requester(transition string) access.Member {
	for _, request := range slices.Backward(r.Requests) {
		if request.Transition == transition {
			return access.Member{Actor: request.By, Rights: request.Rights}
		}
	}
	first := record.Find(r.Transitions, transition)
	return access.Member{Actor: first.By, Rights: first.Rights}
}

// Read lists the ledger entries from which a revision's facts are built.
func (p *Project) Read(name string) []int64 {
	r := p.Revision(name)
	read := slices.Concat(p.Records.Entries, r.Entries)
	var keys []string
	for _, history := range p.Contracts() {
		asked := slices.ContainsFunc(history.Questions, func(q *record.Question) bool { return q.Revision == name })
		if r.claims[history.Key] > 0 || len(history.Promises) > 0 && !history.Retired() || asked {
			keys = append(keys, history.Key)
		}
	}
	for _, key := range p.Library().Reach(keys) {
		read = append(read, p.Contract(key).Entries...)
	}
	read = append(read, r.readOfOthers()...)
	slices.Sort(read)
	return p.withMarksRead(read)
}
