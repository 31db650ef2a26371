package cli

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"assent/internal/model/spec"
)

type lintCommand struct {
	File string `arg:"" help:"A contract in YAML or JSON, a spec in another format, a folder, or - for standard input."`
	JSON bool   `help:"Print the result as JSON."`
}

func (lintCommand) Help() string {
	return `Reads the file as the server would, and lists its obligations and the questions that it would open. The format is found from the content. An error names its line. Questions and warnings do not change the exit code.

In a folder it reads each .prose.md, .prompt and SKILL.md, and matches each Requires to a Maintains.

Example:

	assent contract lint .assent/contracts/reports.yaml`
}

type linted struct {
	Format      spec.Format        `json:"format"`
	Obligations []lintedObligation `json:"obligations"`
	Questions   []lintedQuestion   `json:"questions"`
	Warnings    []string           `json:"warnings"`
	// Removed and Renamed are what an OpenSpec change does besides.
	Removed []string          `json:"removed,omitempty"`
	Renamed map[string]string `json:"renamed,omitempty"`
	// Sections are the headings of what is kept with the terms.
	Sections []string `json:"sections,omitempty"`
	title    string
	node     *spec.Node
}

type lintedObligation struct {
	ID        string `json:"id"`
	Statement string `json:"statement"`
	Line      int    `json:"line,omitempty"`
}

type lintedQuestion struct {
	Text    string   `json:"text"`
	Affects []string `json:"affects,omitempty"`
	Line    int      `json:"line,omitempty"`
}

func (c *lintCommand) Run(console *Console) error {
	if c.File != standardInput && isFolder(c.File) {
		return c.folder(console)
	}
	data, err := reading(console, c.File, specStart)
	if err != nil {
		return inFile(c.File, err)
	}
	result, err := lint(c.File, data)
	if err != nil {
		return inFile(c.File, err)
	}
	if c.JSON {
		return Reply(console, result)
	}
	result.print(console)
	return nil
}

// lint reads a file as the first version of a contract.
func lint(name string, data []byte) (linted, error) {
	read, err := spec.Read(data)
	if err != nil {
		return linted{}, err
	}
	read.NameAfter(spec.FeatureOf(filepath.ToSlash(name)))
	doc, questions, err := read.Onto(nil)
	proposal := read.Own
	if err == nil && proposal == nil {
		proposal, err = spec.Propose(doc)
	}
	if err != nil {
		return linted{}, err
	}
	result := linted{
		Format: read.Format, title: proposal.Title, node: read.Node, Renamed: map[string]string{},
		Obligations: []lintedObligation{}, Questions: []lintedQuestion{}, Warnings: append([]string{}, read.Warnings...),
	}
	for _, o := range proposal.Obligations {
		result.Obligations = append(result.Obligations, lintedObligation{o.ID, o.Statement, read.Lines[o.ID]})
	}
	for _, section := range proposal.Sections {
		result.Sections = append(result.Sections, cmp.Or(section.Heading, "(at the top)"))
	}
	for _, q := range questions {
		result.Questions = append(result.Questions, lintedQuestion{q.Text, q.Affects, q.Line})
	}
	if read.Change != nil {
		for _, gone := range read.Change.Removed {
			result.Removed = append(result.Removed, gone.ID)
		}
		for _, r := range read.Change.Renamed {
			result.Renamed[r.From.ID] = r.To.ID
		}
	}
	return result, nil
}

func (l linted) print(console *Console) {
	console.say("%q is well formed, with %s.", l.title, count(len(l.Obligations), "obligation"))
	for _, obligation := range l.Obligations {
		console.say("  %s: %s", obligation.ID, obligation.Statement)
	}
	if l.Format != spec.Assent {
		console.say("It was read as %s.", l.Format)
	}
	if len(l.Sections) > 0 {
		console.say("Kept with the terms: %s.", strings.Join(l.Sections, "; "))
	}
	for _, id := range l.Removed {
		console.say("It removes %s.", id)
	}
	for _, from := range slices.Sorted(maps.Keys(l.Renamed)) {
		console.say("It renames %s to %s.", from, l.Renamed[from])
	}
	if len(l.Questions) > 0 {
		console.say("It would open %s:", count(len(l.Questions), "question"))
	}
	for _, question := range l.Questions {
		if question.Line == 0 {
			console.say("  %s", question.Text)
		} else {
			console.say("  line %d: %s", question.Line, question.Text)
		}
	}
	for _, warning := range l.Warnings {
		console.warn("%s", warning)
	}
}
