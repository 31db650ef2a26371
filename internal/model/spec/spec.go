// Package spec reads the specifications that teams already write, and makes contracts of them. It
// does no I/O and reads no clock. Nothing in a file accepts, answers or grants.
package spec

import (
	"encoding/json"
	"fmt"
	"strings"

	"assent/internal/base/digest"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/contract"
)

// Format is a kind of file.
type Format string

// Assent's own format, and those that list requirements in Markdown.
const (
	Assent   Format = "assent"
	SpecKit  Format = "speckit"
	OpenSpec Format = "openspec"
	Kiro     Format = "kiro"
)

// Spec is what a file was found to hold.
type Spec struct {
	Format Format
	// Document is what the file says by itself. Onto makes a version of it, and Propose checks that.
	Document contract.Document
	// Own is set for Assent's own format, whose text and x- fields are kept as they were written.
	Own *contract.Proposal
	// Lines has each obligation's line, by its id.
	Lines     map[string]int
	Questions []Question
	Warnings  []string
	// Change is set if the file only says what differs from the latest version.
	Change *Change
	// Node is set for OpenProse.
	Node *Node
	// Capabilities and Assumptions are for a candidate.
	Capabilities []string
	Assumptions  map[string]string

	// taken has the lines of the blocks whose words the document holds.
	taken map[int]bool
	// titleLine is that of the heading which is only the title.
	titleLine int
	// unnamed is set if the file's title names no feature.
	unnamed bool
}

// TextDigest identifies a spec's text, whatever its line ends.
func TextDigest(text string) string {
	return digest.Of(strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")))
}

// Question is something in a file that a requester must settle. Each is consequential. Its words
// name no line, so that it is the same question after an edit above it.
type Question struct {
	Text, Why string
	Affects   []string
	Line      int
}

// Read finds a file's format from its content, and reads it. It refuses prose that proposes nothing, so that
// stray notes become no contract.
func Read(text []byte) (*Spec, error) {
	s, err := ReadRequest(text)
	if err == nil && s.Format.Informal() && len(s.Document.Obligations) == 0 {
		return nil, noRequirement()
	}
	return s, err
}

// ReadRequest is Read for a new request, of which prose alone makes a draft.
func ReadRequest(text []byte) (*Spec, error) {
	f, err := open(text)
	if err != nil {
		return nil, err
	}
	// A reader returns nil for a file that is not of its format.
	for _, read := range []func(*file) (*Spec, error){
		readData,
		readOwn,
		readOpenProse,
		readSkill,
		readGherkin,
		readCSV,
		readRequirements,
		refuseMistyped,
		readBrief,
	} {
		s, err := read(f)
		if err != nil {
			return nil, err
		}
		if s != nil {
			s.warnOfWord(f.text)
			return s, s.withinLimits()
		}
	}
	return nil, noRequirement()
}

func noRequirement() error {
	return problem.New(problem.Invalid, "No requirement was found in this file. Assent reads %s. "+
		"What stands in a code fence or a comment does not count.", formats)
}

const formats = "the list items or table rows of Word, Markdown, text or CSV, Gherkin, " +
	"Spec Kit (FR-001: ...), OpenSpec (### Requirement: ...), Kiro (### Requirement 1), OpenProse, " +
	"a .prompt definition, a SKILL.md, a command contract in JSON, and its own YAML or JSON"

func (s *Spec) withinLimits() error {
	switch {
	case len(s.Document.Obligations) > validate.MaxList:
		return problem.New(problem.Invalid, "A contract may have at most 1,000 obligations. Split this file.")
	case len(s.Questions) > validate.MaxList:
		return problem.New(problem.Invalid, "A file may raise at most 1,000 questions. Split this one.")
	}
	return nil
}

// Propose checks a document exactly as one that was written by hand.
func Propose(doc contract.Document) (*contract.Proposal, error) {
	data, err := json.Marshal(doc)
	if err != nil {
		return nil, fmt.Errorf("writing a contract as JSON: %w", err)
	}
	return contract.Parse(data)
}

func newSpec(format Format, title string) *Spec {
	return &Spec{Format: format, Document: contract.Document{Title: title}, Lines: map[string]int{}, taken: map[int]bool{}}
}

// add takes an obligation. A repeated id is refused: telling the two apart by position would let an
// acceptance pass from one to the other.
func (s *Spec) add(o contract.Obligation, line int) error {
	if first, repeated := s.Lines[o.ID]; repeated {
		return problem.Line(line, "this has the same id, %s, as line %d; give one of them another name or number", o.ID, first)
	}
	s.Lines[o.ID] = line
	s.Document.Obligations = append(s.Document.Obligations, o)
	return nil
}
