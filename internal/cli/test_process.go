package cli

import (
	"cmp"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"assent/internal/base/problem"
)

// credentials are the variables with which the tests could post evidence on themselves, or ask for a release.
var credentials = []string{tokenVariable, tokenFileVariable, idTokenVariable, actionsURLVariable, actionsSecretVariable, "ASSENT_LOCAL_SECRET"}

// fullReports are the settings without which a reporter hides something: Jest's a file that did not
// load, and Playwright's a retry. The user's own values come later in the environment, and so win.
var fullReports = []string{"JEST_JUNIT_REPORT_TEST_SUITE_ERRORS=true", "PLAYWRIGHT_JUNIT_INCLUDE_RETRIES=1"}

// runTests runs a command to its end, passes signals on to it, and returns its exit code as a shell would.
func runTests(path string, args []string, console *Console, stdout io.Writer) (int, error) {
	command := exec.Command(path)
	command.Args, command.Stdin, command.Stdout, command.Stderr = args, console.In, stdout, console.Err
	command.Env = slices.DeleteFunc(slices.Concat(fullReports, os.Environ()), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(credentials, name)
	})
	command.WaitDelay = stopGrace // for a server that the tests left running, with their output open
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, stopSignals()...)
	defer signal.Stop(signals)
	if err := command.Start(); err != nil {
		return 0, problem.New(problem.Invalid, "The command could not be started: %v.", err)
	}
	ended := make(chan error, 1)
	go func() { ended <- command.Wait() }()
	var (
		stopped     *childProcesses
		interrupted int
	)
	for {
		select {
		case received := <-signals:
			if stopped == nil {
				stopped, interrupted = findChildProcesses(command.Process.Pid), 128+int(received.(syscall.Signal))
			}
			_ = command.Process.Signal(received) // it may have ended by itself
			stopped.signal(received)
		case err := <-ended:
			if stopped != nil {
				stopped.finish()
			}
			// A runner that catches the signal and exits 0 has still not run every test.
			code := cmp.Or(shellCode(command.ProcessState), interrupted)
			if code != 0 || errors.Is(err, exec.ErrWaitDelay) {
				return code, nil
			}
			return 0, err
		}
	}
}

func shellCode(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
