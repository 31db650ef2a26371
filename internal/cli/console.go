package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"

	"assent/internal/base/lazyregexp"
	"assent/internal/base/redact"
	"assent/internal/base/text"
)

// Console is a command's standard streams.
type Console struct {
	In       io.Reader
	Out, Err io.Writer
	failed   error // of a write to Out
	secrets  redact.Secrets
	// While short is set, printed counts the lines on both streams, and notes those of them that are notes.
	short                   bool
	printed, notes, leftOut int
}

// A short command prints at most mostLines. Its notes take at most mostNotes, and none of the last linesForVerdict.
const (
	mostLines       = 30
	mostNotes       = 8
	mostPlainNotes  = 5 // which keeps room for warnings
	linesForVerdict = 5
)

// keepShort starts counting lines, for a command that fits its result into the room that is left.
// The function that it returns says how many notes were left out.
func (c *Console) keepShort() (end func()) {
	c.short = true
	return func() {
		c.short = false
		if c.leftOut > 0 {
			c.note("Left out: %s.", count(c.leftOut, "more note"))
		}
	}
}

func (c *Console) countLine() {
	if c.short {
		c.printed++
	}
}

// room returns how many more lines a short command may print. It keeps back two for an error, and one for keepShort.
func (c *Console) room() int { return mostLines - 3 - c.printed }

// say prints one line of a command's result.
func (c *Console) say(format string, args ...any) {
	c.countLine()
	c.write(line(format, args...))
}

// results returns what prints the lines of a result: on standard error, if standard output has another use.
func (c *Console) results(aside bool) func(format string, args ...any) {
	if aside {
		return c.sayAside
	}
	return c.say
}

// note prints one line beside the result, if there is room.
func (c *Console) note(format string, args ...any) { c.noteWithin(mostPlainNotes, format, args...) }

func (c *Console) noteWithin(most int, format string, args ...any) {
	if c.short && (c.notes >= most || c.room() <= linesForVerdict) {
		c.leftOut++
		return
	}
	if c.short {
		c.notes++
	}
	c.sayAside(format, args...)
}

// sayAside prints one line on standard error, without the secrets of the environment.
func (c *Console) sayAside(format string, args ...any) {
	c.countLine()
	_, _ = c.Err.Write(line("%s", c.secrets.Text(fmt.Sprintf(format, args...)))) // there is nowhere left to report a failure
}

func (c *Console) warn(format string, args ...any) {
	c.noteWithin(mostNotes, "warning: "+format, args...)
}

// explain prints an error, and on lines of its own any advice that comes with it.
func (c *Console) explain(err error) {
	c.sayAside("assent: %v", err)
	for advice := range strings.Lines(adviceOn(err)) {
		c.sayAside("%s", strings.TrimSuffix(advice, "\n"))
	}
}

// reply prints JSON on one line, and changes nothing in it but the space between its tokens.
func (c *Console) reply(raw json.RawMessage) error {
	var compact bytes.Buffer
	if err := json.Compact(&compact, raw); err != nil {
		return err
	}
	c.write(append(compact.Bytes(), '\n'))
	return nil
}

// replyWithStep prints an object of the API with what to do next before its own fields.
func (c *Console) replyWithStep(next string, object json.RawMessage) error {
	step, err := json.Marshal(next)
	if err != nil {
		return err
	}
	_, fields, _ := bytes.Cut(object, []byte("{"))
	return c.reply(fmt.Appendf(nil, `{"next_step":%s,%s`, step, fields))
}

// Reply prints a command's result as JSON.
func Reply[T any](c *Console, value T) error {
	raw, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return c.reply(raw)
}

func (c *Console) write(text []byte) {
	if _, err := c.Out.Write(text); err != nil {
		c.failed = err
	}
}

// CI runners obey a line that starts with "::", and "##name[" anywhere in a line.
var (
	leadingCommand = lazyregexp.Regexp(`^([\s\p{Z}\p{Cf}]*):(:)`)
	inlineCommand  = lazyregexp.Regexp(`#(#\w*\[)`)
)

// line formats one line, escaped so that it cannot inject terminal escapes or a CI runner's commands.
func line(format string, args ...any) []byte {
	text := strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, fmt.Sprintf(format, args...))
	text = leadingCommand().ReplaceAllString(text, "$1: $2")
	return []byte(inlineCommand().ReplaceAllString(text, "# $1") + "\n")
}

func count(n int, noun string) string { return text.Count(n, noun) }

// some lists the first few of many items.
func some(items []string) string {
	const most = 5
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}

// words turns a code such as self_reported into plain words.
func words[T ~string](code T) string { return strings.ReplaceAll(string(code), "_", " ") }
