package web

import (
	"context"
	"fmt"
	"slices"

	"assent/internal/api"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

var bases = glossary[record.Basis]{
	record.ByBinding:    {"An agreed link", quiet, "What changed is known to be what the commitment is about."},
	record.ByDependency: {"An analysis of the code", quiet, "What the commitment is about depends on what changed."},
	record.ByTrace:      {"Something seen in a run", quiet, "It shows one run, and not every one."},
	record.ByInference:  {"A suspicion", quiet, "A person or a model thinks it likely, and nothing shows it yet."},
}

var outcomes = glossary[record.Outcome]{
	record.Retain:      {"The evidence stands", good, "What was already shown covers this. It no longer holds the release."},
	record.Retest:      {"New evidence is needed", caution, "The results so far for this commitment stop counting, and its checks must run again."},
	record.Repair:      {"A repair is needed", bad, "The commitment is broken. This revision is rejected."},
	record.AskQuestion: {"The requester must say", waiting, "It is unclear what is wanted. Your words below are put to them as a question."},
}

func impactState(status api.ImpactStatus) term {
	switch status {
	case api.ImpactOpen:
		return term{words: "Waiting to be assessed", tone: waiting}
	case api.ImpactLapsed:
		return term{words: "No longer applies", tone: quiet}
	default:
		return outcomes.of(record.Outcome(status))
	}
}

func impactTitle(impact api.Impact) string { return "May affect: " + impact.Wordings[0] }

func backlogVerdict(ctx context.Context, backlog api.Backlog) (tone, string) {
	if backlog.Since == nil {
		return good, "Nothing is waiting to be assessed."
	}
	one := backlog.Waiting == 1
	return waiting, fmt.Sprintf("%s waiting to be assessed. %s raised %s.",
		count(backlog.Waiting, "impact")+either(one, " is", " are"), either(one, "It was", "The oldest was"), relative(*backlog.Since, envOf(ctx).Now))
}

// pastBacklog returns the listed impacts that the backlog does not already show.
func pastBacklog(out api.Impacts) []api.Impact {
	return only(out.Items, func(impact api.Impact) bool {
		return !slices.ContainsFunc(out.Backlog.Oldest, func(shown api.Impact) bool { return shown.ID == impact.ID })
	})
}

// obligationChoices offers each obligation that has one of the checks, once.
func obligationChoices(checks []gate.CheckState) (choices []choice) {
	seen := map[string]bool{}
	for _, check := range checks {
		if value := check.Contract + "/" + check.Obligation; !seen[value] {
			choices, seen[value] = append(choices, choice{value: value, label: clipped(check.Statement, 80)}), true
		}
	}
	return choices
}
