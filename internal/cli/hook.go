package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/alecthomas/kong"

	"assent/internal/base/problem"
	"assent/internal/base/redact"
	"assent/internal/base/validate"
	"assent/internal/cli/client"
	"assent/internal/cli/git"
	"assent/internal/cli/hook"
)

const (
	// exitBlocked is the one code that makes every agent drop a call.
	exitBlocked = 2
	// hookTimeout is shorter than the agent's own, since an agent that times out allows the call.
	hookTimeout = 20 * time.Second
)

type hookCommand struct {
	Check   hookFlags      `cmd:"" default:"withargs" help:"Answer the hook's payload on standard input. This is what plain \"assent hook\" does."`
	Install installCommand `cmd:"" help:"Set up an agent in this checkout: its hook, MCP server and instructions."`
}

type hookFlags struct {
	Contract    string `env:"ASSENT_CONTRACT" placeholder:"KEY" help:"The contract that the agent works under. Each conversation gets a run of its own."`
	Environment string `env:"ASSENT_ENVIRONMENT" placeholder:"NAME" help:"The environment of that run."`
	InRun       string `name:"run" env:"ASSENT_RUN" placeholder:"ID" help:"A run that was started already, to use instead."`
	Project     string `group:"Server" env:"ASSENT_PROJECT" placeholder:"KEY" help:"The project's key. Unless given, the one in .assent/config.yaml."`
	Server
}

func (hookFlags) Help() string {
	return `Serves the hooks of Claude Code, Codex, Cursor, Gemini CLI and Copilot CLI. Before a tool call it asks the server, after an approved one it reports the outcome, and at a stop it names what is unmet. If it cannot get an answer it exits 2, which blocks a tool call; it never blocks a stop.

Example:

	assent hook --contract coding --environment staging < payload.json`
}

// isHookCall reports whether an agent is calling the hook. That bypasses the usual exit codes, since agents treat 1 as allow.
func isHookCall(args []string) bool {
	return len(args) > 0 && args[0] == "hook" && (len(args) == 1 || args[1] != "install") &&
		!slices.Contains(args, "--help") && !slices.Contains(args, "-h")
}

type hookCall struct {
	hookFlags
	payload hook.Payload
	place   hook.Place
	secrets redact.Secrets
}

// serveHook fails closed: every error, panic or timeout becomes the answer that is safe for the event.
func serveHook(ctx context.Context, args []string, console *Console) int {
	type result struct {
		reply hook.Reply
		err   error
	}
	ctx, cancel := context.WithTimeoutCause(ctx, hookTimeout, fmt.Errorf("no answer came in %v", hookTimeout))
	defer cancel()
	call, done := &hookCall{secrets: redact.From(os.Environ())}, make(chan result, 1)
	var event atomic.Pointer[hook.Event]
	event.Store(new(hook.Event))
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- result{err: fmt.Errorf("the hook failed: %v", cause)}
			}
		}()
		data, readErr := io.ReadAll(io.LimitReader(console.In, hook.MaxPayload+1))
		payload, err := hook.Parse(data)
		event.Store(&payload.Event)
		if err := cmp.Or(readErr, err); err != nil {
			done <- result{err: err}
			return
		}
		reply, err := call.answer(ctx, payload, args)
		done <- result{reply, err}
	}()
	var end result
	select {
	case end = <-done:
	case <-ctx.Done():
		end.err = context.Cause(ctx)
	}
	return call.finish(console, *event.Load(), end.reply, end.err)
}

func (c *hookCall) finish(console *Console, event hook.Event, reply hook.Reply, err error) int {
	code, blocks := exitOK, event.Phase() == hook.Before || event.Phase() == hook.Unknown
	if err != nil {
		why := c.secrets.Text(strings.TrimSpace(fmt.Sprint(err, " ", adviceOn(err))))
		reply = event.Pass()
		if blocks {
			why = "Assent could not check this call, so it is blocked: " + why
			code, reply = exitBlocked, event.Refuse(why)
		}
		console.note("assent: %s", why)
	}
	if err := cmp.Or(Reply(console, reply), console.failed); err != nil && blocks {
		console.note("assent: %v", err)
		return exitBlocked
	}
	return code
}

func (c *hookCall) answer(ctx context.Context, payload hook.Payload, args []string) (_ hook.Reply, err error) {
	c.payload = payload
	if len(args) > 0 && args[0] == "check" {
		args = args[1:]
	}
	// Build the parser for this command only, since every tool call pays for start-up.
	if _, err := kong.Must(&c.hookFlags, kong.NoDefaultHelp()).Parse(args); err != nil {
		return hook.Reply{}, err
	}
	c.place, err = payload.Place(cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), os.Getenv("CURSOR_PROJECT_DIR")), os.Getenv("HOME"))
	if err != nil {
		return hook.Reply{}, err
	}
	c.place.Logins = loginsFolder()
	switch payload.Event.Phase() {
	case hook.After:
		return payload.Event.Pass(), c.after(ctx)
	case hook.Stop:
		return c.stop(ctx)
	default:
		return c.before(ctx)
	}
}

// connect never falls back on a person's login: the agent would act as them, and they could not review it.
func (c *hookCall) connect() (*client.Client, error) {
	var config *git.Config
	if c.URL == "" || c.Project == "" {
		var err error
		if config, err = (&git.Checkout{Root: c.place.Root}).Config(); err != nil {
			return nil, inFile(git.ConfigPath, err)
		}
	}
	to, err := c.target(config, c.Project, "")
	if err := validate.First(err, validProject(to.project)); err != nil {
		return nil, err
	}
	if c.InRun == "" && (c.Contract == "" || c.Environment == "") {
		return nil, problem.New(problem.Invalid, "No contract and environment are named. Give the hook --contract and --environment, or set ASSENT_RUN.")
	}
	if c.InRun == "" && c.payload.Session() == "" {
		return nil, errors.New("the hook's payload has no session_id. The agents that the hook knows are " + hook.Known)
	}
	return to.withToken()
}
