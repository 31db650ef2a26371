package cli

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"assent/internal/api"
	"assent/internal/base/document"
)

func TestFilesAreAskedAboutInRequestsThatFit(t *testing.T) {
	files := func(n, size int) []api.ContractFile {
		return slices.Repeat([]api.ContractFile{{Key: "orders", Document: api.TextDocument(strings.Repeat("a", size))}}, n)
	}
	for name, row := range map[string]struct {
		files []api.ContractFile
		want  []int
	}{
		"none":               {nil, nil},
		"many small ones":    {files(2001, 10), []int{1000, 1000, 1}},
		"a few large ones":   {files(5, 400<<10), []int{2, 2, 1}},
		"one that fits none": {slices.Concat(files(1, 10), files(1, document.MaxBytes), files(1, 10)), []int{2}},
	} {
		var got []int
		for _, part := range inRequests(row.files) {
			got = append(got, len(part))
			body, err := json.Marshal(api.FindVersions{Files: part, ReleaseTo: "production"})
			if err != nil || len(body) > document.MaxBytes {
				t.Errorf("%s: a request has %d bytes: %v", name, len(body), err)
			}
		}
		if !slices.Equal(got, row.want) {
			t.Errorf("%s: got parts of %v, want %v", name, got, row.want)
		}
	}
}
