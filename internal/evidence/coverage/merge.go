package coverage

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Merge adds up reports, in whichever order: a line is covered if any of them covers it. It also
// names the files that only the expected reports have, which add nothing to the total.
func Merge(reports, expected [][]File) (total Figure, absent []string) {
	known := map[string][]File{}
	for _, file := range slices.Concat(slices.Concat(reports...), slices.Concat(expected...)) {
		known[file.Name] = append(known[file.Name], file)
	}
	inModules := byPackage(known)
	accounts := map[string][]File{}
	for _, report := range reports {
		for i, name := range commonNames(report, known, inModules) {
			accounts[name] = append(accounts[name], report[i])
		}
	}
	for _, files := range accounts {
		total = total.Plus(merged(files))
	}
	total.Unit = cmp.Or(total.Unit, Lines)
	for _, report := range expected {
		absent = append(absent, slices.DeleteFunc(commonNames(report, known, inModules), func(name string) bool { return accounts[name] != nil })...)
	}
	slices.Sort(absent)
	return total, slices.Compact(absent)
}

// byPackage lists the rooted files that their reports named by package, under each suffix that may be such a name.
func byPackage(known map[string][]File) map[string][]File {
	found := map[string][]File{}
	for name, files := range known {
		i := slices.IndexFunc(files, func(file File) bool { return file.Rooted && file.ByPackage })
		for _, tail, more := strings.Cut(name, "/"); more && i >= 0; _, tail, more = strings.Cut(tail, "/") {
			found[tail] = append(found[tail], files[i])
		}
	}
	return found
}

// commonNames returns the name under which each file of a report is merged. So that no file counts twice,
// /ci/src/a.go is merged as src/a.go if another report has the same spans under that suffix, and no other file of
// this report ends in it. A rooted name is never shortened. An aggregate's file, named only by its package, is merged
// with the one file of a module that has that name and the same spans.
func commonNames(report []File, known, inModules map[string][]File) []string {
	names, meant := make([]string, len(report)), map[string]int{}
	for _, file := range report {
		meant[file.Name]++
	}
	for i, file := range report {
		names[i] = file.Name
		if file.ByPackage && !file.Rooted {
			alike := slices.DeleteFunc(slices.Clone(inModules[file.Name]), func(other File) bool { return shape(other) != shape(file) })
			if len(alike) == 1 {
				names[i] = alike[0].Name
				meant[names[i]]++
				continue
			}
		}
		for _, tail, more := strings.Cut(file.Name, "/"); more && !file.Rooted; _, tail, more = strings.Cut(tail, "/") {
			if slices.ContainsFunc(known[tail], func(other File) bool { return shape(other) == shape(file) }) {
				names[i] = tail
				meant[tail]++
				break
			}
		}
	}
	for i, name := range names {
		if meant[name] > 1 {
			names[i] = report[i].Name
		}
	}
	return names
}

// shape is equal for files that have the same spans, covered or not.
func shape(file File) string {
	b := NewBuilder("", file.Unit)
	for s := range file.Spans() {
		s.Covered = false
		b.Add(s)
	}
	return string(file.Unit) + string(b.File().Packed)
}

// merged counts one file. Reports that split it into different spans cannot be merged, and adding them would count
// it twice. It then gets the worst of them: the fewest reached, and the most missed.
func merged(accounts []File) Figure {
	var figures []Figure
	for _, files := range grouped(accounts, func(file File) string { return string(file.Unit) }) {
		union := Union(files)
		if n := overlaps(union); n == 0 || slices.ContainsFunc(files, func(file File) bool { return overlaps(file) >= n }) {
			figures = append(figures, union.Figure())
			continue
		}
		for _, alike := range grouped(files, shape) {
			figures = append(figures, Union(alike).Figure())
		}
	}
	worst := figures[0]
	for _, figure := range figures[1:] {
		worst = Figure{worst.Plus(figure).Unit, min(worst.Reached, figure.Reached), max(worst.Missed, figure.Missed)}
	}
	return worst
}

func grouped(files []File, key func(File) string) [][]File {
	groups := map[string][]File{}
	for _, file := range files {
		k := key(file)
		groups[k] = append(groups[k], file)
	}
	return slices.Collect(maps.Values(groups))
}

// overlaps counts the blocks that start inside the one before.
func overlaps(file File) (n int) {
	var before Span
	for s := range file.Spans() {
		if cmp.Or(cmp.Compare(s.Line, before.EndLine), cmp.Compare(s.Column, before.EndColumn)) < 0 {
			n++
		}
		before = s
	}
	return n
}
