package cli_test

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

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/model/record"
)

// scripted is an agent's terminal, in a project with OrdinaryEffects.
type scripted struct {
	*Project
	term *Terminal
	// alone starts a command line that has no run, and inRun one that has.
	alone, inRun string
}

func newScripted(t *testing.T) scripted {
	p := ParallelProject(t)
	run := p.Running(OrdinaryEffects())
	return scripted{Project: p, term: NewTerminal(t, "shop"), alone: p.Exported(p.Agent), inRun: p.Exported(p.Agent, "ASSENT_RUN="+run.ID)}
}

func (s scripted) effects() []api.Effect { return ListOf[api.Effect](s.Agent, "/effects") }

func (s scripted) lastEffect() api.Effect { return s.effects()[0] }

func (s scripted) runOf(e api.Effect) record.RunStatus {
	return s.Agent.ReadRun(api.Run{RunSummary: api.RunSummary{ID: e.Run}}).Status
}

func (s scripted) review(e api.Effect) api.Transition {
	return Get[api.Transition](s.Reviewer, "/transitions/"+e.Transition).OK()
}

// wantNotRun is for a command that would touch the file "ran".
func (s scripted) wantNotRun() {
	s.T.Helper()
	_, err := os.Stat(filepath.Join(s.term.Dir, "ran"))
	WantTrue(s.T, "the command did not run", errors.Is(err, fs.ErrNotExist))
}

func TestExecRunsExactlyItsArguments(t *testing.T) {
	s := newScripted(t)
	command := []string{"printf", "[%s]", "$(touch ran); *", "", "--wait", "--", "a,b", ` "x"\, `, "two\nlines"}
	said := s.term.Run(0, s.alone+ExecWrite+OwnRun+"-- "+strings.Join(Pluck(command, Quoted), " "))
	WantEqual(t, "the output", said, "["+strings.Join(command[2:], "][")+"]")
	s.wantNotRun()

	var shown struct{ Command []string }
	done := s.lastEffect()
	NoError(t, json.Unmarshal(done.Parameters, &shown))
	WantList(t, "the recorded command", shown.Command, command...)
	WantEqual(t, "the effect", done.Status, record.EffectConfirmed)
	WantEqual(t, "its run", s.runOf(done), record.RunComplete)
	WantEqual(t, "piped input", s.term.Run(0, s.inRun+"echo rows | "+ExecWrite+"-- cat"), "rows\n")
}

func TestExecRunsNothingThatIsRefused(t *testing.T) {
	s := newScripted(t)
	WantText(t, "the denial", s.term.Run(2, s.alone+"assent exec --operation write --target account/ours/secrets "+OwnRun+"-- touch ran"), "denied", "/effects/")
	WantEqual(t, "its run", s.runOf(s.lastEffect()), record.RunCancelled)

	for line, why := range map[string]string{
		s.alone + ExecWrite + "-- touch ran":                            "No run is named",
		s.inRun + ExecWrite + OwnRun + "-- touch ran":                   "its own terms",
		s.inRun + ExecWrite + "-- 'touch ran'":                          "No shell reads the command",
		s.inRun + ExecWrite:                                             "<command>",
		s.inRun + ExecWrite + `-- touch ran "$(printf '\351')"`:         "not UTF-8",
		s.inRun + ExecWrite + "--undoes some-effect -- touch ran":       "--post-state-file",
		s.inRun + ExecWrite + "--post-state-file . -- touch ran":        "there already",
		s.inRun + "assent exec --operation write --target '' touch ran": "the value is empty",
	} {
		WantText(t, "the refusal", s.term.Run(1, line), why)
	}
	WantEqual(t, "the effects that were asked for", len(s.effects()), 1)
	s.wantNotRun()
}

func TestExecWaitsForAnApproval(t *testing.T) {
	s := newScripted(t)
	waiting := s.term.Start(s.inRun + ExecMigrate + "-- touch ran")
	waiting.Await("Waiting up to")
	s.Reviewer.Reject(s.review(s.lastEffect())).OK()
	WantText(t, "the rejection", waiting.Exits(2), "did not run")
	s.wantNotRun()

	const migrate = ExecMigrate + "--no-wait -- echo migrated"
	WantText(t, "the hold", s.term.Run(3, s.inRun+migrate), "/transitions/")
	held := s.lastEffect()
	waiting = s.term.Start(s.inRun + ExecMigrate + "--json -- echo migrated")
	waiting.Await("Waiting up to")
	s.Reviewer.Approve(s.review(held)).OK()
	WantText(t, "the output", waiting.Exits(0), "migrated\n", `"status":"confirmed"`, held.ID)

	s.term.Run(3, s.inRun+migrate) // the approval was good once
	s.Reviewer.Approve(s.review(s.lastEffect())).OK()
	s.term.Run(3, s.inRun+ExecMigrate+"--no-wait -- touch ran")
	s.wantNotRun()
	WantEqual(t, "the approved command's output", s.term.Run(0, s.inRun+migrate), "migrated\n")
}

func TestExecWithdrawsWhatItStopsWaitingFor(t *testing.T) {
	s := newScripted(t)
	s.term.Run(3, s.alone+ExecMigrate+OwnRun+"--wait 1s -- touch ran")
	WantEqual(t, "the effect, after the wait", s.lastEffect().Status, record.EffectEnded)

	waiting := s.term.Start(s.alone + "exec " + ExecMigrate + OwnRun + "-- touch ran")
	waiting.Await("Waiting up to")
	NoError(t, waiting.Command.Process.Signal(syscall.SIGTERM))
	WantText(t, "the interruption", waiting.Exits(4), "did not run")
	WantEqual(t, "the effect, after an interruption", s.lastEffect().Status, record.EffectEnded)
	s.wantNotRun()
}

func TestExecTellsFailureFromDoubt(t *testing.T) {
	s := newScripted(t)
	WantText(t, "the failure", s.term.Run(5, s.alone+ExecWrite+OwnRun+"-- sh -c 'exit 2'"), "code 2")
	WantEqual(t, "the effect", s.lastEffect().Status, record.EffectFailed)
	WantEqual(t, "its run", s.runOf(s.lastEffect()), record.RunFailed)

	for name, rest := range map[string]string{
		"killed":        `-- sh -c 'kill -KILL $$'`,
		"wrapped":       `-- sh -c 'exit 137'`,
		"too-slow":      `--time-limit 1s -- sleep 60`,
		"signalled":     `-- sh -c 'trap "exit 0" TERM; kill -TERM $PPID; while :; do sleep 0.1; done'`,
		"without-state": `--post-state-file state -- true`,
	} {
		call := s.alone + "assent exec --operation write --target account/ours/" + name + " " + OwnRun
		WantText(t, name, s.term.Run(6, call+rest), "in doubt")
		doubted := s.lastEffect()
		WantEqual(t, name+": the outcome", TheOnly(t, doubted.Observations).Outcome, record.SeenUncertain)
		WantEqual(t, name+": its run", s.runOf(doubted), record.RunReconciling)
		s.term.Run(2, call+"-- touch ran")
		outcome, ending := record.SeenFailed, record.RunFailed
		if name == "without-state" {
			outcome, ending = record.SeenConfirmed, record.RunComplete
		}
		s.Reviewer.ObserveEffect(doubted, outcome, "").OK()
		WantEqual(t, name+": its run, once reconciled", s.runOf(doubted), ending)
	}
	s.wantNotRun()
}

// losingRepliesTo returns a variable that names a proxy. It passes every request on, and drops the replies of one route.
func (s scripted) losingRepliesTo(route string) string {
	door := FlakyProxy(s.T, s.Server, func(r *http.Request) ProxyAction {
		if strings.HasSuffix(r.URL.Path, route) {
			return ReplyLost
		}
		return Answered
	}, func(int) {})
	return "ASSENT_URL=" + door.URL + " "
}

func TestExecRunsNothingOnALostReply(t *testing.T) {
	s := newScripted(t)
	said := s.term.Run(4, s.inRun+s.losingRepliesTo("/dispatch")+ExecWrite+"--json -- touch ran")
	WantTrue(t, "it says so, and prints no nonce: "+said, strings.Contains(said, "did not run") && !strings.Contains(said, `"nonce"`))
	WantEqual(t, "the effect", s.lastEffect().Status, record.EffectDispatched)
	s.wantNotRun()

	said = s.term.Run(6, s.inRun+s.losingRepliesTo("/observations")+"assent exec --operation write --target account/ours/other -- echo written")
	WantEqual(t, "the times that it ran", strings.Count(said, "written\n"), 1)
}

func TestAScriptStartsAndEndsARun(t *testing.T) {
	s := newScripted(t)
	start := s.alone + "ASSENT_RUN=$(assent run start " + OwnRun + "); export ASSENT_RUN; "
	said := s.term.Run(0, start+ExecWrite+`--pre-state rows-1 -- sh -c 'echo $ASSENT_EFFECT > first'; `+
		ExecWrite+`--undoes "$(cat first)" --post-state-file state -- sh -c 'echo rows-1 > state'; assent run complete`)
	WantText(t, "the end", said, "The run is complete.")
	undone := s.effects()
	WantEqual(t, "what the compensation undoes", undone[0].Undoes, undone[1].ID)
	WantEqual(t, "the state that it left", TheOnly(t, undone[0].Observations).PostState, "rows-1")

	WantText(t, "a failure", s.term.Run(0, start+"assent run fail --comment 'No backup.'"), "The run is failed.")
	WantText(t, "a cancelled parent", s.term.Run(2, start+`child=$(assent run start --parent "$ASSENT_RUN"); assent run cancel; `+ExecWrite+`--run "$child" -- touch ran`), "The run is cancelled.")
	s.term.Run(6, s.inRun+ExecWrite+"-- sh -c 'exit 124'")
	WantText(t, "a run with a doubt", s.term.Run(1, s.inRun+"assent run complete"), "doubt")
	WantText(t, "no run", s.term.Run(1, s.alone+"assent run complete"), "No run is named")
	s.wantNotRun()
}

func TestExecRecordsNoSecret(t *testing.T) {
	s := newScripted(t)
	secret := "made-up-" + rand.Text()
	with := s.inRun + "export ASSENT_SECRETS=SEED SEED=" + secret + "; "
	use := with + ExecMigrate + `--json --no-wait --pre-state "was $SEED" --post-state-file state -- sh -c 'echo "$1 $2" > state' sh "$SEED" "$ASSENT_TOKEN"`
	said := s.term.Run(3, use)
	s.Reviewer.Approve(s.review(s.lastEffect())).OK()
	said += s.term.Run(0, use)
	WantEqual(t, "what the command got", s.term.Run(0, "cat state"), secret+" "+s.Agent.Token+"\n")
	WantText(t, "the parameters", string(s.lastEffect().Parameters), `"${SEED}","${ASSENT_TOKEN}"`)

	inTarget := s.term.Run(1, with+`assent exec --operation write --target "account/ours/$SEED" -- true`)
	WantText(t, "the refusal", inTarget, "holds a secret", "${SEED}")
	said += inTarget + s.term.Run(1, with+ExecWrite+`-- "$SEED"`) + s.term.Run(1, with+ExecWrite+`--cost "$SEED" -- true`) +
		s.term.Run(0, with+`assent run start --purpose "$SEED" `+OwnRun) + s.term.Run(0, with+`assent run fail --comment "$SEED"`)
	s.WantNowhere(secret, said)
	s.WantNowhere(s.Agent.Token, said)
}

func TestExecLetsACommandOutlastItsObservation(t *testing.T) {
	s := newScripted(t)
	s.SetProduction("observe_within: 1s")
	slow := s.term.Start(s.inRun + ExecWrite + `-- sh -c 'for i in $(seq 600); do [ -e go ] && break; sleep 0.1; done; echo finished'`)
	slow.Await("still running")
	s.term.Write("go", "")
	WantText(t, "the end", slow.Exits(6), "finished\n", "observe_within", "exited with code 0", "reconcile")
	s.Reviewer.ObserveEffect(s.lastEffect(), record.SeenConfirmed, "").Is(record.EffectConfirmed)
}
