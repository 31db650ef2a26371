package contract

import (
	"slices"

	"assent/internal/base/digest"
	"assent/internal/base/glob"
	"assent/internal/base/lists"
	"assent/internal/model/record"
)

// QuestionStatus is the state of a question.
type QuestionStatus string

// The states of a question.
const (
	Open      QuestionStatus = "open"
	Answered  QuestionStatus = "answered"
	Dismissed QuestionStatus = "dismissed"
	Withdrawn QuestionStatus = "withdrawn"
)

// Asked is a question as it stands for one version.
type Asked struct {
	*record.Question
	Status  QuestionStatus
	Answer  *record.Answer
	Closure *record.Closure
	// Late is set when the question is open only because its answer came too late for the version.
	Late bool
}

// Asked returns a question's state for a version.
func (h *History) Asked(question *record.Question, version int) Asked {
	asked := Asked{Question: question, Status: Open}
	for _, closure := range h.Closures {
		if closure.Question == question.ID && !h.outlasts(version, question, closure) {
			asked.Status, asked.Closure = Dismissed, closure
			if closure.Withdrawn {
				asked.Status = Withdrawn
			}
		}
	}
	for _, answer := range h.Answers {
		switch {
		case answer.Question != question.ID:
		case answer.From <= version:
			asked.Status, asked.Answer, asked.Closure = Answered, answer, nil
		case asked.Answer == nil:
			asked.Late = true
		}
	}
	return asked
}

func (h *History) consequential(version int) []Asked {
	applying := lists.Filter(h.Questions, func(question *record.Question) bool { return question.Consequential && question.Version <= version })
	return lists.Map(applying, func(question *record.Question) Asked { return h.Asked(question, version) })
}

// Affected returns the clauses of the latest version that a question bears on.
func (h *History) Affected(question *record.Question) []Clause {
	return slices.DeleteFunc(slices.Clone(h.Clauses(h.Latest())), func(c Clause) bool { return !c.affectedBy(question) })
}

// QuestionDigest covers a question's words and what it affects as that now reads, so that an answer
// is refused if either changed while the requester was thinking. Other answers do not change it.
func (h *History) QuestionDigest(question *record.Question) string {
	return questionDigest(question, h.Definition(h.Latest()))
}

// ReadAt returns the newest version at which a question had a digest, or 0.
func (h *History) ReadAt(question *record.Question, seen string) int {
	for version := h.Latest(); version >= question.Version; version-- {
		if questionDigest(question, h.Definition(version)) == seen {
			return version
		}
	}
	return 0
}

func questionDigest(question *record.Question, definition *Definition) string {
	affected := map[string]string{}
	for _, id := range question.Affects {
		affected[id] = definition.digests().parts[id].content
	}
	if len(question.Affects) == 0 {
		affected[glob.All] = definition.digests().whole
	}
	return digest.Of(struct {
		Text     string            `json:"text"`
		Why      string            `json:"why"`
		Options  []record.Option   `json:"options,omitempty"`
		Affected map[string]string `json:"affected"`
	}{question.Text, question.Why, question.Options, affected})
}

// Repeats returns the open or answered question that its asker would ask again with this one, or nil.
func (h *History) Repeats(question *record.Question, asker string) *record.Question {
	for _, q := range h.Questions {
		same := q.By.ID == asker && q.Text == question.Text && q.Why == question.Why && q.Revision == question.Revision &&
			q.Consequential == question.Consequential && slices.Equal(q.Options, question.Options) &&
			slices.Equal(q.Affects, question.Affects) && slices.Equal(q.Environments, question.Environments)
		if same && h.Asked(q, h.Latest()).Closure == nil {
			return q
		}
	}
	return nil
}
