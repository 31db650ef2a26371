package e2e

import (
	"net/http"
	"strings"
	"testing"

	"assent/internal/api"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

func TestTwoServersWorkThroughPgBouncerBehindABalancer(t *testing.T) {
	t.Parallel()
	takeControl(t)
	database := startPgBouncer(t, 2)
	starved := newTerminal(t, "lone").start("exec assent serve --listen 127.0.0.1:0 --database-pooler --database-url " + quoted(strings.Replace(database, "/assent?", "/lone?", 1)))
	wantText(t, "the refusal of a pool of one", starved.exits(1), "pool size to 2")
	out, err := assentCommand("serve", "--listen", "127.0.0.1:0", "--database-url", database).CombinedOutput()
	wantEqual(t, "the exit code without the setting", exitCodeOf(err), 1)
	wantText(t, "the refusal", string(out), "--database-pooler")
	wantText(t, "the doctor", examined(t, []string{"--database-url", database}, "database")["database"], "--database-pooler")
	wantText(t, "the doctor", examined(t, []string{"--database-url", database, "--database-pooler"})["pooler"], "SET idle_in_transaction_session_timeout = '30s'", "SET enable_seqscan = 'off'")
	wantText(t, "a backup", newTerminal(t, "backups").run(1, "assent backup a.backup --database-url "+quoted(database)), "PostgreSQL itself")

	front, behind := startBalanced(t, "--database-url", database, "--database-pooler", allowLoopback)
	p, receiver := front.newProject(t), startReceiver(t, http.StatusOK)
	channel := p.addChannel(record.Webhook, receiver)
	p.agree(orders, promising("totals"))

	term := newCheckout(t, "shop", p.email("ada"))
	settings := "export ASSENT_URL=" + front.url + " ASSENT_PROJECT=" + p.key + "; "
	wantText(t, "the login", term.start(settings+"assent login").confirmedBy(p.admin).exits(0), "Signed in to "+front.url)

	c := p.submit(orders)
	p.gate(c, production).held(reason.EvidenceMissing, reason.ApprovalRequired)
	report := append(passing("totals"), strings.Repeat(" ", 1<<20)...)
	upload := func() { wantTrue(t, "an upload among others succeeds", p.ci.upload(c, report).succeeded()) }
	together(upload, upload, upload, upload, upload, upload)
	held := p.ci.request(c, production).held(reason.ApprovalRequired)

	eventually(t, "a job tells of the held release", func() bool {
		for _, sent := range receiver.all() {
			if sent.message(t, channel.Secret).Data.ID == held.ID {
				return true
			}
		}
		return false
	})
	browser := p.reviewer.signIn()
	for range behind {
		browser.open(held.URL).answers(http.StatusOK)
	}
	p.reviewer.approve(held).admitted()
	for range behind {
		p.reload(held).admitted()
	}

	key := get[api.LedgerKey](p.admin.atRoot(), "/ledger/key").ok().Key
	wantText(t, "the audit", term.run(0, settings+"assent export --files -o shop.jsonl && assent verify shop.jsonl --key "+quoted(key)), "Verified", "Checked 1 evidence file")
	for _, s := range behind {
		wantTrue(t, "no error is logged:\n"+s.log(), !strings.Contains(s.log(), "ERROR"))
	}
}
