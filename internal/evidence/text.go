package evidence

import (
	"bufio"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html/charset"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"assent/internal/base/lazyregexp"
	"assent/internal/base/problem"
)

// maxMessage is the number of bytes kept of what a tool said about a failure.
const maxMessage = 2000

var (
	declaredCharset = lazyregexp.Regexp(`^\s*<\?xml\s[^>]*?encoding\s*=\s*["']([^"'>]+)["']`)

	// terminalEscape matches colour, cursor and link sequences, also with the stand-ins of xmlChars,
	// and colours as pytest spells them.
	terminalEscape = lazyregexp.Regexp(`[\x1b\x7f](?:\[[0-?]*[ -/]*[@-~]|\][^\a\x{9c}\x1b\x7f\n]*[\a\x{9c}]?|[ -/]*[0-~])|#x1B\[[0-9;]*m`)
)

// decode turns bytes into UTF-8 text: by their byte-order mark, else by their XML declaration.
func decode(raw *bufio.Reader) (*bufio.Reader, error) {
	var declared transform.Transformer = transform.Nop
	if match := declaredCharset().FindSubmatch(head(raw)); match != nil {
		encoding, name := charset.Lookup(string(match[1]))
		if encoding == nil {
			return nil, problem.Line(1, "The file declares the unknown encoding %s. Save it as UTF-8.", quote(string(match[1])))
		}
		// A declaration that could be read byte by byte is not in UTF-16, whatever it says.
		if !strings.HasPrefix(name, "utf-") {
			declared = encoding.NewDecoder()
		}
	}
	return bufio.NewReaderSize(transform.NewReader(raw, textunicode.BOMOverride(declared)), headBytes), nil
}

// plain returns valid UTF-8 without terminal escapes, control characters (but newline and tab) or outer white space.
func plain(s string) string {
	if strings.ContainsAny(s, "\x1b\x7f#") {
		s = terminalEscape().ReplaceAllString(s, "")
	}
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, s))
}

// shorten cuts valid UTF-8 to about limit bytes, between characters, and marks the cut.
func shorten(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[:limit], "") + "…"
}

// quote shows a piece of a file in a message, short and inert.
func quote(s string) string {
	return strconv.Quote(shorten(s, 60))
}
