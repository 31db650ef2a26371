package spec

import (
	"strings"

	"assent/internal/base/validate"
)

// askStrays asks about each MUST or SHALL outside code that no reader has taken.
func (s *Spec) askStrays(blocks []block) {
	for _, b := range blocks {
		if b.owner == "" && !b.fenced && demands(withoutCode(b.text)) {
			s.ask(Question{
				Text: "Is this a requirement? “" + excerpt(unticked(b.text)) + "”",
				Why:  "It says MUST or SHALL, but belongs to no obligation, so nothing would check it.",
				Line: b.line,
			})
		}
	}
}

// ask adds a question, once. It stops just past the limit, at which Read refuses the file.
func (s *Spec) ask(q Question) {
	if len(s.Questions) > validate.MaxList {
		return
	}
	for _, asked := range s.Questions {
		if asked.Text == q.Text && asked.Why == q.Why && strings.Join(asked.Affects, " ") == strings.Join(q.Affects, " ") {
			return
		}
	}
	s.Questions = append(s.Questions, q)
}
