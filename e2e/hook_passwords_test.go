package e2e

import (
	"strings"
	"testing"

	"assent/internal/api"
	agents "assent/internal/cli/hook"
	"assent/internal/model/record"
)

const databaseTerms = `{
  allow: [{operation: shell, target: "*"}, {operation: fetch, target: "*"}, {operation: shell, target: "psql *", approval: required}],
  forbid: [{operation: shell, target: "psql postgres://root:*@db*"}, {operation: shell, target: "*--force*"}]}`

func TestTheServerKeepsNoPasswordOfAHookedCall(t *testing.T) {
	const password = "hunter2"
	a := parallelProject(t).hooked(agents.Claude, permitting(databaseTerms))
	a.shell("git clone https://ada:" + password + "@git.test/shop").passes()
	a.use("WebFetch", "url", "https://ada:"+password+"@git.test/shop").passes()
	a.shell("psql postgres://root:"+password+"@db/shop").objects("forbids", "root:***@db")
	a.shell("git push https://ada:" + password + "--force@git.test/shop").blocks("effect_forbidden")
	a.shell("echo https://a:" + password + ";reboot;@b | sh").blocks("could be code")

	migrate := "psql 'postgres://app:" + password + "&$1@db/shop' -f up.sql"
	review := theOnly(t, a.shell(migrate).held())
	wantText(t, "what the reviewer sees", a.reviewer.signIn().open(review.URL).text(), "postgres://app:***@db/shop")
	a.reviewer.approve(review).admitted()
	a.shell(strings.Replace(migrate, "@db", "@other", 1)).held()
	a.shell(migrate).passes()
	a.succeeds()
	wantEqual(t, "the calls that were done", len(listOf[api.Effect](a.agent, "/effects?status="+string(record.EffectConfirmed))), 1)

	wantTrue(t, "the ledger has no password", !strings.Contains(string(a.audited("").data), password))
	wantTrue(t, "the log has no password", !strings.Contains(a.server.log(), password))
	a.wantReplayed()
}
