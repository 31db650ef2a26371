package evidence

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"

	"assent/internal/base/problem"
)

// A file can write an entry in a few bytes, and keeping one takes a hundred or more. So the size limit alone does not bound memory.
const (
	// maxEntries bounds the tests, findings, rules and other small items of a file, and of all the files of one call.
	maxEntries = 500_000
	// maxSourceFiles bounds those of coverage and mutation reports, and maxResults those of Assent's own format.
	maxSourceFiles = 200_000
	maxResults     = 100_000
)

func tooMany() error {
	return problem.New(problem.TooLarge, "One upload may hold at most 500,000 tests, findings, rules or other entries. Upload it in shards.")
}

func tooManySourceFiles() error {
	return problem.New(problem.TooLarge, "The coverage and mutation reports of one upload may name at most 200,000 source files. Leave out generated code, or upload them in shards.")
}

func tooManyResults() error {
	return problem.New(problem.TooLarge, "One upload may hold at most 100,000 results in Assent's own format. Give a check one result, with its cases.")
}

// A Tally holds the files of one call, which are all in memory at once, to the limits of a single file.
type Tally struct{ entries, sourceFiles, results int }

// Add counts a file that was read, and refuses one that takes the call past a limit.
func (t *Tally) Add(f *File) error {
	t.entries += len(f.Cases)
	t.results += len(f.Statements)
	for _, s := range f.Statements {
		t.entries += len(s.Cases) + len(s.Observed) + len(s.Artifacts) + len(s.Axioms) + len(s.Premises)
	}
	for _, scan := range f.Scans {
		t.entries += max(len(scan.Findings), 1)
	}
	if f.Certificate != nil {
		t.entries += len(f.Certificate.Route)
	}
	if f.Measures != nil {
		t.sourceFiles += len(f.Measures.Covered) + len(f.Measures.Mutated)
	}
	switch {
	case t.entries > maxEntries:
		return tooMany()
	case t.sourceFiles > maxSourceFiles:
		return tooManySourceFiles()
	case t.results > maxResults:
		return tooManyResults()
	}
	return nil
}

// countEntry counts an item that is kept.
func (d *jsonDocument) countEntry() error {
	d.entries++
	if d.entries > maxEntries {
		return tooMany()
	}
	return nil
}

// entryList is list, for items that are kept and so count towards maxEntries.
func (d *jsonDocument) entryList(item func() error) error {
	return d.list(func() error {
		if err := d.countEntry(); err != nil {
			return err
		}
		return item()
	})
}

// tooWide reports whether the open object has too many fields. The decoder keeps their names, to refuse a repeated one.
func tooWide(decoder *jsontext.Decoder) bool {
	kind, namesAndValues := decoder.StackIndex(decoder.StackDepth())
	return kind == '{' && namesAndValues > 2*maxEntries
}

// countValues counts the objects of some JSON, and all its values and names, before it is decoded whole. It stops at a fault.
func countValues(data []byte) (objects, all int) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return objects, all
		}
		kind := token.Kind()
		if kind == '{' {
			objects++
		}
		if kind != '}' && kind != ']' {
			all++
		}
	}
}
