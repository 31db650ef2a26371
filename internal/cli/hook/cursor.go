package hook

import (
	"encoding/json"
	"slices"
	"strings"
)

// assentArguments lists the arguments that mark a call as Assent's, for its tools whose names other servers may use too.
func assentArguments(tool string) []string {
	switch tool {
	case "MCP:ask", "MCP:propose":
		return []string{"contract"}
	case "MCP:comment":
		return []string{"contract", "question", "problem", "transition"}
	case "MCP:submit":
		return []string{"revision", "base", "contracts", "fixes"}
	case "MCP:inbox":
		return []string{"cursor"}
	}
	return nil
}

// toolTarget is the tool's name. Cursor names no MCP server, so a call whose arguments are not Assent's gets a name of its own.
func (p Payload) toolTarget() string {
	ours := assentArguments(p.Tool)
	var given map[string]json.RawMessage
	if ours == nil || json.Unmarshal(unquoted(p.Input), &given) != nil || len(given) == 0 ||
		slices.ContainsFunc(ours, func(name string) bool { return given[name] != nil }) {
		return p.Tool
	}
	return strings.Replace(p.Tool, "MCP:", "MCP:other:", 1)
}
