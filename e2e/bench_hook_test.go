package e2e

import (
	"os/exec"
	"slices"
	"testing"
	"time"

	agents "assent/internal/cli/hook"
)

// BenchmarkHook times an allowed call as a whole process, in turn with curl, in a run that grows.
func BenchmarkHook(b *testing.B) {
	const rounds = 201
	p := newProject(b)
	a := p.hooked(agents.Claude, starterContract(p))
	first := a.shell("go test ./...")
	first.passes()
	var ours, curls []time.Duration
	for range rounds {
		curls = append(curls, timedIn(b, a.dir, exec.Command("curl", "--silent", "--fail", "--noproxy", "*", p.server.url+"/healthz")))
		ours = append(ours, timedIn(b, a.dir, a.command(first.call)))
	}
	a.shell("go test ./...").passes()
	slices.Sort(ours)
	slices.Sort(curls)
	ratio := float64(ours[rounds/2]) / float64(curls[rounds/2])
	b.ReportMetric(float64(ours[rounds/2]), "ns/op")
	b.ReportMetric(ratio, "times-curl")
	if ratio >= 3 {
		b.Errorf("assent hook takes %v, which is %.1f times curl's %v; the goal is under 3", ours[rounds/2], ratio, curls[rounds/2])
	}
}
