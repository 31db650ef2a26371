package evidence

import (
	"path"
	"slices"

	"assent/internal/evidence/coverage"
)

// jacocoReport counts the lines of each source file, which it names by its package. No counter is believed.
type jacocoReport struct {
	files  *sourceFiles
	opened []jacocoElement
	groups map[string]string // the group in which each name came first
	file   *coverage.Builder // of the latest sourcefile
	err    error             // the first fault
}

// jacocoElement is an open element, with the group and the package that it is in, or is.
type jacocoElement struct{ name, group, folder string }

func newJaCoCoReport() xmlReport {
	return &jacocoReport{files: newSourceFiles(JaCoCo), groups: map[string]string{}}
}

func (r *jacocoReport) open(e element) {
	var parent jacocoElement
	if e.depth > 1 {
		parent = *last(r.opened)
	}
	here := jacocoElement{e.name, parent.group, parent.folder}
	switch {
	case r.err != nil:
	case e.depth == 2 && !slices.Contains([]string{"sessioninfo", "group", "package", "counter"}, e.name):
		// Other tools have the same root.
		r.err = unreadable(e.line, "This report has the element %s, where JaCoCo has sessions, groups and packages.", quote(e.name))
	case e.name == "group":
		here.group = shorten(plain(e.attr("name")), maxPath)
	case e.name == "package":
		here.folder = shorten(plain(e.attr("name")), maxPath)
	case e.name == "sourcefile":
		r.file, r.err = r.files.named(r.nameOf(here, plain(e.attr("name"))), e.line)
	case e.name == "line" && parent.name != "sourcefile":
		r.err = unreadable(e.line, "This line is not in a sourcefile.")
	case e.name == "line":
		r.err = r.addLine(e)
	}
	r.opened = append(r.opened, here)
}

// nameOf keeps apart two modules' files of the same name, so that one's tests do not cover the other's lines.
func (r *jacocoReport) nameOf(in jacocoElement, file string) string {
	if file == "" {
		return ""
	}
	name := path.Join(in.folder, file)
	group, seen := r.groups[name]
	if seen && group != in.group {
		return path.Join(in.group, name)
	}
	r.groups[name] = in.group
	return name
}

func (r *jacocoReport) addLine(e element) error {
	span, ok := lineSpan([]byte(e.attr("nr")), []byte(e.attr("ci")))
	if !ok || repeats(e, "nr") || repeats(e, "ci") {
		return unreadable(e.line, `A line must give its number, up to 4,294,967,295, and its covered instructions, once each, as in nr="12" ci="3".`)
	}
	if span.Line > 0 {
		r.file.Add(span)
	}
	return nil
}

func (r *jacocoReport) text([]byte) {}

func (r *jacocoReport) close(depth int) { r.opened = r.opened[:depth-1] }

func (r *jacocoReport) finish() (*File, error) {
	if r.err != nil {
		return nil, r.err
	}
	return r.files.finish(), nil
}
