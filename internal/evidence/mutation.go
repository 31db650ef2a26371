package evidence

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
)

// Surviving mutants are kept only for display: this many for each file until there are mostSurvivors, and then one for each.
const (
	survivorsOfAFile = 100
	mostSurvivors    = 10_000
)

// MutatedFile counts the mutants of one source file.
type MutatedFile struct {
	Name           string
	Caught, Missed int
	// Invalid ones did not build or run, or were left out on purpose. Pending ones have no known outcome.
	Invalid, Pending int
	// Survivors are the first of the missed.
	Survivors []Mutant
}

// Mutant is a deliberate fault that no test noticed.
type Mutant struct {
	Line                 int
	Mutator, Replacement string
	// Uncovered is set if no test even ran its code.
	Uncovered bool
}

func isMutation(f topField) bool {
	return (f.name == "files" || f.name == "thresholds") && f.kind == '{'
}

// mutationReport reads the Stryker report schema. It passes over each file's source.
type mutationReport struct {
	*jsonDocument
	Measures
	kept, pending int
}

func readMutation(data []byte) (*File, error) {
	r := mutationReport{jsonDocument: newJSONDocument(data)}
	listed, tool := false, ""
	err := r.object(func(key string) error {
		switch key {
		case "files":
			listed = true
			return r.object(r.file)
		case "framework":
			return r.object(func(key string) (err error) {
				if key != "name" {
					return r.skip()
				}
				tool, err = r.text()
				return err
			})
		case "projectRoot":
			root, err := r.text()
			r.Folders = []string{shorten(root, maxPath)}
			return err
		case "results":
			return r.invalid("A mutation report has no such field. Post results in a file of their own.")
		default:
			return r.skip()
		}
	})
	if err == nil {
		err = r.end()
	}
	if err != nil {
		return nil, err
	}
	if !listed {
		return nil, unreadable(r.line(), "This JSON has no files, as a mutation report does.")
	}
	file := &File{Format: Mutation, Measures: &Measures{Folders: r.Folders, Mutated: r.Mutated}}
	file.madeBy(tool)
	file.notePending(r.pending)
	return file, nil
}

func (f *File) notePending(mutants int) {
	if mutants > 0 {
		f.cutShort(fmt.Sprintf("Mutants that are pending, or have an unknown status: %d.", mutants))
	}
}

// showsAnother reports whether to keep a survivor of this file, when so many are kept in all.
func (f *MutatedFile) showsAnother(kept int) bool {
	return len(f.Survivors) == 0 || len(f.Survivors) < survivorsOfAFile && kept < mostSurvivors
}

func (r *mutationReport) file(name string) error {
	if len(r.Mutated) == maxSourceFiles {
		return tooManySourceFiles()
	}
	file, listed := MutatedFile{Name: plain(name)}, false
	if file.Name == "" || len(file.Name) > maxPath {
		return r.invalid("A source file needs a name, of at most 4,096 bytes.")
	}
	err := r.object(func(key string) error {
		if key != "mutants" {
			return r.skip()
		}
		listed = true
		return r.list(func() error { return r.mutant(&file) })
	})
	if err == nil && !listed {
		return unreadable(r.line(), "The file %s has no mutants, as each does in a mutation report.", quote(file.Name))
	}
	r.Mutated, r.pending = append(r.Mutated, file), r.pending+file.Pending
	return err
}

// mutant reads only a status, since a report has mutants by the hundred thousand.
func (r *mutationReport) mutant(file *MutatedFile) error {
	start, status := r.decoder.InputOffset(), ""
	err := r.each('{', '}', "A mutant must be an object, in { }.", func() error {
		key, err := r.next()
		if err != nil {
			return err
		}
		if key.String() != "status" {
			return r.skip()
		}
		status, err = r.text()
		return err
	})
	if err != nil {
		return err
	}
	status = strings.ToLower(status)
	switch status {
	case "":
		return r.missing("status")
	case "killed", "timeout":
		file.Caught++
	case "survived", "nocoverage":
		file.Missed++
		if file.showsAnother(r.kept) {
			mutant := survivor(bytes.TrimLeft(r.data[start:r.decoder.InputOffset()], ", \t\r\n"), status == "nocoverage")
			file.Survivors, r.kept = append(file.Survivors, mutant), r.kept+1
		}
	case "compileerror", "runtimeerror", "ignored", "builderror", "skipped": // the last two are Stryker.NET's older words
		file.Invalid++
	default:
		file.Pending++
	}
	return nil
}

// survivor reads a mutant's words for people.
func survivor(object []byte, uncovered bool) Mutant {
	var m struct {
		MutatorName, Replacement string
		Location                 struct{ Start struct{ Line int } }
	}
	_ = json.Unmarshal(object, &m) // it is well formed, and a field of another type is just not shown
	return Mutant{Line: m.Location.Start.Line, Mutator: shorten(plain(m.MutatorName), 200), Replacement: shorten(plain(m.Replacement), 200), Uncovered: uncovered}
}
