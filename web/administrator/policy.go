package administrator

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/contract"
	"assent/internal/model/policy"
	"assent/internal/model/reason"
	"assent/web/parts"
	"assent/web/ui"
)

func approvalWords(e api.PolicyEnvironment) string {
	amount := func(n int) string { return ui.Either(n == 0, "none", strconv.Itoa(n)) }
	usual := e.ApprovalsFor(contract.Standard)
	words := ui.Either(usual == 0, "No approval is needed", ui.Count(usual, "reviewer")+" must approve")
	for _, risk := range contract.Risks() {
		if n := e.ApprovalsFor(risk); n != usual {
			words += "; " + amount(n) + " at " + string(risk) + " risk"
		}
	}
	return words + "." + areaWords(e)
}

// areaWords says from which areas the approvals must come.
func areaWords(e api.PolicyEnvironment) (words string) {
	if len(e.ApprovalsFrom) > 0 {
		words = " It always takes an approval from " + ui.And(e.ApprovalsFrom) + "."
	}
	for _, risk := range contract.Risks() {
		if areas := e.ByRisk[risk].ApprovalsFrom; len(areas) > 0 {
			words += " At " + string(risk) + " risk it takes one from " + ui.And(areas) + "."
		}
	}
	return words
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
	if len(e.Paths) > 0 {
		words = append(words, "Its service's files are "+ui.And(e.Paths)+". A change to only other services' files needs no approval here.")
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
		words += ", except to " + ui.And(plane.Except)
	}
	if len(plane.Add) > 0 {
		words += ", and one to " + ui.And(plane.Add)
	}
	return words + "."
}

func waiverWords(e api.PolicyEnvironment) string {
	waivable := ui.Mapped(ui.Only(reason.Codes(), e.Waives), func(code reason.Code) string { return "“" + parts.Codes.Of(code).Words + "”" })
	return ui.Either(len(waivable) == 0, "Nothing can be waived.", "Reviewers may waive, in writing: "+ui.And(waivable)+".")
}

func ruleWords(r policy.Rule) string { return cmp.Or(r.Message, r.Name) }

func capabilityWords(c policy.Capability) string {
	return c.Name + ui.Either(c.EnforcedBy != "", ", by "+c.EnforcedBy, "")
}

func policyForm(ctx context.Context) ui.Form {
	return ui.Form{Action: ui.Path(ctx, "policy"), Other: ui.Path(ctx, "policy", "preview")}
}

// refusedPolicy returns the editor's form, if this page shows it refused.
func refusedPolicy(ctx context.Context) *ui.RefusedForm {
	if posted := ui.EnvOf(ctx).Form; policyForm(ctx).Sent(posted) {
		return posted
	}
	return nil
}

// policyBase is the version that the editor's text is based on. It advances only once the writer has been shown
// the newer version. Otherwise fixing a typo and resubmitting would overwrite a change that they never saw.
func policyBase(ctx context.Context, latest int) string {
	if posted := refusedPolicy(ctx); posted != nil && posted.Problem.Code != problem.Stale {
		return posted.Values.Get("base")
	}
	return strconv.Itoa(latest)
}

func linesAtFault(posted *ui.RefusedForm) (lines []ui.ListedLine) {
	const around = 3
	if posted == nil || posted.Problem.Line == 0 {
		return nil
	}
	typed, fault := strings.Split(posted.Values.Get("document"), "\n"), posted.Problem.Line
	for n := max(fault-around, 1); n <= min(fault+around, len(typed)); n++ {
		line := ui.ListedLine{Sign: strconv.Itoa(n), Text: strings.TrimSuffix(typed[n-1], "\r")}
		if n == fault {
			line.Meaning, line.Tone = "At fault:", ui.Bad
			line.Text += "  ◀"
		}
		lines = append(lines, line)
	}
	return lines
}
