package parts

import (
	"slices"
	"strings"

	"assent/internal/api"
	"assent/internal/base/lazyregexp"
	"assent/web/ui"
)

func messagesOf(f api.Failure) []string {
	return ui.Only(slices.Concat([]string{f.Message}, f.OtherMessages), func(message string) bool { return message != "" })
}

// stackFrame matches a line of a stack trace, as the common languages write it.
var stackFrame = lazyregexp.Regexp(`^(\s+at |\s+File "|\s*❯ |Traceback |goroutine \d)`)

// splitMessage parts a message where its stack trace starts or, if it is long, after its first lines.
func splitMessage(message string) (start, rest string) {
	const mostLines, mostCharacters = 3, 300
	message = strings.TrimRight(message, "\r\n ")
	lines := strings.SplitAfter(message, "\n")
	start = message
	frame := slices.IndexFunc(ui.UpTo(lines, mostLines+1), stackFrame().MatchString)
	if frame > 0 {
		start = strings.Join(lines[:frame], "")
	} else if len(lines) > mostLines+1 {
		start = strings.Join(lines[:mostLines], "")
	}
	start = string(ui.UpTo([]rune(start), mostCharacters))
	return strings.TrimRight(start, "\r\n "), strings.TrimLeft(strings.TrimPrefix(message, start), "\r\n")
}

// FailingTests counts an upload's. Its summary counts a test each time that it failed, so that is used only if the list is cut short.
func FailingTests(e api.Evidence) int {
	if len(e.Failures) < ui.MostListed {
		return len(e.Failures)
	}
	return max(e.Summary.Failed, len(e.Failures))
}

// explained reports whether each of an upload's failures has a cause, and some of them stand.
func explained(e api.Evidence) bool {
	hasCause := func(name string) bool {
		for _, c := range slices.Backward(e.Classifications) {
			if len(c.Cases) == 0 || slices.Contains(c.Cases, name) {
				return !c.ByAuthor
			}
		}
		return false
	}
	return len(e.Classifications) > 0 && !slices.ContainsFunc(Covered(e), func(f api.Failure) bool { return !hasCause(f.Name) }) &&
		slices.ContainsFunc(e.Classifications, func(c api.Classification) bool { return !c.SetsAside })
}

// Unmatched returns the failing cases that no check matches, each once, and the evidence that has them.
func Unmatched(all []api.Evidence) ([]api.Failure, []api.Evidence) {
	return failuresWhere(all, func(_ api.Evidence, f api.Failure) bool { return f.Unmatched })
}

// failuresNamed is the same for the cases that a reason names.
func failuresNamed(all []api.Evidence, names []string) ([]api.Failure, []api.Evidence) {
	return failuresWhere(all, func(e api.Evidence, f api.Failure) bool { return !e.Control && slices.Contains(names, caseLabel(e, f)) })
}

// caseLabel spells a case as reasons do.
func caseLabel(e api.Evidence, f api.Failure) string {
	return f.Name + ui.Either(e.Variant != "", " ("+e.Variant+")", "")
}

// failuresWhere gives a case that failed in several uploads once, with each different message under its variant.
func failuresWhere(all []api.Evidence, wanted func(api.Evidence, api.Failure) bool) (found []api.Failure, sources []api.Evidence) {
	places := map[string]int{}
	for _, e := range all {
		adds := false
		for _, f := range ui.Only(e.Failures, func(f api.Failure) bool { return wanted(e, f) }) {
			if _, seen := places[f.Name]; !seen {
				places[f.Name], adds = len(found), true
				found = append(found, api.Failure{Name: f.Name, Unmatched: f.Unmatched, Flaky: f.Flaky})
			}
			said := &found[places[f.Name]].OtherMessages
			for _, message := range messagesOf(f) {
				message = ui.Either(e.Variant != "", e.Variant+": ", "") + message
				if len(*said) < ui.FewShown && !slices.Contains(*said, message) {
					*said, adds = append(*said, message), true
				}
			}
		}
		if adds {
			sources = append(sources, e)
		}
	}
	return found, sources
}
