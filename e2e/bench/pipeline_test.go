package bench_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "assent/e2e/harness"
	"assent/internal/api"
)

// pipeline is a checkout whose contracts are all accepted, with a report that passes their checks.
type pipeline struct {
	*Project
	dir, url string
	cases    []string
	commits  int
}

// newPipeline has contracts of four checks each, and some specs beside them.
func newPipeline(p *Project, contracts, specs int) *pipeline {
	l := &pipeline{Project: p, dir: p.T.TempDir(), url: p.Server.URL}
	NoError(p.T, os.MkdirAll(filepath.Join(l.dir, ".assent", "contracts"), 0o777))
	for i := range contracts {
		key := fmt.Sprintf("c%03d", i)
		ids := []string{key + "-a", key + "-b", key + "-c", key + "-d"}
		p.Agree(key, Promising(ids...))
		l.write(".assent/contracts/"+key+".json", Promising(ids...).JSON())
		for _, id := range ids {
			l.cases = append(l.cases, id+".first", id+".second")
		}
	}
	for i := range specs {
		l.write(fmt.Sprintf(".assent/contracts/spec%d.md", i), []byte(OrdersSpec))
	}
	l.write(".gitignore", []byte("*.xml\n"))
	l.git("init", "--quiet", "--initial-branch=main")
	return l
}

func (l *pipeline) write(name string, data []byte) {
	NoError(l.T, os.WriteFile(filepath.Join(l.dir, name), data, 0o666))
}

func (l *pipeline) git(args ...string) {
	TimedIn(l.T, l.dir, exec.Command("git", append([]string{"-c", "user.name=A", "-c", "user.email=a@example.test"}, args...)...))
}

// assent returns what a command printed on its standard output.
func (l *pipeline) assent(want int, args ...string) []byte {
	l.T.Helper()
	var log strings.Builder
	command := AssentCommand(args...)
	command.Dir, command.Stderr = l.dir, &log
	command.Env = append(command.Env, "ASSENT_URL="+l.url, "ASSENT_PROJECT="+l.Key, "ASSENT_TOKEN="+l.CI.Token)
	out, err := command.Output()
	if got := ExitCodeOf(err); got != want {
		l.T.Fatalf("assent %v: exit code %d, want %d:\n%s%.2000s", args, got, want, &log, out)
	}
	return out
}

// push commits, tests and asks the gate. It returns the held release, and how long the two commands took.
func (l *pipeline) push() (held api.Transition, _ time.Duration) {
	l.commits++
	l.write("app.txt", fmt.Append(nil, l.commits))
	l.write("passed.xml", Passing(l.cases...))
	l.git("add", "--all")
	l.git("commit", "--quiet", "--message", "Change")
	start := time.Now()
	l.assent(0, "test", "--report", "junit.xml", "--", "cp", "passed.xml", "junit.xml")
	said := l.assent(3, "gate", "--environment", Production, "--json")
	took := time.Since(start)
	NoError(l.T, json.Unmarshal(said, &held))
	return held, took
}

func TestAPipelineMakesAsManyRequestsHoweverManyContractsThereAre(t *testing.T) {
	t.Parallel()
	s, counter := StartCountedServer(t)
	count := func(contracts, specs int) (requests, queries int64) {
		var seen atomic.Int64
		l := newPipeline(s.NewProject(t), contracts, specs)
		l.url = FlakyProxy(t, s, func(*http.Request) ProxyAction { return Answered }, func(int) { seen.Add(1) }).URL
		if first, _ := l.push(); specs == 0 { // which proposes the specs, whose checks would wait for a person
			l.Reviewer.Approve(first).Admitted()
		}
		seen.Store(0)
		queries = counter.During(func() {
			held, _ := l.push()
			WantEqual(t, "the checks that govern", len(held.Checks), 4*contracts+2*specs)
		})
		return seen.Load(), queries
	}
	few, fewQueries := count(1, 0)
	many, manyQueries := count(12, 0)
	WantTrue(t, "the proxy sees the requests", few > 0)
	WantEqual(t, "the requests with 12 standing contracts", many, few)
	WantEqual(t, "their queries", manyQueries, fewQueries)
	few, _ = count(1, 1)
	many, _ = count(1, 5)
	WantEqual(t, "the requests with five specs", many, few)
}

// BenchmarkPipeline times "assent test" and "assent gate" in two projects in turn, once their contracts stand.
func BenchmarkPipeline(b *testing.B) {
	const rounds = 9
	s := StartPrivateServer(b, "--rate-limit", "1000000")
	pipelines := []*pipeline{newPipeline(s.NewProject(b), 3, 0), newPipeline(s.NewProject(b), 300, 0)}
	times := make([][]time.Duration, len(pipelines))
	for round := range rounds + 1 {
		for i, l := range pipelines {
			held, took := l.push()
			l.Reviewer.Approve(held).Admitted()
			if round > 0 {
				times[i] = append(times[i], took)
			}
		}
	}
	small, large := slices.Sorted(slices.Values(times[0]))[rounds/2], slices.Sorted(slices.Values(times[1]))[rounds/2]
	ratio := float64(large) / float64(small)
	b.ReportMetric(float64(large), "ns/op")
	b.ReportMetric(ratio, "times-3-contracts")
	if ratio >= 3 {
		b.Errorf("with 300 contracts a pipeline takes %v, which is %.1f times the %v with 3; the goal is under 3", large, ratio, small)
	}
}
