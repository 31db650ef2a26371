package evidence

import (
	"slices"
	"strings"

	"assent/internal/evidence/coverage"
)

// maxSources bounds the folders under which each name is tried.
const maxSources = 100

// coberturaReport counts the lines of each class. Those of its methods repeat them, and no rate is believed.
type coberturaReport struct {
	files   *sourceFiles
	sources []string
	source  strings.Builder
	path    []string          // the open elements
	file    *coverage.Builder // of the open class
	err     error             // the first fault
}

func newCoberturaReport() xmlReport { return &coberturaReport{files: newSourceFiles(Cobertura)} }

func (r *coberturaReport) open(e element) {
	r.path = append(r.path, e.name)
	switch {
	case r.err != nil:
	case e.depth == 2 && e.name != "sources" && e.name != "packages":
		// Clover and others have the same root.
		r.err = unreadable(e.line, "This coverage report has the element %s, where Cobertura has sources and packages. Have the tool write Cobertura or LCOV.", quote(e.name))
	case e.name == "class" && r.file != nil:
		r.err = unreadable(e.line, "A class is inside another, which Cobertura does not allow.")
	case e.name == "class":
		r.file, r.err = r.files.named(e.attr("filename"), e.line)
	case r.in("source") && len(r.sources) == maxSources:
		r.err = unreadable(e.line, "A Cobertura report may list at most %d sources.", maxSources)
	case e.name != "line" || r.in("method", "lines", "line"):
	case !r.in("class", "lines", "line"):
		r.err = unreadable(e.line, "This line is not among the lines of a class or a method.")
	default:
		span, ok := lineSpan([]byte(e.attr("number")), []byte(e.attr("hits")))
		if !ok || repeats(e, "hits") || repeats(e, "number") {
			r.err = unreadable(e.line, `A line must give its number, up to 4,294,967,295, and how often it ran, once each, as in number="12" hits="3".`)
			return
		}
		r.file.Add(span)
	}
}

// in reports whether the innermost open elements are these.
func (r *coberturaReport) in(names ...string) bool {
	return slices.Equal(r.path[max(len(r.path)-len(names), 0):], names)
}

func repeats(e element, attribute string) bool {
	n := 0
	for _, a := range e.attrs {
		if strings.EqualFold(a.Name.Local, attribute) {
			n++
		}
	}
	return n > 1
}

func (r *coberturaReport) text(text []byte) {
	if r.in("source") {
		r.source.Write(text[:min(len(text), maxPath-r.source.Len())])
	}
}

func (r *coberturaReport) close(int) {
	if r.in("source") {
		if source := plain(r.source.String()); r.err == nil && !slices.Contains(r.sources, source) {
			r.sources = append(r.sources, source)
		}
		r.source.Reset()
	}
	if r.in("class") {
		r.file = nil
	}
	r.path = r.path[:len(r.path)-1]
}

func (r *coberturaReport) finish() (*File, error) {
	if r.err != nil {
		return nil, r.err
	}
	file := r.files.finish()
	file.Measures.Folders = r.sources
	return file, nil
}
