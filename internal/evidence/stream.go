package evidence

import (
	"bufio"
	"bytes"
	"strings"

	"assent/internal/base/document"
	"assent/internal/base/lazyregexp"
	"assent/internal/base/text"
)

// xmlReportStart is a line that no log of a test stream has, and after which TAP would be some test's output.
var xmlReportStart = lazyregexp.Regexp(`^\s*<(\?xml|testsuite)`)

// A streamReader reads a test run that is written line by line, among whatever else the run printed.
type streamReader interface {
	// take reads a line, and reports whether only this format would have it.
	take(line []byte, number int) (own bool, err error)
	finish() (*File, error)
}

// readStream reads go test's events or TAP, whichever shows itself first. Any amount of other text may come
// before, such as a package manager's, so both readers see each line until then.
func readStream(content *bufio.Reader) (*File, error) {
	whole := head(content)
	start := bytes.TrimLeft(whole, " \t\r\n")
	unknown := unknownStart(lineAt(whole, len(whole)-len(start)), string(start))

	var readers []streamReader
	for _, format := range formats {
		if format.syntax.stream != nil {
			readers = append(readers, format.syntax.stream())
		}
	}
	lines := scanLines(content)
	for number := 1; lines.Scan(); number++ {
		line := text.TrimBOM(lines.Bytes()) // files that were joined keep their marks
		if bytes.IndexByte(line, '\x1b') >= 0 {
			line = terminalEscape().ReplaceAll(line, nil)
		}
		if len(readers) > 1 && xmlReportStart().Match(line) {
			return nil, unknown
		}
		for i, reader := range readers {
			own, err := reader.take(line, number)
			if err != nil {
				return nil, err
			}
			if own {
				readers = readers[i : i+1]
				break
			}
		}
	}
	if err := lines.Err(); err != nil {
		return nil, err
	}
	if len(readers) > 1 {
		return nil, unknown
	}
	return readers[0].finish()
}

// unknownStart refuses a file in no format, and names the cause if that is how it was saved or pasted.
func unknownStart(line int, start string) error {
	if slip := document.Slip(start); slip != "" {
		return unreadable(line, "%s", slip)
	}
	if strings.Contains(strings.TrimSpace(start), "\r") && !strings.Contains(start, "\n") {
		return unreadable(line, "The lines end in a carriage return alone. Save the file with LF or CRLF.")
	}
	return unreadable(line, "The file starts with %s, which is no known format.", quote(start))
}

// excerpt is the start of what a test printed, however much that is.
type excerpt []byte

func (e *excerpt) add(text string) { *e = append(*e, text[:min(len(text), maxRawMessage-len(*e))]...) }

func (e *excerpt) message() string { return shorten(plainStart(string(*e)), maxMessage) }

// cutShort notes a sign that the run did not finish.
func (f *File) cutShort(why string) { f.Broken = addNote(f.Broken, why) }

// failRun notes an error of the run itself, which no one case stands for.
func (f *File) failRun(why string) {
	f.suiteFailed = true
	f.cutShort(why)
}
