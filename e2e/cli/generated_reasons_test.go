package cli_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/model/reason"
	"assent/web/parts"
)

const reasonsIntroduction = "# Reasons\n\n" +
	"Whatever Assent holds, rejects or denies comes with reasons. Look one up here by its code, or by the words in bold, which the pages\n" +
	"show. The reason itself says more: its `message`, the role that it is `cleared_by` and its `remedy` are about your case.\n" +
	"[Why is it held?](../guides/why-is-it-held.md) goes through the usual ones, and [the gate](gate.md#reviewing) explains approvals and waivers.\n" +
	"Each reason against a release also says what it means for [a branch](history.md#before-the-merge) that is not yet merged.\n"

// reasonsPage takes its sections from the groups of constants, and its text from their comments.
func reasonsPage(t *testing.T) string {
	t.Helper()
	var page strings.Builder
	page.WriteString(reasonsIntroduction)
	for _, name := range []string{"reason.go", "effects.go"} {
		file, err := parser.ParseFile(token.NewFileSet(), "../../internal/model/reason/"+name, nil, parser.ParseComments)
		NoError(t, err)
		for _, declaration := range file.Decls {
			group, ok := declaration.(*ast.GenDecl)
			if !ok || group.Tok != token.CONST {
				continue
			}
			heading, note, _ := strings.Cut(group.Doc.Text(), ".")
			fmt.Fprintf(&page, "\n## %s\n", strings.Replace(heading, "The codes", "Reasons", 1))
			if strings.TrimSpace(note) != "" {
				page.WriteString("\n" + strings.TrimSpace(note) + "\n")
			}
			for _, constant := range group.Specs {
				page.WriteString(reasonSection(t, constant))
			}
		}
	}
	return page.String()
}

func reasonSection(t *testing.T, spec ast.Spec) string {
	t.Helper()
	constant, ok := spec.(*ast.ValueSpec)
	WantTrue(t, "a code is a constant", ok)
	name := constant.Names[0].Name
	value, ok := constant.Values[0].(*ast.BasicLit)
	WantTrue(t, name+" is a string", ok)
	text, ok := strings.CutPrefix(constant.Doc.Text(), name+" means that ")
	WantTrue(t, "a comment begins with "+name+" means that", ok)
	first := len(text) - len(strings.TrimPrefix(text, "[")) + 1
	code := reason.Code(strings.Trim(value.Value, `"`))
	section := fmt.Sprintf("\n### `%s`\n\n**%s.** %s%s", code, parts.Codes.Of(code).Words, strings.ToUpper(text[:first]), text[first:])
	if slices.Contains(reason.Codes(), code) {
		section += "\n" + onARelease(code) + " " + onABranch[code.OnBranch()] + "\n"
	}
	return section
}

func onARelease(code reason.Code) string {
	switch {
	case code.Rejects():
		return "It rejects the release."
	case code.TakesApproval():
		return "One approval that saw it clears it."
	case code.TakesWaiver():
		return "The policy may allow a waiver."
	}
	return "It cannot be waived."
}

var onABranch = map[reason.OnBranch]string{
	reason.HoldsBranch:  "It also stops a branch.",
	reason.NeedsReview:  "On a branch it is only listed.",
	reason.NotForBranch: "A branch ignores it.",
}
