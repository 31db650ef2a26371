package reason

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func contents(t *testing.T, pattern string) string {
	t.Helper()
	paths, _ := filepath.Glob(pattern)
	var all strings.Builder
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all.Write(text)
	}
	return all.String()
}

func TestEveryCodeHasOneRow(t *testing.T) {
	t.Parallel()
	declared := regexp.MustCompile(`\sCode = "(\w+)"`).FindAllStringSubmatch(contents(t, "*.go"), -1)
	if len(declared) != len(table) {
		t.Errorf("%d codes are declared, and the table has %d rows", len(declared), len(table))
	}
	for _, match := range declared {
		code := Code(match[1])
		if code.row().code != code {
			t.Errorf("%s needs a row in codes.go", code)
		}
	}
}

func TestOnlyAReasonThatHoldsAndThatAPolicyNamesCanBeSetAside(t *testing.T) {
	t.Parallel()
	for _, r := range table {
		if r.clearing != byRemedy && (r.rejects || !slices.Contains(Codes(), r.code)) {
			t.Errorf("%s takes a waiver or an approval", r.code)
		}
	}
}

func TestAnUnknownCodeIsARiskThatNobodyCanSetAside(t *testing.T) {
	t.Parallel()
	if c := Code("unheard_of"); c.Risk() != AlwaysRisk || c.TakesWaiver() || c.TakesApproval() {
		t.Errorf("got %+v", c.row())
	}
}
