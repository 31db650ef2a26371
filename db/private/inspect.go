//go:build linux || darwin

package private

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"syscall"

	"assent/internal/base/problem"
)

// fillingName is a data folder within the data folder, whose cluster has never been served.
const fillingName = "restore.incomplete"

func inspectFolder(ctx context.Context, dir string) (Folder, error) {
	c, major, err := findCluster(ctx, dir, nil)
	if err != nil {
		return Folder{}, err
	}
	found := Folder{Made: major != 0, Programs: c.programs.dir, Major: c.programs.major, DiskFull: lowOnSpace(dir)}
	if !found.Made {
		return found, writable(dir)
	}
	if err := c.account.mustOwn(c.path); err != nil {
		return found, err
	}
	handle, err := os.Open(c.path)
	if err != nil {
		return found, unusable(dir, err)
	}
	defer func() { _ = handle.Close() }() // which also lets go of the lock
	if errors.Is(syscall.Flock(int(handle.Fd()), syscall.LOCK_SH|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
		_, host, err := c.socketFolders()
		found.URL = connectionURL(host)
		return found, err
	}
	return found, nil
}

// writable requires that the folder, or else the nearest one above it, can be written.
func writable(dir string) error {
	const writeAndEnter = 3
	for nearest := dir; ; nearest = filepath.Dir(nearest) {
		if err := syscall.Access(nearest, writeAndEnter); err == nil {
			return nil
		} else if !errors.Is(err, fs.ErrNotExist) {
			return unusable(dir, err)
		}
	}
}

func makeFilled(ctx context.Context, dir string, fill func(url string) error) (err error) {
	if _, missing := os.Stat(dir); missing != nil {
		defer func() { _ = os.Remove(dir) }() // it goes only if it is still empty
	}
	folder, err := claimFolder(ctx, dir)
	if err != nil {
		return err
	}
	defer func() { _ = folder.Close() }()
	if _, major, err := findCluster(ctx, dir, nil); err != nil {
		return err
	} else if major != 0 {
		return problem.New(problem.Conflict, "The data folder %q has a database already. Nothing was changed. Move it away, or name a new folder with --data-dir.", dir)
	}
	filling := filepath.Join(dir, fillingName)
	if err := os.RemoveAll(filling); err != nil {
		return unusable(dir, err)
	}
	defer func() { err = errors.Join(err, os.RemoveAll(filling)) }()
	postgres, err := start(ctx, filling, slog.New(slog.DiscardHandler))
	if err != nil {
		return err
	}
	if err := errors.Join(fill(postgres.URL()), postgres.Stop()); err != nil {
		return err
	}
	if err := errors.Join(syscall.Rename(filepath.Join(filling, clusterName), filepath.Join(dir, clusterName)), syncFolder(dir)); err != nil {
		return unusable(dir, err)
	}
	return nil
}

// clientFolders lists where a program such as pg_dump may be, besides the PATH.
func clientFolders() []string {
	if dir := os.Getenv(binVariable); dir != "" {
		return []string{dir}
	}
	return usualFolders()
}
