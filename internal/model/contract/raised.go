package contract

import (
	"slices"

	"assent/internal/base/digest"
	"assent/internal/model/record"
)

// Gist is the same for questions that ask the same and hold the same, whoever asks them and why.
func Gist(q *record.Question) string {
	return digest.Of(struct {
		Text          string   `json:"text"`
		Affects       []string `json:"affects,omitempty"`
		Environments  []string `json:"environments,omitempty"`
		Revision      string   `json:"revision,omitempty"`
		Consequential bool     `json:"consequential"`
	}{q.Text, q.Affects, q.Environments, q.Revision, q.Consequential})
}

// Raises reports whether the file that a version was read from leaves a question open.
func (h *History) Raises(version int, question *record.Question) bool {
	if !h.Has(version) {
		return false
	}
	file := h.Version(version).File()
	return file != nil && len(file.Raises) > 0 && slices.Contains(file.Raises, Gist(question))
}

// outlasts reports whether a question stays open for a version although it was withdrawn. Otherwise
// its asker could push a file without it, withdraw it, and then claim the version that has it.
func (h *History) outlasts(version int, question *record.Question, closure *record.Closure) bool {
	return closure.Withdrawn && h.Raises(version, question) && !h.Version(version).At.After(closure.At)
}

// Stranded reports whether a version waits for a question that nobody can answer any more.
func (h *History) Stranded(version int) bool {
	return slices.ContainsFunc(h.Closures, func(closure *record.Closure) bool {
		question := record.Find(h.Questions, closure.Question)
		return question != nil && question.Version <= version && h.outlasts(version, question, closure)
	})
}

// Gists returns the gist of every question that was asked, and not withdrawn.
func (h *History) Gists() map[string]bool {
	gists := map[string]bool{}
	for _, question := range h.Questions {
		if h.Asked(question, h.Latest()).Status != Withdrawn {
			gists[Gist(question)] = true
		}
	}
	return gists
}

// Inherited returns what an edit of the latest version keeps of the file that it was read from, or
// nil: the questions that it raises, and the line of each obligation whose words are still the file's.
func (h *History) Inherited(edited *Definition) *record.Via {
	from, before := h.Version(h.Latest()).File(), h.Definition(h.Latest())
	if from == nil {
		return nil
	}
	file := *from
	file.Edited, file.Lines = true, map[string]int{}
	same := before.digests().terms == edited.digests().terms && len(before.digests().parts) == len(edited.digests().parts)
	for id, part := range before.digests().parts {
		if part.wording != edited.digests().parts[id].wording {
			same = false
		} else if line := from.Lines[id]; line > 0 {
			file.Lines[id] = line
		}
	}
	if !same {
		file.Digest = ""
	}
	return &record.Via{Way: record.ViaFile, File: &file}
}
