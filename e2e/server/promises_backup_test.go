package server_test

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/audit/bundle"
)

// keptBackup is what a release's `assent backup` wrote of its kept store.
const keptBackup = "store.backup"

func TestAReleasesBackupStillRestores(t *testing.T) {
	eachRelease(t, func(t *testing.T, folder string) {
		url := NewBlankDatabase(t)
		said, err := AssentCommand("restore", filepath.Join(folder, keptBackup), "--database-url", url).CombinedOutput()
		WantText(t, "the restore", string(said), "Restored the store")
		NoError(t, err)

		kept := Audited{Data: ContentOf(t, folder, KeptBundle), Trust: bundle.Trust{Key: strings.TrimSpace(string(ContentOf(t, folder, KeptKey)))}}
		_, summary := kept.Items(t)
		today := DemosExport(t, StartServerWith(t, nil, "--demo", "--no-jobs", "--database-url", url))
		// The release's key and checkpoint show that this is its ledger, with every entry as it was.
		_, err = bundle.Verify(bytes.NewReader(today.Data), bundle.Trust{Key: kept.Trust.Key, Since: summary.Header.Checkpoint})
		NoError(t, err)
	})
}
