package mcp

import (
	"slices"

	"assent/internal/api"
	"assent/internal/base/lists"
	"assent/internal/base/text"
	"assent/internal/evidence"
)

// These keep a reply from crowding an agent's context.
const (
	pageBytes = 5500
	few       = 3
	shortText = 150
	longText  = 400
)

func first[T any](items []T, n int) []T { return items[:min(len(items), n)] }

// short redacts before it cuts, since part of a secret would not be recognised.
func (s *server) short(words string, most int) string { return text.Short(s.Secrets.Text(words), most) }

// firstFew returns the first few texts, shortened, and then a count of the rest.
func (s *server) firstFew(texts []string, most int) []string {
	shown := lists.Map(first(texts, few), func(words string) string { return s.short(words, most) })
	if more := len(texts) - len(shown); more > 0 {
		shown = append(shown, "and "+text.Count(more, "other"))
	}
	return shown
}

// postedEvidence is an upload in brief. Results and Failures hold only the first few, and its page has the rest.
type postedEvidence struct {
	NextStep string `json:"next_step,omitempty"`
	// Checks counts the results by their verdicts.
	Checks map[evidence.Verdict]int `json:"checks"`
	api.Evidence
	// More holds the first of a zip's further reports, and Reports counts all of them.
	More    []postedEvidence `json:"more,omitempty"`
	Reports int              `json:"reports,omitempty"`
	Notes   []string         `json:"notes,omitempty"`
}

func (s *server) briefEvidence(e api.Evidence) postedEvidence {
	checks := map[evidence.Verdict]int{}
	var met, unmet []api.Result
	for _, r := range e.Results {
		checks[r.Verdict]++
		r.Statement, r.Summary = s.short(r.Statement, shortText), s.short(r.Summary, shortText)
		if r.Verdict == evidence.Satisfies {
			met = append(met, r)
		} else {
			unmet = append(unmet, r)
		}
	}
	e.Results = append([]api.Result{}, first(slices.Concat(unmet, met), few)...)
	e.Failures = lists.Map(first(e.Failures, few), func(f api.Failure) api.Failure {
		f.Name, f.Message, f.OtherMessages = s.short(f.Name, shortText), s.short(f.Message, longText), nil
		return f
	})
	e.Findings, e.Untested, e.Attachments = first(e.Findings, few), first(e.Untested, few), first(e.Attachments, few)
	e.Retried, e.Broken, e.Rewritten = s.firstFew(e.Retried, shortText), s.firstFew(e.Broken, longText), s.firstFew(e.Rewritten, shortText)
	e.Warnings = append([]string{}, s.firstFew(e.Warnings, longText)...)
	return postedEvidence{Checks: checks, Evidence: e}
}

func (s *server) briefPosted(posted Posted) postedEvidence {
	out := s.briefEvidence(posted.Evidence)
	out.More, out.Reports, out.Notes = lists.Map(first(posted.More, few), s.briefEvidence), 1+len(posted.More), posted.Notes
	failed := slices.ContainsFunc(append(posted.More, posted.Evidence), func(e api.Evidence) bool { return e.Summary.Verdict == evidence.Violates })
	switch {
	case posted.Control:
		out.NextStep = "Undo what you broke, and call read_gate to see whether the control counts."
	case failed:
		out.NextStep = "Mend what failed, run the tests again, and post the new report. Only the first failures are listed: the url has all."
	default:
		out.NextStep = "Call read_gate to see what is still missing."
	}
	return out
}
