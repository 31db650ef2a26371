package e2e

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"assent/internal/api"
	"assent/internal/model/record"
)

// Under ordinaryEffects the first is allowed, and the second is held.
const (
	execWrite   = "assent exec --operation write --target account/ours/list "
	execMigrate = "assent exec --operation migrate --target db/orders "
	ownRun      = "--contract " + orders + " --environment " + production + " "
)

// scripted is an agent's terminal, in a project with ordinaryEffects.
type scripted struct {
	*project
	term *terminal
	// alone starts a command line that has no run, and inRun one that has.
	alone, inRun string
}

func newScripted(t *testing.T) scripted {
	p := parallelProject(t)
	run := p.running(ordinaryEffects())
	return scripted{project: p, term: newTerminal(t, "shop"), alone: p.exported(p.agent), inRun: p.exported(p.agent, "ASSENT_RUN="+run.ID)}
}

func (s scripted) effects() []api.Effect { return listOf[api.Effect](s.agent, "/effects") }

func (s scripted) lastEffect() api.Effect { return s.effects()[0] }

func (s scripted) runOf(e api.Effect) record.RunStatus {
	return s.agent.readRun(api.Run{RunSummary: api.RunSummary{ID: e.Run}}).Status
}

func (s scripted) review(e api.Effect) api.Transition {
	return get[api.Transition](s.reviewer, "/transitions/"+e.Transition).ok()
}

// wantNotRun is for a command that would touch the file "ran".
func (s scripted) wantNotRun() {
	s.t.Helper()
	_, err := os.Stat(filepath.Join(s.term.dir, "ran"))
	wantTrue(s.t, "the command did not run", errors.Is(err, fs.ErrNotExist))
}

func TestExecRunsExactlyItsArguments(t *testing.T) {
	s := newScripted(t)
	command := []string{"printf", "[%s]", "$(touch ran); *", "", "--wait", "--", "a,b", ` "x"\, `, "two\nlines"}
	said := s.term.run(0, s.alone+execWrite+ownRun+"-- "+strings.Join(pluck(command, quoted), " "))
	wantEqual(t, "the output", said, "["+strings.Join(command[2:], "][")+"]")
	s.wantNotRun()

	var shown struct{ Command []string }
	done := s.lastEffect()
	noError(t, json.Unmarshal(done.Parameters, &shown))
	wantList(t, "the recorded command", shown.Command, command...)
	wantEqual(t, "the effect", done.Status, record.EffectConfirmed)
	wantEqual(t, "its run", s.runOf(done), record.RunComplete)
	wantEqual(t, "piped input", s.term.run(0, s.inRun+"echo rows | "+execWrite+"-- cat"), "rows\n")
}

func TestExecRunsNothingThatIsRefused(t *testing.T) {
	s := newScripted(t)
	wantText(t, "the denial", s.term.run(2, s.alone+"assent exec --operation write --target account/ours/secrets "+ownRun+"-- touch ran"), "denied", "/effects/")
	wantEqual(t, "its run", s.runOf(s.lastEffect()), record.RunCancelled)

	for line, why := range map[string]string{
		s.alone + execWrite + "-- touch ran":                            "No run is named",
		s.inRun + execWrite + ownRun + "-- touch ran":                   "its own terms",
		s.inRun + execWrite + "-- 'touch ran'":                          "No shell reads the command",
		s.inRun + execWrite:                                             "<command>",
		s.inRun + execWrite + `-- touch ran "$(printf '\351')"`:         "not UTF-8",
		s.inRun + execWrite + "--undoes some-effect -- touch ran":       "--post-state-file",
		s.inRun + execWrite + "--post-state-file . -- touch ran":        "there already",
		s.inRun + "assent exec --operation write --target '' touch ran": "the value is empty",
	} {
		wantText(t, "the refusal", s.term.run(1, line), why)
	}
	wantEqual(t, "the effects that were asked for", len(s.effects()), 1)
	s.wantNotRun()
}

func TestExecWaitsForAnApproval(t *testing.T) {
	s := newScripted(t)
	waiting := s.term.start(s.inRun + execMigrate + "-- touch ran")
	waiting.await("Waiting up to")
	s.reviewer.reject(s.review(s.lastEffect())).ok()
	wantText(t, "the rejection", waiting.exits(2), "did not run")
	s.wantNotRun()

	const migrate = execMigrate + "--no-wait -- echo migrated"
	wantText(t, "the hold", s.term.run(3, s.inRun+migrate), "/transitions/")
	held := s.lastEffect()
	waiting = s.term.start(s.inRun + execMigrate + "--json -- echo migrated")
	waiting.await("Waiting up to")
	s.reviewer.approve(s.review(held)).ok()
	wantText(t, "the output", waiting.exits(0), "migrated\n", `"status":"confirmed"`, held.ID)

	s.term.run(3, s.inRun+migrate) // the approval was good once
	s.reviewer.approve(s.review(s.lastEffect())).ok()
	s.term.run(3, s.inRun+execMigrate+"--no-wait -- touch ran")
	s.wantNotRun()
	wantEqual(t, "the approved command's output", s.term.run(0, s.inRun+migrate), "migrated\n")
}

func TestExecWithdrawsWhatItStopsWaitingFor(t *testing.T) {
	s := newScripted(t)
	s.term.run(3, s.alone+execMigrate+ownRun+"--wait 1s -- touch ran")
	wantEqual(t, "the effect, after the wait", s.lastEffect().Status, record.EffectEnded)

	waiting := s.term.start(s.alone + "exec " + execMigrate + ownRun + "-- touch ran")
	waiting.await("Waiting up to")
	noError(t, waiting.command.Process.Signal(syscall.SIGTERM))
	wantText(t, "the interruption", waiting.exits(4), "did not run")
	wantEqual(t, "the effect, after an interruption", s.lastEffect().Status, record.EffectEnded)
	s.wantNotRun()
}

func TestExecTellsFailureFromDoubt(t *testing.T) {
	s := newScripted(t)
	wantText(t, "the failure", s.term.run(5, s.alone+execWrite+ownRun+"-- sh -c 'exit 2'"), "code 2")
	wantEqual(t, "the effect", s.lastEffect().Status, record.EffectFailed)
	wantEqual(t, "its run", s.runOf(s.lastEffect()), record.RunFailed)

	for name, rest := range map[string]string{
		"killed":        `-- sh -c 'kill -KILL $$'`,
		"wrapped":       `-- sh -c 'exit 137'`,
		"too-slow":      `--time-limit 1s -- sleep 60`,
		"signalled":     `-- sh -c 'trap "exit 0" TERM; kill -TERM $PPID; while :; do sleep 0.1; done'`,
		"without-state": `--post-state-file state -- true`,
	} {
		call := s.alone + "assent exec --operation write --target account/ours/" + name + " " + ownRun
		wantText(t, name, s.term.run(6, call+rest), "in doubt")
		doubted := s.lastEffect()
		wantEqual(t, name+": the outcome", theOnly(t, doubted.Observations).Outcome, record.SeenUncertain)
		wantEqual(t, name+": its run", s.runOf(doubted), record.RunReconciling)
		s.term.run(2, call+"-- touch ran")
	}
	s.wantNotRun()
}

// losingRepliesTo returns a variable that names a proxy. It passes every request on, and drops the replies of one route.
func (s scripted) losingRepliesTo(route string) string {
	door := flakyDoor(s.t, s.server, func(r *http.Request) fate {
		if strings.HasSuffix(r.URL.Path, route) {
			return replyLost
		}
		return answered
	}, func(int) {})
	return "ASSENT_URL=" + door.url + " "
}

func TestExecRunsNothingOnALostReply(t *testing.T) {
	s := newScripted(t)
	said := s.term.run(4, s.inRun+s.losingRepliesTo("/dispatch")+execWrite+"--json -- touch ran")
	wantTrue(t, "it says so, and prints no nonce: "+said, strings.Contains(said, "did not run") && !strings.Contains(said, `"nonce"`))
	wantEqual(t, "the effect", s.lastEffect().Status, record.EffectDispatched)
	s.wantNotRun()

	said = s.term.run(6, s.inRun+s.losingRepliesTo("/observations")+"assent exec --operation write --target account/ours/other -- echo written")
	wantEqual(t, "the times that it ran", strings.Count(said, "written\n"), 1)
}

func TestAScriptStartsAndEndsARun(t *testing.T) {
	s := newScripted(t)
	start := s.alone + "ASSENT_RUN=$(assent run start " + ownRun + "); export ASSENT_RUN; "
	said := s.term.run(0, start+execWrite+`--pre-state rows-1 -- sh -c 'echo $ASSENT_EFFECT > first'; `+
		execWrite+`--undoes "$(cat first)" --post-state-file state -- sh -c 'echo rows-1 > state'; assent run complete`)
	wantText(t, "the end", said, "The run is complete.")
	undone := s.effects()
	wantEqual(t, "what the compensation undoes", undone[0].Undoes, undone[1].ID)
	wantEqual(t, "the state that it left", theOnly(t, undone[0].Observations).PostState, "rows-1")

	wantText(t, "a failure", s.term.run(0, start+"assent run fail --comment 'No backup.'"), "The run is failed.")
	wantText(t, "a cancelled parent", s.term.run(2, start+`child=$(assent run start --parent "$ASSENT_RUN"); assent run cancel; `+execWrite+`--run "$child" -- touch ran`), "The run is cancelled.")
	s.term.run(6, s.inRun+execWrite+"-- sh -c 'exit 124'")
	wantText(t, "a run with a doubt", s.term.run(1, s.inRun+"assent run complete"), "doubt")
	wantText(t, "no run", s.term.run(1, s.alone+"assent run complete"), "No run is named")
	s.wantNotRun()
}

func TestExecRecordsNoSecret(t *testing.T) {
	s := newScripted(t)
	secret := "made-up-" + rand.Text()
	with := s.inRun + "export ASSENT_SECRETS=SEED SEED=" + secret + "; "
	use := with + execMigrate + `--json --no-wait --pre-state "was $SEED" --post-state-file state -- sh -c 'echo "$1 $2" > state' sh "$SEED" "$ASSENT_TOKEN"`
	said := s.term.run(3, use)
	s.reviewer.approve(s.review(s.lastEffect())).ok()
	said += s.term.run(0, use)
	wantEqual(t, "what the command got", s.term.run(0, "cat state"), secret+" "+s.agent.token+"\n")
	wantText(t, "the parameters", string(s.lastEffect().Parameters), `"${SEED}","${ASSENT_TOKEN}"`)

	inTarget := s.term.run(1, with+`assent exec --operation write --target "account/ours/$SEED" -- true`)
	wantText(t, "the refusal", inTarget, "holds a secret", "${SEED}")
	said += inTarget + s.term.run(1, with+execWrite+`-- "$SEED"`) + s.term.run(1, with+execWrite+`--cost "$SEED" -- true`) +
		s.term.run(0, with+`assent run start --purpose "$SEED" `+ownRun) + s.term.run(0, with+`assent run fail --comment "$SEED"`)
	s.wantNowhere(secret, said)
	s.wantNowhere(s.agent.token, said)
}

func TestExecLetsACommandOutlastItsObservation(t *testing.T) {
	s := newScripted(t)
	s.setProduction("observe_within: 1s")
	slow := s.term.start(s.inRun + execWrite + `-- sh -c 'for i in $(seq 200); do [ -e go ] && break; sleep 0.1; done; echo finished'`)
	slow.await("still running")
	s.term.write("go", "")
	wantText(t, "the end", slow.exits(6), "finished\n", "observe_within", "exited with code 0", "reconcile")
	s.reviewer.observeEffect(s.lastEffect(), record.SeenConfirmed, "").is(record.EffectConfirmed)
}
