package web

import (
	"fmt"
	"reflect"
	"slices"
	"time"

	"assent/internal/api"
	"assent/internal/contract"
	"assent/internal/gate"
)

func obligations(c api.Contract) []api.Clause {
	return only(c.Clauses, func(c api.Clause) bool { return c.Kind == contract.ObligationClause })
}

func acceptable(c api.Contract) []api.Clause {
	return only(c.Clauses, func(c api.Clause) bool { return !c.Accepted && c.CanAccept.Allowed })
}

func clauseTitle(c api.Clause) string {
	switch c.Kind {
	case contract.ObligationClause:
		return c.Obligation.Statement
	case contract.RemovalClause:
		return "No longer promised: " + c.Obligation.Statement
	default:
		return "The general terms of the request"
	}
}

func clauseChoices(clauses []api.Clause) []choice {
	return mapped(clauses, func(c api.Clause) choice { return choice{value: c.Digest, label: clauseTitle(c)} })
}

func clauseState(c api.Clause) term {
	switch {
	case c.Accepted:
		return term{words: "Accepted", tone: good}
	case c.Declined != nil:
		return term{words: "Declined", tone: bad}
	case len(c.WaitsFor) > 0:
		return term{words: "Waiting for an answer", tone: waiting}
	case c.CanAccept.Allowed:
		return term{words: "For you to accept", tone: yours}
	default:
		return term{words: "Waiting to be accepted", tone: waiting}
	}
}

func contractState(c api.ContractSummary) term {
	switch {
	case c.Retired != nil:
		return term{words: "Retired", tone: quiet}
	case len(c.StandingIn) > 0:
		return term{words: "Live in " + and(c.StandingIn), tone: good}
	case c.Accepted:
		return term{words: "Agreed", tone: good}
	case c.Version < c.Latest:
		return term{words: "Not agreed", tone: quiet}
	case c.OpenQuestions > 0:
		return term{words: count(c.OpenQuestions, "open question"), tone: waiting}
	case c.Draft:
		return term{words: "Draft", tone: quiet}
	default:
		return term{words: "Waiting to be accepted", tone: waiting}
	}
}

// signsAs names the roles under which the viewer would accept the clauses.
func signsAs(clauses []api.Clause) string {
	var as, areas []string
	for _, c := range clauses {
		as, areas = append(as, someone(c.SignAs)), append(areas, c.Areas...)
	}
	distinct := func(words []string) string { return and(slices.Compact(slices.Sorted(slices.Values(words)))) }
	return distinct(as) + either(len(areas) > 0, ", with authority for "+distinct(areas), "")
}

// checkWords says how a check is done. It leaves out the patterns, which are technical.
func checkWords(c contract.Check) string {
	words := methods.of(c.Method).words
	if c.Method == contract.Test || c.Cases() > 1 {
		words += fmt.Sprintf(": at least %d must pass, and none may fail", c.Cases())
	}
	if len(c.Variants) > 0 {
		words += ", on " + and(c.Variants)
	}
	if c.PerEnvironment {
		words += ", in each environment"
	}
	if c.Method == contract.Review {
		words += either(c.EveryRevision, ", for every release", ", which stands for later releases too")
	}
	if c.MaxAge != 0 {
		words += ", no more than " + precisely(time.Duration(c.MaxAge)) + " old"
	}
	return words + "."
}

func checksOf(o *contract.Obligation) []string {
	if len(o.Checks) == 0 {
		return []string{checkWords(contract.Check{Method: contract.Review})}
	}
	return mapped(o.Checks, checkWords)
}

// changes names the parts in which a clause differs from what was last accepted.
func changes(c api.Clause, terms contract.Terms) []string {
	var parts []string
	compare := func(part string, was, is any) {
		if !reflect.DeepEqual(was, is) {
			parts = append(parts, part)
		}
	}
	if was, is := c.Before, c.Obligation; was != nil && is != nil {
		compare("the wording", was.Statement, is.Statement)
		compare("the detail", was.Detail, is.Detail)
		compare("where it came from", was.Origin, is.Origin)
		compare("whether it can hold a release", was.Strength, is.Strength)
		compare("who must accept it", was.Area, is.Area)
		compare("how it is checked", was.Checks, is.Checks)
	}
	if was := c.TermsBefore; was != nil {
		compare("the request's words", was.Intent, terms.Intent)
		compare("the risk", was.Risk, terms.Risk)
		compare("where it applies", was.Environments, terms.Environments)
		compare("the safeguards", was.Capabilities, terms.Capabilities)
		compare("the assumptions", was.Assumptions, terms.Assumptions)
		compare("what is left out", was.NonGoals, terms.NonGoals)
	}
	return parts
}

func questionsNamed(c api.Contract, ids []string) []api.Question {
	return only(c.Questions, func(q api.Question) bool { return slices.Contains(ids, q.ID) })
}

// evidenceOn returns the state of an obligation's checks in the newest build.
func evidenceOn(c api.Contract, obligation string) []gate.CheckState {
	if c.Build == nil {
		return nil
	}
	return only(c.Build.Checks, func(s gate.CheckState) bool { return s.Contract == c.Key && s.Obligation == obligation })
}

// unverified reports whether a required check of the newest build has not passed, as after a waiver.
func unverified(c api.Contract) bool {
	return c.Build != nil && slices.ContainsFunc(c.Build.Checks, func(s gate.CheckState) bool {
		return s.Contract == c.Key && s.Strength == contract.Must && s.Status != gate.Satisfied
	})
}
