//go:build keep

package server_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	. "assent/e2e/harness"
)

// TestKeepRelease is `make keep-release`. It writes nothing until it has everything.
func TestKeepRelease(t *testing.T) {
	version := os.Getenv("ASSENT_KEEP_VERSION")
	if !regexp.MustCompile(`^\d+\.\d+\.\d+$`).MatchString(version) {
		t.Fatalf("%q is no release. Name it: make keep-release VERSION=1.2.0", version)
	}
	folder := filepath.Join(KeptReleases, version)
	if _, err := os.Stat(folder); err == nil && os.Getenv("ASSENT_KEEP_OVERWRITE") != "yes" {
		t.Fatalf("%s is already kept. Only if it was never published, add OVERWRITE=yes", version)
	}

	files := map[string][]byte{}
	for name, description := range descriptions(t) {
		var indented bytes.Buffer
		NoError(t, json.Indent(&indented, bytes.TrimSpace(description), "", "\t"))
		files[name] = append(indented.Bytes(), '\n')
	}
	s := StartServerWith(t, nil, "--demo", "--no-jobs")
	export := DemosExport(t, s)
	files[KeptBundle], files[KeptKey], files[KeptStore] = export.Data, []byte(export.Trust.Key+"\n"), dumpOf(t, s)
	files[keptBackup] = backupOf(t, s)

	NoError(t, os.RemoveAll(folder))
	NoError(t, os.MkdirAll(folder, 0o755))
	for name, content := range files {
		NoError(t, os.WriteFile(filepath.Join(folder, name), content, 0o644))
	}
}

func backupOf(t *testing.T, s *Server) []byte {
	t.Helper()
	folder := t.TempDir()
	said, err := AssentCommand("backup", filepath.Join(folder, keptBackup), "--database-url", s.DatabaseURL()).CombinedOutput()
	if err != nil {
		t.Fatalf("assent backup: %v\n%s", err, said)
	}
	return ContentOf(t, folder, keptBackup)
}

// dumpOf returns plain SQL, compressed, without the lines that only psql or a newer PostgreSQL takes.
func dumpOf(t *testing.T, s *Server) []byte {
	t.Helper()
	dump, err := exec.Command("pg_dump", "--inserts", "--no-owner", "--no-privileges", "--dbname", s.DatabaseURL()).Output()
	NoError(t, err)
	dump = regexp.MustCompile(`(?m)^(\\(un)?restrict \w+|SET transaction_timeout = 0;)\n`).ReplaceAll(dump, nil)
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	_, err = writer.Write(append([]byte("-- The demo's store, with its signing key and cookie key. They are public: never serve it.\n"), dump...))
	NoError(t, err)
	NoError(t, writer.Close())
	return compressed.Bytes()
}
