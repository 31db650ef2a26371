package requester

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
	"assent/web/parts"
	"assent/web/ui"
)

func isObligation(c api.Clause) bool { return c.Kind == contract.ObligationClause }

func acceptable(c api.Contract) []api.Clause {
	return ui.Only(c.Clauses, func(c api.Clause) bool { return !c.Accepted && c.CanAccept.Allowed && c.Declined == nil })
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

func clauseChoices(clauses []api.Clause) []ui.Choice {
	return ui.Mapped(clauses, func(c api.Clause) ui.Choice { return ui.Choice{Value: c.Digest, Label: clauseTitle(c)} })
}

func clauseState(c api.Clause) ui.Term {
	switch {
	case c.Accepted:
		return ui.Term{Words: "Accepted", Tone: ui.Good}
	case c.Declined != nil:
		return ui.Term{Words: "Declined", Tone: ui.Bad}
	case len(c.WaitsFor) > 0:
		return ui.Term{Words: "Waiting for an answer", Tone: ui.Waiting}
	case c.CanAccept.Allowed:
		return ui.Term{Words: "For you to accept", Tone: ui.Yours}
	default:
		return ui.Term{Words: "Waiting to be accepted", Tone: ui.Waiting}
	}
}

func contractState(c api.ContractSummary) ui.Term {
	switch {
	case c.Retired != nil:
		return ui.Term{Words: "Retired", Tone: ui.Quiet}
	case len(c.LiveIn) > 0:
		return ui.Term{Words: "Live in " + ui.And(c.LiveIn), Tone: ui.Good}
	case len(c.RolledBackIn) > 0:
		return ui.Term{Words: "Rolled back in " + ui.And(c.RolledBackIn), Tone: ui.Caution}
	case c.Doubt != "":
		return doubtWords[c.Doubt]
	case len(c.ReleasedIn) > 0:
		return ui.Term{Words: "Released to " + ui.And(c.ReleasedIn), Tone: ui.Good}
	case c.Accepted:
		return ui.Term{Words: "Agreed", Tone: ui.Good}
	case c.Version < c.Latest:
		return ui.Term{Words: "Not agreed", Tone: ui.Quiet}
	case c.OpenQuestions > 0:
		return ui.Term{Words: ui.Count(c.OpenQuestions, "open question"), Tone: ui.Waiting}
	case c.Draft:
		return ui.Term{Words: "Draft", Tone: ui.Quiet}
	default:
		return ui.Term{Words: "Waiting to be accepted", Tone: ui.Waiting}
	}
}

func requestState(c api.ContractSummary) ui.Term {
	if c.Retired != nil {
		return contractState(c)
	}
	if c.Doubt != "" && (c.Progress == api.Live || c.Progress == api.Released) {
		return doubtWords[c.Doubt]
	}
	state := parts.Progress.Of(c.Progress)
	switch {
	case c.Change != "":
	case slices.ContainsFunc(c.WaitingFor, func(t api.Turn) bool { return t.Yours }):
		state.Tone = ui.Yours
	case c.Progress == api.Released && len(c.WaitingFor) > 0:
		state.Tone = ui.Waiting
	}
	return state
}

// signsAs names the roles under which the viewer would accept the clauses.
func signsAs(clauses []api.Clause) string {
	var as, areas []string
	for _, c := range clauses {
		as, areas = append(as, parts.Someone(c.SignAs)), append(areas, c.Areas...)
	}
	distinct := func(words []string) string { return ui.And(slices.Compact(slices.Sorted(slices.Values(words)))) }
	return distinct(as) + ui.Either(len(areas) > 0, ", with authority for "+distinct(areas), "")
}

// checkWords says how a check is done. It leaves out the patterns, which are technical.
func checkWords(c contract.Check) string {
	words := parts.Methods.Of(c.Method).Words
	if c.Method == contract.Test || c.Cases() > 1 {
		words += fmt.Sprintf(": at least %d must pass, and none may fail", c.Cases())
	}
	if len(c.Mentions) > 0 {
		words += ", of those that name " + ui.And(c.Mentions)
	}
	if len(c.Variants) > 0 {
		words += ", on " + ui.And(c.Variants)
	}
	if c.PerEnvironment {
		words += ", in each environment"
	}
	if c.Method == contract.Review {
		words += ui.Either(c.EveryRevision, ", for every release", ", which stands for later releases too"+ui.Either(len(c.DependsOn) > 0, " while its files are the same", ""))
	}
	if c.MaxAge != 0 {
		words += ", no more than " + ui.Precisely(time.Duration(c.MaxAge)) + " old"
	}
	return strings.Join(append([]string{words + "."}, criteriaWords(c)...), " ")
}

func checksOf(o *contract.Obligation) []string {
	if len(o.Checks) == 0 {
		return []string{checkWords(contract.Check{Method: contract.Review})}
	}
	return ui.Mapped(o.Checks, checkWords)
}

func obligationParts(o *contract.Obligation) []parts.ClausePart {
	return []parts.ClausePart{
		{Name: "Wording", Words: o.Statement}, {Name: "Details", Words: o.Detail}, {Name: "Checked by", Words: strings.Join(checksOf(o), "\n")},
		{Name: "Needed for a release", Words: parts.Strengths.Of(o.Strength).Words}, {Name: "Area", Words: o.Area}, {Name: "Where it came from", Words: parts.Origins.Of(o.Origin).Words},
	}
}

func termsParts(t contract.Terms) []parts.ClausePart {
	return append([]parts.ClausePart{
		{Name: "The request", Words: t.Intent},
		{Name: "Risk", Words: parts.Risks.Of(t.Risk).Words + ". " + parts.Risks.Of(t.Risk).About},
		{Name: "Applies", Words: ui.Either(len(t.Environments) > 0, "Only in "+ui.And(t.Environments), "In every environment")},
		{Name: "Taken to be true", Words: strings.Join(ui.Mapped(t.Assumptions, func(a contract.Assumption) string { return a.Statement }), "\n")},
		{Name: "Left out", Words: strings.Join(t.NonGoals, "\n")},
		{Name: "Safeguards needed", Words: strings.ReplaceAll(ui.And(t.Capabilities), "_", " ")},
		{Name: "Files that the work may touch", Words: scopeWords(t.Scope)},
		{Name: "Includes", Words: strings.Join(includeWords(t), "\n")},
	}, parts.EffectTermsParts(t.Effects)...)
}

// A change is a part that reads otherwise than when it was last accepted.
type change struct{ name, was, is string }

// changes also reports whether the clause differs at all, as it can in what only engineers read.
func changes(c api.Clause, terms contract.Terms) (changed []change, differs bool) {
	var was, is []parts.ClausePart
	if c.Before != nil {
		was, is, differs = obligationParts(c.Before), obligationParts(c.Obligation), !reflect.DeepEqual(c.Before, c.Obligation)
	} else {
		was, is, differs = termsParts(*c.TermsBefore), termsParts(terms), !reflect.DeepEqual(*c.TermsBefore, terms)
	}
	changed = changedParts(was, is)
	if c.Before == nil {
		changed = append(changed, changedSections(c.TermsBefore.Sections, terms.Sections)...)
	}
	return changed, differs
}

// patterns lists which tests count for an obligation.
func patterns(o *contract.Obligation) string {
	tests := ui.Only(o.Checks, func(c contract.Check) bool { return c.Method == contract.Test })
	return strings.Join(ui.Mapped(tests, func(c contract.Check) string {
		return cmp.Or(strings.Join(slices.Concat(c.Match, c.Mentions), ", "), "Every test")
	}), "; ")
}

func weakened(c api.Clause) bool { return len(c.Weakenings) > 0 }

func questionsNamed(c api.Contract, ids []string) []api.Question {
	return ui.Only(c.Questions, func(q api.Question) bool { return slices.Contains(ids, q.ID) })
}

func evidenceOn(c api.Contract, obligation string) []gate.CheckState {
	if c.Build == nil {
		return nil
	}
	return ui.Only(c.Build.Checks, func(s gate.CheckState) bool { return s.Contract == c.Key && s.Obligation == obligation })
}

// unverified reports whether a required check of the newest build has not passed, as after a waiver.
func unverified(c api.Contract) bool {
	return c.Build != nil && slices.ContainsFunc(c.Build.Checks, func(s gate.CheckState) bool {
		return s.Contract == c.Key && s.Strength == contract.Must && s.Status != gate.Satisfied
	})
}
