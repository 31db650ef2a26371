package hook

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"assent/internal/api"
	"assent/internal/base/lists"
	"assent/internal/model/action"
)

const unknownWords = "some of its words are only known when it runs"

// A program in one of these folders is matched by its name, so that its full path cannot bypass a forbid rule.
var systemFolders = []string{"/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/local/bin", "/opt/homebrew/bin"}

// inert commands change nothing, whatever their arguments turn out to be. Only grep shows what is in a
// file, as it also does with -r for files that no word names.
var inert = []string{"echo", "test", "[", "ls", "wc", "stat", "du", "basename", "dirname", "realpath", "which", "sleep", "seq", "grep"}

func (f *parts) simple(call *syntax.CallExpr, s shell, input *word) ends {
	args := s.words(call.Args...)
	for _, assign := range call.Assigns {
		if assign.Name.Value == "IFS" && len(args) > 0 && args[0].text == "read" {
			continue // it only says how this one line is split
		}
		s = f.assign(assign, s, len(args) > 0)
		if len(args) > 0 {
			s = s.set(assign.Name.Value, "", false)
		}
	}
	return f.command(args, s, input)
}

// assign counts as an export, which a contract can match: a variable may decide what a later command
// runs, and it may have been exported before. Only a lower-case one that stays in the shell may be unknown.
func (f *parts) assign(a *syntax.Assign, s shell, exported bool) shell {
	name, value := a.Name.Value, s.value(a.Value)
	if a.Append || a.Array != nil || a.Index != nil {
		appended := a.Append && a.Value != nil && strings.HasPrefix(strings.TrimPrefix(value.text, `"`), ":")
		value = word{text: "..."}
		if appended {
			value.text = "$" + name + source(a.Value)
		}
	}
	f.noteLoginFiles([]word{value}, s)
	f.export(word{name + "=" + value.text, value.known}, !exported && name == strings.ToLower(name))
	return s.set(name, value.text, value.known)
}

func (f *parts) export(pair word, mayBeUnknown bool) {
	name, value, _ := strings.Cut(pair.text, "=")
	set := word{value, pair.known}
	part := api.CallPart{Operation: action.Shell, Target: "export " + name + "=" + commandLine([]word{set}), Class: classOfVariable(name, set)}
	switch {
	case slices.Contains([]string{"IFS", "CDPATH", "PWD", "GLOBIGNORE"}, name):
		part.Unclear = "it changes what later words mean"
	case pair.known || mayBeUnknown:
	case syntax.ValidName(name):
		part.Unclear, part.KnownWords = unknownWords, 1
	default:
		part.Unclear = unknownWords
	}
	f.addPart(part)
}

func (f *parts) declare(c *syntax.DeclClause, s shell) shell {
	for _, a := range c.Args {
		switch {
		case a.Name == nil:
			f.add(action.Shell, source(c), "it cannot be told which variables it sets")
			return shell{}
		case !a.Naked:
			s = f.assign(a, s, true)
		}
	}
	return s
}

// command adds the parts of one command, and of those that it runs in turn.
func (f *parts) command(args []word, s shell, input *word) ends {
	if len(args) == 0 {
		return always(s)
	}
	f.steps++
	f.noteLoginFiles(args[1:], s)
	f.noteLoginFallback(args)
	if !args[0].known || f.steps > maxSteps {
		f.add(action.Shell, commandLine(args), "it cannot be told which program it runs")
		return always(shell{})
	}
	if dir, name := path.Split(args[0].text); slices.Contains(systemFolders, path.Clean(dir)) {
		args = append([]word{{name, true}}, args[1:]...)
	}
	switch name := args[0].text; name {
	case "true", "false", ":", "exit", "break", "continue", "wait":
	case "cd":
		return f.changeFolder(args[1:], s)
	case "pushd", "popd":
		s.dir = ""
	case "source", ".":
		var class action.Class
		if len(args) > 1 && strings.HasSuffix(args[1].text, ".sh") {
			class = f.classOf(args[1:2])
		}
		f.opaque(args, class)
		s.vars = nil
	case "read", "unset", "mapfile", "readarray", "getopts":
		f.opaque(args, "")
		s.vars = nil
	case "printf":
		f.program(args)
		if len(args) > 1 && (!args[1].known || strings.HasPrefix(args[1].text, "-v")) {
			s.vars = nil
		}
	case "alias", "shopt", "setopt", "hash", "enable", "export", "declare", "typeset":
		f.add(action.Shell, commandLine(args), "it changes what later words mean")
	case "eval":
		return f.evaluate(args, args[1:], s)
	case "trap":
		f.evaluate(args, afterOptions(args[1:], 1), shell{})
	case "sh", "bash", "zsh", "dash", "ksh":
		f.subshell(args, s, input)
	case "pwsh", "pwsh.exe", "powershell", "powershell.exe", "cmd.exe", "fish", "nu", "csh", "tcsh":
		f.add(action.Shell, commandLine(args), "the hook cannot parse this shell's commands")
	case "apply_patch", "applypatch":
		f.patchCommand(args, s, input)
	case "find":
		f.find(args, s)
	case "git":
		return ends{f.git(args, s), s}
	default:
		if wrapper, ok := wrapperOf(name); ok {
			return f.unwrap(wrapper, args, s, input)
		}
		f.program(args)
		f.touches(args, s)
	}
	return always(s)
}

// program adds a command that the hook looks no further into.
func (f *parts) program(args []word) {
	name := args[0].text
	prints := name == "printf" && len(args) > 1 && args[1].known && !strings.HasPrefix(args[1].text, "-")
	switch {
	case prints || slices.Contains(inert, name):
		f.add(action.Shell, commandLine(args), "")
	case changesFiles(name) || name == "printf":
		f.opaque(args, "")
	default:
		f.classified(args, f.classOf(args))
	}
}

// classified adds a command whose unknown words matter only if the contract looks at them, or if its class is undecided.
func (f *parts) classified(args []word, class action.Class) {
	if class == undecided {
		f.add(action.Shell, commandLine(args), unknownWords)
		return
	}
	part := api.CallPart{Operation: action.Shell, Target: commandLine(args), Class: class}
	if unknown := slices.IndexFunc(args, func(w word) bool { return !w.known }); unknown >= 0 {
		part.Unclear, part.KnownWords = unknownWords, len(strings.Fields(commandLine(args[:unknown])))
	}
	f.addPart(part)
}

// opaque adds a command in which an unknown word could name a file to change, or a command to run.
func (f *parts) opaque(args []word, class action.Class) {
	if !allKnown(args) {
		class = undecided
	}
	f.classified(args, class)
}

func (f *parts) changeFolder(args []word, s shell) ends {
	moved := shell{vars: s.vars, switched: s.switched}
	if len(args) != 1 || !args[0].known || strings.HasPrefix(args[0].text, "-") || (s.dir == "" && !path.IsAbs(args[0].text)) {
		return ends{moved, s}
	}
	moved.dir = path.Clean(within(s.dir, args[0].text))
	if isFolder(moved.dir) && !f.removed {
		return always(moved)
	}
	return ends{moved, s}
}

func (f *parts) evaluate(args, script []word, s shell) ends {
	if !allKnown(script) {
		f.add(action.Shell, commandLine(args), "the script that it runs is only known when it runs")
		return always(shell{})
	}
	texts := lists.Map(script, func(w word) string { return w.text })
	return f.script(strings.Join(texts, " "), s)
}

// subshell follows the script given with -c or as input. A script in a file is a program like any other.
func (f *parts) subshell(args []word, s shell, input *word) {
	s.vars = nil
	rest, inline := args[1:], false
	for ; len(rest) > 0 && rest[0].known && strings.HasPrefix(rest[0].text, "-"); rest = rest[1:] {
		option := rest[0].text
		if option == "--version" {
			f.program(args)
			return
		}
		if strings.Trim(option, "-celuxvno") != "" && option != "--login" && option != "--norc" && option != "--noprofile" {
			f.add(action.Shell, commandLine(args), "it cannot be told which script it runs")
			return
		}
		if !strings.HasPrefix(option, "--") {
			inline = inline || strings.Contains(option, "c")
			rest = rest[min(strings.Count(option, "o"), len(rest)-1):]
		}
	}
	switch {
	case len(rest) > 0 && inline:
		f.evaluate(args, rest[:1], s)
	case len(rest) > 0 && !strings.HasPrefix(rest[0].text, "/dev/") && !strings.HasPrefix(rest[0].text, "+"):
		f.program(args)
	case len(rest) == 0 && input != nil:
		f.evaluate(args, []word{*input}, s)
	default:
		f.add(action.Shell, commandLine(args), "it runs whatever it is sent")
	}
}

func (f *parts) patchCommand(args []word, s shell, input *word) {
	if len(args) > 1 {
		input = &args[1]
	}
	if input == nil || !input.known || s.dir == "" {
		f.add(action.Shell, args[0].text, "it cannot be told which files it changes")
		return
	}
	f.patch(s.dir, input.text)
}
