package private

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"assent/internal/base/problem"
)

func TestADiskIsFullBelowTheSpareSpace(t *testing.T) {
	t.Parallel()
	const spare = SpareMiB << 20 / 4096
	for _, row := range []struct {
		name string
		disk syscall.Statfs_t
		want bool
	}{
		{"just enough", syscall.Statfs_t{Bsize: 4096, Blocks: 9 * spare, Bavail: spare}, false},
		{"a block short", syscall.Statfs_t{Bsize: 4096, Blocks: 9 * spare, Bavail: spare - 1}, true},
		{"free for root alone", syscall.Statfs_t{Bsize: 4096, Blocks: 9 * spare, Bfree: spare}, true},
		{"no size given", syscall.Statfs_t{Bsize: 4096}, false},
	} {
		if got := isLow(&row.disk); got != row.want {
			t.Errorf("%s: got %v", row.name, got)
		}
	}
}

func TestAStopAndAStartOnAFullDiskSaySo(t *testing.T) {
	t.Parallel()
	dir := usedFolder(t)
	server := started(t, dir)
	remember(t, server.URL())
	// PostgreSQL writes this file at each start, and a write to /dev/full fails as on a full disk.
	written := filepath.Join(dir, clusterName, "postmaster.opts")
	must(t, os.Remove(written))
	must(t, os.Symlink("/dev/full", written))
	must(t, syscall.Kill(serverPID(t, dir), syscall.SIGKILL))
	eventually(t, "the disk was found full", server.DiskFull)
	wantProblem(t, server.Stop(), problem.Unavailable, "the disk is full")
	wantRefused(t, dir, problem.Unavailable, "the disk is full")

	must(t, os.Remove(written))
	wantRemembered(t, started(t, dir).URL())
}
