package private

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// childPath names the cluster by the handle that the child inherits. The child then needs no right to the
// folders above the cluster, which may be root's alone, and the name is short enough for a socket.
func (*cluster) childPath() string { return "/proc/self/fd/3" }

// socketFolders gives the server's and the clients' names for the socket's folder, which is the cluster.
func (c *cluster) socketFolders() (serverSide, clientSide string, err error) {
	if holdsSocket(c.path) {
		return c.childPath(), c.path, nil
	}
	// This is never closed: were its number used again, an old URL could lead to another database.
	fd, err := syscall.Open(c.path, syscall.O_RDONLY|syscall.O_DIRECTORY|syscall.O_CLOEXEC, 0)
	return c.childPath(), fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), fd), err
}

// clearStaleLocks removes the lock files of a server that Assent started, which holding the cluster proves dead.
// PostgreSQL would go by the process number in them, and in a restarted container that is often taken again.
func (c *cluster) clearStaleLocks() error {
	if c.readPIDFile().folder != c.childPath() {
		return nil
	}
	for _, name := range []string{socket + ".lock", pidFileName} {
		if err := os.Remove(filepath.Join(c.path, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// startTied starts a program that the kernel tells to quit at once when the calling thread dies.
func startTied(cmd *exec.Cmd) (untie func(), err error) {
	cmd.SysProcAttr.Pdeathsig = syscall.SIGQUIT
	return func() {}, cmd.Start()
}
