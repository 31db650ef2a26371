package evidence_test

import (
	"io"
	"strings"
	"testing"

	"assent/internal/evidence"
)

func TestOnePassMeasuresAGzipFileAndLooksForTokens(t *testing.T) {
	t.Parallel()
	packed, opened := gzipped(t, sampleXML), 0
	file := evidence.RunFile{Size: int64(len(packed)), Open: func() (io.ReadCloser, error) {
		opened++
		return io.NopCloser(strings.NewReader(packed)), nil
	}}
	if survey := file.Survey(); !survey.Packed || survey.Size != int64(len(sampleXML)) {
		t.Errorf("got %+v, want a packed file of %d bytes", survey, len(sampleXML))
	}
	if _, found, err := evidence.WithoutTokens(file); found || err != nil || opened != 1 {
		t.Errorf("found a token: %v, %v, in %d passes; want none, in one", found, err, opened)
	}
}
