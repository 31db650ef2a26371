package evidence

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"assent/internal/base/lazyregexp"
	"assent/internal/base/lists"
	"assent/internal/base/problem"
)

// A test report with no reader may be left out of a folder only if that hides no failure.

// mostCompared bounds the failures of one file that are looked for in the reports.
const mostCompared = 1000

// Each matches what shows a failure: in JSON a field's path and value, and in XML a path of elements, an attribute and its value.
var (
	failedStatus     = lazyregexp.Regexp(`\.status=(failed|broken|undefined|ambiguous)$`)
	failedMocha      = lazyregexp.Regexp(`\.err\.message=`)
	failedPlaywright = lazyregexp.Regexp(`\.specs\.ok=false$|^\.errors\.message=`)
	failedPytest     = lazyregexp.Regexp(`\.outcome=(failed|error)$`)
	failedDotNet     = lazyregexp.Regexp(`\.(test|test-case|test-suite)\.result=(Fail|Failure|Error|Cancelled)$|\.test-case\.success=False$`)
	failedRobot      = lazyregexp.Regexp(`\.(test|suite)\.status\.status=FAIL$`)
)

// refuseHiddenFailures refuses a file that is left out, if a test failed in it and in none of the reports.
func refuseHiddenFailures(leftOut, reports []RunFile) error {
	var shown []string
	for _, file := range leftOut {
		kind, failures := unreadFailures(file)
		if len(failures) > 0 && shown == nil {
			shown = failedNames(reports)
		}
		if len(shown) > maxEntries {
			return tooMany()
		}
		for _, name := range failures {
			if !slices.ContainsFunc(shown, func(full string) bool { return endsInName(full, name) }) {
				return problem.New(problem.Invalid, "%.200q is %s, which Assent does not read, and it has a failure that no report beside it shows: %s. %s If it is of another run, remove it.",
					file.Name, kind.name, quote(cmp.Or(name, unnamed)), kind.wayIn)
			}
		}
	}
	return nil
}

// endsInName allows for the suites that each format puts before a test's name in its own way.
func endsInName(full, name string) bool {
	before, found := strings.CutSuffix(full, name)
	return found && name != "" && strings.TrimRightFunc(before, unicode.IsLetter) == before
}

func failedNames(reports []RunFile) (names []string) {
	for _, report := range reports {
		if len(names) > maxEntries {
			break
		}
		for _, c := range readTests(report).Cases {
			if c.Status == Failed || c.Flaky {
				names = append(names, c.FullName())
			}
		}
	}
	return names
}

// readTests returns an empty file for what is no readable test report. Posting it names the fault.
func readTests(report RunFile) *File {
	content, err := report.Open()
	if err != nil {
		return &File{}
	}
	defer func() { _ = content.Close() }() // it was only read
	file, _, err := ReadWithoutTokens(content, report.Measure().Size)
	if err != nil || !file.Format.HasTests() {
		return &File{}
	}
	return file
}

// unreadFailures names the failed tests in a known kind of report that has no reader. Damage is a failure with no name.
func unreadFailures(file RunFile) (unreadKind, []string) {
	raw, err := file.Open()
	if err != nil {
		return unreadKind{}, nil
	}
	defer func() { _ = raw.Close() }() // it was only read
	decoded, err := decode(bufio.NewReader(unpack(raw)))
	if err != nil {
		return unreadKind{}, nil
	}
	content := bufio.NewReaderSize(decoded, headBytes)
	start := bytes.TrimLeft(head(content), " \t\r\n")
	var kind unreadKind
	var walk failureWalk
	switch {
	case bytes.HasPrefix(start, []byte("<")):
		if kind = kindByStart(start); kind.failed != nil {
			walk.failed = kind.failed()
			err = walk.xml(content)
		}
	case bytes.HasPrefix(start, []byte("{")), jsonListStart().Match(start):
		data, _ := io.ReadAll(content) // the walk meets a cut
		if kind = lists.Find(unreadJSON, func(k unreadKind) bool { return k.failed != nil && k.marksAreIn(data) }); kind.failed != nil {
			walk.failed = kind.failed()
			err = walk.json(data)
		}
	}
	if err != nil && !errors.Is(err, io.EOF) || len(walk.open) > 0 {
		return kind, append(walk.names, "")
	}
	return kind, walk.names
}

// failureWalk gives each failure to the nearest object or element around it that has a name.
type failureWalk struct {
	failed *regexp.Regexp
	open   []walked
	names  []string
}

type walked struct {
	path, name string
	// explained is set if something inside was named as failed.
	failed, explained bool
}

func (w *failureWalk) enter(step string) error {
	if len(w.open) > maxDepth {
		return tooDeep(1)
	}
	if outer := last(w.open); outer != nil {
		step = outer.path + step
	}
	w.open = append(w.open, walked{path: shorten(step, 1000)})
	return nil
}

func (w *failureWalk) see(field, value string) {
	at := last(w.open)
	switch field {
	case "title", "name", "nodeid", "full_description":
		isPart := strings.Contains(at.path, ".steps") || strings.HasSuffix(at.path, ".err")
		if !isPart {
			at.name = value
		}
		if cut := strings.LastIndex(value, "::"); field == "nodeid" && cut >= 0 {
			at.name = value[cut+2:]
		}
	case "status", "outcome", "ok", "message", "result", "success":
		at.failed = at.failed || w.failed.MatchString(at.path+"."+field+"="+shorten(value, 20))
	}
}

func (w *failureWalk) leave() {
	left := *last(w.open)
	w.open = w.open[:len(w.open)-1]
	outer := last(w.open)
	unexplained := left.failed && !left.explained
	if unexplained && (left.name != "" || outer == nil) {
		left.explained = true
		if len(w.names) < mostCompared {
			w.names = append(w.names, plain(left.name))
		}
	}
	if outer != nil {
		outer.failed, outer.explained = outer.failed || left.failed, outer.explained || left.explained
	}
}

func (w *failureWalk) xml(content *bufio.Reader) error {
	decoder, err := newXMLDecoder(content)
	for err == nil {
		var token xml.Token
		token, err = decoder.RawToken()
		switch e := token.(type) {
		case xml.StartElement:
			err = w.enter("." + e.Name.Local)
			for _, attribute := range e.Attr {
				w.see(attribute.Name.Local, attribute.Value)
			}
		case xml.EndElement:
			if len(w.open) > 0 {
				w.leave()
			}
		}
	}
	return err
}

func (w *failureWalk) json(data []byte) error {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for field := ""; ; {
		within, read := decoder.StackIndex(decoder.StackDepth())
		token, err := decoder.ReadToken()
		if err != nil {
			return err
		}
		switch kind := token.Kind(); {
		case kind == '}', kind == ']':
			w.leave()
		case within == '{' && read%2 == 0:
			field = "." + token.String()
			continue
		case kind == '{', kind == '[':
			if err := w.enter(field); err != nil {
				return err
			}
		case within == '{':
			w.see(field[1:], token.String())
		}
		field = ""
	}
}
