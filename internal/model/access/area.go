package access

import (
	"slices"

	"assent/internal/base/glob"
)

// SameArea reports whether two names are one area. Letter case makes no difference.
func SameArea(a, b string) bool { return glob.Fold(a) == glob.Fold(b) }

// DistinctAreas returns each area once, as it is first spelled.
func DistinctAreas(areas []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(areas), func(area string) bool {
		key := glob.Fold(area)
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

// HasArea reports whether the right carries authority for an area.
func (r Right) HasArea(area string) bool {
	return r.EveryArea || slices.ContainsFunc(r.Areas, func(held string) bool { return SameArea(held, area) })
}
