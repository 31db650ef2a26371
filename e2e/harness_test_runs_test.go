package e2e

import (
	"bytes"
	"fmt"
	"net/http"
	"testing"

	"assent/internal/api"
	"assent/internal/evidence"
)

// testRun returns a command's run, whose reports are called report-1.xml and so on.
func testRun(exitCode int, reports ...[]byte) evidence.Run {
	run := evidence.Run{ExitCode: exitCode}
	for i, report := range reports {
		run.Files = append(run.Files, evidence.InMemory(fmt.Sprintf("report-%d.xml", i+1), report))
	}
	return run
}

func zipOf(t testing.TB, runs ...evidence.Run) []byte {
	t.Helper()
	var packed bytes.Buffer
	noError(t, evidence.WriteRuns(&packed, runs...))
	return packed.Bytes()
}

// uploadRuns posts some runs in one call.
func (c *caller) uploadRuns(candidate api.Candidate, runs ...evidence.Run) reply[api.List[api.Evidence]] {
	c.t.Helper()
	return send[api.List[api.Evidence]](c, http.MethodPost, "/candidates/"+candidate.ID+"/test-runs", "application/zip", zipOf(c.t, runs...))
}
