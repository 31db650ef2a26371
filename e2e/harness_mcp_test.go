package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// variables returns the settings with which a command acts as someone.
func (p *project) variables(as *caller) []string {
	return []string{"ASSENT_URL=" + p.server.url, "ASSENT_PROJECT=" + p.key, "ASSENT_TOKEN=" + as.token}
}

// exported returns the start of a command line that acts as someone.
func (p *project) exported(as *caller, more ...string) string {
	return "export " + strings.Join(pluck(append(p.variables(as), more...), quoted), " ") + "; "
}

// mcpAgent is an MCP client of the built binary.
type mcpAgent struct {
	t *testing.T
	*sdk.ClientSession
	updated chan string
}

func startMCP(term *terminal, variables ...string) *mcpAgent {
	term.t.Helper()
	a := &mcpAgent{t: term.t, updated: make(chan string, 100)}
	command := assentCommand("mcp")
	command.Dir, command.Env = term.dir, append(command.Env, variables...)
	client := sdk.NewClient(&sdk.Implementation{Name: "test-agent"}, &sdk.ClientOptions{
		ResourceUpdatedHandler: func(_ context.Context, req *sdk.ResourceUpdatedNotificationRequest) { a.updated <- req.Params.URI },
	})
	var err error
	a.ClientSession, err = client.Connect(term.t.Context(), &sdk.CommandTransport{Command: command}, &sdk.ClientSessionOptions{ProtocolVersion: "2025-11-25"})
	noError(a.t, err)
	a.t.Cleanup(func() { noError(a.t, a.Close()) })
	return a
}

// call takes the arguments as a format for JSON, and returns the result's text.
func (a *mcpAgent) call(wantError bool, tool, format string, args ...any) string {
	a.t.Helper()
	ctx, cancel := context.WithTimeout(a.t.Context(), patience)
	defer cancel()
	result, err := a.CallTool(ctx, &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(fmt.Sprintf(format, args...))})
	noError(a.t, err)
	text := theOnly(a.t, result.Content).(*sdk.TextContent).Text
	wantEqual(a.t, "whether "+tool+" is refused, with "+text, result.IsError, wantError)
	return text
}

func useTool[T any](a *mcpAgent, tool, format string, args ...any) (out T) {
	a.t.Helper()
	noError(a.t, json.Unmarshal([]byte(a.call(false, tool, format, args...)), &out))
	return out
}

func (a *mcpAgent) refused(tool, why, format string, args ...any) {
	a.t.Helper()
	wantText(a.t, "the refusal of "+tool, a.call(true, tool, format, args...), why)
}

func (a *mcpAgent) resource(uri string) string {
	a.t.Helper()
	result, err := a.ReadResource(a.t.Context(), &sdk.ReadResourceParams{URI: uri})
	noError(a.t, err)
	return theOnly(a.t, result.Contents).Text
}

// wantNowhere requires that no table of the database, the server's log and none of some texts hold a secret.
func (p *project) wantNowhere(secret string, texts ...string) {
	p.t.Helper()
	for _, text := range append(texts, p.server.log()) {
		wantTrue(p.t, "the secret is not in: "+text[:min(len(text), 2000)], !strings.Contains(text, secret))
	}
	conn := p.server.sql(p.t)
	rows, err := conn.Query(p.t.Context(), `SELECT format('SELECT count(*) FROM %I.%I WHERE position(convert_to($1, ''UTF8'') IN %s) > 0', table_schema, table_name,
		format(CASE data_type WHEN 'bytea' THEN '%I' ELSE 'convert_to(%I::text, ''UTF8'')' END, column_name))
		FROM information_schema.columns WHERE table_schema = 'public' AND data_type IN ('bytea', 'text', 'json', 'jsonb')`)
	noError(p.t, err)
	searches, err := pgx.CollectRows(rows, pgx.RowTo[string])
	noError(p.t, err)
	wantTrue(p.t, "there are columns to search", len(searches) > 0)
	for _, search := range searches {
		var found int
		noError(p.t, conn.QueryRow(p.t.Context(), search, secret).Scan(&found))
		wantEqual(p.t, search, found, 0)
	}
}
