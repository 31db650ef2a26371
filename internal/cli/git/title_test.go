package git

import (
	"strings"
	"testing"
)

func TestAForgesMergeIsNamedByItsPullRequest(t *testing.T) {
	for message, want := range map[string]string{
		"Merge pull request 'Don't round' (#6) from fix into main\n\nReviewed-by: Bob\n":           "Don't round (#6)",
		"Merge pull request #6 from acme/fix\n\nDon't round\n":                                     "Don't round (#6)",
		"Merge branch 'fix' into 'main'\n\nDon't round\n\nSee merge request acme/shop!6":           "Don't round (!6)",
		"Merge branch 'fix' into 'main'\n\nDon't round\n\nCloses #2\n\nSee merge request acme/a!6": "Don't round (!6)",
		"Merge pull request #6 from acme/fix\n":                                                    "Merge pull request #6 from acme/fix",
		"Merge branch 'main' into fix\n":                                                           "Merge branch 'main' into fix",
	} {
		subject, _, _ := strings.Cut(message, "\n")
		if got := summarize([]logEntry{{parents: "a b", subject: subject, message: message}}).Subject; got != want {
			t.Errorf("%q is named %q", message, got)
		}
		if got := summarize([]logEntry{{parents: "a", subject: subject, message: message}}).Subject; got != subject {
			t.Errorf("%q, which is no merge, is named %q", message, got)
		}
	}
}
