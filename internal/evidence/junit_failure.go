package evidence

import (
	"cmp"
	"strings"
)

// maxRawMessage leaves room for the terminal escapes that are removed from a message.
const maxRawMessage = 4 * maxMessage

// failure is the start of what a failure or error element says, however long that is.
type failure struct {
	depth       int
	title, kind string
	body        []byte
}

func newFailure(e element) *failure {
	return &failure{depth: e.depth, title: e.attr("message"), kind: e.attr("type")}
}

func (f *failure) write(data []byte) {
	f.body = append(f.body, data[:min(len(data), maxRawMessage-len(f.body))]...)
}

// message is the title followed by the body, which many tools begin with the title again.
func (f *failure) message() string {
	title, text := plainStart(f.title), plainStart(string(f.body))
	if !strings.HasPrefix(text, title) {
		text = strings.TrimSpace(title + "\n" + text)
	}
	// A copy, so that a short message does not keep a long attribute in memory.
	return strings.Clone(shorten(cmp.Or(text, plainStart(f.kind)), maxMessage))
}

func plainStart(s string) string {
	return plain(strings.ToValidUTF8(s[:min(len(s), maxRawMessage)], ""))
}
