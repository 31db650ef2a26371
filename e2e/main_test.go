package e2e

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"assent/internal/infra/auth/authtest"
	"assent/internal/rules/ruletoggle"
)

var (
	// suiteDir holds what all tests share, until the last has ended.
	suiteDir string
	// binary is the path of the assent program, built from this checkout.
	binary string
	// shared serves every test that needs no flags of its own. No test may stop it or its provider.
	shared *server
	// forge is the workload issuer of every server that has a test provider.
	forge *authtest.Provider
)

func TestMain(m *testing.M) {
	code, err := runSuite(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, "e2e:", err)
		code = 1
	}
	os.Exit(code)
}

func runSuite(m *testing.M) (code int, err error) {
	// These tests mostly wait, so more run at once than there are cores, unless -parallel is given.
	if err := flag.Set("test.parallel", "8"); err != nil {
		return 0, err
	}
	if suiteDir, err = reachableTempDir(); err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(suiteDir)) }()

	if binary = os.Getenv(binaryVariable); binary == "" {
		if binary, err = buildBinary(suiteDir); err != nil {
			return 0, err
		}
	}
	if elsewhere != "" {
		return runElsewhere(m)
	}
	provider, err := authtest.New()
	if err != nil {
		return 0, err
	}
	defer provider.Close()
	if forge, err = authtest.New(); err != nil {
		return 0, err
	}
	defer forge.Close()

	if shared, err = launchServer(filepath.Join(suiteDir, "data"), provider, []string{allowLoopback}); err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, shared.shutDown()) }()
	return m.Run(), nil
}

// buildBinary builds the program as it is released or, if these tests were built so, with switches.
func buildBinary(dir string) (string, error) {
	path, tags := filepath.Join(dir, "assent"), ""
	if ruletoggle.Built {
		tags = "switches"
	}
	if out, err := exec.Command("go", "build", "-tags="+tags, fmt.Sprint("-race=", underRaceDetector()), "-o", path, "assent/cmd/assent").CombinedOutput(); err != nil {
		return "", fmt.Errorf("building assent: %w\n%s", err, out)
	}
	return path, nil
}

// reachableTempDir makes a folder whose path is short enough for a Unix socket, and which
// PostgreSQL's own account can enter when the tests run as root.
func reachableTempDir() (string, error) {
	dir, err := os.MkdirTemp("", "assent-e2e-")
	if err != nil {
		return "", err
	}
	return dir, os.Chmod(dir, 0o755)
}
