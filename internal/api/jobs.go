package api

import (
	"maps"
	"slices"
	"strings"
)

// JobsName names, for people, the CI jobs that have some claims.
func JobsName(issuer string, claims map[string]string) string {
	var having []string
	for _, name := range slices.Sorted(maps.Keys(claims)) {
		having = append(having, strings.ReplaceAll(name, "_", " ")+" "+claims[name])
	}
	forge := strings.NewReplacer("https://token.actions.githubusercontent.com", "GitHub", "https://", "", "http://", "").Replace(issuer)
	return "Jobs at " + forge + " with " + strings.Join(having, ", ")
}
