package contracts

import (
	"context"
	"slices"

	"assent/db"
	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/rules/gate"
	"assent/internal/service"
	"assent/internal/service/candidates"
)

// A board says where requests stand. It takes the same queries for one as for many.
type board struct {
	tx        *service.Tx
	claimants map[record.Claim]string
	// recent are the revisions that may be the newest that one contract governs.
	recent  []string
	held    []db.ListHeldTransitionsRow
	serving service.Servings
	doubts  doubts
	names   map[string]string // by email
	tried   map[[2]string]gate.Evaluation
	inDoubt map[string]map[string]gate.Doubt // by release, and then by contract
	// withBuilders has the ids of requesters' questions that wait for a reply.
	withBuilders []string
}

// newBoard loads the revisions that last claimed the wanted versions of some contracts, and any more.
func newBoard(ctx context.Context, tx *service.Tx, keys []string, wanted func(b *board, key string, version int) bool, more ...string) (*board, error) {
	b := &board{tx: tx, claimants: map[record.Claim]string{}, recent: more, tried: map[[2]string]gate.Evaluation{}}
	b.inDoubt = map[string]map[string]gate.Doubt{}
	claimants, err := tx.Q.ListNewestClaimants(ctx, tx.Key, keys)
	if err != nil {
		return nil, err
	}
	if b.serving, err = tx.LoadServing(ctx, tx.Policy.Names...); err != nil {
		return nil, err
	}
	for _, row := range claimants {
		rolledBack := func(environment string) bool { return b.rolledBack(row.Contract, row.Version, environment) }
		if wanted(b, row.Contract, row.Version) || slices.ContainsFunc(tx.Policy.Names, rolledBack) {
			b.claimants[record.Claim{Contract: row.Contract, Version: row.Version}], b.recent = row.Revision, append(b.recent, row.Revision)
		}
	}
	if b.held, err = tx.Q.ListHeldTransitions(ctx, tx.Key); err != nil {
		return nil, err
	}
	b.withBuilders, err = tx.Q.ListUnrepliedQuestionsIn(ctx, []string{tx.Key})
	if err != nil {
		return nil, err
	}
	if b.doubts, err = doubtsIn(ctx, tx); err != nil {
		return nil, err
	}
	b.names, err = tx.NamesByEmail(ctx)
	if err != nil {
		return nil, err
	}
	return b, tx.Load(ctx, keys, b.recent)
}

// boardOf is the board for one version. It has the contract's newest claimant too and, as a standing
// version governs without a claim, the project's newest revision.
func boardOf(ctx context.Context, tx *service.Tx, key string, version int) (b *board, err error) {
	var newest []string
	if len(tx.Contract(key).Promises) > 0 {
		if newest, err = tx.Q.ListNewestRevision(ctx, tx.Key); err != nil {
			return nil, err
		}
	}
	seen := 0
	return newBoard(ctx, tx, []string{key}, func(_ *board, _ string, claimed int) bool {
		seen++
		return seen == 1 || claimed == version
	}, newest...)
}

// rolledBack reports whether an environment has returned to a release from before a version was promised there.
func (b *board) rolledBack(key string, version int, environment string) bool {
	r := b.serving.In(environment).Active
	return r != nil && r.Rollback != nil && slices.Contains(r.Rollback.PromisedSince, record.Claim{Contract: key, Version: version})
}

// brief is a version in brief, with where it is and where it was rolled back.
func (b *board) brief(history *contract.History, version int) api.ContractSummary {
	s := summary(b.tx, history, version)
	b.locate(&s, func(there int) bool { return there == version })
	for _, environment := range s.StandingIn {
		if b.rolledBack(history.Key, version, environment) {
			s.RolledBackIn = append(s.RolledBackIn, environment)
		}
	}
	return s
}

// try returns what the gate finds about a revision's newest candidate, before any review.
func (b *board) try(revision, environment string) gate.Evaluation {
	evaluation, done := b.tried[[2]string{revision, environment}]
	if !done {
		subject := record.ReleaseSubject{Candidate: b.tx.Revision(revision).Newest().ID, Revision: revision}
		evaluation = gate.Evaluate(b.tx.Build(facts.Subject{ReleaseSubject: subject, Environment: environment}), b.tx.Now)
		b.tried[[2]string{revision, environment}] = evaluation
	}
	return evaluation
}

func (b *board) checks(key, revision, environment string) []gate.CheckState {
	return slices.DeleteFunc(append([]gate.CheckState{}, b.try(revision, environment).Checks...), func(c gate.CheckState) bool { return c.Contract != key })
}

// build returns what the evidence shows for a version's release or else for the revision that last claimed it, or nil.
func (b *board) build(history *contract.History, version int) *api.Build {
	if out := b.shipped(history, version); out.release != nil {
		return b.releasedBuild(history.Key, out)
	}
	if b.reverted(history, version, b.home(history, version)) {
		return nil
	}
	name, claimed := b.claimants[record.Claim{Contract: history.Key, Version: version}]
	if !claimed && history.OnlyRenames(version, version-1) {
		return b.build(history, version-1)
	}
	if !claimed || b.tx.Revision(name).Claim(history.Key) != version {
		return nil
	}
	environment := b.tx.Strictest(history.Definition(version))
	return &api.Build{Candidate: candidates.View(b.tx, b.tx.Revision(name).Newest()), Environment: environment, Checks: b.checks(history.Key, name, environment)}
}

// summary is a version in brief, with how far it has come and who it waits for. The latest speaks for the
// request, so proposing it takes nothing from an earlier one that is live or released.
func (b *board) summary(history *contract.History, version int) api.ContractSummary {
	s := b.brief(history, version)
	step, build := b.step(history, version)
	s.Progress = step
	if history.Retired() || version != history.Latest() {
		return s
	}
	s.WaitingFor = b.turns(history, step, build)
	b.locate(&s, func(int) bool { return true })
	if current := b.current(history); current.version > 0 && !history.Restates(version, current.version) {
		s.Progress, s.Change = current.progress, step
	}
	return s
}

// step returns how far one version has come, with its build if that is what it waits on.
func (b *board) step(history *contract.History, version int) (api.Progress, *api.Build) {
	if !history.Accepted(version) {
		return api.Asked, nil
	}
	if out := b.shipped(history, version); out.release != nil {
		return out.progress, nil
	}
	build := b.build(history, version)
	switch {
	case build == nil:
		return api.Agreed, nil
	case len(build.Checks) == 0 || slices.ContainsFunc(build.Checks, func(check gate.CheckState) bool {
		return check.Strength == contract.Must && check.Status != gate.Satisfied
	}):
		return api.Built, build
	default:
		return api.Verified, build
	}
}

// toCheck returns what a person has yet to check of the newest candidate that a contract governs, or nil.
func (b *board) toCheck(history *contract.History) *api.ToCheck {
	claimant := b.claimants[record.Claim{Contract: history.Key, Version: history.Latest()}]
	if todo, _ := b.toTry(history, b.tx.Revision(claimant)); todo != nil {
		return todo // as the inbox has it
	}
	for _, name := range b.recent {
		revision := b.tx.Revision(name)
		for _, environment := range slices.Backward(b.tx.Policy.Names) {
			for _, governing := range revision.Governing(environment) {
				if governing.Key == history.Key {
					return b.unattested(revision, governing, environment)
				}
			}
		}
	}
	return nil
}

func (b *board) unattested(revision *facts.Revision, governing facts.GoverningVersion, environment string) *api.ToCheck {
	states := map[string]gate.CheckState{}
	for _, state := range b.checks(governing.Key, revision.Name, environment) {
		states[state.Check] = state
	}
	var open []api.ReviewCheck
	for _, clause := range governing.Clauses(governing.Number) {
		for i := range clause.Checks {
			// A pass would not undo a failure, so none is asked for.
			check := clause.Obligation.Checks[i]
			if state := states[check.ID]; check.Method == contract.Review && state.Status != gate.Satisfied && len(state.Failed) == 0 {
				read := clarified(governing.History, governing.Number, clause.Obligation)
				state.Statement = read.Statement
				review := api.ReviewCheck{CheckState: state, Detail: read.Detail, EveryRevision: check.EveryRevision}
				if check.PerEnvironment {
					review.Environment = environment
				}
				for _, answer := range clause.Answers {
					question := record.Find(governing.Questions, answer.Question)
					review.RestsOn = append(review.RestsOn, question.Text+" "+question.Said(answer))
				}
				open = append(open, review)
			}
		}
	}
	if len(open) == 0 {
		return nil
	}
	todo := &api.ToCheck{Candidate: candidates.View(b.tx, revision.Newest()), Checks: open, CanAttest: service.Permit(candidates.MayAttest(b.tx))}
	if b.tooClose(revision, b.tx.Member.Actor, environment) {
		todo.Caveat = "You helped to write this build, so your word that it is right is not enough for " + environment + ". Someone who did not must check it"
		if b.waivesOwn(revision, environment, governing.Key) {
			todo.Caveat += ", or you can waive the check on the page of its held release"
		}
		todo.Caveat += "."
	}
	return todo
}

// tooClose reports whether someone's attestation would fall short in an environment, as an author's.
func (b *board) tooClose(revision *facts.Revision, who access.Actor, environment string) bool {
	policy := b.tx.Policy.Environment(environment)
	return policy != nil && policy.MinGrade != access.SelfReported && revision.WrittenBy(who)
}

// waivesOwn reports whether the caller is an author who may waive one of a contract's checks by hand.
func (b *board) waivesOwn(revision *facts.Revision, environment, key string) bool {
	return b.tooClose(revision, b.tx.Member.Actor, environment) && b.tx.Policy.Environment(environment).SelfReview &&
		len(b.tx.Member.Rights.In(environment, access.Reviewer)) > 0 &&
		slices.ContainsFunc(b.try(revision.Name, environment).Reasons, func(r reason.Reason) bool { return r.Contract == key && r.ByHand() && r.Waivable })
}
