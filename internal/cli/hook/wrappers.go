package hook

import (
	"slices"
	"strings"

	"assent/internal/model/action"
)

// A wrapper is a program whose work is to run the command that follows it.
type wrapper struct {
	// flags are its options, and valued those that take a value. Any other may hide the command.
	flags, valued string
	// operands stand between its options and the command.
	operands int
	// builtin ones run the command in the shell itself. One that is checked must be allowed itself, too.
	builtin, checked bool
}

func wrapperOf(name string) (wrapper, bool) {
	switch name {
	case "command", "builtin", "exec":
		return wrapper{flags: "-p", builtin: true}, true
	case "nohup", "setsid", "time", "busybox":
		return wrapper{flags: "-p -v -f -w"}, true
	case "env":
		return wrapper{flags: "- -i --ignore-environment", valued: "-u --unset"}, true
	case "nice", "ionice", "stdbuf":
		return wrapper{valued: "-n -c -i -o -e --adjustment"}, true
	case "timeout":
		return wrapper{flags: "--foreground --preserve-status -v", valued: "-s -k --signal --kill-after", operands: 1}, true
	case "xargs":
		return wrapper{flags: "-0 -r -t --null --no-run-if-empty", valued: "-n -P -L -d -I --max-args --max-procs"}, true
	case "sudo", "doas":
		return wrapper{flags: "-n -E -H", valued: "-u -g --user", checked: true}, true
	case "watch", "parallel", "flock", "su", "script", "chroot", "strace":
		return wrapper{operands: -1}, true
	}
	return wrapper{}, false
}

// wrapped returns the command, or false if it cannot be found.
func (w wrapper) wrapped(args []word) ([]word, bool) {
	for len(args) > 0 && args[0].known && strings.HasPrefix(args[0].text, "-") {
		option, valued := args[0].text, strings.Fields(w.valued)
		args = args[1:]
		if option == "--" {
			break
		}
		switch {
		case slices.Contains(valued, option) && len(args) > 0 && args[0].known:
			args = args[1:]
		case slices.Contains(strings.Fields(w.flags), option):
		case !slices.ContainsFunc(valued, func(name string) bool { return strings.HasPrefix(option, name) }):
			return nil, false
		}
	}
	if w.operands < 0 || w.operands > len(args) || !allKnown(args[:w.operands]) {
		return nil, false
	}
	return args[w.operands:], true
}

func (f *parts) unwrap(w wrapper, args []word, s shell, input *word) ends {
	name := args[0].text
	if name == "command" && len(args) > 1 && strings.EqualFold(args[1].text, "-v") {
		f.program(args)
		return always(s)
	}
	inner, found := w.wrapped(args[1:])
	if !found {
		f.add(action.Shell, commandLine(args), "it cannot be told which command it runs")
		return always(s)
	}
	for (name == "env" || w.checked) && len(inner) > 0 && strings.Contains(inner[0].text, "=") {
		// Without quotes, an unknown value may be split into further words, and so name the command.
		pair := inner[0]
		_, value, _ := strings.Cut(pair.text, "=")
		if !pair.known && !isQuoted(value) && !extendsPath(word{text: value}) {
			f.opaque(args, "")
		}
		f.export(pair, false)
		inner = inner[1:]
	}
	if w.checked || len(inner) == 0 {
		f.program(args)
	}
	if name == "xargs" && len(inner) > 0 {
		inner, input = append(withUnknown(inner, placeholder(args)), word{text: "..."}), nil
	}
	if end := f.command(inner, s, input); w.builtin {
		return end
	}
	return always(s)
}

// placeholder returns the text that xargs replaces by its input.
func placeholder(args []word) string {
	for i, arg := range args[:len(args)-1] {
		if mark, ok := strings.CutPrefix(arg.text, "-I"); ok && mark != "" {
			return mark
		} else if ok {
			return args[i+1].text
		}
	}
	return "{}"
}

func withUnknown(args []word, mark string) []word {
	args = slices.Clone(args)
	for i := range args {
		args[i].known = args[i].known && !strings.Contains(args[i].text, mark)
	}
	return args
}

func isQuoted(text string) bool {
	return len(text) > 1 && text[0] == '"' && strings.IndexByte(text[1:], '"') == len(text)-2
}

// afterOptions returns at most so many of the words that follow the leading options.
func afterOptions(args []word, most int) []word {
	for len(args) > 0 && strings.HasPrefix(args[0].text, "-") {
		args = args[1:]
	}
	return args[:min(most, len(args))]
}
