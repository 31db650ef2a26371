package e2e

import (
	"strings"
	"syscall"
	"testing"

	"assent/internal/api"
	"assent/internal/evidence"
	"assent/internal/model/record"
)

func TestAStoppedTestRunIsCutShortEvenIfItExitsZero(t *testing.T) {
	c := newReportingCheckout(t)
	tests := `trap "exit 0" TERM; touch junit.xml; sleep 600 & echo started; wait`
	running := c.start("export " + strings.Join(c.p.variables(c.p.ci), " ") + "; exec assent test -- sh -c " + quoted(tests))
	running.await("started")
	noError(t, running.command.Process.Signal(syscall.SIGTERM))
	wantText(t, "what it said", running.exits(143), "Cut short", "143", "orders/totals: unresolved")
}

func TestMCPPostsByTheCommandLinesRules(t *testing.T) {
	c := newReportingCheckout(t)
	a := startMCP(c.terminal, c.p.variables(c.p.agent)...)
	commit := useTool[api.Candidate](a, "submit", `{}`)
	post := func(candidate, more string) api.Evidence {
		c.run(0, "touch junit.xml")
		return useTool[api.Evidence](a, "post_evidence", `{"candidate": %q, "path": "junit.xml"%s}`, candidate, more)
	}
	c.run(0, "touch -t 200101010000 junit.xml")
	a.refused("post_evidence", "junit.xml: This was written", `{"candidate": %q, "path": "junit.xml"}`, commit.ID)

	c.write("src/a.go", "2")
	first := post(commit.ID, "")
	wantEqual(t, "the snapshot's commit", record.SnapshotOf(first.Revision), commit.Revision)
	wantEqual(t, "its verdict", theOnly(t, first.Results).Verdict, evidence.Satisfies)
	c.write("src/a.go", "3")
	second := post(first.Candidate, `, "exit_code": 1`)
	wantTrue(t, "further work is another snapshot", second.Revision != first.Revision)
	wantEqual(t, "after a failing exit", theOnly(t, second.Results).Verdict, evidence.Unresolved)
	wantEqual(t, "the commit's evidence", len(listOf[api.Evidence](c.p.admin, "/candidates/"+commit.ID+"/evidence")), 0)
}
