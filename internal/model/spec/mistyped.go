package spec

import (
	"fmt"
	"slices"
	"strings"

	"assent/internal/base/lazyregexp"
	"assent/internal/base/problem"
	"assent/internal/model/contract"
)

var (
	contractField = lazyregexp.Regexp(`(?im)^[ \t-]*["']?(?:title|intent|risk|obligations|statement|non_goals)["']?[ \t]*:`)
	// obligationField matches a line that no prose has, and so tells a broken contract from a brief.
	obligationField = lazyregexp.Regexp(`(?m)^(?:obligations:[ \t]*(?:$|\[)|[ \t-]+statement:[ \t]|[ \t]*"obligations"[ \t]*:)`)
)

// refuseMistyped refuses YAML or JSON that has a contract's field, and that no reader took. Read as plain
// text, it would lose its checks without a word.
func refuseMistyped(f *file) (*Spec, error) {
	for _, b := range f.outline() {
		if b.fenced && isContract(b.text) {
			return nil, problem.Line(b.line, "this is a contract in a code fence, so it is not read as plain text; keep only what is between the fences")
		}
	}
	if !contractField().MatchString(f.body) {
		return nil, nil
	}
	root, isMapping := parseFields(f.body)
	hasField := isMapping && slices.ContainsFunc([]string{"title", "intent", "risk", "obligations", "non_goals"}, root.has)
	if !hasField && !obligationField().MatchString(f.body) {
		return nil, nil
	}
	_, err := contract.Parse([]byte(f.text))
	return nil, problem.New(problem.Invalid, "This has a contract's fields, so it is not read as plain text. As a contract, it is refused: %s. "+
		`Mend that or, if it is prose, write "Title:" and the like as headings.`, strings.TrimSuffix(fmt.Sprint(err), "."))
}

// isContract tells a contract from other code that a brief may quote, which often has a title too.
func isContract(code string) bool {
	if !ownWord().MatchString(code) {
		return false
	}
	root, isMapping := parseFields(code)
	return isMapping && (root.has("obligations") || root.has("title") && root.has("intent"))
}
