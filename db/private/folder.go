package private

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"

	"assent/internal/base/problem"
)

// Folder is what a data folder was found to be.
type Folder struct {
	// Made is set if it has a cluster.
	Made bool
	// Programs is the folder of the PostgreSQL that would run it, and Major is its version.
	Programs string
	Major    int
	// URL is set while a server runs in it.
	URL string
	// DiskFull is set if less than SpareMiB is free on its disk.
	DiskFull bool
}

// Inspect refuses a data folder that Start would, unless that is for being in use. It starts and changes nothing.
func Inspect(ctx context.Context, dir string) (Folder, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Folder{}, err
	}
	return inspectFolder(ctx, dir)
}

// MakeFilled makes the cluster of a data folder that has none. It appears only once fill has succeeded on it.
func MakeFilled(ctx context.Context, dir string, fill func(url string) error) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	return makeFilled(ctx, dir, fill)
}

// ClientProgram finds pg_dump or pg_restore for a server of a major version: the oldest that is not older than it.
func ClientProgram(ctx context.Context, name string, major int) (string, error) {
	var best string
	var bestMajor int
	for _, dir := range append(clientFolders(), "") {
		path := filepath.Join(dir, name)
		if found := majorOf(ctx, path); found >= major && (best == "" || found < bestMajor) {
			best, bestMajor = path, found
		}
		if bestMajor == major {
			break
		}
	}
	if best == "" {
		return "", problem.New(problem.Unavailable,
			"No %s of PostgreSQL %d or later was found. Install its client programs (apt-get install postgresql-client), or put them on the PATH.", name, major)
	}
	return best, nil
}

// majorOf asks one of PostgreSQL's programs for its major version. It is 0 if the program fails, or is another.
func majorOf(ctx context.Context, program string) (major int) {
	if version, err := exec.CommandContext(ctx, program, "--version").Output(); err == nil {
		_, _ = fmt.Sscanf(string(version), filepath.Base(program)+" (PostgreSQL) %d", &major)
	}
	return major
}
