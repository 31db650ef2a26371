package e2e

import (
	"fmt"
	"slices"
	"testing"

	"assent/internal/api"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

// transitionReply and gateReply add the gate's outcomes to a reply. Each outcome lists the codes of
// all the open reasons: one more or one less fails the test.
type (
	transitionReply struct{ reply[api.Transition] }
	gateReply       struct{ reply[api.Evaluation] }
)

func (r transitionReply) is(status record.Status, codes ...reason.Code) api.Transition {
	r.t.Helper()
	t := r.ok()
	wantVerdict(r.t, t.Status, t.Reasons, status, codes)
	return t
}

func (r transitionReply) admitted() api.Transition {
	r.t.Helper()
	return r.is(record.Admitted)
}

func (r transitionReply) held(codes ...reason.Code) api.Transition {
	r.t.Helper()
	return r.is(record.Held, codes...)
}

func (r transitionReply) rejected(codes ...reason.Code) api.Transition {
	r.t.Helper()
	return r.is(record.Rejected, codes...)
}

// hasStatus requires a status, whatever the reasons.
func (r transitionReply) hasStatus(status record.Status) api.Transition {
	r.t.Helper()
	t := r.ok()
	wantEqual(r.t, "the transition's status", t.Status, status)
	return t
}

func (r gateReply) is(status record.Status, codes ...reason.Code) api.Evaluation {
	r.t.Helper()
	e := r.ok()
	wantVerdict(r.t, e.Outcome, e.Reasons, status, codes)
	return e
}

func (r gateReply) admitted() api.Evaluation {
	r.t.Helper()
	return r.is(record.Admitted)
}

func (r gateReply) held(codes ...reason.Code) api.Evaluation {
	r.t.Helper()
	return r.is(record.Held, codes...)
}

func (r gateReply) rejected(codes ...reason.Code) api.Evaluation {
	r.t.Helper()
	return r.is(record.Rejected, codes...)
}

// wantVerdict also holds every reason to its duty: to say what is wrong, who can clear it, and how.
func wantVerdict(t testing.TB, status record.Status, reasons []reason.Reason, want record.Status, codes []reason.Code) {
	t.Helper()
	said := ""
	for _, r := range reasons {
		said += fmt.Sprintf("\n  %s (waived: %t): %s", r.Code, r.Waived, r.Message)
		if r.ID == "" || r.Message == "" || r.ClearedBy == "" || r.Remedy == "" {
			t.Errorf("a reason leaves its reader without a way out: %+v", r)
		}
	}
	if open := openCodes(reasons); status != want || !slices.Equal(open, slices.Sorted(slices.Values(codes))) {
		t.Fatalf("got %s %v, want %s %v%s", status, open, want, codes, said)
	}
}

// openCodes returns the distinct codes of the reasons that are not waived, sorted.
func openCodes(reasons []reason.Reason) (codes []reason.Code) {
	for _, r := range reasons {
		if !r.Waived {
			codes = append(codes, r.Code)
		}
	}
	slices.Sort(codes)
	return slices.Compact(codes)
}

// reasonWith returns the one reason that has a code.
func reasonWith(t testing.TB, reasons []reason.Reason, code reason.Code) reason.Reason {
	t.Helper()
	return theOnly(t, slices.DeleteFunc(slices.Clone(reasons), func(r reason.Reason) bool { return r.Code != code }))
}
