package contract

import (
	"fmt"
	"slices"
	"strings"

	"assent/internal/base/glob"
	"assent/internal/base/lists"
	"assent/internal/model/access"
)

// WeakeningKind is a way in which a clause promises less, or allows more, than the one it replaces.
type WeakeningKind string

// The kinds of weakening.
const (
	Removed              WeakeningKind = "removed"
	MadeOptional         WeakeningKind = "made_optional"
	DetailRemoved        WeakeningKind = "detail_removed"
	AreaDropped          WeakeningKind = "area_dropped"
	CheckRemoved         WeakeningKind = "check_removed"
	MethodChanged        WeakeningKind = "method_changed"
	FewerTestsMatched    WeakeningKind = "fewer_tests_matched"
	OtherTestsMatched    WeakeningKind = "other_tests_matched"
	FewerCases           WeakeningKind = "fewer_cases"
	FewerVariants        WeakeningKind = "fewer_variants"
	NotPerEnvironment    WeakeningKind = "not_per_environment"
	NotEveryRevision     WeakeningKind = "not_every_revision"
	LongerMaxAge         WeakeningKind = "longer_max_age"
	LowerRisk            WeakeningKind = "lower_risk"
	NarrowerEnvironments WeakeningKind = "narrower_environments"
	WiderCapabilities    WeakeningKind = "wider_capabilities"
	CapabilityDropped    WeakeningKind = "capability_dropped"
	MoreAssumed          WeakeningKind = "more_assumed"
	MoreLeftOut          WeakeningKind = "more_left_out"
)

// Weakening is something that whoever accepts a clause must not overlook. Whether new words promise
// less than the old is for them to judge, so a rewording is none.
type Weakening struct {
	Kind    WeakeningKind `json:"kind"`
	Check   string        `json:"check,omitempty"`
	Message string        `json:"message"`
	// Files has a line for each pattern with which the message ends, for a page to put into words.
	Files string `json:"-"`
}

type weakenings []Weakening

func (w *weakenings) note(found bool, kind WeakeningKind, format string, args ...any) {
	if found {
		*w = append(*w, Weakening{Kind: kind, Message: fmt.Sprintf(format, args...)})
	}
}

// Weakenings compares a clause that waits to be accepted with what was last accepted in its place.
func (h *History) Weakenings(version int, clause Clause) []Weakening {
	if clause.Accepted || clause.Last == nil {
		return nil
	}
	if clause.Kind == RemovalClause {
		return []Weakening{{Kind: Removed, Message: "It is no longer promised. This stops the checking; it does not change the product."}}
	}
	return h.Definition(version).WeakerThan(h.Definition(clause.Last.Commitment.Version), clause.ID)
}

// WeakerThan compares a clause that two versions both have: an obligation, or the terms.
func (d *Definition) WeakerThan(before *Definition, clause string) []Weakening {
	if clause == TermsID {
		return d.weakerThan(before.Terms)
	}
	return d.Obligation(clause).weakerThan(before.Obligation(clause))
}

func (o *Obligation) weakerThan(was *Obligation) (w weakenings) {
	w.note(was.Strength == Must && o.Strength != Must, MadeOptional, "It becomes optional: a release can go out without it.")
	w.note(was.Detail != "" && o.Detail == "", DetailRemoved, "Its details are dropped.")
	w.note(was.Area != "" && !access.SameArea(o.Area, was.Area), AreaDropped, "Later changes to it no longer need someone with authority for %s.", was.Area)
	for _, old := range was.Checks {
		if slices.ContainsFunc(o.Checks, func(c Check) bool { return len(c.weakerThan(old)) == 0 }) {
			continue // perhaps under another id
		}
		found := weakenings{{Kind: CheckRemoved, Message: "A check is dropped: " + old.name() + "."}}
		if i := slices.IndexFunc(o.Checks, func(c Check) bool { return c.ID == old.ID }); i >= 0 {
			found = o.Checks[i].weakerThan(old)
		}
		for _, each := range found {
			each.Check = old.ID
			w = append(w, each)
		}
	}
	return w
}

func (c Check) weakerThan(was Check) (w weakenings) {
	switch {
	case c.Method == was.Method:
		w.note(!glob.Covers(c.Match, was.Match) || len(without(c.Mentions, was.Mentions)) > 0, FewerTestsMatched, "Some tests that counted for it may now fail without holding a release.")
		w.note(!glob.Covers(was.Match, c.Match) || len(without(was.Mentions, c.Mentions)) > 0, OtherTestsMatched, "Other tests than before can now show that it is kept.")
		w.note(was.EveryRevision && !c.EveryRevision, NotEveryRevision, "One check by a person now stands for later releases too.")
		w = append(w, c.looserThan(was.Criteria, c.Method)...)
	case c.Method == Review:
		w.note(true, MethodChanged, "A person's word replaces a tool's check.")
	case was.Method == Review:
		w.note(true, MethodChanged, "A person no longer checks it; a tool does.")
	default:
		w.note(true, MethodChanged, "Another kind of check replaces the one that was agreed.")
	}
	w.note(c.Cases() < was.Cases(), FewerCases, "Fewer cases must pass: %d, where it was %d.", c.Cases(), was.Cases())
	dropped := without(was.Variants, c.Variants)
	w.note(len(dropped) > 0, FewerVariants, "It is no longer checked on %s.", strings.Join(dropped, ", "))
	w.note(was.PerEnvironment && !c.PerEnvironment, NotPerEnvironment, "It is no longer checked in each environment.")
	w.note(was.MaxAge > 0 && (c.MaxAge == 0 || c.MaxAge > was.MaxAge), LongerMaxAge, "An older result is now good enough.")
	return append(w, c.dependsOnLessThan(was)...)
}

func (t Terms) weakerThan(was Terms) (w weakenings) {
	w.note(t.Risk.Higher(was.Risk) != t.Risk, LowerRisk, "The risk goes down from %s to %s, so a release may need fewer approvals.", was.Risk, t.Risk)
	w.note(!glob.Covers(t.Environments, was.Environments), NarrowerEnvironments, "It stops applying in some places: it now applies only in %s.", strings.Join(t.Environments, ", "))
	for _, added := range without(t.Capabilities, was.Capabilities) {
		w.note(true, WiderCapabilities, "It asks for more where it runs: %s.", strings.ReplaceAll(added, "_", " "))
	}
	for _, dropped := range without(was.Capabilities, t.Capabilities) {
		w.note(true, CapabilityDropped, "A safeguard is no longer needed: %s.", strings.ReplaceAll(dropped, "_", " "))
	}
	for _, assumed := range without(t.assumed(), was.assumed()) {
		w.note(true, MoreAssumed, "More is taken to be true without a check: “%s”", assumed)
	}
	for _, left := range without(t.NonGoals, was.NonGoals) {
		w.note(true, MoreLeftOut, "More is left out: “%s”", left)
	}
	return slices.Concat(w, t.Scope.widerThan(was.Scope), t.Effects.widerThan(was.Effects), t.includesOtherThan(was))
}

func (t Terms) assumed() []string {
	return lists.Map(t.Assumptions, func(a Assumption) string { return a.Statement })
}

func without(items, others []string) []string {
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool { return slices.Contains(others, item) })
}
