package server_test

import (
	"archive/zip"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/base/digest"
)

// rewritten returns a backup with one of its files changed, under a ZIP checksum that fits.
func rewritten(t *testing.T, backup []byte, edit func(name string, data []byte) []byte) string {
	t.Helper()
	in, err := zip.NewReader(bytes.NewReader(backup), int64(len(backup)))
	NoError(t, err)
	var changed strings.Builder
	out := zip.NewWriter(&changed)
	for _, file := range in.File {
		from, err := file.Open()
		NoError(t, err)
		data, err := io.ReadAll(from)
		NoError(t, err)
		to, err := out.Create(file.Name)
		NoError(t, err)
		_, err = to.Write(edit(file.Name, data))
		NoError(t, err)
	}
	NoError(t, out.Close())
	return changed.String()
}

func replacing(pattern, with string) func(string, []byte) []byte {
	return func(_ string, data []byte) []byte { return regexp.MustCompile(pattern).ReplaceAll(data, []byte(with)) }
}

// cutDump makes a backup whose checksums fit, and whose dump fails near its end.
func cutDump() func(string, []byte) []byte {
	var was, is string
	return func(name string, data []byte) []byte {
		if name != "database.dump" {
			return bytes.ReplaceAll(data, []byte(was), []byte(is))
		}
		was, data = digest.OfBytes(data), data[:len(data)-200]
		is = digest.OfBytes(data)
		return data
	}
}

func TestABackupUnderWritesRestoresElsewhereAndVerifies(t *testing.T) {
	t.Parallel()
	keyFile, key := newSigningKey(t)
	s, term := StartPrivateServer(t, "--signing-key", keyFile), NewTerminal(t, "backups")
	p := s.NewProject(t)
	report := InChunks(Passing("totals"))
	c := p.Built(Promising("totals"))
	e, released := p.CI.Upload(c, report).OK(), p.Ship(c)
	term.Write("kept.txt", p.CI.NewCheckpoint().Note)

	backUp, otherKey := "assent backup a.backup --data-dir "+s.DataDir, func() string { file, _ := newSigningKey(t); return file }()
	WantText(t, "with the server's variable", term.Run(0, "ASSENT_SIGNING_KEY="+keyFile+" "+backUp+" --json 2>&1 && rm a.backup"), `"key_in":"left_out"`, "Keep a copy")
	WantText(t, "with another key", term.Run(1, backUp+" --signing-key "+otherKey), "is another")
	WantText(t, "of a folder with no store", term.Run(1, "assent backup a.backup --data-dir none"), "no database")
	WantText(t, "to standard output", term.Run(1, "assent backup - --data-dir "+s.DataDir), "Name a file")
	WantEqual(t, "what refusals leave", term.Run(0, "ls -A"), "kept.txt\n")
	var done atomic.Bool
	Together(func() {
		defer done.Store(true)
		WantText(t, "the backup", term.Run(0, backUp+" --signing-key "+keyFile+" && ls -l a.backup"), "Wrote a.backup", "-rw-------")
	}, func() {
		for more := 0; !done.Load() && more < 200; more++ {
			p.Passed(p.Submit(Orders), "totals")
		}
	})

	// The server and its flags move to the restored store, and nothing of the old one is within reach.
	s.Stop(t)
	dir := NewDataDir(t)
	restore := "assent restore a.backup --data-dir " + dir
	WantText(t, "with nowhere to put the key", term.Run(1, restore), "--key-output")
	WantText(t, "over another key", term.Run(1, restore+" --key-output "+otherKey), "exists")
	WantText(t, "over a store", term.Run(1, "assent restore a.backup --key-output ledger.key --data-dir "+s.DataDir), "has a database already")
	WantText(t, "the restore", term.Run(0, "test ! -e ledger.key; "+restore+" --key-output ledger.key && ls -l ledger.key"), "Restored", "-rw-------")
	s.Flags[slices.Index(s.Flags, s.DataDir)], s.Flags[slices.Index(s.Flags, keyFile)], s.DataDir = dir, filepath.Join(term.Dir, "ledger.key"), dir
	WantText(t, "a backup while no server runs", term.Run(0, "assent backup b.backup --without-key --json --data-dir "+dir), `"key_in":"left_out"`)
	s.Restart(t)
	defer s.Stop(t) // before its folder goes
	WantEqual(t, "the key", Get[api.LedgerKey](p.CI.AtRoot(), "/ledger/key").OK().Key, key)
	WantTrue(t, "the evidence file is there", bytes.Equal(p.CI.Download(e).Body, report))
	p.Reload(released).Admitted()
	p.Ship(p.Passed(p.Submit(Orders), "totals"))
	term.Write("shop.jsonl", string(p.Audited("?files=true").Data))
	WantText(t, "the audit", term.Run(0, "assent verify shop.jsonl --since kept.txt --key "+Quoted(key)), "Verified", "history is unchanged")
	_, err := s.SQL(t).Exec(t.Context(), "DELETE FROM ledger")
	WantTrue(t, "the restored ledger still refuses a change", err != nil)

	restoresIntoADatabase(t, s, term)
}

func restoresIntoADatabase(t *testing.T, s *Server, term *Terminal) {
	original := s.SQL(t)
	Execute(t, original, "CREATE ROLE keeper LOGIN")
	Execute(t, original, "CREATE DATABASE second OWNER keeper")
	url := "postgres://keeper@/second?host=" + filepath.Join(s.DataDir, "postgres")
	second, err := pgx.Connect(t.Context(), url)
	NoError(t, err)
	defer func() { NoError(t, second.Close(t.Context())) }()
	whole, err := os.ReadFile(filepath.Join(term.Dir, "b.backup"))
	NoError(t, err)
	flipped := slices.Clone(whole)
	flipped[len(whole)/2] ^= 1

	into, fresh := " --database-url "+Quoted(url+"&pool_max_conns=2"), NewDataDir(t)
	for _, bad := range []struct{ file, where, says string }{
		{"", into, "no backup"},
		{string(whole[:len(whole)-30]), into, "cut short"},
		{string(flipped), into, "damaged"},
		{rewritten(t, whole, replacing(`^PGDMP`, "PGDMQ")), into, "does not match its checksum"},
		{rewritten(t, whole, replacing(`"schema":\d+`, `"schema":9999`)), into, "newer Assent"},
		{rewritten(t, whole, replacing(`"schema":\d+`, `"schema":22`)), into, "Restore it with Assent 1.0.0"},
		{rewritten(t, whole, replacing(`"version":1`, `"version":2`)), into, "of version 2"},
		{rewritten(t, whole, replacing(`"postgresql":\d+`, `"postgresql":99`)), " --data-dir " + fresh, "from PostgreSQL 99"},
		{rewritten(t, whole, cutDump()), into, "pg_restore failed"},
	} {
		term.Write("bad.backup", bad.file)
		WantText(t, "the refusal", term.Run(1, "assent restore bad.backup"+bad.where), bad.says)
	}
	term.Run(0, "test ! -e "+fresh)
	WantList(t, "the tables that refusals leave", ColumnOf[string](t, second, "SELECT tablename::text FROM pg_tables WHERE schemaname = 'public'"))

	WantText(t, "the restore", term.Run(0, "assent restore b.backup"+into), "Restored", "--signing-key")
	const files = "SELECT md5(data) FROM evidence_chunks"
	stored, all := ColumnOf[string](t, second, files), ColumnOf[string](t, original, files)
	WantTrue(t, "the files are those of the original", len(stored) > 3 && !slices.ContainsFunc(stored, func(sum string) bool { return !slices.Contains(all, sum) }))
	WantList(t, "the ledger has statistics", ColumnOf[bool](t, second, "SELECT count(*) > 0 FROM pg_stats WHERE tablename = 'ledger'"), true)
	WantText(t, "a second restore", term.Run(1, "assent restore b.backup"+into), "not empty")
	WantText(t, "a backup by the URL", term.Run(0, "assent backup c.backup --signing-key ledger.key"+into), "holds the ledger's key")
}
