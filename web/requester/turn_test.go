package requester

import (
	"strings"
	"testing"

	"github.com/a-h/templ"

	"assent/internal/api"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/rules/gate"
	"assent/web/ui"
)

func TestALiveRequestWithoutEvidenceIsNotShownAsVerified(t *testing.T) {
	t.Parallel()
	unchecked := gate.CheckState{Strength: contract.Must, Status: reason.EvidenceMissing}
	live := api.Contract{ContractSummary: api.ContractSummary{Progress: api.Live, Doubt: gate.Unverified}, Build: &api.Build{Checks: []gate.CheckState{unchecked}}}
	html, err := templ.ToGoHTML(t.Context(), steps(live))
	if err != nil {
		t.Fatal(err)
	}
	if page := string(html); strings.Count(page, "Not verified") != 1 || strings.Count(page, ui.Icons[ui.Good]) != 4 || strings.Contains(page, "Live") {
		t.Errorf("want four steps done, one not verified and none live, got %s", page)
	}
}
