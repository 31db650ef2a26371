package parts

import (
	"net/url"
	"strings"
	"testing"

	"assent/internal/api"
	"assent/internal/model/record"
	"assent/web/ui"
)

func TestAConfirmationRepeatsWhatIsRecorded(t *testing.T) {
	recorded := Recorded{Act: "Classify a failure", Fields: url.Values{
		"class": {string(record.EnvironmentDrift)}, "cases": {"totals add up"}, "reason": {"The <disk> was full."}, "basis": {"sha256:abc"},
	}}
	consequences := api.Consequences{Released: []api.AffectedRelease{{Subject: "Add totals", Environment: "production"}}}
	var out strings.Builder
	ctx := ui.WithEnv(t.Context(), ui.Env{Project: &api.Project{Key: "p"}})
	if err := ConfirmPage(ui.Post("/x"), recorded, false, consequences).Render(ctx, &out); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]bool{
		"Classify a failure": true, classes.Of(record.EnvironmentDrift).Words: true, "totals add up": true, "The &lt;disk&gt; was full.": true,
		"environment_drift": false, "sha256:": false, "Waives": false,
	} {
		if strings.Contains(out.String(), text) != want {
			t.Errorf("whether the page has %q must be %t", text, want)
		}
	}
}
