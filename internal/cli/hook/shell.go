package hook

import (
	"maps"
	"strings"

	"assent/internal/model/action"

	"mvdan.cc/sh/v3/syntax"
)

const (
	maxScript = 1 << 20
	maxSteps  = 2000
	// maxWords is the most words of a command among which its subcommand is looked for.
	maxWords = 24
	// maxNesting bounds the parser's stack, whose overflow could not be recovered from.
	maxNesting = 20_000
)

// shell is what is known of a shell at one point of a script: its folder, which is empty if it is not
// known, and some of its variables.
type shell struct {
	dir  string
	vars map[string]string
	// switched is the branch that the script has switched to, if that is certain.
	switched string
}

func (s shell) set(name, value string, known bool) shell {
	s.vars = maps.Collect(maps.All(s.vars))
	delete(s.vars, name)
	if known {
		s.vars[name] = value
	}
	return s
}

// or merges the states after two branches of a script, keeping what holds in both.
func (s shell) or(other shell) shell {
	if s.dir != other.dir {
		s.dir = ""
	}
	if s.switched != other.switched {
		s.switched = ""
	}
	s.vars = maps.Clone(s.vars)
	maps.DeleteFunc(s.vars, func(name, value string) bool {
		theirs, ok := other.vars[name]
		return !ok || theirs != value
	})
	return s
}

// ends holds the shell's state after a command, for success and for failure.
type ends struct{ ok, failed shell }

func always(s shell) ends    { return ends{s, s} }
func (e ends) either() shell { return e.ok.or(e.failed) }

func (f *parts) script(text string, s shell) ends {
	if len(text) > maxScript || strings.Count(text, "(")+strings.Count(text, "{") > maxNesting {
		f.add(action.Shell, text, "it is too long to parse")
		return always(shell{})
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		f.add(action.Shell, text, "it cannot be parsed")
		return always(shell{})
	}
	return f.sequence(file.Stmts, s)
}

func (f *parts) sequence(statements []*syntax.Stmt, s shell) ends {
	end := always(s)
	for _, statement := range statements {
		end = f.statement(statement, end.either())
	}
	return end
}

func (f *parts) statement(st *syntax.Stmt, s shell) ends {
	f.steps++
	if f.steps > maxSteps {
		f.add(action.Shell, "...", "it has too many steps to follow")
		return always(shell{})
	}
	var input *word
	for _, redirect := range st.Redirs {
		s = f.inside(redirect, s)
		input = f.redirect(redirect, s, input)
	}
	end := f.compound(st.Cmd, s, input)
	switch {
	case st.Background, st.Coprocess, st.Disown:
		return always(s)
	case st.Negated:
		return ends{end.failed, end.ok}
	case len(st.Redirs) > 0:
		end.failed = end.failed.or(s) // the command is not run if a redirection fails
	}
	return end
}

func (f *parts) compound(command syntax.Command, s shell, input *word) ends {
	switch c := command.(type) {
	case nil:
		return always(s)
	case *syntax.CallExpr:
		return f.simple(c, f.inside(c, s), input)
	case *syntax.DeclClause:
		return always(f.declare(c, f.inside(c, s)))
	case *syntax.BinaryCmd:
		return f.binary(c, s)
	case *syntax.Block:
		return f.sequence(c.Stmts, s)
	case *syntax.Subshell:
		f.sequence(c.Stmts, s)
		return always(s)
	case *syntax.IfClause:
		return always(f.branches(c, s))
	case *syntax.ForClause:
		return always(f.forEach(c, s))
	case *syntax.WhileClause:
		return always(f.repeat(s, c.Cond, c.Do))
	case *syntax.TimeClause:
		if c.Stmt == nil {
			return always(s)
		}
		return f.statement(c.Stmt, s)
	case *syntax.TestClause, *syntax.CaseClause, *syntax.ArithmCmd, *syntax.LetClause:
		return always(f.inside(c, s))
	default:
		// A function runs later, anywhere, and may stand in for any command.
		f.inside(c, shell{})
		return always(shell{})
	}
}

func (f *parts) binary(c *syntax.BinaryCmd, s shell) ends {
	left := f.statement(c.X, s)
	switch c.Op {
	case syntax.AndStmt:
		right := f.statement(c.Y, left.ok)
		return ends{right.ok, left.failed.or(right.failed)}
	case syntax.OrStmt:
		right := f.statement(c.Y, left.failed)
		if call, ok := c.Y.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 && call.Args[0].Lit() == "exit" {
			return always(left.ok)
		}
		return ends{left.ok.or(right.ok), right.failed}
	default:
		// In zsh the last command of a pipeline runs in the shell itself.
		return always(s.or(f.statement(c.Y, s).either()))
	}
}

func (f *parts) branches(c *syntax.IfClause, s shell) shell {
	condition := f.sequence(c.Cond, s)
	then := f.sequence(c.Then, condition.ok).either()
	if c.Else == nil {
		return then.or(condition.failed)
	}
	return then.or(f.branches(c.Else, condition.failed))
}

// forEach follows a loop over known words once for each. Any turn may be left early.
func (f *parts) forEach(c *syntax.ForClause, s shell) shell {
	s = f.inside(c.Loop, s)
	loop, ok := c.Loop.(*syntax.WordIter)
	if !ok {
		return f.repeat(s, c.Do)
	}
	name, items := loop.Name.Value, s.words(loop.Items...)
	if name != strings.ToLower(name) && len(name) > 1 {
		f.add(action.Shell, "export "+name+"=", "a loop sets it")
	}
	if c.Select || len(items) == 0 || len(items) > maxFolder || !allKnown(items) {
		return f.repeat(s, c.Do)
	}
	for _, item := range items {
		turn := s.set(name, item.text, true)
		for _, statement := range c.Do {
			turn = f.statement(statement, turn).either()
			s = s.or(turn)
		}
	}
	return s
}

// repeat follows a loop's body once, and once more if it moves to another folder.
func (f *parts) repeat(s shell, body ...[]*syntax.Stmt) shell {
	s.vars = nil
	after := s
	for _, statements := range body {
		after = after.or(f.sequence(statements, after).either())
	}
	if after.dir != s.dir {
		return f.repeat(after, body...)
	}
	return after
}

// inside follows the commands within a node, such as substitutions, and forgets what it may change.
func (f *parts) inside(node syntax.Node, s shell) shell {
	syntax.Walk(node, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.CmdSubst:
			if _, known := s.output(n); !known {
				if end := f.sequence(n.Stmts, s); n.TempFile || n.ReplyVar {
					s = s.or(end.either())
				}
			}
			return false
		case *syntax.ProcSubst:
			f.sequence(n.Stmts, s)
			return false
		case *syntax.Stmt:
			s = s.or(f.statement(n, s).either())
			return false
		case *syntax.ExtGlob:
			if strings.ContainsAny(n.Pattern.Value, "$`") {
				f.add(action.Shell, source(n), "a pattern may run a command")
			}
		case *syntax.BinaryArithm, *syntax.UnaryArithm:
			s.vars = nil
		case *syntax.ParamExp:
			if n.Exp != nil {
				s.vars = nil
			}
		}
		return true
	})
	return s
}

// redirect counts output to a file as an edit, and returns the command's input if the script spells it out.
func (f *parts) redirect(r *syntax.Redirect, s shell, input *word) *word {
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		return new(s.document(r))
	case syntax.WordHdoc:
		return new(s.value(r.Word))
	case syntax.DplIn:
		return nil
	case syntax.RdrIn:
		f.noteLoginFiles(s.words(r.Word), s)
		if from := s.value(r.Word); strings.HasPrefix(from.text, "/dev/tcp/") || strings.HasPrefix(from.text, "/dev/udp/") {
			f.add(action.Fetch, from.text, "")
		}
		return nil
	case syntax.DplOut:
		if to := r.Word.Lit(); to != "" && strings.Trim(to, "0123456789-") == "" {
			return input
		}
	default:
	}
	for _, to := range s.words(r.Word) {
		if path, ok := f.locate(action.Edit, to, s); ok {
			f.edit(path)
		}
	}
	return input
}

// locate returns the whole path that a word names. If that cannot be known, it adds a part that says so.
func (f *parts) locate(operation string, name word, s shell) (string, bool) {
	switch {
	case !name.known:
		f.add(operation, name.text, "the file's name is only known when the command runs")
	case s.dir == "" && !strings.HasPrefix(name.text, "/"):
		f.add(operation, name.text, "it cannot be told which folder the command runs in")
	default:
		return within(s.dir, name.text), true
	}
	return "", false
}
