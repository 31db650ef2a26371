//go:build linux || darwin

package private

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"assent/internal/base/problem"
)

const parentVariable = "PRIVATE_TEST_PARENT_DIR"

// TestMain lets the test binary stand in for Assent, so that a test has a parent to kill.
func TestMain(m *testing.M) {
	if dir := os.Getenv(parentVariable); dir != "" {
		if err := actAsParent(dir); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	m.Run()
	_ = os.RemoveAll(original.dir) // a leftover does no harm
}

// actAsParent prints the URL, says when it is interrupted, and stops the server when its input ends.
func actAsParent(dir string) error {
	interrupted := make(chan os.Signal, 1)
	signal.Notify(interrupted, os.Interrupt)
	server, err := Start(context.Background(), Options{Dir: dir})
	if err != nil {
		return err
	}
	fmt.Println(server.URL())
	go func() { fmt.Println(<-interrupted) }()
	_, _ = io.Copy(io.Discard, os.Stdin)
	return server.Stop()
}

type parent struct {
	*exec.Cmd
	input  io.Closer
	output *bufio.Reader
}

func startParent(t *testing.T, dir string) parent {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	cmd := exec.CommandContext(t.Context(), self)
	cmd.Env = append(os.Environ(), parentVariable+"="+dir)
	cmd.Stderr = os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	input, err := cmd.StdinPipe()
	must(t, err)
	output, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	return parent{cmd, input, bufio.NewReader(output)}
}

func (p parent) line(t *testing.T) string {
	t.Helper()
	line, err := p.output.ReadString('\n')
	must(t, err)
	return strings.TrimSpace(line)
}

// awaitDraft returns once initdb is at work.
func awaitDraft(t *testing.T, dir string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if _, err := os.Stat(filepath.Join(dir, draftName, "global", "pg_control")); err == nil {
			return
		}
	}
	t.Fatal("initdb never began")
}

func serverPID(t *testing.T, dir string) int {
	t.Helper()
	pid, err := strconv.Atoi((&cluster{path: filepath.Join(dir, clusterName)}).readPIDFile().pid)
	must(t, err)
	return pid
}

func TestServerDiesWithItsParentAndKeepsWhatWasCommitted(t *testing.T) {
	t.Parallel()
	dir := usedFolder(t)
	first := startParent(t, dir)
	remember(t, first.line(t))
	about, err := exec.Command("ps", "-o", "ppid=,uid=", "-p", strconv.Itoa(serverPID(t, dir))).Output()
	must(t, err)
	if fields := strings.Fields(string(about)); fields[0] != strconv.Itoa(first.Process.Pid) || fields[1] == "0" {
		t.Errorf("want an unprivileged child of %d, got parent and user %v", first.Process.Pid, fields)
	}

	must(t, first.Process.Kill())
	second := startParent(t, dir)
	wantRemembered(t, second.line(t))

	must(t, second.Process.Kill())
	gone, err := claimCluster(t.Context(), filepath.Join(dir, clusterName))
	must(t, err)
	must(t, gone.Close())
	if _, err := os.Stat(filepath.Join(dir, clusterName, socket)); !os.IsNotExist(err) {
		t.Errorf("the socket is still there: %v", err)
	}
}

func TestKillDuringFirstStartDoesNotWedgeTheFolder(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	killed := startParent(t, dir)
	awaitDraft(t, dir)
	must(t, killed.Process.Kill())
	remember(t, started(t, dir).URL())
}

func TestCtrlCReachesOnlyTheParent(t *testing.T) {
	t.Parallel()
	dir := usedFolder(t)
	draining := startParent(t, dir)
	url := draining.line(t)
	must(t, syscall.Kill(-draining.Process.Pid, syscall.SIGINT))
	draining.line(t)
	remember(t, url)
	must(t, draining.input.Close())
	must(t, draining.Wait())

	programs, err := findPrograms(t.Context(), 0)
	must(t, err)
	postgres, err := filepath.EvalSymlinks(filepath.Join(programs.dir, "postgres"))
	must(t, err)
	control := exec.Command(filepath.Join(filepath.Dir(postgres), "pg_controldata"), filepath.Join(dir, clusterName))
	control.Env = append(os.Environ(), "LC_ALL=C")
	state, err := control.Output()
	must(t, err)
	if !strings.Contains(string(state), " shut down\n") {
		t.Errorf("the shutdown was not clean:\n%s", state)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(pollEvery) {
		if time.Now().After(deadline) {
			t.Fatal("it never happened that " + what)
		}
	}
}

// awaitRestart returns once a PostgreSQL other than the given process is ready.
func awaitRestart(t *testing.T, dir string, old int) {
	t.Helper()
	eventually(t, "PostgreSQL ran again", func() bool {
		state := (&cluster{path: filepath.Join(dir, clusterName)}).readPIDFile()
		return state.status == "ready" && state.pid != strconv.Itoa(old)
	})
}

func TestPostgreSQLIsStartedAgainHoweverItEnds(t *testing.T) {
	t.Parallel()
	dir := usedFolder(t)
	server := started(t, dir)
	remember(t, server.URL())
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGQUIT, syscall.SIGINT} {
		old := serverPID(t, dir)
		must(t, syscall.Kill(old, signal))
		awaitRestart(t, dir, old)
		wantRemembered(t, server.URL())
	}
	wantRefused(t, dir, problem.Conflict, "in use by another Assent")
}
