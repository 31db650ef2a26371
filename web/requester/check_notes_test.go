package requester

import (
	"strings"
	"testing"

	"github.com/a-h/templ"

	"assent/internal/rules/gate"
)

func TestARequesterIsNotGivenTheRevisionOfAnEarlierCheck(t *testing.T) {
	t.Parallel()
	html, err := templ.ToGoHTML(t.Context(), checkLine(gate.CheckState{Status: gate.Satisfied, AttestedOn: strings.Repeat("1bace37d", 5)}))
	if err != nil {
		t.Fatal(err)
	}
	if line := string(html); strings.Contains(line, "1bace37d") || !strings.Contains(line, "Checked on an earlier build") {
		t.Errorf("want an earlier build, without its id, got %s", line)
	}
}
