package cli

import (
	"encoding/json"
	"fmt"
	"slices"

	"assent/internal/api"
	"assent/internal/cli/client"
	"assent/internal/evidence"
	"assent/internal/evidence/coverage"
)

// printPosted tells what became of each report, those with a fault first, or prints its JSON on a line.
func printPosted(console *Console, say func(string, ...any), labels []string, reply *client.Reply[api.List[api.Evidence]], on api.Candidate, asJSON bool) error {
	const mostResults = 10
	warnOfReports(console, labels, reply.Value.Items)
	if asJSON {
		return replyWithEach(console, commandNames().AfterEvidence(reply.Value.Items), reply.Raw)
	}
	verb := "Added"
	if !reply.Created {
		verb = "Already had"
	}
	var faulty, sound []group
	for i, posted := range reply.Value.Items {
		label := labels[i]
		if label == printedLabel {
			label = "the printed report"
		}
		if g := evidenceGroup(verb, label, posted); posted.Summary.Verdict == evidence.Violates || len(posted.Broken) > 0 {
			faulty = append(faulty, g)
		} else {
			sound = append(sound, g)
		}
	}
	lines, fitted := fit(slices.Concat(faulty, sound), mostResults, console.room()-1)
	for _, text := range lines {
		say("%s", text)
	}
	if more := len(labels) - fitted; more > 0 {
		say("%s %s, of which %d failed or were cut short.", verb, count(more, "more report"), max(len(faulty)-fitted, 0))
	}
	say("Open %s", on.Page)
	return nil
}

// warnOfReports gives each warning once, with the reports that have it.
func warnOfReports(console *Console, labels []string, posted []api.Evidence) {
	var warnings []string
	about := map[string][]string{}
	for i, report := range posted {
		for _, warning := range report.Warnings {
			if about[warning] == nil {
				warnings = append(warnings, warning)
			}
			about[warning] = append(about[warning], labels[i])
		}
	}
	for _, warning := range warnings {
		console.warn("%s: %s", some(about[warning]), warning)
	}
}

func replyWithEach(console *Console, next string, list json.RawMessage) error {
	var raw api.List[json.RawMessage]
	if err := json.Unmarshal(list, &raw); err != nil {
		return err
	}
	for _, item := range raw.Items {
		if err := console.replyWithStep(next, item); err != nil {
			return err
		}
	}
	return nil
}

// evidenceGroup lists what went wrong in a report, then its other results. Many passes take one line.
func evidenceGroup(verb, label string, posted api.Evidence) group {
	const mostPasses = 5
	if posted.Control {
		verb += " the control"
	}
	g := group{head: fmt.Sprintf("%s %s for %s: %s. Grade: %s.", verb, label, api.ShortRevision(posted.Revision), tally(posted.Summary), words(posted.Grade))}
	if len(posted.Broken) > 0 {
		g.items = append(g.items, "  Cut short: "+posted.Broken[0])
	}
	if unmatched := unmatchedFailures(posted); len(unmatched) > 0 {
		g.items = append(g.items, "  Failed, and no check matches: "+some(unmatched))
	}
	var others, passes, passed []string
	for _, result := range posted.Results {
		name, shown := result.Contract+"/"+result.Check, outcome(result)
		if posted.Control {
			shown = controlWords[result.Verdict]
		}
		switch text := "  " + name + ": " + shown; shown {
		case string(evidence.Violates):
			g.items = append(g.items, text)
		case string(evidence.Satisfies):
			passes, passed = append(passes, text), append(passed, name)
		default:
			others = append(others, text)
		}
	}
	if len(passes) > mostPasses {
		passes = []string{fmt.Sprintf("  Satisfies %d checks: %s", len(passed), some(passed))}
	}
	g.items = slices.Concat(g.items, others, passes)
	return g
}

func unmatchedFailures(posted api.Evidence) (names []string) {
	for _, failure := range posted.Failures {
		if failure.Unmatched && posted.Format.HasTests() {
			names = append(names, failure.Name)
		}
	}
	return names
}

var controlWords = map[evidence.Verdict]string{
	evidence.Violates: "caught the fault", evidence.Satisfies: "missed the fault", evidence.Unresolved: "shows nothing",
}

// outcome words a result. One coverage report decides nothing, so it has only its figure.
func outcome(result api.Result) string {
	switch {
	case result.Figure.Unit == coverage.Mutants:
		return string(result.Verdict) + ", with " + result.Figure.String()
	case result.Figure.Of() > 0:
		return result.Figure.String() + "; the gate judges the total of all uploads"
	default:
		return string(result.Verdict)
	}
}
