package work

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"assent/internal/base/redact"
	"assent/internal/model/access"
	"assent/internal/model/reason"
)

func TestTheGatesPagesAreShortAndHoldEachReasonOnce(t *testing.T) {
	var reasons []reason.Reason
	for n := range 100 {
		reasons = append(reasons,
			reason.Reason{Code: reason.ClauseUnaccepted, ClearedBy: access.Requester, Check: fmt.Sprint("clause", n), Message: strings.Repeat("long ", 2000), Remedy: "Accept it."},
			reason.Reason{Code: reason.EvidenceMissing, ClearedBy: access.Verifier, Check: fmt.Sprint("check", n), Message: "No evidence.", Remedy: fmt.Sprint("Run ", n)})
	}
	reasons = append(reasons, reason.Reason{Code: reason.ScopeViolation, ClearedBy: access.Implementer, Remedy: "Undo the typo.", Paths: make([]string, 100)})
	groups := grouped(redact.Secrets{}, reasons, false)
	if step := (Names{}).afterGate(groups, false); !strings.Contains(step, "Undo the typo.") {
		t.Errorf("the next step is %q, and not the agent's own", step)
	}
	seen, items := map[string]bool{}, 0
	for skip := 0; ; {
		page, err := Verdict{}.page(groups, skip)
		text, _ := json.Marshal(page)
		if err != nil || len(text) >= 6000 {
			t.Fatalf("the page from %d has %d bytes: %v", skip, len(text), err)
		}
		if skip == 0 && (len(page.Reasons) != 3 || page.Reasons[0].Code != reason.ScopeViolation || page.Reasons[2].Count != 100) {
			t.Errorf("the first page must count every kind, the agent's first: %s", text)
		}
		for _, g := range page.Reasons {
			for _, item := range g.Items {
				seen[item.Check] = true
				items++
				if (g.Remedy == "") == (item.Remedy == "") {
					t.Errorf("%s must have its remedy once", item.Check)
				}
			}
		}
		if page.Next == "" {
			break
		}
		skip, _ = strconv.Atoi(page.Next)
	}
	if len(seen) != len(reasons) || items != len(reasons) {
		t.Errorf("the pages hold %d reasons, %d of them different, of %d", items, len(seen), len(reasons))
	}
}
