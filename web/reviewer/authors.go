package reviewer

import (
	"cmp"
	"slices"

	"assent/internal/api"
	"assent/web/ui"
)

// withAuthorsNamed returns a copy in which each author whose name is known goes by it.
func withAuthorsNamed(t api.Transition) api.Transition {
	named := func(authors []string) []string {
		return ui.Mapped(authors, func(author string) string { return cmp.Or(t.Names[author], author) })
	}
	t.Authors, t.SinceRelease.Authors, t.Changes = named(t.Authors), named(t.SinceRelease.Authors), slices.Clone(t.Changes)
	for i, change := range t.Changes {
		t.Changes[i].Authors = named(change.Authors)
	}
	return t
}
