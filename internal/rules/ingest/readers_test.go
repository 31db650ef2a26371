package ingest

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"assent/internal/evidence"
	"assent/internal/model/record"
)

func TestEveryFormatIsReadForTheChecksOfItsMethod(t *testing.T) {
	t.Parallel()
	paths, _ := filepath.Glob("../../evidence/*.go")
	found := 0
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range regexp.MustCompile(`\sFormat = "(.+)"`).FindAllSubmatch(source, -1) {
			found++
			format := evidence.Format(match[1])
			if format.Ending() == "" {
				t.Errorf("%s needs a row in evidence/formats.go", format)
			}
			file := &evidence.File{Format: format, Measures: &evidence.Measures{}, Certificate: &evidence.Certificate{}, Cases: []evidence.Case{{}}}
			method, read := new(Interpretation).readerOf(file, &record.Evidence{})
			if string(method) != format.Method() || read == nil && format != evidence.Assent {
				t.Errorf("%s has the method %q, for which readerOf has no reader", format, format.Method())
			}
		}
	}
	if found == 0 {
		t.Error("found no format in the source")
	}
}
