package contracts

import (
	"context"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5"

	"assent/internal/api"
	"assent/internal/contract"
	"assent/internal/facts"
	"assent/internal/gate"
	"assent/internal/record"
	"assent/internal/service"
	"assent/internal/service/candidates"
)

// view returns one version of a loaded contract, whole.
func view(ctx context.Context, tx *service.Tx, key string, version int) (api.Contract, error) {
	build, err := newestBuild(ctx, tx, key, version)
	if err != nil {
		return api.Contract{}, err
	}
	history := tx.Contract(key)
	signing, err := NewSigning(ctx, tx, history, version)
	if err != nil {
		return api.Contract{}, err
	}
	stored, err := tx.Q.LoadVersions(ctx, []string{history.Version(version).ID})
	if err != nil {
		return api.Contract{}, err
	}
	_, unretirable := mayRetire(tx, history)
	out := api.Contract{
		ContractSummary: summary(tx, history, version),
		Document:        api.Document(stored[0].Document), YAML: stored[0].Source, Terms: history.Definition(version).Terms,
		Clauses: service.Map(history.Clauses(version), signing.clauseView), Questions: questionViews(tx, history, version),
		Versions: summaries(tx, history), Build: build, CanRetire: service.Permit(unretirable),
	}
	out.Progress = progress(out, strictest(tx, history.Definition(version)))
	return out, nil
}

func summary(tx *service.Tx, history *contract.History, version int) api.ContractSummary {
	definition := history.Definition(version)
	s := api.ContractSummary{
		Key: history.Key, Title: definition.Title, Version: version, Latest: history.Latest(), Accepted: history.Accepted(version),
		Draft: definition.Draft(), Stage: gate.Requested, StandingIn: []string{},
		URL: tx.URL("contracts", history.Key), Act: service.Act(history.Version(version)),
	}
	if version < s.Latest {
		s.URL = VersionURL(tx, history.Key, version)
	}
	if s.Accepted {
		s.Stage = gate.Scoped
	}
	for _, environment := range tx.Policy.Names {
		if history.Governing(0, environment) == version {
			s.StandingIn = append(s.StandingIn, environment)
		}
	}
	for _, question := range history.Questions {
		if question.Version <= version && history.Asked(question, s.Latest).Status == contract.Open {
			s.OpenQuestions++
		}
	}
	if history.Retired() {
		s.Retired = service.Note(history.Retirement, history.Retirement.Comment)
	}
	return s
}

func summaries(tx *service.Tx, history *contract.History) (all []api.ContractSummary) {
	for version := history.Latest(); version > 0; version-- {
		all = append(all, summary(tx, history, version))
	}
	return all
}

func (s Signing) clauseView(clause contract.Clause) api.Clause {
	view := api.Clause{
		ID: clause.ID, Digest: clause.Digest, Accepted: clause.Accepted, Kind: clause.Kind, Obligation: clause.Obligation,
		Areas:     s.Remit(s.Number, clause).Areas,
		RestsOn:   service.Map(clause.Answers, func(a *record.Answer) string { return a.Question }),
		WaitsFor:  service.Map(clause.Open, func(q *record.Question) string { return q.ID }),
		CanAccept: service.Permit(s.MayAccept(clause)), CanDecline: service.Permit(s.MayDecline(clause)),
	}
	if signed, err := s.Sign(s.Number, clause, s.signer); err == nil {
		view.SignAs = signed.Role
	}
	if decline := s.Declined(s.Number, clause); decline != nil {
		view.Declined = service.Note(decline, decline.Comment)
	}
	switch {
	case clause.Accepted:
		view.Commitment = new(commitmentView(clause.Last))
	case clause.Last != nil && clause.Kind == contract.TermsClause:
		view.TermsBefore = &s.Definition(clause.Last.Commitment.Version).Terms
	case clause.Last != nil && clause.Kind == contract.ObligationClause:
		view.Before = s.Definition(clause.Last.Commitment.Version).Obligation(clause.ID)
	}
	return view
}

func commitmentView(a *contract.Acceptance) api.Commitment {
	return api.Commitment{
		ID: a.Commitment.ID, Version: a.Commitment.Version, Clause: a.ID, Digest: a.Digest,
		Role: a.Role, Grants: a.Grants, Act: service.Act(a.Commitment),
	}
}

// strictest returns the environment in which a version counts as live, or nothing if it governs none.
func strictest(tx *service.Tx, definition *contract.Definition) string {
	for _, environment := range slices.Backward(tx.Policy.Names) {
		if definition.Governs(environment) {
			return environment
		}
	}
	return ""
}

// newestBuild returns what the evidence shows for the revision that last claimed a version, or nil.
func newestBuild(ctx context.Context, tx *service.Tx, key string, version int) (*api.Build, error) {
	name, err := tx.Q.GetNewestClaimant(ctx, tx.Key, key, version)
	if err == nil {
		err = tx.LoadRevisions(ctx, name)
	}
	if errors.Is(err, pgx.ErrNoRows) || err == nil && tx.Revision(name).Claim(key) != version {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	revision := tx.Revision(name)
	build := &api.Build{Candidate: candidates.View(tx, revision.Newest()), Environment: strictest(tx, tx.Contract(key).Definition(version))}
	subject := facts.Subject{ReleaseSubject: record.ReleaseSubject{Candidate: build.Candidate.ID, Revision: name}, Environment: build.Environment}
	checks := gate.Evaluate(tx.Build(subject), tx.Now).Checks
	build.Checks = slices.DeleteFunc(checks, func(c gate.CheckState) bool { return c.Contract != key })
	return build, nil
}

func progress(c api.Contract, strictest string) api.Progress {
	switch {
	case !c.Accepted:
		return api.Asked
	case slices.Contains(c.StandingIn, strictest):
		return api.Live
	case c.Build == nil:
		return api.Agreed
	case len(c.Build.Checks) == 0 || slices.ContainsFunc(c.Build.Checks, func(check gate.CheckState) bool {
		return check.Strength == contract.Must && check.Status != gate.Satisfied
	}):
		return api.Built
	default:
		return api.Verified
	}
}
