package private

import (
	"crypto/rand"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
)

// childPath is the child's name for the cluster.
func (c *cluster) childPath() string { return c.path }

// socketFolders gives the server's and the clients' names for the socket's folder, which is the cluster.
func (c *cluster) socketFolders() (serverSide, clientSide string, err error) {
	if holdsSocket(c.path) {
		return c.path, c.path, nil
	}
	link := filepath.Join(os.TempDir(), "assent-"+rand.Text()[:12])
	return link, link, os.Symlink(c.path, link)
}

// clearStaleLocks leaves lock files to PostgreSQL, since nothing in them tells Assent's server from another.
func (*cluster) clearStaleLocks() error { return nil }

// startTied starts a program with a watcher beside it, as macOS has no signal for a parent's death. The watcher
// reads a pipe that only this process holds open, and tells the program to quit when the pipe closes.
func startTied(cmd *exec.Cmd) (untie func(), err error) {
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	watcher := exec.Command("/bin/sh", "-c", `read -r _; kill -QUIT "$0"`, strconv.Itoa(cmd.Process.Pid))
	watcher.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err = watcher.StdinPipe(); err == nil {
		err = watcher.Start()
	}
	if err != nil {
		return nil, errors.Join(err, cmd.Process.Kill(), cmd.Wait())
	}
	return func() {
		_ = watcher.Process.Kill()
		_ = watcher.Wait()
	}, nil
}
