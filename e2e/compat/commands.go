package compat

import (
	"fmt"
	"slices"

	"assent/internal/cli/usage"
)

// CommandLine is all that a script can rely on.
type CommandLine struct {
	Program usage.Command `json:"program"`
	// Variables also has those that belong to no flag.
	Variables []string `json:"variables"`
}

// Commands compares two CommandLines, as JSON.
func Commands(kept, today []byte) ([]string, error) {
	was, is, err := decode[CommandLine](kept, today)
	if err != nil {
		return nil, err
	}
	return under(was.Program.Name, append(commands(was.Program, is.Program), lost("variable", was.Variables, is.Variables)...)), nil
}

func commands(was, is usage.Command) (breaks []string) {
	for _, flag := range was.Flags {
		if today, there := usage.Find(is.Flags, flag.Names[0]); there {
			breaks = append(breaks, under(" "+flag.Names[0], append(value(flag, today), lost("name", flag.Names, today.Names)...))...)
		} else {
			breaks = append(breaks, " "+flag.Names[0]+" is gone")
		}
	}
	for _, flag := range is.Flags {
		wasRequired := slices.ContainsFunc(was.Flags, func(old usage.Value) bool { return old.Required && slices.Contains(flag.Names, old.Names[0]) })
		if flag.Required && !wasRequired {
			breaks = append(breaks, " "+flag.Names[0]+" is newly required")
		}
	}
	// Arguments are known by their places.
	for i, argument := range was.Arguments {
		if name := " <" + argument.Names[0] + ">"; i < len(is.Arguments) {
			breaks = append(breaks, under(name, value(argument, is.Arguments[i]))...)
		} else {
			breaks = append(breaks, name+" is gone")
		}
	}
	for i, argument := range is.Arguments {
		if argument.Required && (i >= len(was.Arguments) || !was.Arguments[i].Required) {
			breaks = append(breaks, " <"+argument.Names[0]+"> is newly required")
		}
	}
	for _, child := range was.Commands {
		if today, there := is.Child(child.Name); there {
			breaks = append(breaks, under(" "+child.Name, commands(child, today))...)
		} else {
			breaks = append(breaks, " "+child.Name+" is gone")
		}
	}
	return breaks
}

func value(was, is usage.Value) []string {
	breaks := append(choices(was.Choices, is.Choices, sent), lost("variable", was.Variables, is.Variables)...)
	if is.Type != was.Type && is.Type != "list of "+was.Type {
		breaks = append(breaks, fmt.Sprintf(" changed its type from %s to %s", was.Type, is.Type))
	}
	if is.Default != was.Default && !was.Required {
		breaks = append(breaks, fmt.Sprintf(" changed its default from %q to %q", was.Default, is.Default))
	}
	return breaks
}

func lost(what string, was, is []string) (breaks []string) {
	for _, name := range was {
		if !slices.Contains(is, name) {
			breaks = append(breaks, " has lost the "+what+" "+name)
		}
	}
	return breaks
}
