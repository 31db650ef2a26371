package evidence

import (
	"regexp"
	"testing"
)

func TestEveryFormatHasOneRowThatRecognisesAndReadsIt(t *testing.T) {
	t.Parallel()
	seen := map[Format]bool{}
	for _, f := range formats {
		s := f.syntax
		if (s.roots == nil) != (s.xml == nil) || (s.field == nil) != (s.json == nil) || (s.start == nil) != (s.text == nil) {
			t.Errorf("%s is recognised and not read, or the reverse", f.name)
		}
		if s.xml == nil && s.json == nil && s.text == nil && s.stream == nil && f.name != NoReport && f.name != Data {
			t.Errorf("nothing reads %s", f.name)
		}
		if seen[f.name] {
			t.Errorf("%s has two rows", f.name)
		}
		seen[f.name] = true
		if !regexp.MustCompile(`^\.(xml|json|txt)$`).MatchString(f.ending) {
			t.Errorf("%s has the ending %q, which a download's name would repeat: see knownEndings in service/candidates", f.name, f.ending)
		}
	}
}
