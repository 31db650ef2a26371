package demo

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestOnlyTheDemoDatesRecordsInThePast(t *testing.T) {
	root, calls := os.DirFS("../../.."), regexp.MustCompile(`\.(Backdated|WithClock)\b`)
	var callers []string
	for _, folder := range []string{"cmd", "handlers", "internal"} {
		err := fs.WalkDir(root, folder, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			source, err := fs.ReadFile(root, path)
			if calls.Match(source) {
				callers = append(callers, path)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if !slices.Equal(callers, []string{"internal/server/demo/demo.go", "internal/service/backdate.go"}) {
		t.Errorf("the clock is replaced in %v", callers)
	}
}
