package cli_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/cli/usage"
)

const commandsIntroduction = `# Commands

Every command of ` + "`assent`" + `, with its flags and an example. ` + "`--help`" + ` after a command says more.
[The command line](command-line.md) explains the settings, the exit codes and what a checkout submits.
`

const flagsHeader = "\n| flag or argument | meaning |\n|---|---|\n"

// commandsPage describes each flag once: under "Shared flags" if many commands have it, and else at the first that does.
func commandsPage(t *testing.T) string {
	t.Helper()
	commands := leafCommands(DescribedCommands(t))
	describedAt, uses := map[string]string{}, map[string]int{}
	var page, shared strings.Builder
	page.WriteString(commandsIntroduction + "\n| command | does |\n|---|---|\n")
	for _, command := range commands {
		fmt.Fprintf(&page, "| %s | %s |\n", commandLink(command.Name), asMarkdown(command.Help))
		for _, row := range Pluck(command.Flags, flagRow) {
			uses[row]++
			if uses[row] == 5 {
				describedAt[row] = "[Shared flags](#shared-flags)"
				shared.WriteString(row)
			}
		}
	}
	page.WriteString("\n## Shared flags\n" + flagsHeader + shared.String())
	for _, command := range commands {
		page.WriteString(commandSection(command, describedAt))
	}
	return page.String()
}

// leafCommands lists the commands that can be run, each with its full name and its parents' flags.
func leafCommands(parent usage.Command) (leaves []usage.Command) {
	for _, command := range parent.Commands {
		if parent.Name != "assent" {
			command.Name = parent.Name + " " + command.Name
			command.Flags = slices.Concat(parent.Flags, command.Flags)
		}
		command.Flags = slices.DeleteFunc(command.Flags, func(flag usage.Value) bool { return flag.Hidden })
		if len(command.Commands) == 0 && !command.Hidden {
			leaves = append(leaves, command)
		}
		leaves = append(leaves, leafCommands(command)...)
	}
	return leaves
}

func commandLink(name string) string {
	return fmt.Sprintf("[`%s`](#%s)", name, strings.ReplaceAll(name, " ", "-"))
}

// commandSection adds the flags that it describes to describedAt.
func commandSection(command usage.Command, describedAt map[string]string) string {
	_, example, _ := strings.Cut(command.Detail, "Example:\n")
	section := fmt.Sprintf("\n## %s\n\n```text\n%s\n```\n", command.Name, strings.TrimSpace(strings.ReplaceAll(example, "\t", "")))
	rows := Pluck(command.Arguments, flagRow)
	var places []string
	elsewhere := map[string][]string{}
	for _, flag := range command.Flags {
		row := flagRow(flag)
		place, described := describedAt[row]
		if !described {
			rows = append(rows, row)
			describedAt[row] = "As for " + commandLink(command.Name)
			continue
		}
		if !slices.Contains(places, place) {
			places = append(places, place)
		}
		elsewhere[place] = append(elsewhere[place], flag.Names[0])
	}
	if len(rows) > 0 {
		section += flagsHeader + strings.Join(rows, "")
	}
	for _, place := range places {
		section += fmt.Sprintf("\n%s: %s.\n", place, codeList(elsewhere[place]))
	}
	return section
}

func flagRow(flag usage.Value) string {
	name, meaning := flag.Names[0], asMarkdown(flag.Help)
	switch {
	case !strings.HasPrefix(name, "-"):
		name = strings.ToUpper(name)
	case flag.Required:
		meaning += " Required."
	}
	if len(flag.Choices) > 0 && !strings.Contains(flag.Help, flag.Choices[0]) {
		meaning += " One of " + codeList(flag.Choices) + "."
	}
	if flag.Default != "" && !strings.Contains(flag.Help, "The default is") {
		meaning += " Default: `" + flag.Default + "`."
	}
	return fmt.Sprintf("| %s | %s |\n", codeList(slices.Concat([]string{name}, flag.Variables)), meaning)
}
