package web

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"assent/internal/api"
	"assent/internal/model/contract"
	"assent/internal/rules/gate"
)

func isObligation(c api.Clause) bool { return c.Kind == contract.ObligationClause }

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

// whyNotYours is the refusal as it reads right under its clause, which it need not name again.
func whyNotYours(c api.Clause) string {
	named := contract.Clause{Kind: c.Kind, Obligation: c.Obligation}
	if rest, ok := strings.CutPrefix(c.CanAccept.Why, named.Name()); ok {
		return "This" + rest
	}
	return c.CanAccept.Why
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

// requestState is a request's step, for a list.
func requestState(c api.ContractSummary) term {
	if c.Retired != nil {
		return contractState(c)
	}
	state := progress.of(c.Progress)
	if slices.ContainsFunc(c.WaitingFor, func(t api.Turn) bool { return t.Yours }) {
		state.tone = yours
	}
	return state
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
	if len(c.Mentions) > 0 {
		words += ", of those that name " + and(c.Mentions)
	}
	if len(c.Variants) > 0 {
		words += ", on " + and(c.Variants)
	}
	if c.PerEnvironment {
		words += ", in each environment"
	}
	if c.Method == contract.Review {
		words += either(c.EveryRevision, ", for every release", ", which stands for later releases too"+either(len(c.DependsOn) > 0, " while its files are the same", ""))
	}
	if c.MaxAge != 0 {
		words += ", no more than " + precisely(time.Duration(c.MaxAge)) + " old"
	}
	return strings.Join(append([]string{words + "."}, criteriaWords(c)...), " ")
}

func checksOf(o *contract.Obligation) []string {
	if len(o.Checks) == 0 {
		return []string{checkWords(contract.Check{Method: contract.Review})}
	}
	return mapped(o.Checks, checkWords)
}

// A part is one thing that a clause says, in the words that its card uses.
type part struct{ name, words string }

func obligationParts(o *contract.Obligation) []part {
	return []part{
		{"Wording", o.Statement}, {"Details", o.Detail}, {"Checked by", strings.Join(checksOf(o), "\n")},
		{"Needed for a release", strengths.of(o.Strength).words}, {"Area", o.Area}, {"Where it came from", origins.of(o.Origin).words},
	}
}

func termsParts(t contract.Terms) []part {
	return append([]part{
		{"The request", t.Intent},
		{"Risk", risks.of(t.Risk).words + ". " + risks.of(t.Risk).about},
		{"Applies", either(len(t.Environments) > 0, "Only in "+and(t.Environments), "In every environment")},
		{"Taken to be true", strings.Join(mapped(t.Assumptions, func(a contract.Assumption) string { return a.Statement }), "\n")},
		{"Left out", strings.Join(t.NonGoals, "\n")},
		{"Safeguards needed", strings.ReplaceAll(and(t.Capabilities), "_", " ")},
		{"Files that the work may touch", scopeWords(t.Scope)},
		{"Includes", strings.Join(includeWords(t), "\n")},
	}, effectTermsParts(t.Effects)...)
}

// A change is a part that reads otherwise than when it was last accepted.
type change struct{ name, was, is string }

// changes also reports whether the clause differs at all, as it can in what only engineers read.
func changes(c api.Clause, terms contract.Terms) (changed []change, differs bool) {
	var was, is []part
	if c.Before != nil {
		was, is, differs = obligationParts(c.Before), obligationParts(c.Obligation), !reflect.DeepEqual(c.Before, c.Obligation)
	} else {
		was, is, differs = termsParts(*c.TermsBefore), termsParts(terms), !reflect.DeepEqual(*c.TermsBefore, terms)
	}
	for i := range was {
		if was[i] != is[i] {
			changed = append(changed, change{is[i].name, was[i].words, is[i].words})
		}
	}
	return changed, differs
}

// patterns lists which tests count for an obligation.
func patterns(o *contract.Obligation) string {
	tests := only(o.Checks, func(c contract.Check) bool { return c.Method == contract.Test })
	return strings.Join(mapped(tests, func(c contract.Check) string {
		return cmp.Or(strings.Join(slices.Concat(c.Match, c.Mentions), ", "), "Every test")
	}), "; ")
}

func weakened(c api.Clause) bool { return len(c.Weakenings) > 0 }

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
