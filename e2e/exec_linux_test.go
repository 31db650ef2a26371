package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestExecStopsWhatItsCommandStarted(t *testing.T) {
	s := newScripted(t)
	s.term.write("worker", "trap 'sleep 0.3; touch tidied; exit' TERM; echo $$ > pid; kill -TERM $1; for i in $(seq 100); do sleep 0.1; done")
	s.term.run(6, s.alone+execWrite+ownRun+`-- sh -c 'sh worker $PPID >/dev/null 2>&1; true'`)
	pid := strings.TrimSpace(s.term.run(0, "cat pid"))
	stat, err := os.ReadFile("/proc/" + pid + "/stat")
	wantTrue(t, "the worker has ended", err != nil || strings.Contains(string(stat), ") Z "))
	_, err = os.Stat(filepath.Join(s.term.dir, "tidied"))
	noError(t, err)
}
