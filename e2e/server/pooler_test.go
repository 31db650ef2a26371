package server_test

import (
	"net/http"
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

func TestTwoServersWorkThroughPgBouncerBehindABalancer(t *testing.T) {
	t.Parallel()
	RequireControl(t)
	database := startPgBouncer(t, 2)
	starved := NewTerminal(t, "lone").Start("exec assent serve --builtin-sign-in --listen 127.0.0.1:0 --database-pooler --database-url " + Quoted(strings.Replace(database, "/assent?", "/lone?", 1)))
	WantText(t, "the refusal of a pool of one", starved.Exits(1), "pool size to 2")
	out, err := AssentCommand("serve", "--listen", "127.0.0.1:0", "--database-url", database).CombinedOutput()
	WantEqual(t, "the exit code without the setting", ExitCodeOf(err), 1)
	WantText(t, "the refusal", string(out), "--database-pooler")
	WantText(t, "the doctor", examined(t, []string{"--database-url", database}, "database")["database"], "--database-pooler")
	WantText(t, "the doctor", examined(t, []string{"--database-url", database, "--database-pooler"})["pooler"], "SET idle_in_transaction_session_timeout = '30s'", "SET enable_seqscan = 'off'")
	WantText(t, "a backup", NewTerminal(t, "backups").Run(1, "assent backup a.backup --database-url "+Quoted(database)), "PostgreSQL itself")

	front, behind := startBalanced(t, "--database-url", database, "--database-pooler", AllowLoopback)
	p, receiver := front.NewProject(t), StartReceiver(t, http.StatusOK)
	channel := p.AddChannel(record.Webhook, receiver)
	p.Agree(Orders, Promising("totals"))

	term := NewCheckout(t, "shop", p.Email("ada"))
	settings := "export ASSENT_URL=" + front.URL + " ASSENT_PROJECT=" + p.Key + "; "
	WantText(t, "the login", term.Start(settings+"assent login").ConfirmedBy(p.Admin).Exits(0), "Signed in to "+front.URL)

	c := p.Submit(Orders)
	p.Gate(c, Production).Held(reason.EvidenceMissing, reason.ApprovalRequired)
	report := append(Passing("totals"), strings.Repeat(" ", 1<<20)...)
	upload := func() { WantTrue(t, "an upload among others succeeds", p.CI.Upload(c, report).Succeeded()) }
	Together(upload, upload, upload, upload, upload, upload)
	held := p.CI.Request(c, Production).Held(reason.ApprovalRequired)

	Eventually(t, "a job tells of the held release", func() bool {
		for _, sent := range receiver.All() {
			if sent.Message(t, channel.Secret).Data.ID == held.ID {
				return true
			}
		}
		return false
	})
	browser := p.Reviewer.SignIn()
	for range behind {
		browser.Open(held.URL).Answers(http.StatusOK)
	}
	p.Reviewer.Approve(held).Admitted()
	for range behind {
		p.Reload(held).Admitted()
	}

	key := Get[api.LedgerKey](p.Admin.AtRoot(), "/ledger/key").OK().Key
	WantText(t, "the audit", term.Run(0, settings+"assent export --files -o shop.jsonl && assent verify shop.jsonl --key "+Quoted(key)), "Verified", "Checked 1 evidence file")
	for _, s := range behind {
		WantTrue(t, "no error is logged:\n"+s.Log(), !strings.Contains(s.Log(), "ERROR"))
	}
}
