package bench_test

import (
	"fmt"
	"os/exec"
	"slices"
	"testing"
	"time"

	. "assent/e2e/harness"
	agents "assent/internal/cli/hook"
)

// BenchmarkHook times an allowed call as a whole process, in turn with curl: in a new run, and late in one under an effect rule.
func BenchmarkHook(b *testing.B) {
	b.Run("new-run", func(b *testing.B) { timeHook(b, NewProject(b), 1) })
	b.Run("after-1000-under-a-rule", func(b *testing.B) {
		p := NewProject(b)
		p.SetProduction(`effect_rules: [{name: secrets, expr: 'earlier.exists(e, e.target.startsWith("secrets/"))', then: deny}]`)
		timeHook(b, p, 1000)
	})
}

func timeHook(b *testing.B, p *Project, before int) {
	const rounds = 201
	a := p.Hooked(agents.Claude, StarterContract(p))
	for i := range before {
		a.Shell(fmt.Sprintf("go test ./package%d/...", i)).Passes()
	}
	var ours, curls []time.Duration
	for range rounds {
		a.Calls++
		call := a.Payload("PreToolUse", `"tool_name": "Bash", "tool_input": {"command": "go test ./..."}`)
		curls = append(curls, TimedIn(b, a.Dir, exec.Command("curl", "--silent", "--fail", "--noproxy", "*", p.Server.URL+"/healthz")))
		ours = append(ours, TimedIn(b, a.Dir, a.Command(call)))
	}
	a.Shell("go test ./...").Passes()
	slices.Sort(ours)
	slices.Sort(curls)
	ratio := float64(ours[rounds/2]) / float64(curls[rounds/2])
	b.ReportMetric(float64(ours[rounds/2]), "ns/op")
	b.ReportMetric(ratio, "times-curl")
	if ratio >= 3 {
		b.Errorf("assent hook takes %v, which is %.1f times curl's %v; the goal is under 3", ours[rounds/2], ratio, curls[rounds/2])
	}
}
