package action

import "slices"

// Class says what a command does, however it is spelled. It is a second operation of the command, which only
// restricts: a forbid or an approval that names it applies, and an allow that names it permits no command.
type Class string

// The classes. Most commands have none.
const (
	Publish     Class = "publish"
	Merge       Class = "merge"
	Deploy      Class = "deploy"
	Send        Class = "send"
	Discard     Class = "discard"
	Reconfigure Class = "reconfigure"
)

// Classes lists them all.
func Classes() []Class { return []Class{Publish, Merge, Deploy, Send, Discard, Reconfigure} }

// OtherTool is the operation of a permit for the tools that no other permit in its list allows.
const OtherTool = "other_tool"

// Under returns the action as a list of permits sees it.
func (r Reading) Under(permits []Permit) Reading {
	if r.Operation == Tool && slices.ContainsFunc(permits, func(p Permit) bool { return p.Operation == OtherTool }) &&
		!slices.ContainsFunc(permits, func(p Permit) bool { return p.Allows(r) }) {
		r.Operation = OtherTool
	}
	return r
}
