package evidence

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// RelativeNames returns the source files that a report names from a folder which it does not state.
func (f *File) RelativeNames() []string {
	names := map[string]bool{}
	add := func(folders []string, name string) {
		if len(folders) == 0 {
			folders = []string{"."}
		}
		name = strings.ReplaceAll(name, `\`, "/")
		for _, folder := range folders {
			joined := path.Join(strings.ReplaceAll(folder, `\`, "/"), name)
			if !path.IsAbs(name) && !strings.Contains(joined, ":/") && joined != "." && fs.ValidPath(joined) {
				names[joined] = true
			}
		}
	}
	for _, scan := range f.Scans {
		for _, finding := range scan.Findings {
			for _, name := range finding.Paths {
				add(nil, name)
			}
		}
	}
	if f.Measures != nil {
		for _, covered := range f.Measures.Covered {
			add(f.Measures.Folders, covered.Name)
		}
		for _, mutated := range f.Measures.Mutated {
			add(f.Measures.Folders, mutated.Name)
		}
	}
	return slices.Sorted(maps.Keys(names))
}
