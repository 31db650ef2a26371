package cli_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
	"mvdan.cc/sh/v3/syntax"

	. "assent/e2e/harness"
)

// manualPage is what the tests read of a Markdown file.
type manualPage struct {
	path                           string // from the top of the checkout
	blocks, spans, links, headings []string
}

// theManual is the README, and then every other page.
func theManual(t *testing.T) []manualPage {
	t.Helper()
	paths := []string{"../../README.md"}
	for _, pattern := range []string{"CONTRIBUTING.md", "SECURITY.md", "docs/*.md", "docs/*/*.md"} {
		found, err := filepath.Glob("../../" + pattern)
		NoError(t, err)
		paths = append(paths, found...)
	}
	return Pluck(paths, func(path string) manualPage {
		return readManualPage(t, strings.TrimPrefix(path, "../../"))
	})
}

func readManualPage(t *testing.T, path string) manualPage {
	t.Helper()
	page, source := manualPage{path: path}, ContentOf(t, "../..", path)
	root := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	NoError(t, ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			page.take(node, source)
		}
		return ast.WalkContinue, nil
	}))
	return page
}

func (page *manualPage) take(node ast.Node, source []byte) {
	switch node := node.(type) {
	case *ast.FencedCodeBlock:
		// Any other label, or none, counts as shell, so that no label hides a command.
		if !slices.Contains([]string{"go", "json", "yaml", "sql", "text"}, string(node.Language(source))) {
			page.blocks = append(page.blocks, string(node.Lines().Value(source)))
		}
	case *ast.CodeBlock:
		page.blocks = append(page.blocks, string(node.Lines().Value(source)))
	case *ast.CodeSpan:
		page.spans = append(page.spans, markdownText(node, source))
	case *ast.Heading:
		page.headings = append(page.headings, markdownText(node, source))
	case *ast.Link:
		page.links = append(page.links, string(node.Destination))
	case *ast.Image:
		page.links = append(page.links, string(node.Destination))
	}
}

func markdownText(node ast.Node, source []byte) string {
	if leaf, ok := node.(*ast.Text); ok {
		return string(leaf.Value(source))
	}
	var all strings.Builder
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		all.WriteString(markdownText(child, source))
	}
	return all.String()
}

func parsedShell(t *testing.T, script string) *syntax.File {
	t.Helper()
	file, err := syntax.NewParser(syntax.Variant(syntax.LangPOSIX)).Parse(strings.NewReader(script), script)
	NoError(t, err)
	return file
}

// callsIn returns the words of each command in a script, as they are written.
func callsIn(t *testing.T, script string) (calls [][]string) {
	t.Helper()
	syntax.Walk(parsedShell(t, script), func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			calls = append(calls, Pluck(call.Args, func(word *syntax.Word) string { return script[word.Pos().Offset():word.End().Offset()] }))
		}
		return true
	})
	return calls
}

// stoppingAtFaults ends a script at any statement that fails. `sh -e` goes on after the left side of &&.
func stoppingAtFaults(t *testing.T, script string) string {
	t.Helper()
	var strict strings.Builder
	for _, statement := range parsedShell(t, script).Stmts {
		strict.WriteString(strings.TrimSuffix(script[statement.Pos().Offset():statement.End().Offset()], ";") + " || exit\n")
	}
	return strict.String()
}
