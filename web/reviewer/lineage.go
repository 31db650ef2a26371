package reviewer

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"assent/internal/api"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
	"assent/web/parts"
	"assent/web/ui"
)

// lineagePath returns the page of a candidate's lineage.
func lineagePath(ctx context.Context, candidate string, query url.Values) string {
	return strings.TrimSuffix(ui.Path(ctx, "candidates", candidate, "lineage")+"?"+query.Encode(), "?")
}

// narrowings are the parameters that pick some of a lineage's commitments.
var narrowings = []string{"commitment", "test", "file", "evidence", "q"}

func narrowed(ctx context.Context) bool {
	return slices.ContainsFunc(narrowings, func(name string) bool { return ui.Queried(ctx, name) != "" })
}

// narrowedTo returns this lineage with one narrowing in place of any that it has, or with none.
func narrowedTo(ctx context.Context, name, value string) string {
	path, query := ui.Here(ctx)
	query.Del("cursor")
	for _, other := range narrowings {
		query.Del(other)
	}
	if value != "" {
		query.Set(name, value)
	}
	return strings.TrimSuffix(path+"?"+query.Encode(), "?")
}

// lineageIn returns this lineage in another environment.
func lineageIn(ctx context.Context, environment string) string {
	path, query := ui.Here(ctx)
	query.Del("cursor")
	query.Del("transition")
	query.Set("environment", environment)
	return path + "?" + query.Encode()
}

// commitmentsHeading counts what is listed, and says what it was picked by.
func commitmentsHeading(ctx context.Context, t api.Trace) string {
	all := ui.Count(t.Total, "commitment")
	some := ui.Count(t.Matching, "commitment")
	switch test, file, search := ui.Queried(ctx, "test"), ui.Queried(ctx, "file"), ui.Queried(ctx, "q"); {
	case test != "":
		return some + " checked by " + test
	case file != "":
		return some + " with a check that names " + file
	case ui.Queried(ctx, "evidence") != "":
		return some + " with a result in this upload"
	case search != "":
		return some + " found for “" + search + "”"
	case narrowed(ctx):
		return ui.Either(t.Matching == 0, "None of ", "One of ") + all
	case t.Removed > 0:
		return all + ", and " + strconv.Itoa(t.Removed) + " removed"
	default:
		return all
	}
}

var novelties = map[api.Novelty]string{api.Introduced: "New", api.Reworked: "Changed", api.Unchanged: "Standing", api.Removed: "Removed"}

var caseOutcomes = map[api.CaseOutcome]ui.Term{
	api.CaseFailed:   {Words: "Failed", Tone: ui.Bad},
	api.CaseSetAside: {Words: "Failed, and set aside", Tone: ui.Caution},
	api.CaseRetried:  {Words: "Passed only on a retry", Tone: ui.Caution},
	api.CasePassed:   {Words: "Passed", Tone: ui.Good},
}

// A lineageRow is one commitment, from its request to the trace's release.
type lineageRow struct {
	api.TracedCommitment
	trace api.Trace
}

func lineageRows(t api.Trace) []lineageRow {
	return ui.Mapped(t.Commitments, func(c api.TracedCommitment) lineageRow { return lineageRow{c, t} })
}

func (r lineageRow) wrong() bool { return r.outcome().Tone == ui.Bad || len(r.Risks) > 0 }

func (r lineageRow) removed() bool { return r.Novelty == api.Removed }

func (r lineageRow) agreed() ui.Term {
	switch {
	case r.Acceptance == nil && r.removed():
		return ui.Term{Words: "Removal not accepted", Tone: ui.Waiting}
	case r.Acceptance == nil:
		return ui.Term{Words: "Not accepted", Tone: ui.Waiting}
	case r.Acceptance.Rule != "":
		return ui.Term{Words: "By a rule"}
	default:
		return ui.Term{Words: r.Acceptance.By.Name}
	}
}

var briefMethods = map[contract.Method]string{
	contract.Test: "tests", contract.Analysis: "analysis", contract.Coverage: "coverage", contract.Mutation: "planted faults",
	contract.Provenance: "build record", contract.State: "observation", contract.Data: "a condition",
	contract.Proof: "proof", contract.Judgment: "judgment", contract.Review: "a person",
}

func (r lineageRow) checkedBy() string {
	var methods []string
	for _, check := range r.Checks {
		if words := briefMethods[check.Method]; !slices.Contains(methods, words) {
			methods = append(methods, words)
		}
	}
	return ui.Capitalised(cmp.Or(strings.Join(methods, ", "), "nothing"))
}

// outcome is the state of the check that is worst off.
func (r lineageRow) outcome() ui.Term {
	unmet := ui.Mapped(ui.Only(r.Checks, func(c api.TracedCheck) bool { return c.Status != gate.Satisfied }), checkOutcome)
	switch {
	case r.removed():
		return ui.Term{Words: "No longer checked", Tone: ui.Caution}
	case len(unmet) > 0:
		return ui.FirstThose(unmet, func(t ui.Term) bool { return t.Tone == ui.Bad })[0]
	case len(r.Checks) == 0:
		return ui.Term{Words: "Not checked", Tone: ui.Quiet}
	default:
		return ui.FirstThose(ui.Mapped(r.Checks, checkOutcome), func(t ui.Term) bool { return t.Tone != ui.Good })[0]
	}
}

func checkOutcome(c api.TracedCheck) ui.Term {
	if c.Status == gate.Satisfied && len(c.Flaky) > 0 {
		return ui.Term{Words: "Passed on a retry", Tone: ui.Caution}
	}
	return parts.Codes.Of(c.Status)
}

// producers names who made the runs that count, and says if any is carried over.
func (r lineageRow) producers() string {
	var names []string
	for _, check := range r.Checks {
		for _, run := range check.Runs {
			name := run.By.Name + ui.Either(run.From == "", "", ", on "+api.ShortRevision(run.From))
			if run.Unused == "" && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return strings.Join(names, "; ")
}

// decided is what the decision made of this commitment. It has a tone only where the commitment was at issue.
func (r lineageRow) decided() ui.Term {
	d, open := r.trace.Decision, parts.Blocking(r.Reasons)
	switch {
	case d == nil:
		return ui.Term{Words: "Not asked yet"}
	case r.Later:
		return ui.Term{Words: "Came later"}
	case len(open) > 0 && d.Status == record.Admitted:
		return ui.Term{Words: "Overridden", Tone: ui.Caution}
	case len(open) > 0 && open[0].Code.Rejects():
		return ui.Term{Words: "Rejected it", Tone: ui.Bad}
	case len(open) > 0:
		return ui.Term{Words: ui.Either(d.Status == record.Held, "Holds it", "Held it"), Tone: ui.Waiting}
	case len(r.Reasons) > 0:
		return ui.Term{Words: "Waived", Tone: ui.Caution}
	case d.Status == record.Admitted:
		return ui.Term{Words: "Admitted"}
	default:
		return ui.Term{Words: "No objection"}
	}
}

// live never calls a commitment live that was let through unmet.
func (r lineageRow) live() ui.Term {
	release := r.trace.Release
	if release == nil {
		return ui.Term{Words: ui.Either(r.Novelty == api.Unchanged, "Not this revision", "Not released")}
	}
	if r.Later && len(r.Risks) == 0 {
		return ui.Term{Words: "Not part of it"}
	}
	if r.removed() {
		return ui.Term{Words: "Left out of it"}
	}
	sound := *release
	sound.AtRisk = len(r.Risks) > 0
	fate := releaseFate(sound)
	switch {
	case fate.Tone == ui.Bad:
		return fate
	case fate.Tone != ui.Quiet && (len(r.Reasons) > 0 || len(r.Checks) == 0 || slices.ContainsFunc(r.Checks, func(c api.TracedCheck) bool { return c.Status != gate.Satisfied })):
		return ui.Term{Words: "Not shown to work", Tone: ui.Caution}
	default:
		return ui.Term{Words: fate.Words}
	}
}

// beyondCommitments returns the reasons that no commitment's row has.
func beyondCommitments(reasons []reason.Reason) []reason.Reason {
	return ui.Only(reasons, func(r reason.Reason) bool { return r.Obligation == "" })
}

// decisionReasons is beyondCommitments for a decision. Once that has ended nobody is told to approve it,
// and a lack of approval is worth saying only if it was released in spite of that.
func decisionReasons(d api.TracedDecision) (reasons []reason.Reason) {
	for _, r := range beyondCommitments(d.Reasons) {
		switch {
		case r.Code != reason.ApprovalRequired || d.Status == record.Held:
			reasons = append(reasons, r)
		case d.Status == record.Admitted:
			r.Message = "It did not have the approvals that it needed."
			reasons = append(reasons, r)
		}
	}
	return reasons
}

// commitmentsAtIssue counts those that stand, or stood, in a decision's way.
func commitmentsAtIssue(d api.TracedDecision) int {
	all := map[[2]string]bool{}
	for _, r := range parts.Blocking(d.Reasons) {
		if r.Obligation != "" {
			all[[2]string{r.Contract, r.Obligation}] = true
		}
	}
	return len(all)
}

// otherRecords returns the records of a lineage that are no step of a commitment's row.
func otherRecords(l api.Lineage) []api.Node {
	kinds := []api.NodeKind{api.ReportNode, api.ImpactNode, api.AssessmentNode, api.RunNode, api.EffectNode}
	return ui.Only(l.Nodes, func(n api.Node) bool { return slices.Contains(kinds, n.Kind) })
}

// nodeStates never shows a record that no longer applies like one that does.
func nodeStates(n api.Node) []ui.Term {
	switch {
	case n.Stale:
		return []ui.Term{{Words: "No longer applies", Tone: ui.Caution}}
	case n.State == "":
		return nil
	default:
		return []ui.Term{parts.NodeStates.Of(n.State)}
	}
}

// alone returns the page of this commitment alone, which lists more of it, or nothing if this is that page.
func (r lineageRow) alone(ctx context.Context) string {
	return ui.Either(ui.Queried(ctx, "commitment") == "", narrowedTo(ctx, "commitment", r.Contract+"/"+r.Obligation), "")
}
