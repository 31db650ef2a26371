package contracts

import (
	"context"
	"slices"

	"assent/internal/api"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
	"assent/internal/service"
	"assent/internal/service/comments"
	"assent/internal/service/impacts"
)

// View returns one version of a loaded contract, whole.
func View(ctx context.Context, tx *service.Tx, key string, version int) (api.Contract, error) {
	atRisk, err := endangered(ctx, tx, key)
	if err != nil {
		return api.Contract{}, err
	}
	board, err := boardOf(ctx, tx, key, version)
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
	out := api.Contract{
		ContractSummary: board.summary(history, version),
		Document:        api.Document(stored[0].Document), YAML: stored[0].Source, Via: stored[0].Via, Terms: clarifiedTerms(history, version, history.Definition(version).Terms),
		Clauses: service.Map(history.Clauses(version), signing.clauseView), Questions: questionViews(tx, history, version),
		Versions: board.versions(history), Build: board.build(history, version), ToCheck: board.toCheck(history),
		CanEdit: service.Permit(mayEdit(tx, history)), CanRetire: service.Permit(MayRetire(tx, history)), AtRisk: atRisk,
		Included: board.included(history, version),
	}
	if heads := history.Heads(); slices.Contains(heads, version) {
		others := slices.DeleteFunc(heads, func(head int) bool { return head == version })
		out.Branches = service.Map(others, func(head int) api.ContractSummary { return board.brief(history, head) })
	}
	out.WhoseWords, out.LeftOut = signing.requestWords(), leftOut(history, version)
	for i, question := range out.Questions {
		out.Questions[i].Unsure = board.doubts.about(question.ID)
		out.Questions[i].WithBuilders = slices.Contains(board.withBuilders, question.ID)
	}
	if err := board.addShipped(ctx, history, &out); err != nil {
		return api.Contract{}, err
	}
	if err := board.addPictures(ctx, &out); err != nil {
		return api.Contract{}, err
	}
	if err := explainRuling(ctx, tx, stored[0], out.Clauses); err != nil {
		return api.Contract{}, err
	}
	if err := addDrafting(ctx, tx, history, &out); err != nil {
		return api.Contract{}, err
	}
	if err := impacts.AddProblems(ctx, tx, history, &out); err != nil {
		return api.Contract{}, err
	}
	out.Discussion, err = comments.Of(ctx, tx, record.ContractSubject(key))
	return out, err
}

func summary(tx *service.Tx, history *contract.History, version int) api.ContractSummary {
	definition := history.Definition(version)
	s := api.ContractSummary{
		Key: history.Key, Title: definition.Title, Version: version, Latest: history.Latest(), Accepted: history.Accepted(version),
		Draft: definition.Draft(), Stage: gate.Requested, StandingIn: []string{}, LiveIn: []string{}, ReleasedIn: []string{},
		Parents: history.Version(version).Parents,
		URL:     tx.URL("contracts", history.Key), Act: service.Act(history.Version(version)),
	}
	s.Readiness, s.ReadinessNext = tx.Library().Readiness(contract.Part{History: history, Number: version})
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

func (b *board) versions(history *contract.History) (all []api.ContractSummary) {
	for version := history.Latest(); version > 0; version-- {
		all = append(all, b.brief(history, version))
	}
	return all
}

func (s Signing) clauseView(clause contract.Clause) api.Clause {
	view := api.Clause{
		ID: clause.ID, Digest: clause.Digest, Accepted: clause.Accepted, Kind: clause.Kind, Obligation: clarified(s.History, s.Number, clause.Obligation),
		Areas: s.Authority(s.Number, clause).Areas, Weakenings: s.CallOuts(s.Number, clause), ClauseWords: s.clauseWords(clause),
		RestsOn:   service.Map(clause.Answers, func(a *record.Answer) string { return a.Question }),
		WaitsFor:  service.Map(clause.Open, func(q *record.Question) string { return q.ID }),
		CanAccept: s.permit(clause, s.MayAccept(clause)), CanDecline: s.permit(clause, s.MayDecline(clause)),
	}
	view.Place = placeOf(s.History, s.Number, clause.ID)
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
		view.TermsBefore = new(clarifiedTerms(s.History, s.Number, s.Definition(clause.Last.Commitment.Version).Terms))
	case clause.Last != nil && clause.Kind == contract.ObligationClause:
		view.Before = clarified(s.History, s.Number, s.Definition(clause.Last.Commitment.Version).Obligation(clause.ID))
	}
	return view
}

func commitmentView(a *contract.Acceptance) api.Commitment {
	return api.Commitment{
		ID: a.Commitment.ID, Version: a.Commitment.Version, Clause: a.ID, Digest: a.Digest,
		Role: a.Role, Grants: a.Grants, Rule: a.Commitment.Rule, Act: service.Act(a.Commitment),
	}
}
