package cli

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"

	"assent/internal/base/digest"
	"assent/internal/cli/hook"
)

// callID returns the id by which the server knows a call that it is asked about twice. Copilot CLI gives none, yet
// calls both its own hook and Claude Code's, each under its own event's name. So the first leaves an id for the
// second. If that fails there is no id, and the second is decided as a new call.
func (c *hookCall) callID(call hook.Call) string {
	if c.payload.CallID != "" || !c.payload.Event.OfCopilot() {
		return c.payload.CallID
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	name := filepath.Join(cache, "assent", "last-calls", strings.TrimPrefix(digest.Of(c.payload.Session()), digest.Prefix))
	event, content := string(c.payload.Event), digest.Of(call)
	text, _ := readFile(name) // a first call finds none
	if last := strings.Fields(string(text)); len(last) == 3 && last[0] != event && last[1] == content {
		if err := os.Remove(name); err != nil {
			return ""
		}
		return last[2]
	}
	id := rand.Text()
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return ""
	}
	if err := os.WriteFile(name, []byte(event+" "+content+" "+id), 0o600); err != nil {
		return ""
	}
	return id
}
