package contracts

import (
	"slices"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/model/spec"
	"assent/internal/service"
)

func (s Signing) author(v *record.Version) api.Author {
	return api.Author{Version: v.Number, Yours: v.By.ID == s.signer.ID, Act: service.Act(v)}
}

func (s Signing) requestWords() api.WhoseWords {
	words, definition := api.WhoseWords{}, s.Definition(s.Number)
	if original := s.Original(s.Number); original != nil {
		intent := s.Definition(original.Number).Intent
		words.Original = &api.Written{Text: spec.Readable(s.History, s.Number, contract.TermsID, intent), Author: s.author(original)}
		words.IntentChanged = intent != definition.Intent
	}
	if described := s.Described(s.Number); described != nil && (words.Original == nil || words.IntentChanged) {
		writer := *described
		if origin := described.Imported; origin != nil {
			writer.By, writer.At = origin.By, origin.At
		}
		words.DescribedBy = new(service.Act(&writer))
	}
	if named := s.Named(s.Number); named != nil && s.Definition(named.Number).Title != definition.Title {
		words.TheirTitle = &api.Written{Text: s.Definition(named.Number).Title, Author: s.author(named)}
	}
	if len(s.Departures(s.Number)) > 0 {
		words.CanKeep = service.Permit(s.mayKeep())
	}
	return words
}

func (s Signing) clauseWords(clause contract.Clause) (words api.ClauseWords) {
	if decline := s.DeclinedBefore(s.Number, clause); decline != nil {
		words.DeclinedBefore = service.Note(decline, decline.Comment)
	}
	if clause.Kind != contract.ObligationClause {
		return words
	}
	if asked := s.AskedFor(s.Number, clause.Obligation); asked != nil {
		words.AskedBy = new(s.author(asked))
	}
	if theirs := s.ChangedFrom(s.Number, clause); theirs != nil {
		words.ChangedFrom = &api.ChangedFrom{Obligation: clarified(s.History, s.Number, theirs.Obligation), Author: s.author(theirs.Version)}
	}
	return words
}

// leftOut names what a requester proposed and a version lacks or, failing that, what any person did.
func leftOut(history *contract.History, version int) *api.LeftOut {
	from, statements := history.Dropped(version)
	if len(statements) == 0 {
		from, statements = history.LeftOut(version)
	}
	if len(statements) == 0 {
		return nil
	}
	statements = service.Map(statements, func(statement string) string { return spec.Readable(history, version, "", statement) })
	return &api.LeftOut{Version: from.Number, Statements: statements, Act: service.Act(from)}
}

// originalRequest returns a requester's own words for the latest version, or nothing.
func originalRequest(history *contract.History) string {
	original := history.Original(history.Latest())
	if original == nil {
		return ""
	}
	return spec.Readable(history, history.Latest(), contract.TermsID, history.Definition(original.Number).Intent)
}

// mayReplace refuses to replace another requester's answer for a caller who has not seen it.
func (a Asking) mayReplace(seen string) error {
	if a.Answer == nil || a.Answer.By.ID == a.member.ID || a.Answer.ID == seen {
		return nil
	}
	return problem.New(problem.Stale, "%s has already answered this question: “%s”. Yours was not recorded. "+
		"Read theirs, and answer again if yours should replace it.", a.Answer.By.Name, a.Said(a.Answer))
}

// replaced returns the newest answer before this one that someone else gave, or nil.
func (a Asking) replaced(answer *record.Answer) *api.ReplacedAnswer {
	earlier := a.history.Answers[:max(slices.Index(a.history.Answers, answer), 0)]
	for _, other := range slices.Backward(earlier) {
		if other.Question == answer.Question && other.By.ID != answer.By.ID {
			return &api.ReplacedAnswer{Words: a.Said(other), Act: service.Act(other)}
		}
	}
	return nil
}

// Overruled says, for an inbox, which of the caller's answers someone else has replaced in what waits to be accepted.
func (s Signing) Overruled() string {
	for _, clause := range s.Clauses(s.Number) {
		for _, answer := range clause.Answers {
			mine := func(other *record.Answer) bool {
				return other.Question == answer.Question && other.By.ID == s.signer.ID
			}
			if !clause.Accepted && answer.By.ID != s.signer.ID && slices.ContainsFunc(s.Answers, mine) {
				return " " + answer.By.Name + " replaced your answer to “" + record.Find(s.Questions, answer.Question).Text + "”"
			}
		}
	}
	return ""
}
