package cli_test

import (
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	. "assent/e2e/harness"
	"assent/internal/api"
)

func TestMCPPostsAFolderOfResults(t *testing.T) {
	p := ParallelProject(t)
	candidate, term := p.Built(Promising("totals")), NewTerminal(t, "shop")
	term.Run(0, "mkdir -p results/unit; echo started >results/out.log")
	term.Write("results/unit/junit.xml", string(Passing("totals")))
	a := startMCP(term, p.Variables(p.Agent)...)

	result, err := a.CallTool(t.Context(), &sdk.CallToolParams{Name: "post_evidence", Arguments: map[string]string{"candidate": candidate.ID, "path": "results/"}})
	NoError(t, err)
	WantText(t, "the reply", result.Content[0].(*sdk.TextContent).Text, "Left out 1 file", "out.log")
	WantEqual(t, "the report", TheOnly(t, ListOf[api.Evidence](p.Admin, "/candidates/"+candidate.ID+"/evidence")).Name, "unit/junit.xml")
}
