//go:build linux || darwin

package private

import (
	"context"
	"errors"
	"os"
	"syscall"
	"time"

	"assent/internal/base/problem"
)

// There are two locks, both on folders, and the kernel drops each when its last holder dies. Only Assent holds
// the data folder's. PostgreSQL's processes inherit the cluster's, so it tells when the last of them has gone.
const (
	folderPatience  = time.Second // long enough for an Assent that was just killed to be gone
	clusterPatience = 30 * time.Second
)

// claimFolder makes the data folder if need be, and keeps other Assents out of it until the file is closed.
func claimFolder(ctx context.Context, dir string) (*os.File, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, unusable(dir, err)
	}
	return lock(ctx, dir, folderPatience, problem.New(problem.Conflict,
		"The data folder %q is in use by another Assent. Stop that one first, or name another folder with --data-dir.", dir))
}

// claimCluster waits for the processes of an earlier start to leave the cluster.
func claimCluster(ctx context.Context, path string) (*os.File, error) {
	return lock(ctx, path, clusterPatience, problem.New(problem.Conflict,
		"PostgreSQL from an earlier start is still running in %q. Wait for it to end, or stop its processes, and try again.", path))
}

func lock(ctx context.Context, path string, patience time.Duration, busy error) (*os.File, error) {
	folder, err := os.Open(path)
	if err != nil {
		return nil, unusable(path, err)
	}
	deadline := time.After(patience)
	for {
		err := syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if err == nil {
			return folder, nil
		}
		if errors.Is(err, syscall.EWOULDBLOCK) {
			select {
			case <-time.After(pollEvery):
				continue
			case <-deadline:
				err = busy
			case <-ctx.Done():
				err = ctx.Err()
			}
		} else {
			err = unusable(path, err)
		}
		_ = folder.Close()
		return nil, err
	}
}
