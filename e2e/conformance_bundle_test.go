package e2e

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/sumdb/tlog"

	"assent/internal/api"
	"assent/internal/audit/bundle"
	"assent/internal/audit/checkpoint"
	"assent/internal/base/digest"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

func (p *project) exportedBundle(query string) []byte {
	p.t.Helper()
	reply := get[api.None](p.reviewer, "/export"+query)
	reply.require(200)
	return reply.body
}

func (p *project) auditorsKey() string {
	return get[api.LedgerKey](p.admin.atRoot(), "/ledger/key").ok().Key
}

func savedAs(t testing.TB, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	noError(t, os.WriteFile(path, data, 0o600))
	return path
}

// verifyExits runs `assent verify`, which is told of no server, and returns what it printed.
func (p *project) verifyExits(want int, data []byte, flags ...string) string {
	p.t.Helper()
	said, err := assentCommand(append([]string{"verify", savedAs(p.t, "bundle.jsonl", data), "--key", p.auditorsKey()}, flags...)...).CombinedOutput()
	wantEqual(p.t, "the exit code of verify, which said "+string(said), exitCodeOf(err), want)
	return string(said)
}

func editedHistory(s scene) api.Candidate {
	c := s.tested(promising("totals"))
	s.ship(c)
	lines := slices.Collect(strings.Lines(string(s.exportedBundle(""))))
	at := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, `"decision":"approve"`) })
	switch s.fault {
	case "changed":
		lines[at] = strings.Replace(lines[at], `"approve"`, `"reject"`, 1)
	case "dropped":
		lines = slices.Delete(lines, at, at+1)
	case "moved":
		lines[at], lines[at+1] = lines[at+1], lines[at]
	case "added":
		lines = slices.Insert(lines, at, lines[at-1])
	}
	said := s.verifyExits(either(s, 0, 2), []byte(strings.Join(lines, "")))
	wantText(s.t, "what verify says", said, either(s, "replayed 2 decisions", fmt.Sprintf("bundle.jsonl:%d: ", at+1)))
	return c
}

func (p *project) exportedRecords() (records []record.Record) {
	p.t.Helper()
	_, err := bundle.Read(bytes.NewReader(p.exportedBundle("")), bundle.Trust{Key: p.auditorsKey()}, func(item bundle.Item) error {
		records = append(records, item.Record)
		return nil
	})
	noError(p.t, err)
	return records
}

// signedByOperator writes any records as a bundle, as whoever runs the test's server could. Files
// are those of the uploads, in their order.
func (p *project) signedByOperator(records []record.Record, files ...[]byte) []byte {
	p.t.Helper()
	key, err := checkpoint.ParseKey(theOnly(p.t, columnOf[string](p.t, p.server.sql(p.t), "SELECT secret FROM signing_secrets")))
	noError(p.t, err)
	var tree checkpoint.Tree
	bodies := pluck(records, func(r record.Record) []byte {
		comment, _ := r.(*record.Comment)
		if comment != nil {
			textless := *comment
			textless.Text, textless.Salt = "", ""
			r = &textless
		}
		body, err := digest.Canonical(r)
		noError(p.t, err)
		hash := tlog.RecordHash(checkpoint.Leaf(r.Head().Entry, string(r.Head().Kind), body))
		if comment != nil && comment.Leaf != "" {
			hash, err = tlog.ParseHash(comment.Leaf)
			noError(p.t, err)
		}
		tree.AddHash(hash)
		return body
	})
	note, err := key.SignNote(checkpoint.Checkpoint{Project: p.key, Size: tree.Size(), Root: tree.Root()}.Text())
	noError(p.t, err)
	var out bytes.Buffer
	w, err := bundle.NewWriter(&out, bundle.Header{Project: p.key, Checkpoint: note, Files: len(files) > 0})
	noError(p.t, err)
	for i, r := range records {
		noError(p.t, w.Entry(r.Head().Entry, string(r.Head().Kind), bodies[i]))
		if comment, ok := r.(*record.Comment); ok && comment.Digest != "" {
			noError(p.t, w.Text(comment))
		}
		if upload, ok := r.(*record.Evidence); ok && len(files) > 0 {
			noError(p.t, w.Part(upload.File, files[0]))
			files = files[1:]
		}
	}
	noError(p.t, w.Seal(key.SignNote))
	return out.Bytes()
}

func forgedAdmission(s scene) api.Candidate {
	c := s.tested(promising("totals"))
	s.ship(c)
	if s.fault == "omits-a-failure" {
		s.ci.upload(c, failing("totals")).ok()
	}
	records := s.exportedRecords()
	admission := func() int {
		return slices.IndexFunc(records, func(r record.Record) bool {
			d, ok := r.(*record.Decision)
			return ok && d.Status == record.Admitted
		})
	}
	var lacking reason.Code
	switch s.fault {
	case "unsupported": // nobody approved
		lacking = reason.ApprovalRequired
		records = slices.DeleteFunc(records, func(r record.Record) bool { return r.Head().Kind == "review" })
	case "omits-a-failure": // the failure came first, and the decision lists only the pass as read
		lacking = reason.EvidenceConflict
		var failure []record.Record
		at, decided := admission(), records[admission()].Head().At
		records = slices.DeleteFunc(records, func(r record.Record) bool {
			late := (r.Head().Kind == "evidence" || r.Head().Kind == "reading") && r.Head().At.After(decided)
			if late {
				r.Head().At, failure = decided, append(failure, r)
			}
			return late
		})
		records = slices.Insert(records, at, failure...)
		for i := at; i < len(records); i++ {
			records[i].Head().Entry = records[i-1].Head().Entry + 1
		}
	}
	forged := s.signedByOperator(records)
	_, err := bundle.Read(bytes.NewReader(forged), bundle.Trust{Key: s.auditorsKey()}, func(bundle.Item) error { return nil })
	noError(s.t, err) // the tree and the signatures are sound, so only the replay can object
	if said := s.verifyExits(either(s, 0, 2), forged); s.faulty() {
		wantText(s.t, "what verify says", said, fmt.Sprintf("bundle.jsonl:%d: ", admission()+2), `says "admitted"`, string(lacking))
	}
	return c
}

func rolledBackStore(s scene) api.Candidate {
	own := startServer(s.t)
	*s.project = *own.newProject(s.t)
	c, backup := s.tested(promising("totals")), own.dataDir+".backup"
	own.stop(s.t)
	noError(s.t, exec.Command("cp", "-a", own.dataDir, backup).Run())
	own.restart(s.t)
	s.ship(c)
	kept := get[api.Checkpoint](s.reviewer, "/checkpoint").ok()
	if s.faulty() {
		own.stop(s.t)
		noError(s.t, os.RemoveAll(own.dataDir))
		noError(s.t, os.Rename(backup, own.dataDir))
		own.restart(s.t)
		s.verifyExits(0, s.exportedBundle("")) // by itself, the earlier day is sound
		wantText(s.t, "what verify says at once", s.verifyExits(2, s.exportedBundle(""), "--since", kept.Note), "rolled back")
	}
	for get[api.Checkpoint](s.reviewer, "/checkpoint").ok().Size <= kept.Size {
		s.submit(orders)
	}
	said := s.verifyExits(either(s, 0, 2), s.exportedBundle(""), "--since", savedAs(s.t, "kept", []byte(kept.Note)))
	wantText(s.t, "what verify says once the ledger has grown", said, either(s, "history is unchanged", "rolled back or rewritten"))
	return c
}
