package hook

import (
	"strings"

	"assent/internal/cli/mcp"
)

// toolTarget is the tool's name. Cursor names no MCP server, so a call that has the name of one of Assent's tools
// and other arguments gets a name of its own.
func (p Payload) toolTarget() string {
	name, ofCursor := strings.CutPrefix(p.Tool, "MCP:")
	if ofCursor && mcp.IsNamesake(name, unquoted(p.Input)) {
		return "MCP:other:" + name
	}
	return p.Tool
}
