package evidence

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/transform"
)

// xmlReport takes in the pieces of one format's document.
type xmlReport interface {
	open(e element)
	text(data []byte)
	close(depth int)
	finish() (*File, error)
}

// caseLister is an xmlReport that keeps cases.
type caseLister interface{ casesSoFar() int }

// readXML streams one well-formed document into the report that its root element calls for.
func readXML(text *bufio.Reader) (*File, error) {
	decoder, err := newXMLDecoder(text)
	if err != nil {
		return nil, err
	}
	var (
		report xmlReport // nil until the root
		depth  int
	)
	for {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && report != nil {
			return report.finish()
		}
		if err != nil {
			return nil, malformedXML(decoder, err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			depth++
			name := strings.ToLower(token.Name.Local)
			switch {
			case depth > maxDepth:
				return nil, tooDeep(line)
			case depth == 1 && report != nil:
				return nil, unreadable(line, "A second document starts here. Upload each report as a file of its own.")
			case depth == 1:
				newReport := findFormat(func(f format) bool { return slices.Contains(f.syntax.roots, name) }).syntax.xml
				if newReport == nil {
					return nil, unreadable(line, "The XML's root element is %s, which starts no report that Assent knows.", quote(token.Name.Local))
				}
				report = newReport()
			}
			report.open(element{name: name, attrs: token.Attr, depth: depth, line: line})
		case xml.EndElement:
			report.close(depth)
			if lister, ok := report.(caseLister); ok && lister.casesSoFar() > maxEntries {
				return nil, tooMany()
			}
			depth--
		case xml.CharData:
			if depth > 0 {
				report.text(token)
			} else if stray := plain(string(token)); stray != "" {
				line += lineAt(token, len(token)-len(bytes.TrimLeft(token, " \t\n"))) - 1
				return nil, unreadable(line, "The text %s is outside the report. Have the tool write its report to a file of its own.", quote(stray))
			}
		case xml.Comment:
			if junit, ok := report.(*junitReport); ok {
				junit.comment(token)
			}
		case xml.Directive:
			if report != nil {
				return nil, unreadable(line, "The XML is not well formed: a <! declaration follows the start of the report.")
			}
		}
	}
}

// newXMLDecoder leaves out the declaration, but for its line ends: the text is already decoded, and
// encoding/xml would refuse version 1.1. The decoder knows only XML's five entities and fetches nothing.
func newXMLDecoder(text *bufio.Reader) (*xml.Decoder, error) {
	declaration := xmlDeclaration(string(head(text)))
	lineEnds := strings.NewReader(strings.Repeat("\n", strings.Count(declaration, "\n")))
	if _, err := text.Discard(len(declaration)); err != nil {
		return nil, err
	}
	decoder := xml.NewDecoder(io.MultiReader(lineEnds, transform.NewReader(text, xmlChars{})))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return decoder, nil
}

// xmlDeclaration returns the declaration that starts a document, if any, with the white space before it.
func xmlDeclaration(text string) string {
	const space = " \t\r\n\f"
	rest, opened := strings.CutPrefix(strings.TrimLeft(text, space), "<?xml")
	tag := text[:strings.IndexByte(text, '>')+1]
	if !opened || strings.IndexAny(rest, space) != 0 || !strings.HasSuffix(tag, "?>") {
		return ""
	}
	return tag
}

// declaredCharset returns the encoding that a document's declaration names, unless that is UTF-8.
// encoding/xml gets only that part, since it refuses version 1.1 and overlooks "encoding = ".
func declaredCharset(declaration string) (label string) {
	_, value, found := strings.Cut(declaration, "encoding")
	if !found {
		return ""
	}
	decoder := xml.NewDecoder(strings.NewReader("<?xml encoding" + strings.Join(strings.Fields(value), "")))
	decoder.CharsetReader = func(declared string, rest io.Reader) (io.Reader, error) {
		label = declared
		return rest, nil
	}
	_, _ = decoder.RawToken() // a malformed declaration names none
	return label
}

func malformedXML(decoder *xml.Decoder, err error) error {
	line, _ := decoder.InputPos()
	cause := err.Error()
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		cause = syntax.Msg
	}
	if errors.Is(err, io.EOF) || strings.HasPrefix(cause, "unexpected EOF") {
		return unreadable(line, "The XML is cut off here. Check that the test run finished writing it.")
	}
	return unreadable(line, "The XML is not well formed: %s.", shorten(plain(cause), 200))
}

// element is an opening tag. Its name is in lower case, without a namespace.
type element struct {
	name        string
	attrs       []xml.Attr
	depth, line int
}

// attr returns the value of an attribute that has no namespace, or "".
func (e element) attr(name string) string {
	for _, a := range e.attrs {
		if a.Name.Space == "" && strings.EqualFold(a.Name.Local, name) {
			return a.Value
		}
	}
	return ""
}
