package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"time"

	"assent/internal/api"
	"assent/internal/base/duration"
	"assent/internal/base/problem"
	"assent/internal/cli/client"
	"assent/internal/model/record"
)

type execCommand struct {
	Operation string   `required:"" type:"once" placeholder:"NAME" help:"What the command does, as the contract's effects name it."`
	Target    string   `required:"" type:"once" placeholder:"TEXT" help:"What it does that to."`
	Command   []string `arg:"" sep:"none" help:"After --, the program and its arguments."`

	PreState      string            `type:"once" placeholder:"TEXT" help:"The state in which the target is expected to be. An approval is bound to it."`
	PostStateFile string            `type:"once" placeholder:"FILE" help:"A new file, into which the command writes the target's new state."`
	Undoes        string            `type:"once" placeholder:"ID" help:"The effect that this one compensates. It needs --post-state-file."`
	Cost          float64           `placeholder:"N" help:"What it draws from the run's budget."`
	Wait          duration.Duration `default:"30m" help:"How long to wait for an approval."`
	NoWait        bool              `help:"Exit at once if it is held."`
	TimeLimit     duration.Duration `placeholder:"10m" help:"Stop the command after this long. Its outcome is then uncertain."`

	InRun string `name:"run" group:"Run" env:"ASSENT_RUN" placeholder:"ID" help:"The run, from \"assent run start\". Without one, the flags below start a run for this command alone."`
	Binding
	Remote
}

func (execCommand) Help() string {
	return `Asks whether the command may run, waits for any approval, runs it without a shell, and reports the outcome. Exits 0 if it succeeded. It did not run on 1 (a wrong call), 2 (denied), 3 (held) and 4 (no answer). It did run on 5 (it failed) and 6 (the outcome is in doubt).

Example:

	assent exec --contract cleanup --environment production --operation delete --target bucket/old -- rm -r old`
}

// execution is one command on its way from the request to the report.
type execution struct {
	*execCommand
	console *Console
	server  *client.Client
	program *program
	spec    api.EffectSpec
	run     string
	effect  *client.Reply[api.Effect] // the latest that is known
}

func (c *execCommand) Run(ctx context.Context, console *Console) (err error) {
	e := &execution{execCommand: c, console: console, run: c.InRun}
	if err := e.prepare(); err != nil {
		return err
	}
	if e.server, err = c.connect(ctx, console); err != nil {
		return err
	}
	// A signal ends the wait or the command, but never a dispatch or a report, which take ctx.
	interruptible, stop := signal.NotifyContext(ctx, stopSignals()...)
	defer stop()
	if e.run == "" {
		own := c.newRun()
		own.Single = true
		started, err := e.server.StartRun(interruptible, own)
		if err != nil {
			return err
		}
		e.run = started.Value.ID
	}
	if err = e.obtain(interruptible); err == nil {
		err = e.perform(ctx, interruptible)
	}
	if c.InRun == "" {
		e.endOwnRun(ctx, err)
	}
	if c.JSON && e.effect != nil {
		e.effect.Value.Nonce = ""          // the output may be a log
		_ = Reply(console, e.effect.Value) // it was read from JSON
		console.failed = nil               // exit 1 would say that the command did not run
	}
	return err
}

// prepare refuses all that is wrong with the call before anyone is asked.
func (e *execution) prepare() (err error) {
	secrets := e.console.secrets
	switch bound := e.Binding != (Binding{}); {
	case e.InRun == "" && !bound:
		return problem.New(problem.Invalid, `No run is named. Give --contract and --environment, or --release, or set ASSENT_RUN to the id that "assent run start" printed.`)
	case e.InRun != "" && bound:
		return problem.New(problem.Invalid, "A run is named, by --run or ASSENT_RUN, and it has its own terms. Leave out --contract, --environment and --release.")
	case e.Undoes != "" && e.PostStateFile == "":
		return problem.Field("--undoes", "this needs --post-state-file, since a compensation is judged by the state that it leaves")
	}
	if _, err := os.Lstat(e.PostStateFile); err == nil {
		return problem.Field("--post-state-file", "%s is there already, and an old state could pass for the new one. Remove it first", e.PostStateFile)
	}
	if err := secrets.Refuse("operation or target", e.Operation, e.Target); err != nil {
		return err
	}
	if e.program, err = findProgram(e.Command); err != nil {
		return err
	}
	e.spec = api.EffectSpec{Operation: e.Operation, Target: e.Target, PreState: secrets.Text(e.PreState), Parameters: e.program.parameters(secrets)}
	return nil
}

// obtain asks and waits. It returns nil only for an effect that may be dispatched.
func (e *execution) obtain(ctx context.Context) (err error) {
	if e.effect, err = e.server.RequestEffect(ctx, api.NewEffect{ByID: api.ByID{ID: e.run}, EffectSpec: e.spec, Cost: e.Cost, Undoes: e.Undoes}); err != nil {
		return err
	}
	if held := e.effect.Value; held.Status == record.EffectHeld {
		e.tell("Held", held.TransitionURL)
		if !e.NoWait && held.NoApprover == "" {
			e.console.note("Waiting up to %s for a verdict.", e.Wait)
			e.effect, err = client.Await(ctx, client.Wait[api.Effect]{
				Limit: time.Duration(e.Wait), Retryable: retryable,
				Poll: func() (*client.Reply[api.Effect], error) { return e.server.Effect(ctx, held.ID) },
				Done: func(now api.Effect) bool { return now.Status != record.EffectHeld },
			})
		}
	}
	switch {
	case ctx.Err() != nil:
		return problem.New(problem.Unavailable, "Interrupted. The command did not run.")
	case err != nil:
		return err
	}
	switch now := e.effect.Value; {
	case now.Status == record.EffectAllowed:
		return nil
	case now.Status == record.EffectHeld && e.InRun != "":
		e.console.note("Still held, so the command did not run. Call it again in the same run to go on waiting.")
		return exitError(exitHeld)
	case now.Status == record.EffectHeld:
		e.console.note(`Still held, so the command did not run, and the request is withdrawn. One in a run from "assent run start" would stay open.`)
		return exitError(exitHeld)
	case now.Ended != nil:
		e.console.note("The effect has ended, so the command did not run. %s Open %s", now.Ended.Comment, now.URL)
	default:
		e.tell("The command did not run, since the effect is "+words(now.Status), now.URL)
	}
	return exitError(exitRefused)
}

func (e *execution) tell(headline, page string) {
	e.console.note("%s: %s %s", headline, e.Operation, e.Target)
	for _, r := range e.effect.Value.Reasons {
		e.console.note("  %s %s", r.Message, r.Remedy)
	}
	e.console.note("Open %s", page)
}

// perform dispatches, runs and reports. The server compares the action that is sent, which is made from
// the very arguments that are run, with the one that was approved.
func (e *execution) perform(ctx, interruptible context.Context) error {
	allowed := e.effect.Value
	at := api.ByID{ID: allowed.ID}
	dispatched, err := e.server.Dispatch(ctx, api.NewDispatch{ByID: at, EffectSpec: e.spec, Nonce: allowed.Nonce})
	if err != nil {
		// Nothing is reported: another process with this token may be the one that dispatched it.
		e.console.note("assent: %v", err)
		e.console.note("The command did not run. If the dispatch was recorded all the same, the effect falls into doubt. Open %s", allowed.URL)
		if problem.Is(err, problem.Unavailable) {
			return exitError(exitNoAnswer)
		}
		return exitError(exitRefused)
	}
	e.effect = dispatched

	calm := e.warnWhenOverdue()
	seen := e.program.run(interruptible, e.console, time.Duration(e.TimeLimit), "ASSENT_RUN="+e.run, "ASSENT_EFFECT="+allowed.ID)
	calm()
	seen.ByID = at
	if seen.Outcome == record.SeenConfirmed && e.PostStateFile != "" {
		if seen.PostState, err = readState(e.PostStateFile); err != nil {
			seen.Outcome, seen.Comment = record.SeenUncertain, "The command succeeded, but its new state cannot be read: "+err.Error()
		}
	}
	seen.Comment, seen.PostState = e.console.secrets.Text(seen.Comment), e.console.secrets.Text(seen.PostState)
	return e.report(ctx, seen)
}

// warnWhenOverdue warns when the effect's outcome becomes overdue. The command is not killed, since stopping it
// half way could do harm. Both timestamps are the server's, so clock skew does not matter.
func (e *execution) warnWhenOverdue() (calm func()) {
	sent := e.effect.Value
	if sent.ObserveBy == nil || sent.Dispatched == nil {
		return func() {}
	}
	within := sent.ObserveBy.Sub(sent.Dispatched.At)
	timer := time.AfterFunc(within, func() {
		e.console.warn("The command is still running after %s, the policy's observe_within, so its effect is now in doubt. "+
			"It goes on. Nobody should reconcile the effect before it has ended.", duration.Duration(within))
	})
	return func() { timer.Stop() }
}

func (e *execution) report(ctx context.Context, seen api.NewObservation) error {
	page := e.effect.Value.URL
	observed, err := e.server.Observe(ctx, seen)
	if err != nil {
		e.console.note("assent: %v", err)
		e.console.note("%s That could not be recorded, so a verifier or a reviewer must reconcile the effect. Open %s", seen.Comment, page)
		return exitError(exitInDoubt)
	}
	e.effect = observed
	switch observed.Value.Status {
	case record.EffectConfirmed:
		return nil
	case record.EffectFailed:
		e.console.note("%s Open %s", seen.Comment, page)
		return exitError(exitFailed)
	default:
		e.console.note("%s The effect is in doubt until a verifier or a reviewer reconciles it. Open %s", seen.Comment, page)
		return exitError(exitInDoubt)
	}
}

// endOwnRun ends a run that was started for this command alone, unless it waits to be reconciled. The server ends it then.
func (e *execution) endOwnRun(ctx context.Context, result error) {
	end, why := e.server.CancelRun, "The command did not run."
	switch {
	case errors.Is(result, exitError(exitInDoubt)):
		return
	case errors.Is(result, exitError(exitFailed)):
		end, why = e.server.FailRun, "The command failed."
	case result == nil:
		end, why = e.server.CompleteRun, ""
	}
	if _, err := end(ctx, api.Comment{ByID: api.ByID{ID: e.run}, Comment: why}); err != nil {
		e.console.warn("The run %s was not ended. %v", e.run, err)
	}
}
