package cli_test

import (
	"testing"

	. "assent/e2e/harness"
	"assent/internal/rules/gate"
)

func TestARevertThatDeletesNoContractFilePutsItsRequestInDoubt(t *testing.T) {
	c := newMainBranch(t)
	c.p.Agree("exports", Promising("export"))
	released := func(work string, doubt gate.Doubt) {
		t.Helper()
		c.Run(0, work)
		c.pipeline(0, "totals", "export")
		WantEqual(t, "the doubt after "+work, c.p.Requester.Contract("exports").OK().Doubt, doubt)
	}
	released("echo 2 >src/a.go; git commit -qam Export -m 'Assent-Contract: exports'", "")
	released("git revert --no-edit HEAD", gate.Reverted)
	WantEqual(t, "the other request", c.p.Requester.Contract(Orders).OK().Doubt, "")
	released("git commit -q --allow-empty -m Later", gate.Reverted)
	released("git revert --no-edit HEAD~1", "")
}
