package e2e

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"assent/internal/infra/auth/authtest"
)

// operatorEmail is the --admin of every server that has a test provider.
const operatorEmail = "operator@example.test"

// server is one `assent serve`. Its address, flags and data outlive a restart.
type server struct {
	url      string
	dataDir  string
	provider *authtest.Provider // nil if it was given none
	flags    []string
	env      []string // further variables, from its next start

	logPath string
	process *exec.Cmd
	exited  chan struct{}
}

// startServer runs a further server, on the shared provider, until the test ends.
func startServer(t testing.TB, flags ...string) *server {
	t.Helper()
	return startServerWith(t, shared.provider, flags...)
}

// startServerWith is startServer on another provider or, with nil, on none and without --admin.
func startServerWith(t testing.TB, provider *authtest.Provider, flags ...string) *server {
	t.Helper()
	takeControl(t)
	dataDir := newDataDir(t)
	if !slices.Contains(flags, "--database-url") {
		noError(t, migratedFolder.copyTo(dataDir))
	}
	s, err := launchServer(dataDir, provider, flags)
	noError(t, err)
	t.Cleanup(func() {
		if err := s.shutDown(); err != nil {
			t.Error(err)
		} else if t.Failed() {
			log := s.log()
			t.Logf("the end of the log of the server at %s:\n%s", s.url, log[max(len(log)-logShown(t), 0):])
		}
	})
	return s
}

// startTwoAtOnce runs two servers that start together, on the database that the flags name.
func startTwoAtOnce(t testing.TB, flags ...string) []*server {
	t.Helper()
	servers, failures := make([]*server, 2), make([]error, 2)
	launch := func(i int) func() {
		dataDir := newDataDir(t)
		return func() { servers[i], failures[i] = launchServer(dataDir, shared.provider, flags) }
	}
	together(launch(0), launch(1))
	for i, s := range servers {
		noError(t, failures[i])
		t.Cleanup(func() { s.stop(t) })
	}
	return servers
}

// launchServer keeps the server's log beside its data folder.
func launchServer(dataDir string, provider *authtest.Provider, flags []string) (*server, error) {
	address, err := unusedAddress()
	if err != nil {
		return nil, err
	}
	s := &server{url: "http://" + address, dataDir: dataDir, provider: provider, logPath: dataDir + ".log"}
	s.flags = []string{"--listen", address, "--data-dir", s.dataDir}
	if provider != nil {
		s.flags = append(s.flags, "--admin", operatorEmail, "--workload-issuer", forge.Issuer, "--oidc-issuer", provider.Issuer,
			"--oidc-client-id="+provider.ClientID, "--oidc-client-secret="+provider.ClientSecret)
	}
	if !slices.ContainsFunc(flags, func(flag string) bool { return strings.HasPrefix(flag, "--rate-limit") }) {
		s.flags = append(s.flags, "--rate-limit", "0")
	}
	// A machine that is busy with tests must not make a server refuse. A later flag outranks this one.
	s.flags = append(append(s.flags, "--queue-time", "1m"), flags...)
	return s, s.run()
}

var portsTried atomic.Int64

// unusedAddress picks a port below those that the system hands to outgoing connections, so that none
// of them takes it before the server listens, or during a restart.
func unusedAddress() (address string, err error) {
	for range 100 {
		address = fmt.Sprintf("127.0.0.1:%d", 20000+(int64(os.Getpid())*64+portsTried.Add(1))%12000)
		var listener net.Listener
		if listener, err = net.Listen("tcp", address); err == nil {
			return address, listener.Close()
		}
	}
	return "", err
}

// assentCommand prepares a run of the binary, without the ASSENT_* variables or the job's token of whoever runs the tests.
func assentCommand(args ...string) *exec.Cmd {
	command := exec.Command(binary, args...)
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "ASSENT_") || strings.HasPrefix(variable, "ACTIONS_ID_TOKEN_") || strings.HasPrefix(variable, "CI=")
	})
	command.SysProcAttr = tiedToTests()
	return command
}

// run starts the process, and returns once it is ready.
func (s *server) run() error {
	log, err := os.OpenFile(s.logPath, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	process, exited := assentCommand(append([]string{"serve"}, s.flags...)...), make(chan struct{})
	process.Stdout, process.Stderr, process.Env = log, log, append(process.Env, s.env...)
	if err := errors.Join(process.Start(), log.Close()); err != nil {
		return err
	}
	s.process, s.exited = process, exited
	go func() {
		_ = process.Wait() // the result stays in ProcessState
		close(exited)
	}()
	for deadline := time.After(patience); !s.ready(); {
		select {
		case <-exited:
			return fmt.Errorf("the server ended before it was ready (%s):\n%s", process.ProcessState, s.log())
		case <-deadline:
			return errors.Join(fmt.Errorf("the server never became ready:\n%s", s.log()), s.end(syscall.SIGKILL))
		case <-time.After(pollInterval / 10): // a benchmark times the start
		}
	}
	return nil
}

func (s *server) ready() bool {
	response, err := apiClient.Get(s.url + "/readyz")
	return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
}

// end signals the process and waits for it.
func (s *server) end(signal os.Signal) error {
	process := s.process.Process
	s.process = nil
	if err := process.Signal(signal); err != nil {
		return fmt.Errorf("the server had ended by itself: %w\n%s", err, s.log())
	}
	select {
	case <-s.exited:
		return nil
	case <-time.After(patience):
		return errors.Join(fmt.Errorf("the server did not end on %s:\n%s", signal, s.log()), process.Kill())
	}
}

// shutDown ends a server that was not yet stopped or killed, and requires it to exit 0.
func (s *server) shutDown() error {
	process := s.process
	if process == nil {
		return nil
	}
	if err := s.end(syscall.SIGTERM); err != nil {
		return err
	}
	if !process.ProcessState.Success() {
		return fmt.Errorf("the server did not stop cleanly (%s):\n%s", process.ProcessState, s.log())
	}
	return nil
}

// stop sends SIGTERM, and requires a clean exit.
func (s *server) stop(t testing.TB) {
	t.Helper()
	noError(t, s.shutDown())
}

// kill ends the server as a crash would.
func (s *server) kill(t testing.TB) {
	t.Helper()
	noError(t, s.end(syscall.SIGKILL))
}

// restart stops the server if it runs, and starts it again with its present flags.
func (s *server) restart(t testing.TB) {
	t.Helper()
	s.stop(t)
	noError(t, s.run())
}

// log returns all that the server has printed, over all its runs.
func (s *server) log() string {
	text, err := os.ReadFile(s.logPath)
	if err != nil {
		return err.Error()
	}
	return string(text)
}

// databaseURL names the server's private database.
func (s *server) databaseURL() string {
	return "postgres:///assent?user=assent&port=5432&host=" + filepath.Join(s.dataDir, "postgres")
}

// sql connects to the private database, as its superuser, until the test ends.
func (s *server) sql(t testing.TB) *pgx.Conn {
	t.Helper()
	takeControl(t)
	conn, err := pgx.Connect(t.Context(), s.databaseURL())
	noError(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) }) // fails if the test stopped the server
	return conn
}

// refusedStart requires `assent serve` to exit 1, and returns what it printed.
func refusedStart(t *testing.T, flags ...string) string {
	t.Helper()
	var said strings.Builder
	command := assentCommand(append([]string{"serve"}, flags...)...)
	command.Stdout, command.Stderr = &said, &said
	noError(t, command.Start())
	defer time.AfterFunc(patience, func() { _ = command.Process.Kill() }).Stop()
	code := exitCodeOf(command.Wait())
	wantEqual(t, "the exit code after saying "+said.String(), code, 1)
	return said.String()
}

// logShown is how many bytes of a server's log follow a failure. A benchmark's figures must not be lost in it.
func logShown(t testing.TB) int {
	if _, measuring := t.(*testing.B); measuring {
		return 1 << 10
	}
	return 1 << 20
}
