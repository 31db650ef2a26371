package hook

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

const maxFields = 2000

var errUnknown = errors.New("only known when the command runs")

// word is one argument. If its value cannot be known, its text is as it was written.
type word struct {
	text  string
	known bool
}

func allKnown(words []word) bool {
	return !slices.ContainsFunc(words, func(w word) bool { return !w.known })
}

// words expands arguments as the shell would: quotes, braces, known variables and patterns.
func (s shell) words(written ...*syntax.Word) (words []word) {
	for _, w := range written {
		fields, err := s.fields(w)
		if err != nil {
			words = append(words, word{text: source(w)})
			continue
		}
		for _, field := range fields {
			words = append(words, word{field, true})
		}
	}
	return words
}

func (s shell) fields(w *syntax.Word) (fields []string, err error) {
	if !s.knows(w) {
		return nil, errUnknown
	}
	for field, err := range expand.FieldsSeq(s.config(), w) {
		if err != nil || len(fields) == maxFields {
			return nil, errUnknown
		}
		fields = append(fields, field)
	}
	return fields, nil
}

// value expands a word that is not split, as in an assignment.
func (s shell) value(w *syntax.Word) word {
	if w == nil {
		return word{known: true}
	}
	if s.knows(w) {
		if text, err := expand.Literal(s.config(), w); err == nil {
			return word{text, true}
		}
	}
	return word{text: source(w)}
}

// document returns the text of a here-document.
func (s shell) document(r *syntax.Redirect) word {
	switch {
	case r.Hdoc == nil:
		return word{known: true}
	case strings.ContainsAny(source(r.Word), `'"\`):
		return word{r.Hdoc.Lit(), true}
	case s.knows(r.Hdoc):
		if text, err := expand.Document(s.config(), r.Hdoc); err == nil {
			return word{text, true}
		}
	}
	return word{text: "<<" + source(r.Word)}
}

func (s shell) variable(name string) (string, bool) {
	if name == "PWD" {
		return s.dir, s.dir != ""
	}
	value, ok := s.vars[name]
	return value, ok
}

func (s shell) knows(w *syntax.Word) bool {
	known := true
	if first, ok := w.Parts[0].(*syntax.Lit); ok && strings.HasPrefix(first.Value, "~") {
		known = s.vars["HOME"] != "" && (first.Value == "~" || strings.HasPrefix(first.Value, "~/"))
	}
	syntax.Walk(w, func(node syntax.Node) bool {
		ok := false
		switch n := node.(type) {
		case nil, *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
			return true
		case *syntax.ParamExp:
			_, ok = s.variable(strings.Trim(strings.TrimPrefix(source(n), "$"), "{}"))
		case *syntax.CmdSubst:
			_, ok = s.output(n)
		}
		known = known && ok
		return false
	})
	return known
}

// output knows a few substitutions: pwd, the count of processors, and cat of a here-document, which is how agents write a commit's message.
func (s shell) output(c *syntax.CmdSubst) (string, bool) {
	if len(c.Stmts) != 1 {
		return "", false
	}
	if _, simple := c.Stmts[0].Cmd.(*syntax.CallExpr); simple && slices.Contains([]string{"nproc", "getconf _NPROCESSORS_ONLN", "sysctl -n hw.ncpu", "sysctl -n hw.logicalcpu"}, source(c.Stmts[0])) {
		return strconv.Itoa(runtime.NumCPU()), true
	}
	call, ok := c.Stmts[0].Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) != 1 || len(call.Assigns) > 0 {
		return "", false
	}
	switch name, redirects := call.Args[0].Lit(), c.Stmts[0].Redirs; {
	case name == "pwd" && len(redirects) == 0:
		return s.variable("PWD")
	case name == "cat" && len(redirects) == 1 && redirects[0].Op == syntax.Hdoc && redirects[0].N == nil:
		text := s.document(redirects[0])
		return text.text, text.known
	}
	return "", false
}

func (s shell) config() *expand.Config {
	return &expand.Config{
		Env: expand.FuncEnviron(func(name string) string {
			value, _ := s.variable(name)
			return value
		}),
		CmdSubst: func(w io.Writer, c *syntax.CmdSubst) error {
			text, _ := s.output(c)
			_, err := io.WriteString(w, text)
			return err
		},
		ReadDir2: func(dir string) ([]fs.DirEntry, error) {
			if s.dir == "" {
				return nil, errUnknown
			}
			return os.ReadDir(dir)
		},
	}
}

func source(node syntax.Node) string {
	var text strings.Builder
	if err := syntax.NewPrinter(syntax.SingleLine(true)).Print(&text, node); err != nil {
		return "..."
	}
	return text.String()
}

// commandLine writes arguments in one way, however they were quoted: one space between them, and
// double quotes only around one that is empty or holds a space, a quote or something unprintable.
func commandLine(words []word) string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = w.text
		if w.known && (w.text == "" || strings.ContainsFunc(w.text, func(r rune) bool { return r == ' ' || r == '"' || !unicode.IsPrint(r) })) {
			texts[i] = strconv.Quote(w.text)
		}
	}
	return strings.Join(texts, " ")
}
