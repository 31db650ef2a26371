//go:build linux || darwin

package private

import (
	"strings"
	"syscall"
)

// lowOnSpace reports whether the folder's disk has less than SpareMiB free. It is false if the file system does not say.
func lowOnSpace(path string) bool {
	var disk syscall.Statfs_t
	return syscall.Statfs(path, &disk) == nil && isLow(&disk)
}

func isLow(disk *syscall.Statfs_t) bool {
	return disk.Blocks > 0 && disk.Bavail*uint64(disk.Bsize) < SpareMiB<<20
}

// blamesDisk reports whether PostgreSQL's output tells of a full disk. Its programs run in the C locale.
func blamesDisk(output string) bool {
	output = strings.ToLower(output)
	return strings.Contains(output, syscall.ENOSPC.Error()) || strings.Contains(output, syscall.EDQUOT.Error())
}
