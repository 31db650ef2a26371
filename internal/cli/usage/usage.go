// Package usage describes the command line as data, for completion in a shell and for comparing it
// with an earlier release's.
package usage

import (
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"assent/internal/base/lists"
)

// Command is the program or one of its commands. Its flags also hold for the commands under it.
type Command struct {
	Name      string    `json:"name"`
	Help      string    `json:"help"`
	Detail    string    `json:"detail,omitempty"`
	Hidden    bool      `json:"hidden,omitempty"`
	Flags     []Value   `json:"flags,omitempty"`
	Arguments []Value   `json:"arguments,omitempty"`
	Commands  []Command `json:"commands,omitempty"`
}

// Value is a flag or an argument.
type Value struct {
	// Names has each way to write it, the usual one first: "--help" and "-h", or an argument's name.
	Names     []string `json:"names"`
	Help      string   `json:"help"`
	Type      string   `json:"type"`
	Required  bool     `json:"required,omitempty"`
	Hidden    bool     `json:"hidden,omitempty"`
	Default   string   `json:"default,omitempty"`
	Choices   []string `json:"choices,omitempty"`
	Variables []string `json:"variables,omitempty"`
}

// Switch is the Type of a flag that takes no value.
const Switch = "switch"

// Describe reads a command and all that are under it.
func Describe(node *kong.Node) Command {
	command := Command{Name: node.Name, Help: node.Help, Detail: node.Detail, Hidden: node.Hidden}
	for _, flag := range node.Flags {
		value := valueOf(flag.Value)
		value.Names, value.Hidden, value.Variables = []string{"--" + flag.Name}, flag.Hidden, flag.Envs
		value.Required = value.Required && len(flag.Xor) == 0 // another flag of its group will do
		for _, alias := range flag.Aliases {
			value.Names = append(value.Names, "--"+alias)
		}
		if flag.Short != 0 {
			value.Names = append(value.Names, "-"+string(flag.Short))
		}
		command.Flags = append(command.Flags, value)
	}
	command.Arguments = lists.Map(node.Positional, valueOf)
	command.Commands = lists.Map(node.Children, Describe)
	return command
}

func valueOf(v *kong.Value) Value {
	value := Value{Names: []string{v.Name}, Help: v.Help, Type: typeOf(v.Target.Type()), Required: v.Required, Default: v.Default}
	if v.Enum != "" {
		value.Choices = slices.DeleteFunc(v.EnumSlice(), func(choice string) bool { return choice == "" })
	}
	return value
}

// typeOf names what may be typed, so that it outlives the names of Go's types.
func typeOf(t reflect.Type) string {
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		return typeOf(t.Elem())
	case kind == reflect.Slice:
		return "list of " + typeOf(t.Elem())
	case kind == reflect.Map:
		return "names with " + typeOf(t.Elem())
	case kind == reflect.Bool:
		return Switch
	case strings.HasSuffix(t.Name(), "Duration"):
		return "duration"
	case kind >= reflect.Int && kind <= reflect.Uint64:
		return "whole number"
	case kind == reflect.Float32 || kind == reflect.Float64:
		return "number"
	}
	return "text"
}

// Child finds one of the commands that are directly under this one.
func (c Command) Child(name string) (Command, bool) {
	for _, child := range c.Commands {
		if child.Name == name {
			return child, true
		}
	}
	return Command{}, false
}

// Find finds a flag by any of its names.
func Find(flags []Value, name string) (Value, bool) {
	for _, flag := range flags {
		if slices.Contains(flag.Names, name) {
			return flag, true
		}
	}
	return Value{}, false
}
