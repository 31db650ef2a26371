package usage

import (
	"embed"
	"slices"
	"strings"
)

//go:embed scripts
var scripts embed.FS

// ScriptNames gives, for each shell, the name of the file in which it looks for the completion.
func ScriptNames() map[string]string {
	return map[string]string{"bash": "assent", "zsh": "_assent", "fish": "assent.fish"}
}

// Script returns a shell's completion. It asks the program for the words, so it is never out of date.
func Script(shell string) ([]byte, error) { return scripts.ReadFile("scripts/assent." + shell) }

// Complete returns what may stand in place of a half-typed word, after the words before it. If there
// is nothing, the shell offers files.
func Complete(program Command, before []string, typed string) []string {
	command, flags, arguments := program, program.Flags, 0
	var awaited *Value // the flag whose value comes next
	for i, word := range before {
		flag, isFlag := Find(flags, word)
		child, isCommand := command.Child(word)
		switch {
		case word == "=" && i > 0: // bash makes three words of --flag=value
			flag, _ = Find(flags, before[i-1])
			awaited = &flag
		case awaited != nil:
			awaited = nil
		case word == "--":
			return nil
		case isFlag && flag.Type != Switch:
			awaited = &flag
		case isCommand:
			command, flags = child, slices.Concat(flags, child.Flags)
		case !strings.HasPrefix(word, "-"):
			arguments++
		}
	}
	var offered []string
	switch name, _, hasValue := strings.Cut(typed, "="); {
	case awaited != nil:
		offered = awaited.Choices
	case hasValue:
		flag, _ := Find(flags, name)
		for _, choice := range flag.Choices {
			offered = append(offered, name+"="+choice)
		}
	case strings.HasPrefix(typed, "-"):
		for _, flag := range flags {
			if !flag.Hidden {
				offered = append(offered, flag.Names[0])
			}
		}
	case arguments < len(command.Arguments):
		offered = command.Arguments[arguments].Choices
	case arguments == 0:
		for _, child := range command.Commands {
			if !child.Hidden {
				offered = append(offered, child.Name)
			}
		}
	}
	return slices.DeleteFunc(slices.Sorted(slices.Values(offered)), func(word string) bool { return !strings.HasPrefix(word, typed) })
}
