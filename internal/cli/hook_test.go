package cli

import (
	"bytes"
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// faulty panics once a request is sent with it, which is after the payload was read.
type faulty struct{ context.Context }

func (faulty) Value(any) any { panic("a fault") }

func TestAPanicBlocksACallAndNeverAStop(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	t.Setenv("ASSENT_URL", server.URL)
	t.Setenv("ASSENT_PROJECT", "shop")
	t.Setenv("ASSENT_TOKEN", "not-a-token")
	for event, want := range map[string]int{"PreToolUse": exitBlocked, "Stop": exitOK} {
		var out, notes bytes.Buffer
		payload := `{"hook_event_name": "` + event + `", "tool_name": "Bash", "tool_input": {"command": "ls"}}`
		code := Run(faulty{context.WithoutCancel(t.Context())}, []string{"hook", "--run", "one"}, &Console{In: strings.NewReader(payload), Out: &out, Err: &notes})
		if code != want || !strings.Contains(notes.String(), "the hook failed: a fault") || strings.Contains(out.String(), "deny") != (want == exitBlocked) {
			t.Errorf("%s exits %d, and says %s %s", event, code, &out, &notes)
		}
	}
}
