package e2e

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"assent/internal/audit/bundle"
	"assent/internal/audit/checkpoint"
	"assent/internal/model/record"
)

func TestExportAndVerifyOnTheCommandLine(t *testing.T) {
	p, term := parallelProject(t), newTerminal(t, "audit")
	export := fmt.Sprintf("ASSENT_URL=%s ASSENT_PROJECT=%s ASSENT_TOKEN=%s assent export", p.server.url, p.key, p.ci.token)
	term.write("key.json", "\uFEFF"+`{"key":"`+p.auditorsKey()+`"}`)
	term.write("key.txt", p.auditorsKey()+"\r\n")
	term.run(0, export+" --output early.jsonl")
	p.ship(p.tested(promising("totals")))
	wantText(t, "verify", term.run(0, export+" --files | assent verify - --key key.txt --since early.jsonl"), "replayed 2 decisions", "1 evidence file", "unchanged")
	term.run(0, export+" -o late.jsonl")
	wantText(t, "verify", term.run(0, "assent verify late.jsonl --key key.json --json"), `"verified":true`, `"decisions":2`)
	wantText(t, "an older bundle", term.run(2, "assent verify early.jsonl --key key.txt --since late.jsonl --json"), "the older of the two", `"verified":false,"line":1`)
	wantText(t, "a cut bundle", term.run(2, "head -n 5 late.jsonl | assent verify - --key key.txt"), "stdin:6: ", "cut short")

	secret, err := checkpoint.NewSecret(bytes.NewReader(make([]byte, 32)))
	noError(t, err)
	other, err := checkpoint.ParseKey(secret)
	noError(t, err)
	wantText(t, "another key", term.run(2, "assent verify late.jsonl --key "+other.Public()), "late.jsonl:1: ", "neither the given key")
	wantText(t, "no key", term.run(2, "assent verify late.jsonl --key nonsense"), "no public key")
	term.write("empty", "")
	for _, wrongCall := range []string{"missing.jsonl --key key.txt", "late.jsonl", "late.jsonl --key key.txt --since ''", "late.jsonl --key key.txt --since empty", "late.jsonl --key key.txt --since missing"} {
		term.run(1, "assent verify "+wrongCall)
	}
}

func TestABrokenExportLeavesTheEarlierFile(t *testing.T) {
	p, term := parallelProject(t), newTerminal(t, "audit")
	whole := p.exportedBundle("")
	term.write("kept.jsonl", "earlier")
	for reply, cause := range map[string]string{string(whole[:len(whole)-9]): "broke off", "<html>Sign in</html>": "no bundle"} {
		proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(reply)) }))
		t.Cleanup(proxy.Close)
		wantText(t, "export", term.run(4, "ASSENT_TOKEN=any ASSENT_PROJECT=shop ASSENT_URL="+proxy.URL+" assent export -o kept.jsonl"), cause)
	}
	kept, err := os.ReadFile(filepath.Join(term.dir, "kept.jsonl"))
	noError(t, err)
	wantEqual(t, "the file, and what lies beside it", string(kept)+term.run(0, "ls -A"), "earlierkept.jsonl\n")
}

func TestAnExportHasEveryRecordAndFile(t *testing.T) {
	p := parallelProject(t)
	runsToRead(p, recordsToRead(p))
	large := append(passing("totals"), bytes.Repeat([]byte("\n"), 5<<20)...)
	upload := p.ci.upload(p.submit(orders), large).ok()
	ledger, data := p.ledger(), p.exportedBundle("?files=true")
	p.verifyExits(0, data)
	found := map[string][]byte{}
	_, err := bundle.Read(bytes.NewReader(data), bundle.Trust{Key: p.auditorsKey()}, func(item bundle.Item) error {
		found[item.Record.Head().ID] = item.File
		return nil
	})
	noError(t, err)
	for _, entry := range ledger {
		_, has := found[entry.ID]
		wantTrue(t, "the bundle has "+entry.ID, has)
	}
	wantTrue(t, "a file of several parts is whole", bytes.Equal(found[upload.ID], large))
}

func TestAnExportHoldsNoSecret(t *testing.T) {
	p := parallelProject(t)
	receiver := startReceiver(t, http.StatusNoContent)
	channel := p.addChannel(record.Webhook, receiver)
	conn := p.server.sql(t)
	secrets := append(columnOf[string](t, conn, "SELECT secret FROM signing_secrets"), p.ci.token, p.agent.token, receiver.url, channel.Secret)
	hash := sha256.Sum256([]byte(p.ci.token))
	text := string(p.exportedBundle(""))
	for _, secret := range append(secrets, hex.EncodeToString(hash[:])) {
		wantTrue(t, "the bundle holds no secret", !strings.Contains(text, secret))
	}
}
