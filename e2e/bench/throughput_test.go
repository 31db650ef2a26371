package bench_test

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/evidence"
	"assent/internal/model/reason"
)

// The shape of the load. Assent and its baseline take turns, so that whatever else the machine does hits both.
const (
	loadClients   = 8
	loadRounds    = 5
	loadRoundTime = 3 * time.Second
)

// rate has each client call as fast as it can, until the round is over or a call says that nothing is
// left to send. It returns the calls a second.
func rate(b *testing.B, call func() (sent bool, err error)) float64 {
	b.Helper()
	var clients sync.WaitGroup
	var calls atomic.Int64
	start := time.Now()
	for range loadClients {
		clients.Go(func() {
			for time.Since(start) < loadRoundTime {
				sent, err := call()
				if err != nil {
					b.Error(err)
				}
				if !sent || err != nil {
					return
				}
				calls.Add(1)
			}
		})
	}
	clients.Wait()
	if b.Failed() {
		b.FailNow()
	}
	return float64(calls.Load()) / time.Since(start).Seconds()
}

// compareRates reports the median round, and fails if it is under the goal.
func compareRates(b *testing.B, baselineName string, goal float64, baseline, ours func() float64) {
	b.Helper()
	type round struct{ theirs, ours float64 }
	rounds := make([]round, loadRounds)
	for i := range rounds {
		rounds[i] = round{baseline(), ours()}
	}
	slices.SortFunc(rounds, func(x, y round) int { return int(1e6 * (x.ours/x.theirs - y.ours/y.theirs)) })
	middle := rounds[loadRounds/2]
	b.Logf("a second, of %s and of Assent, in each round: %.0f", baselineName, rounds) // a benchmark that fails prints no metrics
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(middle.ours, "requests/s")
	b.ReportMetric(middle.theirs, baselineName+"/s")
	b.ReportMetric(middle.ours/middle.theirs, "times-"+baselineName)
	if middle.ours < goal*middle.theirs {
		b.Errorf("%.0f requests a second are %.3f times the %.0f of %s, and the goal is %g", middle.ours, middle.ours/middle.theirs, middle.theirs, baselineName, goal)
	}
}

// casesOf returns a contract's ids, and so many cases for the check of each.
func casesOf(obligations, each int) (ids, cases []string) {
	for i := range obligations {
		ids = append(ids, fmt.Sprintf("promise-%04d", i))
		for n := range each {
			cases = append(cases, fmt.Sprintf("%s.case_%d", ids[i], n))
		}
	}
	return ids, cases
}

// BenchmarkGateOverHTTP asks about 40 candidates in turn, each of which lacks only an approval: first
// before their releases were asked for, and then while all 40 are held. A held one also has its transition
// and its last decision read, which OPA has no part in, so its goal is lower.
func BenchmarkGateOverHTTP(b *testing.B) {
	s := StartPrivateServer(b, "--rate-limit", "1000000")
	p := s.NewProject(b)
	ids, cases := casesOf(100, 5)
	agreed := p.Agree(Orders, Promising(ids...))
	candidates := make([]api.Candidate, 40)
	for i := range candidates {
		candidates[i] = p.Passed(p.Submit(Orders), cases...)
	}
	opa := startOPA(b, agreed, cases, candidates)
	measure := func(b *testing.B, goal float64) {
		calls := Pluck(candidates, func(c api.Candidate) LoadCall {
			WantEqual(b, "the checks", len(p.CI.Gate(c, Production).Held(reason.ApprovalRequired).Checks), len(ids))
			return sameEachTime(p.CI.LoadCall(http.MethodGet, "/candidates/"+c.ID+"/gate?environment="+Production, nil), b)
		})
		compareRates(b, "OPA", goal, func() float64 { return rate(b, inTurn(opa)) }, func() float64 { return rate(b, inTurn(calls)) })
		wantUnder(s, b, 150)
	}
	b.Run("unasked", func(b *testing.B) { measure(b, 5) })
	for _, c := range candidates {
		p.CI.Request(c, Production).Held(reason.ApprovalRequired)
	}
	b.Run("held", func(b *testing.B) { measure(b, 2.5) })
}

// BenchmarkUploads posts reports of 20 cases, each the first of its revision and like no other file.
// The goal is for checks of five cases, as in the gate's benchmark. A check for each case makes five
// times the results, and is measured for comparison.
func BenchmarkUploads(b *testing.B) {
	b.Run("checks=4", func(b *testing.B) { benchmarkUploads(b, 4, 0.04) })
	b.Run("checks=20", func(b *testing.B) { benchmarkUploads(b, 20, 0) })
}

func benchmarkUploads(b *testing.B, checks int, goal float64) {
	s := StartPrivateServer(b, "--rate-limit", "1000000")
	p := s.NewProject(b)
	ids, cases := casesOf(checks, 20/checks)
	p.Agree(Orders, Promising(ids...))
	inserts := preparePgbench(b, s)
	posted := 0
	compareRates(b, "pgbench", goal, inserts, func() float64 {
		calls := make([]LoadCall, 3000)
		inParallel(len(calls), func(i int) {
			calls[i] = p.CI.LoadCall(http.MethodPost, "/candidates/"+p.Submit(Orders).ID+"/evidence", Passing(cases...))
			calls[i].Status = http.StatusCreated
		})
		var next atomic.Int64
		defer func() { posted += min(int(next.Load()), len(calls)) }()
		return rate(b, func() (bool, error) {
			if i := int(next.Add(1)); i <= len(calls) {
				return true, calls[i-1].Send()
			}
			return false, nil
		})
	})
	stored := ColumnOf[int](b, s.SQL(b), fmt.Sprintf(`SELECT count(*) FROM whole_readings, jsonb_array_elements(record -> 'results') r WHERE r ->> 'verdict' = '%s'`, evidence.Satisfies))
	WantEqual(b, "the results that were stored", stored[0], posted*len(ids))
	wantUnder(s, b, 150)
}

func inParallel(n int, each func(i int)) {
	var clients sync.WaitGroup
	for first := range loadClients {
		clients.Go(func() {
			for i := first; i < n; i += loadClients {
				each(i)
			}
		})
	}
	clients.Wait()
}

func inTurn(calls []LoadCall) func() (bool, error) {
	var next atomic.Int64
	return func() (bool, error) { return true, calls[int(next.Add(1))%len(calls)].Send() }
}
