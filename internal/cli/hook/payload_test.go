package hook

import (
	"strings"
	"testing"
)

func TestAPayloadMayBeLargerThanADocument(t *testing.T) {
	t.Parallel()
	payload, err := Parse([]byte(`{"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": {"content": "` + strings.Repeat("a", 2<<20) + `"}}`))
	if err != nil || payload.Tool != "Write" {
		t.Errorf("got %q, %v", payload.Tool, err)
	}
}
