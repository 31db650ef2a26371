package candidates

import (
	"slices"

	"assent/internal/api"
	"assent/internal/base/validate"
	"assent/internal/evidence"
	"assent/internal/model/record"
)

// How many cases of each kind an upload keeps by name, and how many different messages of one case.
const (
	mostCasesKept    = 100
	mostMessagesKept = 5
)

// failureMessages keeps the first failures, with those that no check matches ahead, since nothing else would show them.
// The further messages of cases that failed more than once come last.
func failureMessages(cases []evidence.Case, matched map[string]bool) []record.Message {
	byMatch, said := map[bool][]record.Message{}, map[string][]string{}
	var further []record.Message
	for _, c := range cases {
		if c.Status != evidence.Failed {
			continue
		}
		name := c.FullName()
		message, before := record.Message{Name: name, Text: c.Message}, said[name]
		switch {
		case before == nil && len(byMatch[matched[name]]) < mostCasesKept:
			byMatch[matched[name]] = append(byMatch[matched[name]], message)
		case before != nil && c.Message != "" && !slices.Contains(before, c.Message) && len(before) < mostMessagesKept && len(further) < mostCasesKept:
			further = append(further, message)
		default:
			continue
		}
		said[name] = append(before, c.Message)
	}
	return slices.Concat(byMatch[false], byMatch[true], further)
}

func retriedCases(cases []evidence.Case) (names []string) {
	for _, c := range cases {
		if c.Flaky && len(names) < mostCasesKept {
			names = append(names, c.FullName())
		}
	}
	return names
}

// failureViews gives each failing case once, with all its messages.
func failureViews(messages []record.Message, view func(record.Message) api.Failure) (views []api.Failure) {
	places := map[string]int{}
	for _, m := range messages {
		if i, shown := places[m.Name]; shown {
			views[i].OtherMessages = append(views[i].OtherMessages, m.Text)
			continue
		}
		places[m.Name] = len(views)
		views = append(views, view(m))
	}
	return views
}

// retriedNames also reads the results, which outlast an upload's messages.
func retriedNames(remarks record.Messages, results []record.Result) []string {
	names := slices.Clone(remarks.Retried)
	for _, r := range results {
		names = append(names, r.Flaky...)
	}
	names = validate.Set(names)
	return names[:min(len(names), mostCasesKept)]
}
