// Package cli is the command line. It is a client of the JSON API and holds no rules: it reads
// files and the checkout, asks the server, prints the answer and turns it into an exit code.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"

	"github.com/alecthomas/kong"

	"assent/internal/base/problem"
	"assent/internal/base/redact"
)

// The exit codes.
const (
	exitOK        = 0
	exitWrongCall = 1
	exitRefused   = 2
	exitHeld      = 3
	exitNoAnswer  = 4
	exitFailed    = 5
	exitInDoubt   = 6
)

// exitError ends a command with a code, once all that there is to say was printed.
type exitError int

func (e exitError) Error() string { return fmt.Sprintf("exit code %d", int(e)) }

const description = `Assent gates releases on accepted commitments and evidence.

To begin, run "assent serve --local", and then "assent init" in your checkout.

Commands that talk to a server read ASSENT_URL, ASSENT_PROJECT and ASSENT_TOKEN (or ASSENT_TOKEN_FILE), and else .assent/config.yaml and your login.
"assent --version" prints the version.`

type commands struct {
	Init     initCommand      `cmd:"" help:"Set this checkout up: its project, its tokens and .assent/."`
	Login    loginCommand     `cmd:"" help:"Sign this command line in as you, through a browser."`
	Logout   logoutCommand    `cmd:"" help:"Sign this command line out."`
	Inbox    inboxCommand     `cmd:"" help:"List your work, in the requesters' words, with the next step of each."`
	Comment  commentCommand   `cmd:"" help:"Reply to a requester."`
	Question questionCommands `cmd:"" help:"Ask the requester, and wait for the answer."`
	Propose  proposeCommand   `cmd:"" help:"Propose a contract's next version, and write its file into the checkout."`
	Contract struct {
		Push pushCommand         `cmd:"" help:"Propose a file as a contract's next version."`
		Pull pullCommand         `cmd:"" help:"Write a contract's latest version into the checkout."`
		Wait contractWaitCommand `cmd:"" help:"Wait until a requester accepts or declines a contract."`
		Lint lintCommand         `cmd:"" help:"Check a contract's file, without a server."`
	} `cmd:"" help:"Work with contracts."`
	Submit   submitCommand `cmd:"" help:"Submit the checkout as a candidate, with its authors and claims."`
	Test     testCommand   `cmd:"" help:"Run tests, and post the reports that they write with their exit code."`
	Evidence struct {
		Add     addCommand     `cmd:"" help:"Post test reports or other evidence on the checkout's revision."`
		Inspect inspectCommand `cmd:"" help:"Show what an evidence file says, without a server."`
	} `cmd:"" help:"Work with evidence."`
	Report   reportCommand   `cmd:"" help:"Post which files the checkout's revision changes, and the digest of each check's inputs."`
	Scope    scopeCommand    `cmd:"" help:"Check that the checkout's changes stay in scope, without a server."`
	Impacts  impactsCommand  `cmd:"" help:"List the impacts that were raised, and how each stands."`
	Impact   impactCommand   `cmd:"" help:"Assert that the checkout may affect an obligation, for someone to assess."`
	Plan     planCommand     `cmd:"" help:"List the checks that still need running."`
	Check    checkCommand    `cmd:"" help:"Say whether a branch is ready to merge, and what would hold it."`
	Verdict  verdictCommand  `cmd:"" help:"Tell an agent what to do next for the checkout to pass the gate."`
	Gate     gateCommand     `cmd:"" help:"Ask to release the checkout, and exit 0 only if it is admitted."`
	Deploy   deployCommand   `cmd:"" help:"Run a deployment only if the checkout is admitted, and record how it went."`
	Rollback rollbackCommand `cmd:"" help:"Withdraw an environment's release, and return to the one before it."`
	Receipt  receiptCommands `cmd:"" help:"Get and check a release's signed receipt, for a deploy script."`
	Exec     execCommand     `cmd:"" help:"Run a command once its contract permits it, and report the outcome."`
	Runs     runCommands     `cmd:"" name:"run" help:"Start and finish a run, for the effects of a script."`
	Export   exportCommand   `cmd:"" help:"Write all that the project has recorded, as a signed bundle."`
	Verify   verifyCommand   `cmd:"" help:"Check a bundle and replay its decisions, without a server."`
	Key      keyCommands     `cmd:"" help:"Work with the key that signs the ledger."`
	MCP      mcpCommand      `cmd:"" name:"mcp" help:"Serve an agent over the Model Context Protocol, on standard input and output."`
	Hook     hookCommand     `cmd:"" help:"Check a coding agent's tool calls against a contract."`
	Import   importCommand   `cmd:"" help:"Take the contracts and evidence of another project's bundle."`

	Completion completionCommand `cmd:"" help:"Print the script that completes commands in bash, zsh or fish."`
	Complete   completeCommand   `cmd:"" name:"__complete" hidden:""`
	Describe   describeCommand   `cmd:"" name:"__describe" hidden:""`
}

// Run runs a command line and returns its exit code. Each option adds a command, which may take the
// context and the *Console as arguments of its Run method.
func Run(ctx context.Context, args []string, console *Console, added ...kong.Option) int {
	// This is no flag, or "assent gate --version 1.2" would exit 0 without a verdict.
	if slices.Equal(args, []string{"--version"}) {
		console.say("assent %s", version())
		return exitOK
	}
	console.secrets = redact.From(os.Environ())
	if isHookCall(args) {
		return serveHook(ctx, args[1:], console)
	}
	helped := false
	grammar, options := grammarFor(args, added)
	parser := kong.Must(grammar, append(options,
		kong.Name("assent"), kong.Description(description),
		kong.Writers(console.Out, console.Err), kong.Exit(func(int) { helped = true }),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 100}),
		kong.NamedMapper("once", kong.MapperFunc(decodeOnce)),
		kong.BindTo(ctx, (*context.Context)(nil)), kong.Bind(console),
	)...)
	call, err := parser.Parse(args)
	if helped {
		return exitOK
	}
	if err != nil {
		console.note("assent: %v", err)
		console.note("Run %q to see how to call it.", helpFor(err))
		return exitWrongCall
	}
	err = call.Run()
	if err == nil {
		err = console.failed
	}
	return exitCode(err, console)
}

func exitCode(err error, console *Console) int {
	if err == nil {
		return exitOK
	}
	if code, ok := errors.AsType[exitError](err); ok {
		return int(code)
	}
	console.explain(err)
	if problem.Is(err, problem.Unavailable) {
		return exitNoAnswer
	}
	return exitWrongCall
}

// helpFor returns the command that shows the help nearest to a wrong call.
func helpFor(err error) string {
	if wrong, ok := errors.AsType[*kong.ParseError](err); ok && wrong.Context != nil && wrong.Context.Selected() != nil {
		return wrong.Context.Selected().FullPath() + " --help"
	}
	return "assent --help"
}

// stampedVersion is set by the Makefile, through the linker.
var stampedVersion string

func version() string {
	if stampedVersion != "" {
		return stampedVersion
	}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}
