package mcp

import (
	"slices"

	"assent/internal/api"
	"assent/internal/base/lists"
	"assent/internal/cli/work"
	"assent/internal/evidence"
)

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
		r.Statement, r.Summary = work.Short(s.Secrets, r.Statement, work.ShortText), work.Short(s.Secrets, r.Summary, work.ShortText)
		if r.Verdict == evidence.Satisfies {
			met = append(met, r)
		} else {
			unmet = append(unmet, r)
		}
	}
	e.Results = append([]api.Result{}, work.Few(slices.Concat(unmet, met))...)
	e.Failures = lists.Map(work.Few(e.Failures), func(f api.Failure) api.Failure {
		f.Name, f.Message, f.OtherMessages = work.Short(s.Secrets, f.Name, work.ShortText), work.Short(s.Secrets, f.Message, work.LongText), nil
		return f
	})
	e.Findings, e.Untested, e.Attachments = work.Few(e.Findings), work.Few(e.Untested), work.Few(e.Attachments)
	e.Retried, e.Broken, e.Rewritten = work.FewTexts(s.Secrets, e.Retried, work.ShortText), work.FewTexts(s.Secrets, e.Broken, work.LongText), work.FewTexts(s.Secrets, e.Rewritten, work.ShortText)
	e.Warnings = append([]string{}, work.FewTexts(s.Secrets, e.Warnings, work.LongText)...)
	return postedEvidence{Checks: checks, Evidence: e}
}

func (s *server) briefPosted(posted Posted) postedEvidence {
	out := s.briefEvidence(posted.Evidence)
	out.More, out.Reports, out.Notes = lists.Map(work.Few(posted.More), s.briefEvidence), 1+len(posted.More), posted.Notes
	out.NextStep = toolNames().AfterEvidence(append(posted.More, posted.Evidence))
	return out
}
