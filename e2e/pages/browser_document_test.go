package pages_test

import (
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
)

func TestARequesterChoosesFromTheirDocument(t *testing.T) {
	t.Parallel()
	const brief = "# Night pick-up\n\nPeople work late.\n\n- Doors open for a code.\n- Music plays.\n- Codes expire.\n\n## Out of scope\n\n- Returns\n"
	b, p := OpenTab(t), NewProject(t)
	b.Resize(Phone)
	b.OpenInboxOf(p.Requester)
	b.Press("Project " + p.Key)
	b.Press("Requests")
	attach(b, "Or upload a document", brief)
	b.Press("Start a request from it")
	b.Sees("Choose the commitments", "Music plays.", "Returns")

	const key = "night-pick-up"
	items := Get[api.Obligations](p.Requester, "/contracts/"+key+"/obligations").OK().Items
	form := p.Requester.SignIn().Open(p.Path("contracts", key, "obligations")).Form("/selection")
	form.Set("keep", items[0].ID, items[2].ID).Set("statements["+items[2].ID+"]", "Codes last a week.").Submit().Answers(303)
	b.Press("Night pick-up")
	b.Press("Check and accept")
	b.SeesUnder("For you to accept", "Codes last a week.")
	b.Press("Accept 2 commitments and the general terms")
	b.Sees("version 2 is now agreed")

	b.Use("Upload the document again")
	attach(b, "The document", brief)
	b.Press("Propose it as the next version")
	WantTrue(t, "what was chosen outlasts an upload", Get[api.Contract](p.Requester, "/contracts/"+key).OK().Accepted)
}
