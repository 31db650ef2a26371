package facts_test

import (
	"strings"
	"testing"

	"assent/internal/audit/ledgertest"
	"assent/internal/model/reason"
)

func TestTheGateQuotesAMarkerInPlainWords(t *testing.T) {
	t.Parallel()
	l := ledgertest.New(t)
	l.Propose("totals", `- {id: a, statement: "Totals show [NEEDS CLARIFICATION: With tax?]"}`)
	question := l.Ask("totals", "a")
	candidate := l.Submit("totals")
	quotes := func(want string) {
		t.Helper()
		got := candidate.Gate("production").Reason(reason.ClauseUnaccepted).Message
		if !strings.Contains(got, want) {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}
	quotes("“Totals show (to be clarified)”")
	l.Requester.Answer(question, "Yes")
	quotes("“Totals show (With tax? Answer: Yes)”")
}
