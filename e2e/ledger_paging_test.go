package e2e

import (
	"slices"
	"strings"
	"testing"

	"assent/internal/api"
)

func TestLedgerListIsBoundedByBytes(t *testing.T) {
	const most = 4 << 20
	p := parallelProject(t)
	c := p.built(promising("totals"))
	for _, paths := range []int{800, 801, 802, 2500} {
		p.ci.report(c, changesSince(anyBaseline, numbered(strings.Repeat("deep/", 400), paths)...)).ok()
	}

	var listed []string
	alone := 0
	for next := new(""); next != nil; {
		part := get[api.List[api.Entry]](p.reviewer, "/ledger?limit=1000&cursor="+*next).ok()
		size := 0
		for _, entry := range part.Items {
			listed, size = append(listed, entry.ID), size+len(entry.Record)
		}
		if size > most {
			wantList(t, "a part past the bound", entryKinds(part.Items), "paths")
			alone++
		}
		next = part.Next
	}
	wantEqual(t, "records too large to share a part", alone, 1)
	slices.Reverse(listed)
	wantList(t, "the entries of all parts", listed, columnOf[string](t, p.server.sql(t), "SELECT record_id FROM ledger WHERE project = '"+p.key+"' ORDER BY id")...)
}
