package git

import (
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// ToolFolders returns the folders, from the top of the checkout, in which the tool that wrote a report
// may have run, given the relative names in it. The top is ".", and if it is the only one there are none.
//
// It looks for the names in the current folder, in the report's and those above it, and if none is there,
// among all tracked files. Where several folders would do, it returns them all, so that no finding is lost.
func (c *Checkout) ToolFolders(ctx context.Context, report string, names []string) ([]string, error) {
	current := c.fromTop(c.dir)
	near := map[string]bool{".": true, current: true}
	for folder := c.fromTop(filepath.Dir(report)); folder != "."; folder = path.Dir(folder) {
		near[folder] = true
	}
	holders := map[string][]string{} // by name
	for _, name := range names {
		for folder := range near {
			_, err := os.Lstat(filepath.Join(c.Root, folder, name))
			if err == nil {
				holders[name] = append(holders[name], folder)
			}
		}
	}
	if len(holders) == 0 && len(names) > 0 {
		var err error
		holders, err = c.trackedHolders(ctx, names)
		if err != nil {
			return nil, err
		}
	}
	folders := likeliest(holders)
	if len(folders) == 0 {
		folders = slices.Compact([]string{".", current})
	}
	if slices.Equal(folders, []string{"."}) {
		return nil, nil
	}
	return folders, nil
}

// fromTop names a folder from the top of the checkout. One outside it gives the top.
func (c *Checkout) fromTop(dir string) string {
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(c.dir, dir)
	}
	resolved, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return "."
	}
	inside, err := filepath.Rel(c.Root, resolved)
	if err != nil || !filepath.IsLocal(inside) {
		return "."
	}
	return filepath.ToSlash(inside)
}

// trackedHolders returns, for each of some sorted names, the subfolders under which git tracks a file of that name.
func (c *Checkout) trackedHolders(ctx context.Context, names []string) (map[string][]string, error) {
	out, err := c.git(ctx, "", "--literal-pathspecs", "ls-files", "-z", "--full-name", "--", c.Root)
	if err != nil {
		return nil, err
	}
	holders := map[string][]string{}
	for file := range strings.SplitSeq(string(out), "\x00") {
		for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
			name := file[len(folder)+1:]
			_, named := slices.BinarySearch(names, name)
			if named {
				holders[name] = append(holders[name], folder)
			}
		}
	}
	return holders, nil
}

// likeliest returns the folders that hold every name which was found, or if none does, all that hold one.
func likeliest(holders map[string][]string) []string {
	held := map[string]int{}
	for _, folders := range holders {
		for _, folder := range folders {
			held[folder]++
		}
	}
	all := slices.Sorted(maps.Keys(held))
	complete := slices.DeleteFunc(slices.Clone(all), func(folder string) bool { return held[folder] < len(holders) })
	if len(complete) > 0 {
		return complete
	}
	return all
}
