package parts

import (
	"testing"

	"assent/internal/api"
	"assent/internal/model/reason"
	"assent/web/ui"
)

func TestARowIsGreenOnlyForWhatIsComplete(t *testing.T) {
	for words, row := range map[string]struct {
		got  ui.Term
		good bool
	}{
		"No checks":               {checksTerm(api.CheckCount{}), false},
		"1 of 3 checks failed":    {checksTerm(api.CheckCount{Passed: 2, Failed: 1, Total: 3}), false},
		"2 of 3 checks passed":    {checksTerm(api.CheckCount{Passed: 2, Total: 3}), false},
		"3 checks passed":         {checksTerm(api.CheckCount{Passed: 3, Total: 3}), true},
		"No approvals required":   {approvalsTerm(api.ApprovalCount{}), false},
		"1 of 2 approvals":        {approvalsTerm(api.ApprovalCount{Given: 1, Needed: 2, Lacking: true}), false},
		"Needs another approval":  {approvalsTerm(api.ApprovalCount{Given: 1, Needed: 1, Lacking: true}), false},
		"1 of 1 approval":         {approvalsTerm(api.ApprovalCount{Given: 2, Needed: 1}), true},
		"2 of 3 changes approved": {approvalsTerm(api.ApprovalCount{Given: 2, Needed: 3, ByChange: true, Lacking: true}), false},
	} {
		if row.got.Words != words || (row.got.Tone == ui.Good) != row.good {
			t.Errorf("want %q, good %t; got %+v", words, row.good, row.got)
		}
	}
}

func TestARowSpendsItsRoomOnTheCommitment(t *testing.T) {
	item := QueueItem{Glance: api.Glance{Code: reason.EvidenceMissing, Message: "Nothing shows yet that this commitment is kept: “Totals: “net” only.”"}}
	if got := item.reason().About; got != "“Totals: “net” only.”" {
		t.Errorf("the row says %q", got)
	}
}

func TestARowsChecksAgreeWithItsReason(t *testing.T) {
	for want, glance := range map[ui.Term]api.Glance{
		{Words: "4 passed, 1 not required", Tone: ui.Quiet}:       {Code: reason.ApprovalRequired, Checks: api.CheckCount{Passed: 4, Total: 5}},
		{Words: "1 check failed, not required", Tone: ui.Caution}: {Code: reason.ApprovalRequired, Checks: api.CheckCount{Passed: 4, Failed: 1, Total: 5}},
		{Words: "5 checks passed", Tone: ui.Good}:                 {Code: reason.ApprovalRequired, Checks: api.CheckCount{Passed: 5, Total: 5}},
		{Words: "4 of 5 checks passed", Tone: ui.Waiting}:         {Code: reason.EvidenceMissing, Checks: api.CheckCount{Passed: 4, Total: 5}},
	} {
		if got := (QueueItem{Glance: glance}).checks(); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
