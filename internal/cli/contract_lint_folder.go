package cli

import (
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"assent/internal/base/problem"
	"assent/internal/model/spec"
)

// lintedFolder is what a folder's OpenProse files, definitions and skills were found to hold.
type lintedFolder struct {
	Files    []lintedFile `json:"files"`
	Requires []lintedNeed `json:"requires"`
	Warnings []string     `json:"warnings"`
}

type lintedFile struct {
	File string `json:"file"`
	linted
	// These are what a skill's manifest gives a candidate.
	Manifest     string            `json:"manifest,omitempty"`
	Capabilities []string          `json:"capabilities,omitempty"`
	Assumptions  map[string]string `json:"assumptions,omitempty"`
}

type lintedNeed struct {
	File         string   `json:"file"`
	Line         int      `json:"line"`
	Name         string   `json:"name"`
	MaintainedBy []string `json:"maintained_by"`
}

func (c *lintCommand) folder(console *Console) error {
	names, err := lintable(c.File)
	if err != nil {
		return inFile(c.File, err)
	}
	result := lintedFolder{Requires: []lintedNeed{}, Warnings: []string{}}
	for _, name := range names {
		file, err := lintInFolder(name)
		if err != nil {
			return err
		}
		result.Files = append(result.Files, file)
	}
	result.wire()
	if c.JSON {
		return Reply(console, result)
	}
	result.print(console)
	return nil
}

// lintable leaves out hidden folders, and those that OpenProse generates, which hold copies.
func lintable(folder string) (names []string, _ error) {
	root := folder + string(filepath.Separator) // follows a link that was named
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name := strings.ToLower(entry.Name())
		switch {
		case entry.IsDir() && path != root && (name[0] == '.' || slices.Contains([]string{"deps", "dist", "runs", "node_modules"}, name)):
			return fs.SkipDir
		case (strings.HasSuffix(name, ".prose.md") || strings.HasSuffix(name, ".prompt") || strings.EqualFold(name, skillFile)) && isRegular(path):
			names = append(names, path)
		}
		return nil
	})
	if err == nil && len(names) == 0 {
		err = problem.New(problem.Invalid, "this folder has no .prose.md, .prompt or SKILL.md file; for any other format, name the file")
	}
	return names, err
}

func lintInFolder(name string) (lintedFile, error) {
	file := lintedFile{File: name}
	data, err := readFile(name)
	if err == nil {
		file.linted, err = lint(name, data)
	}
	if err != nil || file.Format != spec.Skill {
		return file, inFile(name, err)
	}
	path, manifest, err := manifestIn(filepath.Dir(name))
	if manifest == nil {
		return file, err
	}
	file.Manifest, file.Capabilities, file.Assumptions = path, manifest.Capabilities, manifest.Assumptions
	file.Warnings = append(file.Warnings, manifest.Warnings...)
	for _, q := range manifest.Questions {
		file.Warnings = append(file.Warnings, fmt.Sprintf("%s:%d cannot be submitted. %s %s", path, q.Line, q.Text, q.Why))
	}
	return file, nil
}

func (l *lintedFolder) wire() {
	var nodes []*spec.Node
	var names []string
	for _, file := range l.Files {
		if file.node != nil {
			nodes, names = append(nodes, file.node), append(names, file.File)
		}
	}
	for _, link := range spec.Wire(nodes) {
		need := lintedNeed{File: names[link.Node], Line: link.Line, Name: link.Name, MaintainedBy: []string{}}
		for _, producer := range link.Producers {
			need.MaintainedBy = append(need.MaintainedBy, names[producer])
		}
		l.Requires = append(l.Requires, need)
		where := fmt.Sprintf("%s:%d requires %s, which", need.File, need.Line, need.Name)
		if len(need.MaintainedBy) == 0 {
			l.Warnings = append(l.Warnings, where+" no file here maintains.")
		} else if len(need.MaintainedBy) > 1 {
			l.Warnings = append(l.Warnings, where+" several files maintain: "+some(need.MaintainedBy)+". Name one of their nodes in backticks.")
		}
	}
}

func (l *lintedFolder) print(console *Console) {
	for _, file := range l.Files {
		console.say("%s: %s, with %s and %s.", file.File, file.Format, count(len(file.Obligations), "obligation"), count(len(file.Questions), "question"))
		for _, capability := range file.Capabilities {
			console.say("  A candidate needs %s.", capability)
		}
		for _, name := range slices.Sorted(maps.Keys(file.Assumptions)) {
			console.say("  A candidate assumes %s=%s.", name, file.Assumptions[name])
		}
		for _, warning := range file.Warnings {
			console.warn("%s: %s", file.File, warning)
		}
	}
	for _, need := range l.Requires {
		if len(need.MaintainedBy) == 1 {
			console.say("%s:%d requires %s, which %s maintains.", need.File, need.Line, need.Name, need.MaintainedBy[0])
		}
	}
	for _, warning := range l.Warnings {
		console.warn("%s", warning)
	}
}
