package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"assent/internal/api"
	"assent/internal/audit/checkpoint"
	"assent/internal/base/problem"
)

// newSigningKey returns the file that `assent key new` wrote, and the public key that it printed.
func newSigningKey(t *testing.T) (file, public string) {
	t.Helper()
	file = filepath.Join(t.TempDir(), "ledger.key")
	out, err := assentCommand("key", "new", file).Output()
	noError(t, err)
	return file, strings.TrimSpace(string(out))
}

func TestANewKeyIsPrivateAndOverwritesNothing(t *testing.T) {
	t.Parallel()
	file, public := newSigningKey(t)
	out, err := assentCommand("key", "new", file).CombinedOutput()
	wantTrue(t, "a second is refused", err != nil && strings.Contains(string(out), "exists"))
	info, err := os.Stat(file)
	noError(t, err)
	wantEqual(t, "its mode", info.Mode().Perm(), 0o600)
	secret, err := os.ReadFile(file)
	noError(t, err)
	key, err := checkpoint.ParseKey(string(secret))
	noError(t, err)
	wantEqual(t, "its public half", key.Public(), public)

	for _, slip := range []string{string(secret[1:]), string(secret[:len(secret)-5])} {
		out, err := assentCommand("serve", "--listen", "127.0.0.1:0", "--data-dir", t.TempDir(), "--signing-key", slip).CombinedOutput()
		wantTrue(t, "a damaged key is refused and not shown", err != nil && strings.Contains(string(out), "--signing-key") && !strings.Contains(string(out), slip[32:50]))
	}
}

func TestKeysRotateAndOldCheckpointsStillVerify(t *testing.T) {
	t.Parallel()
	url := startMigratedDatabase(t).URL()
	stale := startServer(t, "--no-jobs", "--database-url", url)
	s := startServer(t, "--no-jobs", "--database-url", url)
	p, flags := s.newProject(t), slices.Clone(s.flags)
	with := func(more ...string) error {
		s.stop(t)
		s.flags = slices.Concat(flags, more)
		return s.run()
	}
	refused := func(words string, more ...string) {
		err := with(more...)
		wantTrue(t, "the server does not start: "+words, err != nil && strings.Contains(err.Error(), words))
		s.process = nil // it has ended
	}
	trusting := func(key string) checkpoint.Ring {
		ring, err := checkpoint.Trust(key, get[api.LedgerKey](p.ci.atRoot(), "/ledger/key").ok().Rotations)
		noError(t, err)
		return ring
	}
	kept := p.ci.newCheckpoint()
	noError(t, with())
	wantEqual(t, "the checkpoint after a restart", p.ci.newCheckpoint(), kept)

	secondFile, second := newSigningKey(t)
	thirdFile, third := newSigningKey(t)
	noError(t, with("--signing-key", secondFile))
	wantEqual(t, "the key", p.ci.newCheckpoint().Key, second)
	behind := *p.ci
	behind.server = stale
	get[api.Checkpoint](&behind, "/checkpoint").refused(problem.Unavailable)

	refused("Give it with --signing-key")
	refused("To rotate", "--signing-key", thirdFile)
	secret, err := os.ReadFile(thirdFile)
	noError(t, err)
	noError(t, with("--signing-key", string(secret), "--previous-signing-key", secondFile))
	for _, key := range []string{kept.Key, second, third} {
		_, err := trusting(key).Open(p.ci.newCheckpoint().Note)
		noError(t, err)
		_, err = trusting(key).OpenKept(kept.Note)
		noError(t, err)
	}
	refused("was retired", "--signing-key", secondFile, "--previous-signing-key", thirdFile)

	fourthFile, fourth := newSigningKey(t)
	noError(t, with("--signing-key", fourthFile, "--previous-signing-key-lost"))
	_, err = trusting(fourth).OpenKept(kept.Note)
	noError(t, err)
	_, err = trusting(third).Open(p.ci.newCheckpoint().Note)
	wantTrue(t, "a lost key hands over to nobody", err != nil)
	wantTrue(t, "no private key is logged", !strings.Contains(s.log(), "PRIVATE+KEY"))
}
