package runs

import (
	"slices"
	"strings"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/redact"
	"assent/internal/model/action"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/effect"
)

// A tool call is stored, shown and approved without the passwords in its addresses. The same text
// always loses the same characters, so an approval finds its call again. Two checks keep the removal
// from hiding anything: checkAsWritten for the rules, and concealsCode for the reviewer.

func withoutPasswords(text string) string {
	clean, _ := redact.Passwords(text)
	return clean
}

// checkAsWritten refuses a call if a rule catches one of its parts only while the password is in it.
// No effect can record that verdict, since it must replay from what is stored.
func (c toolCall) checkAsWritten(parts []callPart) error {
	for _, part := range parts {
		if part.written == part.bare.Target {
			continue
		}
		stored, err := decide(c.tx, c.run, part.bare, "")
		if err != nil {
			return err
		}
		if stored.Verdict == record.EffectDenied {
			continue
		}
		facts := c.tx.EffectFacts(stored, effect.CurrentRules(), c.tx.Now)
		facts.Action.Target = part.written
		for _, r := range effect.Decide(facts, c.tx.Now).Reasons {
			if !slices.ContainsFunc(stored.Reasons, func(known reason.Reason) bool { return known.ID == r.ID }) {
				return problem.New(problem.Forbidden, "As it is written, with the password in its address, a rule stops %.200s (%s).", part.bare.Target, r.Code)
			}
		}
	}
	return nil
}

// concealsCode reports whether what looks like a password could be code, which no reviewer may
// approve unseen. In a command that was parsed whole it cannot, since each command in it is a part.
func concealsCode(in api.NewToolCall) bool {
	texts, parsed := []string{in.Input}, true
	for _, part := range in.Parts {
		texts = append(texts, part.Target)
		parsed = parsed && part.Unclear == ""
	}
	runsOrFetches := slices.ContainsFunc(in.Parts, func(part api.CallPart) bool { return part.Operation == action.Shell || part.Operation == action.Fetch })
	if parsed && runsOrFetches {
		return false
	}
	_, removed := redact.Passwords(strings.Join(texts, " "))
	return strings.ContainsAny(strings.Join(removed, ""), ";|&<>()`$")
}

func errConcealsCode() error {
	return problem.New(problem.Invalid, "This call needs an approval, and the password in one of its addresses could be code, which its reviewer would not be shown. "+
		"Put it in a variable, or percent-encode it, and make the call again.")
}
