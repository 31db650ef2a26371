package e2e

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

	"assent/internal/api"
	"assent/internal/base/digest"
)

// rewritten returns a backup with one of its files changed, under a ZIP checksum that fits.
func rewritten(t *testing.T, backup []byte, edit func(name string, data []byte) []byte) string {
	t.Helper()
	in, err := zip.NewReader(bytes.NewReader(backup), int64(len(backup)))
	noError(t, err)
	var changed strings.Builder
	out := zip.NewWriter(&changed)
	for _, file := range in.File {
		from, err := file.Open()
		noError(t, err)
		data, err := io.ReadAll(from)
		noError(t, err)
		to, err := out.Create(file.Name)
		noError(t, err)
		_, err = to.Write(edit(file.Name, data))
		noError(t, err)
	}
	noError(t, out.Close())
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
	s, term := startServer(t, "--signing-key", keyFile), newTerminal(t, "backups")
	p := s.newProject(t)
	report := inChunks(passing("totals"))
	c := p.built(promising("totals"))
	e, released := p.ci.upload(c, report).ok(), p.ship(c)
	term.write("kept.txt", p.ci.newCheckpoint().Note)

	backUp, otherKey := "assent backup a.backup --data-dir "+s.dataDir, func() string { file, _ := newSigningKey(t); return file }()
	wantText(t, "without the key", term.run(1, backUp), "--signing-key", "--without-key")
	wantText(t, "with another key", term.run(1, backUp+" --signing-key "+otherKey), "is another")
	wantText(t, "of a folder with no store", term.run(1, "assent backup a.backup --data-dir none"), "no database")
	wantText(t, "to standard output", term.run(1, "assent backup - --data-dir "+s.dataDir), "Name a file")
	wantEqual(t, "what refusals leave", term.run(0, "ls -A"), "kept.txt\n")
	var done atomic.Bool
	together(func() {
		defer done.Store(true)
		wantText(t, "the backup", term.run(0, backUp+" --signing-key "+keyFile+" && ls -l a.backup"), "Wrote a.backup", "-rw-------")
	}, func() {
		for more := 0; !done.Load() && more < 200; more++ {
			p.passed(p.submit(orders), "totals")
		}
	})

	// The server and its flags move to the restored store, and nothing of the old one is within reach.
	s.stop(t)
	dir := newDataDir(t)
	restore := "assent restore a.backup --data-dir " + dir
	wantText(t, "with nowhere to put the key", term.run(1, restore), "--key-output")
	wantText(t, "over another key", term.run(1, restore+" --key-output "+otherKey), "exists")
	wantText(t, "over a store", term.run(1, "assent restore a.backup --key-output ledger.key --data-dir "+s.dataDir), "has a database already")
	wantText(t, "the restore", term.run(0, "test ! -e ledger.key; "+restore+" --key-output ledger.key && ls -l ledger.key"), "Restored", "-rw-------")
	s.flags[slices.Index(s.flags, s.dataDir)], s.flags[slices.Index(s.flags, keyFile)], s.dataDir = dir, filepath.Join(term.dir, "ledger.key"), dir
	wantText(t, "a backup while no server runs", term.run(0, "assent backup b.backup --without-key --json --data-dir "+dir), `"key_in":"left_out"`)
	s.restart(t)
	defer s.stop(t) // before its folder goes
	wantEqual(t, "the key", get[api.LedgerKey](p.ci.atRoot(), "/ledger/key").ok().Key, key)
	wantTrue(t, "the evidence file is there", bytes.Equal(p.ci.download(e).body, report))
	p.reload(released).admitted()
	p.ship(p.passed(p.submit(orders), "totals"))
	term.write("shop.jsonl", string(p.audited("?files=true").data))
	wantText(t, "the audit", term.run(0, "assent verify shop.jsonl --since kept.txt --key "+quoted(key)), "Verified", "history is unchanged")
	_, err := s.sql(t).Exec(t.Context(), "DELETE FROM ledger")
	wantTrue(t, "the restored ledger still refuses a change", err != nil)

	restoresIntoADatabase(t, s, term)
}

func restoresIntoADatabase(t *testing.T, s *server, term *terminal) {
	original := s.sql(t)
	execute(t, original, "CREATE ROLE keeper LOGIN")
	execute(t, original, "CREATE DATABASE second OWNER keeper")
	url := "postgres://keeper@/second?host=" + filepath.Join(s.dataDir, "postgres")
	second, err := pgx.Connect(t.Context(), url)
	noError(t, err)
	defer func() { noError(t, second.Close(t.Context())) }()
	whole, err := os.ReadFile(filepath.Join(term.dir, "b.backup"))
	noError(t, err)
	flipped := slices.Clone(whole)
	flipped[len(whole)/2] ^= 1

	into, fresh := " --database-url "+quoted(url+"&pool_max_conns=2"), newDataDir(t)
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
		term.write("bad.backup", bad.file)
		wantText(t, "the refusal", term.run(1, "assent restore bad.backup"+bad.where), bad.says)
	}
	term.run(0, "test ! -e "+fresh)
	wantList(t, "the tables that refusals leave", columnOf[string](t, second, "SELECT tablename::text FROM pg_tables WHERE schemaname = 'public'"))

	wantText(t, "the restore", term.run(0, "assent restore b.backup"+into), "Restored", "--signing-key")
	const files = "SELECT md5(data) FROM evidence_chunks"
	stored, all := columnOf[string](t, second, files), columnOf[string](t, original, files)
	wantTrue(t, "the files are those of the original", len(stored) > 3 && !slices.ContainsFunc(stored, func(sum string) bool { return !slices.Contains(all, sum) }))
	wantList(t, "the ledger has statistics", columnOf[bool](t, second, "SELECT count(*) > 0 FROM pg_stats WHERE tablename = 'ledger'"), true)
	wantText(t, "a second restore", term.run(1, "assent restore b.backup"+into), "not empty")
	wantText(t, "a backup by the URL", term.run(0, "assent backup c.backup --signing-key ledger.key"+into), "holds the ledger's key")
}
