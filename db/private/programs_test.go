//go:build linux || darwin

package private

import (
	"path/filepath"
	"testing"

	"assent/internal/base/problem"
)

// pretend makes a folder whose programs only tell their version.
func pretend(t *testing.T, version string) string {
	t.Helper()
	dir := t.TempDir()
	for _, name := range []string{"postgres", "initdb"} {
		write(t, filepath.Join(dir, name), "#!/bin/sh\necho '"+name+" (PostgreSQL) "+version+"'\n")
	}
	return dir
}

func TestSearchOrder(t *testing.T) {
	old, first, second, configured, tools := pretend(t, "14.9"), pretend(t, "91.2 (Debian 91.2-1)"), pretend(t, "92beta1"), pretend(t, "93.0"), t.TempDir()
	write(t, filepath.Join(tools, "pg_config"), "#!/bin/sh\necho '"+configured+"'\n")
	t.Setenv("PATH", old+":"+first+":"+second+":"+tools)
	for _, row := range []struct {
		name, variable string
		madeBy         int
		want           string
	}{
		{"a new folder takes the first that is new enough", "", 0, first},
		{"a folder keeps its version", "", 92, second},
		{"pg_config is asked", "", 93, configured},
		{"the variable wins", second, 0, second},
	} {
		t.Setenv(binVariable, row.variable)
		if got, err := findPrograms(t.Context(), row.madeBy); err != nil || got.dir != row.want {
			t.Errorf("%s: got %v and %v, want %s", row.name, got, err, row.want)
		}
	}
}

func TestVariableThatNamesTheWrongFolder(t *testing.T) {
	t.Setenv(binVariable, t.TempDir())
	wantRefused(t, t.TempDir(), problem.Invalid, binVariable, "unset it")
}

func TestNoFittingProgramsSaysWhatToDo(t *testing.T) {
	t.Parallel()
	for _, row := range []struct {
		found   []installation
		madeBy  int
		phrases []string
	}{
		{nil, 0, []string{"not found", "apt-get install postgresql", "--database-url"}},
		{nil, 16, []string{"no PostgreSQL was found", "Install PostgreSQL 16"}},
		{[]installation{{"/old", 14}}, 0, []string{"version 14", "15 or later"}},
		{[]installation{{"/old", 14}}, 14, []string{"15 or later", "pg_upgrade"}},
		{[]installation{{"/new", 17}}, 16, []string{"version 17", "Install PostgreSQL 16", binVariable, "pg_upgrade"}},
	} {
		_, err := choose(row.found, row.madeBy)
		wantProblem(t, err, problem.Unavailable, row.phrases...)
	}
}
