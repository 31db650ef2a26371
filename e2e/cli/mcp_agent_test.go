package cli_test

import (
	"context"
	"encoding/json"
	"fmt"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	. "assent/e2e/harness"
)

// mcpAgent is an MCP client of the built binary.
type mcpAgent struct {
	t *testing.T
	*sdk.ClientSession
	updated    chan string
	progressed atomic.Bool
}

func startMCP(term *Terminal, variables ...string) *mcpAgent {
	term.T.Helper()
	a := &mcpAgent{t: term.T, updated: make(chan string, 100)}
	command := AssentCommand("mcp")
	command.Dir, command.Env = term.Dir, append(command.Env, variables...)
	client := sdk.NewClient(&sdk.Implementation{Name: "test-agent"}, &sdk.ClientOptions{
		ProgressNotificationHandler: func(context.Context, *sdk.ProgressNotificationClientRequest) { a.progressed.Store(true) },
		ResourceUpdatedHandler:      func(_ context.Context, req *sdk.ResourceUpdatedNotificationRequest) { a.updated <- req.Params.URI },
	})
	var err error
	a.ClientSession, err = client.Connect(term.T.Context(), &sdk.CommandTransport{Command: command}, &sdk.ClientSessionOptions{ProtocolVersion: "2025-11-25"})
	NoError(a.t, err)
	a.t.Cleanup(func() { NoError(a.t, a.Close()) })
	return a
}

// call takes the arguments as a format for JSON, and returns the result's text.
func (a *mcpAgent) call(wantError bool, tool, format string, args ...any) string {
	a.t.Helper()
	ctx, cancel := context.WithTimeout(a.t.Context(), WaitLimit)
	defer cancel()
	result, err := a.CallTool(ctx, &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(fmt.Sprintf(format, args...))})
	NoError(a.t, err)
	text := TheOnly(a.t, result.Content).(*sdk.TextContent).Text
	WantEqual(a.t, "whether "+tool+" is refused, with "+text, result.IsError, wantError)
	return text
}

func useTool[T any](a *mcpAgent, tool, format string, args ...any) (out T) {
	a.t.Helper()
	NoError(a.t, json.Unmarshal([]byte(a.call(false, tool, format, args...)), &out))
	return out
}

func (a *mcpAgent) refused(tool, why, format string, args ...any) {
	a.t.Helper()
	WantText(a.t, "the refusal of "+tool, a.call(true, tool, format, args...), why)
}

func (a *mcpAgent) resource(uri string) string {
	a.t.Helper()
	result, err := a.ReadResource(a.t.Context(), &sdk.ReadResourceParams{URI: uri})
	NoError(a.t, err)
	return TheOnly(a.t, result.Contents).Text
}
