package evidence

import (
	"path"
	"strconv"
	"strings"
)

// pitReport reads PIT's mutations.xml. It goes by each status, since PIT's own "detected" includes errors.
type pitReport struct {
	files         []MutatedFile
	places        map[string]int // in files, by name
	mutation      pitMutation
	field         *[]byte // the part of mutation whose text is being read
	kept, pending int
	err           error // the first fault
}

type pitMutation struct {
	line                                      int // in the report
	status                                    string
	file, class, number, mutator, description []byte
}

func newPITReport() xmlReport { return &pitReport{places: map[string]int{}} }

func (r *pitReport) open(e element) {
	m := &r.mutation
	switch {
	case r.err != nil:
	case (e.depth == 2) != (e.name == "mutation"):
		r.err = unreadable(e.line, "The element %s is out of place. PIT's report is a list of mutation elements.", quote(e.name))
	case e.depth == 2 && (word(e, "status") == "" || repeats(e, "status")):
		r.err = unreadable(e.line, `A mutation must give its status once, as in status="KILLED".`)
	case e.depth == 2:
		*m = pitMutation{e.line, word(e, "status"), m.file[:0], m.class[:0], m.number[:0], m.mutator[:0], m.description[:0]}
	case e.depth == 3:
		r.field = m.fieldOf(e.name)
	}
}

func (m *pitMutation) fieldOf(name string) *[]byte {
	switch name {
	case "sourcefile":
		return &m.file
	case "mutatedclass":
		return &m.class
	case "linenumber":
		return &m.number
	case "mutator":
		return &m.mutator
	case "description":
		return &m.description
	default:
		return nil
	}
}

func (r *pitReport) text(data []byte) {
	if r.field != nil {
		*r.field = append(*r.field, data[:min(len(data), 2*maxPath-len(*r.field))]...)
	}
}

func (r *pitReport) close(depth int) {
	r.field = nil
	if depth == 2 && r.err == nil {
		r.err = r.count(&r.mutation)
	}
}

// sourceOf returns the file of a mutation, named by its class's package.
func (r *pitReport) sourceOf(m *pitMutation) (*MutatedFile, error) {
	base := plain(string(m.file))
	name := path.Join(path.Dir(strings.ReplaceAll(plain(string(m.class)), ".", "/")), base)
	if base == "" || len(name) > maxPath {
		return nil, unreadable(m.line, "A source file needs a name, of at most 4,096 bytes.")
	}
	if _, seen := r.places[name]; !seen {
		if len(r.files) == maxSourceFiles {
			return nil, tooManySourceFiles()
		}
		r.places[name] = len(r.files)
		r.files = append(r.files, MutatedFile{Name: name})
	}
	return &r.files[r.places[name]], nil
}

func (r *pitReport) count(m *pitMutation) error {
	file, err := r.sourceOf(m)
	if err != nil {
		return err
	}
	switch m.status {
	case "killed", "timed_out":
		file.Caught++
	case "survived", "no_coverage":
		file.Missed++
		if file.showsAnother(r.kept) {
			file.Survivors = append(file.Survivors, m.survivor())
			r.kept++
		}
	case "non_viable", "memory_error", "run_error", "equivalent":
		file.Invalid++
	default:
		file.Pending++
		r.pending++
	}
	return nil
}

func (m *pitMutation) survivor() Mutant {
	line, _ := strconv.Atoi(plain(string(m.number))) // one that is no number is just not shown
	mutator := plain(string(m.mutator))
	return Mutant{
		Line:        line,
		Mutator:     strings.Clone(shorten(mutator[strings.LastIndexByte(mutator, '.')+1:], 200)),
		Replacement: shorten(plain(string(m.description)), 200),
		Uncovered:   m.status == "no_coverage",
	}
}

func (r *pitReport) finish() (*File, error) {
	if r.err != nil {
		return nil, r.err
	}
	file := &File{Format: PIT, Measures: &Measures{Mutated: r.files}}
	file.madeBy("PIT")
	file.notePending(r.pending)
	return file, nil
}
