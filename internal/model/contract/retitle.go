package contract

import (
	"slices"

	"assent/internal/base/document"
	"assent/internal/model/record"
)

// Retitle changes the latest version's title and intent. An empty one stays as it is.
func (h *History) Retitle(title, intent string) Edit {
	latest := h.Definition(h.Latest())
	return func(doc document.Fields) {
		if tidy(title) != "" && tidy(title) != latest.Title {
			doc.Set("title", tidy(title))
		}
		if h.ChangesIntent(intent) {
			doc.Set("intent", tidy(intent))
		}
	}
}

// ChangesIntent reports whether Retitle would give the request other words.
func (h *History) ChangesIntent(intent string) bool {
	return tidy(intent) != "" && tidy(intent) != h.Definition(h.Latest()).Intent
}

// OnlyRenames reports whether nothing but the title has changed from an earlier version to a later one, so that work for
// the earlier is work for both. A question or an answer since then ends that, because it applies only to the later.
func (h *History) OnlyRenames(later, earlier int) bool {
	if later <= earlier || slices.ContainsFunc(h.Versions[earlier:later], func(v *record.Version) bool { return !v.Renames }) {
		return false
	}
	return h.Restates(later, earlier) &&
		!slices.ContainsFunc(h.Questions, func(q *record.Question) bool { return q.Version > earlier }) &&
		!slices.ContainsFunc(h.Answers, func(a *record.Answer) bool { return a.From > earlier })
}

// PromisesTheSame reports whether another definition has the same terms and obligations.
func (d *Definition) PromisesTheSame(other *Definition) bool {
	return d.digests().whole == other.digests().whole
}
