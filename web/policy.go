package web

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/policy"
	"assent/internal/model/reason"
)

var leastGrades = glossary[access.Grade]{
	access.SelfReported:    {"Any pass counts, even on the author's own word.", quiet, ""},
	access.SeparateContext: {"A pass counts only from a person or a tool that did not do the work.", quiet, ""},
	access.Deterministic:   {"A test's pass counts only from a trusted automated run.", quiet, ""},
}

func approvalWords(e api.PolicyEnvironment) string {
	amount := func(n int) string { return either(n == 0, "none", strconv.Itoa(n)) }
	usual := e.ApprovalsFor(contract.Standard)
	words := either(usual == 0, "No approval is needed", count(usual, "reviewer")+" must approve")
	for _, risk := range contract.Risks() {
		if n := e.ApprovalsFor(risk); n != usual {
			words += "; " + amount(n) + " at " + string(risk) + " risk"
		}
	}
	return words + "."
}

// scrutinyWords says what the environment asks beyond passing checks.
func scrutinyWords(e api.PolicyEnvironment) (words []string) {
	if e.NegativeControls {
		words = append(words, "Each required test must have been seen to fail on a build that was broken on purpose.")
	}
	if e.WatchesCases() {
		words = append(words, "If a test that passed in the last release has gone or is skipped, a reviewer must approve.")
	}
	if e.RequiresReport() {
		words = append(words, "A trusted report must say which files the change touches.")
	} else if e.ExpectsReports() {
		words = append(words, "Once a release has had a trusted report of which files it touches, later ones need one.")
	}
	words = append(words, controlPlaneWords(e.ControlPlane))
	if e.IndependentReview {
		words = append(words, "A person or a model that did not write the change must have reviewed this very revision.")
	}
	return words
}

func controlPlaneWords(plane policy.ControlPlane) string {
	words := "A reviewer must approve a reported change to the pipeline or to agents' instructions"
	if len(plane.Except) > 0 {
		words += ", except to " + and(plane.Except)
	}
	if len(plane.Add) > 0 {
		words += ", and one to " + and(plane.Add)
	}
	return words + "."
}

func waiverWords(e api.PolicyEnvironment) string {
	waivable := mapped(only(reason.Codes(), e.Waives), func(code reason.Code) string { return "“" + codes.of(code).words + "”" })
	return either(len(waivable) == 0, "Nothing can be waived.", "Reviewers may waive, in writing: "+and(waivable)+".")
}

func ruleWords(r policy.Rule) string { return cmp.Or(r.Message, r.Name) }

func capabilityWords(c policy.Capability) string {
	return c.Name + either(c.EnforcedBy != "", ", by "+c.EnforcedBy, "")
}

func policyForm(ctx context.Context) form {
	return form{action: at(ctx, "policy"), other: at(ctx, "policy", "preview")}
}

// refusedPolicy returns the editor's form, if this page shows it refused.
func refusedPolicy(ctx context.Context) *Form {
	if posted := envOf(ctx).Form; policyForm(ctx).sent(posted) {
		return posted
	}
	return nil
}

// policyBase is the version that the editor's text was made from. It moves on only once its writer has
// been shown what changed, or mending a typing error would undo a change that they never saw.
func policyBase(ctx context.Context, latest int) string {
	if posted := refusedPolicy(ctx); posted != nil && posted.Problem.Code != problem.Stale {
		return posted.Values.Get("base")
	}
	return strconv.Itoa(latest)
}

// A listedLine is a line of a document, with a sign in its margin and the words for that sign.
type listedLine struct {
	sign, meaning, text string
	tone                tone
}

var lineSigns = map[api.LineChange]listedLine{
	api.LineAdded:    {sign: "+", meaning: "Added:", tone: good},
	api.LineRemoved:  {sign: "−", meaning: "Removed:", tone: bad},
	api.LinesSkipped: {sign: "⋯", meaning: "Some lines are left out."},
}

func changedLine(l api.ChangedLine) listedLine {
	line := lineSigns[l.Change]
	line.text = l.Text
	return line
}

// linesAtFault returns what was typed around the line that a refusal names.
func linesAtFault(posted *Form) (lines []listedLine) {
	const around = 3
	if posted == nil || posted.Problem.Line == 0 {
		return nil
	}
	typed, fault := strings.Split(posted.Values.Get("document"), "\n"), posted.Problem.Line
	for n := max(fault-around, 1); n <= min(fault+around, len(typed)); n++ {
		line := listedLine{sign: strconv.Itoa(n), text: strings.TrimSuffix(typed[n-1], "\r")}
		if n == fault {
			line.meaning, line.tone = "At fault:", bad
			line.text += "  ◀"
		}
		lines = append(lines, line)
	}
	return lines
}
