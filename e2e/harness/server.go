package harness

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"assent/internal/infra/auth/authtest"
)

// OperatorEmail is the --admin of every server that has a test provider.
const OperatorEmail = "operator@example.test"

// Server is one `assent serve`. Its address, flags and data outlive a restart.
type Server struct {
	URL      string
	DataDir  string
	Provider *authtest.Provider // nil if it was given none
	Flags    []string
	Env      []string // further variables, from its next start

	LogPath string
	Process *exec.Cmd
	Exited  chan struct{}
}

const databaseFlag = "--database-url"

// StartServer runs a further server until the test ends: on the shared provider and, unless the flags name one, a new database.
func StartServer(t testing.TB, flags ...string) *Server {
	t.Helper()
	return StartServerWith(t, Shared.Provider, flags...)
}

// StartServerWith is StartServer on another provider or, with nil, on none and without --admin.
func StartServerWith(t testing.TB, provider *authtest.Provider, flags ...string) *Server {
	t.Helper()
	RequireControl(t)
	if !slices.Contains(flags, databaseFlag) {
		flags = slices.Concat(flags, []string{databaseFlag, NewDatabase(t)})
	}
	return startServerIn(t, NewDataDir(t), provider, flags)
}

// StartPrivateServer is StartServer with a PostgreSQL of the server's own, for a test of that or of the data folder.
func StartPrivateServer(t testing.TB, flags ...string) *Server {
	t.Helper()
	return StartPrivateServerWith(t, Shared.Provider, flags...)
}

// StartPrivateServerWith is to StartPrivateServer what StartServerWith is to StartServer.
func StartPrivateServerWith(t testing.TB, provider *authtest.Provider, flags ...string) *Server {
	t.Helper()
	RequireControl(t)
	return startServerIn(t, MigratedDataDir(t), provider, flags)
}

func startServerIn(t testing.TB, dataDir string, provider *authtest.Provider, flags []string) *Server {
	t.Helper()
	s, err := launchServer(dataDir, provider, flags)
	NoError(t, err)
	t.Cleanup(func() {
		if err := s.shutDown(); err != nil {
			t.Error(err)
		} else if t.Failed() {
			log := s.Log()
			t.Logf("the end of the log of the server at %s:\n%s", s.URL, log[max(len(log)-logShown(t), 0):])
		}
	})
	return s
}

// StartTwoAtOnce runs two servers that start together, on the database that the flags name.
func StartTwoAtOnce(t testing.TB, flags ...string) []*Server {
	t.Helper()
	servers, failures := make([]*Server, 2), make([]error, 2)
	launch := func(i int) func() {
		dataDir := NewDataDir(t)
		return func() { servers[i], failures[i] = launchServer(dataDir, Shared.Provider, flags) }
	}
	Together(launch(0), launch(1))
	for i, s := range servers {
		NoError(t, failures[i])
		t.Cleanup(func() { s.Stop(t) })
	}
	return servers
}

// launchServer keeps the server's log beside its data folder.
func launchServer(dataDir string, provider *authtest.Provider, flags []string) (*Server, error) {
	address, err := UnusedAddress()
	if err != nil {
		return nil, err
	}
	s := &Server{URL: "http://" + address, DataDir: dataDir, Provider: provider, LogPath: dataDir + ".log"}
	s.Flags = []string{"--listen", address, "--data-dir", s.DataDir}
	if provider != nil {
		s.Flags = append(s.Flags, "--admin", OperatorEmail, "--workload-issuer", Forge.Issuer, "--oidc-issuer", provider.Issuer,
			"--oidc-client-id="+provider.ClientID, "--oidc-client-secret="+provider.ClientSecret)
	}
	if !slices.ContainsFunc(flags, func(flag string) bool { return strings.HasPrefix(flag, "--rate-limit") }) {
		s.Flags = append(s.Flags, "--rate-limit", "0")
	}
	// A machine that is busy with tests must not make a server refuse. A later flag outranks this one.
	s.Flags = append(append(s.Flags, "--queue-time", "1m"), flags...)
	return s, s.Run()
}

// AssentCommand prepares a run of the binary, without the ASSENT_* variables or the job's token of whoever runs the tests.
func AssentCommand(args ...string) *exec.Cmd {
	command := exec.Command(Binary, args...)
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "ASSENT_") || strings.HasPrefix(variable, "ACTIONS_ID_TOKEN_") || strings.HasPrefix(variable, "CI=")
	})
	command.Env = append(command.Env, "ASSENT_BUILTIN_SIGN_IN=true") // for a server that is given no other
	command.SysProcAttr = TiedToTests()
	return command
}

// Run starts the process, and returns once it is ready.
func (s *Server) Run() error {
	log, err := os.OpenFile(s.LogPath, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	process, exited := AssentCommand(append([]string{"serve"}, s.Flags...)...), make(chan struct{})
	process.Stdout, process.Stderr, process.Env = log, log, append(process.Env, s.Env...)
	if err := errors.Join(process.Start(), log.Close()); err != nil {
		return err
	}
	s.Process, s.Exited = process, exited
	go func() {
		_ = process.Wait() // the result stays in ProcessState
		close(exited)
	}()
	for deadline := time.After(WaitLimit); !s.Ready(); {
		select {
		case <-exited:
			return fmt.Errorf("the server ended before it was ready (%s):\n%s", process.ProcessState, s.Log())
		case <-deadline:
			return errors.Join(fmt.Errorf("the server never became ready:\n%s", s.Log()), s.End(syscall.SIGKILL))
		case <-time.After(PollInterval / 10): // a benchmark times the start
		}
	}
	return nil
}

func (s *Server) Ready() bool {
	response, err := APIClient.Get(s.URL + "/readyz")
	return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
}

// End signals the process and waits for it.
func (s *Server) End(signal os.Signal) error {
	process := s.Process.Process
	s.Process = nil
	if err := process.Signal(signal); err != nil {
		return fmt.Errorf("the server had ended by itself: %w\n%s", err, s.Log())
	}
	select {
	case <-s.Exited:
		return nil
	case <-time.After(WaitLimit):
		return errors.Join(fmt.Errorf("the server did not end on %s:\n%s", signal, s.Log()), process.Kill())
	}
}

// shutDown ends a server that was not yet stopped or killed, and requires it to exit 0.
func (s *Server) shutDown() error {
	process := s.Process
	if process == nil {
		return nil
	}
	if err := s.End(syscall.SIGTERM); err != nil {
		return err
	}
	if !process.ProcessState.Success() {
		return fmt.Errorf("the server did not stop cleanly (%s):\n%s", process.ProcessState, s.Log())
	}
	return nil
}

// Stop sends SIGTERM, and requires a clean exit.
func (s *Server) Stop(t testing.TB) {
	t.Helper()
	NoError(t, s.shutDown())
}

// Kill ends the server as a crash would.
func (s *Server) Kill(t testing.TB) {
	t.Helper()
	NoError(t, s.End(syscall.SIGKILL))
}

// Restart stops the server if it runs, and starts it again with its present flags.
func (s *Server) Restart(t testing.TB) {
	t.Helper()
	s.Stop(t)
	NoError(t, s.Run())
}

// Log returns all that the server has printed, over all its runs.
func (s *Server) Log() string {
	text, err := os.ReadFile(s.LogPath)
	if err != nil {
		return err.Error()
	}
	return string(text)
}

// DatabaseURL names the server's database.
func (s *Server) DatabaseURL() string {
	if i := slices.Index(s.Flags, databaseFlag); i >= 0 {
		return s.Flags[i+1]
	}
	return "postgres:///assent?user=assent&port=5432&host=" + filepath.Join(s.DataDir, "postgres")
}

// SQL connects to its database, as its superuser, until the test ends.
func (s *Server) SQL(t testing.TB) *pgx.Conn {
	t.Helper()
	RequireControl(t)
	conn, err := pgx.Connect(t.Context(), s.DatabaseURL())
	NoError(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) }) // fails if the test stopped the server
	return conn
}

// RefusedStart requires `assent serve` to exit 1, and returns what it printed.
func RefusedStart(t *testing.T, flags ...string) string {
	t.Helper()
	var said strings.Builder
	command := AssentCommand(append([]string{"serve"}, flags...)...)
	command.Stdout, command.Stderr = &said, &said
	NoError(t, command.Start())
	defer time.AfterFunc(WaitLimit, func() { _ = command.Process.Kill() }).Stop()
	code := ExitCodeOf(command.Wait())
	WantEqual(t, "the exit code after saying "+said.String(), code, 1)
	return said.String()
}

// logShown is how many bytes of a server's log follow a failure. A benchmark's figures must not be lost in it.
func logShown(t testing.TB) int {
	if _, measuring := t.(*testing.B); measuring {
		return 1 << 10
	}
	return 1 << 20
}
