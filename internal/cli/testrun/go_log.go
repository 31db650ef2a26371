package testrun

import (
	"bytes"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"assent/internal/evidence"
)

// mostHeld is how much of one line, or of one test's output, is held back. More than that is printed at once.
const mostHeld = 1 << 20

// GoLog prints the events of go test -json as plain go test would: each package's result, the compiler's words, and
// the output of the tests that did not pass. All other output goes through as it comes.
type GoLog struct {
	to      *stickyWriter
	line    []byte // the start of a line that may be an event
	midLine bool   // the line so far is no event, and was printed
	running map[goTest]*heldOutput
	started int
}

type goTest struct{ Package, Test string }

type heldOutput struct {
	order int
	text  []byte
}

// stickyWriter keeps its first error, and writes nothing after it.
type stickyWriter struct {
	io.Writer
	err error
}

func (w *stickyWriter) put(text []byte) {
	if w.err == nil && len(text) > 0 {
		_, w.err = w.Write(text)
	}
}

// NewGoLog returns a log that must be closed when the command has ended.
func NewGoLog(to io.Writer) *GoLog {
	return &GoLog{to: &stickyWriter{Writer: to}, running: map[goTest]*heldOutput{}}
}

func (l *GoLog) Write(p []byte) (int, error) {
	for part := range bytes.Lines(p) {
		ended := part[len(part)-1] == '\n'
		if l.midLine || len(l.line) == 0 && part[0] != '{' {
			l.to.put(part)
			l.midLine = !ended
			continue
		}
		l.line = append(l.line, part...)
		if ended || len(l.line) > mostHeld {
			l.endLine()
			l.midLine = !ended
		}
	}
	return len(p), l.to.err
}

// Close prints what is left, such as the output of tests that were interrupted.
func (l *GoLog) Close() error {
	l.endLine()
	l.printUnfinished("")
	return l.to.err
}

func (l *GoLog) endLine() {
	line := l.line
	l.line = l.line[:0]
	var event struct {
		goTest
		Action, Output string
	}
	if !evidence.IsGoEvent(line) || json.Unmarshal(line, &event) != nil {
		l.to.put(line)
		return
	}
	switch {
	case event.Test != "" && event.Output != "":
		l.hold(event.goTest, event.Output)
	case event.Test != "" && event.Action == "fail":
		l.print(event.goTest)
	case event.Test != "" && (event.Action == "pass" || event.Action == "skip"):
		delete(l.running, event.goTest)
	case strings.HasPrefix(event.Output, "FAIL\t"), strings.HasPrefix(event.Output, "ok  \t"): // a package's last line
		l.printUnfinished(event.Package)
		l.to.put([]byte(event.Output))
	case event.Output != "PASS\n":
		l.to.put([]byte(event.Output))
	}
}

func (l *GoLog) hold(test goTest, output string) {
	if strings.HasPrefix(output, "=== ") && strings.HasSuffix(output, " "+test.Test+"\n") && l.running[test] != nil {
		return // it was paused or continued
	}
	if l.running[test] == nil {
		l.started++
		l.running[test] = &heldOutput{order: l.started}
	}
	held := l.running[test]
	held.text = append(held.text, output...)
	if len(held.text) > mostHeld {
		l.print(test)
	}
}

func (l *GoLog) print(test goTest) {
	if held := l.running[test]; held != nil {
		l.to.put(held.text)
	}
	delete(l.running, test)
}

// printUnfinished prints the tests that never ended, as after a timeout: those of one package, or with "" of all.
func (l *GoLog) printUnfinished(inPackage string) {
	var tests []goTest
	for test := range l.running {
		if inPackage == "" || test.Package == inPackage {
			tests = append(tests, test)
		}
	}
	slices.SortFunc(tests, func(a, b goTest) int { return l.running[a].order - l.running[b].order })
	for _, test := range tests {
		l.print(test)
	}
}
