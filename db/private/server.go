//go:build linux || darwin

package private

import (
	"context"
	"errors"
	"log/slog"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"assent/internal/base/problem"
)

const (
	superuser = "assent"
	database  = "assent"
	port      = "5432" // only names the socket
	socket    = ".s.PGSQL." + port

	pollEvery    = 10 * time.Millisecond
	stopPatience = time.Minute
)

func start(ctx context.Context, dir string, log *slog.Logger, settings ...string) (_ *Server, err error) {
	folder, err := claimFolder(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = folder.Close()
		}
	}()
	cluster, err := openCluster(ctx, dir, log)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			cluster.close()
		}
	}()
	serverSide, clientSide, err := cluster.socketFolders()
	if err != nil {
		return nil, unusable(cluster.path, err)
	}
	keeper := &supervisor{cluster: cluster, args: cluster.arguments(serverSide, settings)}
	postgres, err := cluster.serve(ctx, keeper.args)
	if err != nil {
		return nil, err
	}
	running, end := context.WithCancel(context.WithoutCancel(ctx))
	ended := make(chan error, 1)
	go func() { ended <- keeper.watch(running, postgres) }()
	return &Server{
		url:      connectionURL(clientSide),
		diskFull: keeper.diskFull,
		stop: sync.OnceValue(func() error {
			defer func() { _ = folder.Close() }()
			defer cluster.close()
			end()
			return <-ended
		}),
	}, nil
}

// arguments is the server's command line, whose settings win over the cluster's own files.
func (c *cluster) arguments(socketFolder string, settings []string) []string {
	args := []string{"-D", c.childPath(),
		"--listen_addresses=", "--port=" + port, "--unix_socket_directories=" + socketFolder, "--unix_socket_permissions=0700",
		"--fsync=on", "--synchronous_commit=on", "--full_page_writes=on", "--log_line_prefix="}
	for _, setting := range settings {
		args = append(args, "--"+setting)
	}
	return args
}

// serve starts the server, and waits until it is ready.
func (c *cluster) serve(ctx context.Context, args []string) (*child, error) {
	if err := c.clearStaleLocks(); err != nil {
		return nil, unusable(c.path, err)
	}
	postgres, err := c.spawn("", "postgres", args...)
	if err != nil {
		return nil, err
	}
	for !c.ready(postgres) {
		select {
		case <-postgres.done:
			return nil, c.failedStart(postgres)
		case <-ctx.Done():
			postgres.end(syscall.SIGQUIT)
			return nil, ctx.Err()
		case <-time.After(pollEvery):
		}
	}
	return postgres, nil
}

// ready asks the PID file, as pg_ctl does. A trial connection could reach a server that is not this child.
func (c *cluster) ready(postgres *child) bool {
	state := c.readPIDFile()
	return state.pid == strconv.Itoa(postgres.process.Pid) && state.status == "ready"
}

func (c *cluster) failedStart(postgres *child) error {
	said := postgres.lastWords()
	if strings.Contains(said, `lock file "postmaster.pid" already exists`) {
		return problem.New(problem.Conflict,
			"The database in %q is in use by a PostgreSQL that Assent did not start (process %s). Stop that one first, or connect to it with --database-url.",
			c.path, c.readPIDFile().pid)
	}
	if blamesDisk(said) {
		refusal := problem.New(problem.Unavailable, "PostgreSQL did not start in %q, because the disk is full. Free some space there, but delete nothing in that folder.\n%s", c.path, said)
		refusal.Cause = syscall.ENOSPC
		return refusal
	}
	return problem.New(problem.Unavailable,
		"PostgreSQL did not start in %q. Put right what it reports, or use another server with --database-url.%s\n%s",
		c.path, c.account.reachHint(), said)
}

func shutDown(postgres *child) error {
	impatient := time.AfterFunc(stopPatience, func() { postgres.end(syscall.SIGQUIT) })
	postgres.end(syscall.SIGINT)
	if !impatient.Stop() {
		return errors.New("PostgreSQL took too long to shut down and was cut short. It will recover at the next start.")
	}
	if postgres.err != nil {
		return stoppedUnexpectedly(postgres)
	}
	return nil
}

func stoppedUnexpectedly(postgres *child) error {
	return problem.New(problem.Unavailable, "PostgreSQL stopped unexpectedly. It will recover at the next start.\n%s", postgres.lastWords())
}

// connectionURL spells out what PGHOST, PGPORT and the like would otherwise decide.
func connectionURL(host string) string {
	// PostgreSQL's URLs do not read a plus sign as a space.
	host = strings.ReplaceAll(url.QueryEscape(host), "+", "%20")
	return "postgres://" + superuser + "@/" + database + "?host=" + host + "&port=" + port + "&sslmode=disable"
}

// holdsSocket reports whether a socket in the folder can be named directly: macOS allows 103 bytes,
// and both PostgreSQL and its clients read a comma as the end of one folder in a list.
func holdsSocket(folder string) bool {
	return len(folder+"/"+socket) <= 103 && !strings.Contains(folder, ",")
}
