package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"assent/internal/api"
	"assent/internal/model/record"
)

func TestFaultRepliesAreLost(t *testing.T) {
	t.Parallel()
	t.Run("to a workload", func(t *testing.T) {
		t.Parallel()
		w, lost := newWorkload(t, shared), newLosses(t)
		lost.oneIn.Store(4)
		w.doors = []*server{flakyDoor(t, shared, func(r *http.Request) fate {
			switch {
			case !lost.next():
				return answered
			case lost.count.Load()%2 == 0:
				return cutOffSoon
			}
			return replyLost
		}, func(int) {})}
		w.endure(func(int) {})
		w.wantRetries()
	})
	t.Run("to the command line", func(t *testing.T) {
		p := parallelProject(t)
		var tried sync.Map
		door := flakyDoor(t, shared, func(r *http.Request) fate {
			if _, again := tried.LoadOrStore(r.Header.Get("Idempotency-Key"), true); again || r.Method != http.MethodPost {
				return answered
			}
			return replyLost
		}, func(int) {})
		commandsDoNothingTwice(t, p, door, func(commands func()) { commands() })
	})
	t.Run("while the first try is under way", retryMeetsItsFirstTry)
}

func TestFaultCommitsAreNotConfirmed(t *testing.T) {
	t.Parallel()
	lost := newLosses(t)
	s := startServer(t, "--database-url", losingCommits(t, shared.dataDir, lost)+"&pool_max_conns=6", "--no-jobs")

	t.Run("to a workload", func(t *testing.T) {
		w := newWorkload(t, s)
		w.calm = func() { lost.oneIn.Store(0) }
		defer w.calm()
		lost.oneIn.Store(4)
		w.endure(func(int) {})
		w.wantRetries()
	})
	t.Run("to the command line", func(t *testing.T) {
		// A repeat inserts nothing, so it gets through.
		commandsDoNothingTwice(t, s.newProject(t), s, func(commands func()) {
			lost.oneIn.Store(1)
			defer lost.oneIn.Store(0)
			commands()
		})
	})
}

// commandsDoNothingTwice runs a pipeline and an agent through a door at which the first try of each write goes unanswered.
func commandsDoNothingTwice(t *testing.T, p *project, door *server, whileLosing func(commands func())) {
	t.Helper()
	c := p.built(promising("totals").withEffects(ordinaryEffects()))
	run, term := p.agent.startRun(onOrders).ok(), newTerminal(t, "shop")
	term.write("junit.xml", string(passing("totals")))
	asCI, asAgent := p.exported(p.ci, "ASSENT_URL="+door.url), p.exported(p.agent, "ASSENT_URL="+door.url, "ASSENT_RUN="+run.ID)
	before := len(p.records())

	whileLosing(func() {
		term.run(0, asCI+"assent evidence add junit.xml --revision "+c.Revision)
		term.run(0, asCI+"assent gate --environment staging --revision "+c.Revision)
		wantText(t, "exec", term.run(4, asAgent+execWrite+"-- touch ran"), "no answer", "already dispatched", "did not run")
	})
	_, err := os.Stat(filepath.Join(term.dir, "ran"))
	wantTrue(t, "the command did not run", os.IsNotExist(err))
	made := map[record.Kind]int{}
	for _, rec := range p.records()[before:] {
		made[rec.Head().Kind]++
	}
	for _, kind := range []record.Kind{"evidence", "reading", "transition", "decision", "release", "effect", "dispatch"} {
		wantEqual(t, "new records of the kind "+string(kind), made[kind], 1)
	}
	p.verifyExits(0, p.audited("?files=true").data)
}

func retryMeetsItsFirstTry(t *testing.T) {
	p := parallelProject(t)
	c := p.tested(promising("totals"))
	locked := make(chan struct{})
	var tries atomic.Int64
	var toldToWait atomic.Bool
	door := flakyDoor(t, shared, func(r *http.Request) fate {
		if !strings.HasSuffix(r.URL.Path, "/transitions") || tries.Add(1) > 1 {
			return answered
		}
		<-locked
		return cutOffSoon
	}, func(status int) { toldToWait.CompareAndSwap(false, status == http.StatusConflict) })

	gate := newTerminal(t, "shop").start(p.exported(p.ci, "ASSENT_URL="+door.url) + "assent gate --environment staging --revision " + c.Revision)
	eventually(t, "the release is asked for", func() bool { return tries.Load() > 0 })
	lock := holdProject(p, shared.databaseURL())
	close(locked)
	eventually(t, "the retry is told to wait", toldToWait.Load)
	lock.remove()
	gate.exits(0)
	theOnly(t, listOf[api.TransitionSummary](p.ci, "/transitions"))
}
