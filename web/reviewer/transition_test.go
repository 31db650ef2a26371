package reviewer

import (
	"net/url"
	"strings"
	"testing"

	"github.com/a-h/templ"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/web/ui"
)

func html(t *testing.T, env ui.Env, component templ.Component) string {
	t.Helper()
	env.Project = &api.Project{Key: "p"}
	var out strings.Builder
	if err := component.Render(ui.WithEnv(t.Context(), env), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func expect(t *testing.T, page string, times map[string]int) {
	t.Helper()
	for text, want := range times {
		if got := strings.Count(page, text); got != want {
			t.Errorf("the page has %q %d times, want %d", text, got, want)
		}
	}
}

func transition(status record.Status, reasons ...reason.Reason) api.Transition {
	may := api.Permit{Allowed: status == record.Held}
	summary := api.TransitionSummary{ID: "t", Status: status, Basis: "fresh", Environment: "production", Reasons: reasons}
	return api.Transition{TransitionSummary: summary, CanApprove: may, CanReject: may}
}

func refusedRejection() *ui.RefusedForm {
	return &ui.RefusedForm{
		Action:  "/projects/p/transitions/t/reviews",
		Values:  url.Values{"decision": {"reject"}, "basis": {"outdated"}, "comment": {"Not <yet>"}},
		Problem: api.Problem{Code: problem.Invalid, Field: "comment", Detail: "comment: say more."},
	}
}

func TestRefusedFormKeepsItsWordsAndTakesTheFreshBasis(t *testing.T) {
	t.Parallel()
	page := html(t, ui.Env{Form: refusedRejection()}, TransitionPage(transition(record.Held)))
	expect(t, page, map[string]int{
		"Not &lt;yet&gt;</textarea>": 1, `<details open><summary class="button danger">Reject`: 1, "<details open": 1, `aria-invalid="true"`: 1,
		`href="#f2-comment"`: 1, `id="f2-comment"`: 1, "Say more.": 2, "outdated": 0, `value="fresh"`: 2, "What you typed": 0,
	})
}

func TestWordsOutliveTheirForm(t *testing.T) {
	t.Parallel()
	posted := refusedRejection()
	for _, page := range []templ.Component{TransitionPage(transition(record.Cancelled)), ui.ProblemPage(posted.Problem)} {
		expect(t, html(t, ui.Env{Form: posted}, page), map[string]int{"What you typed": 1, "Not &lt;yet&gt;": 1, "Say more.": 1, "outdated": 0})
	}
}

func TestApproveSaysWhetherItReleases(t *testing.T) {
	t.Parallel()
	held := transition(record.Held, reason.Reason{ID: "r", Code: reason.EvidenceMissing})
	expect(t, html(t, ui.Env{}, TransitionPage(held)), map[string]int{"Approve and release": 1, "will not release it": 0})
	held.AfterApproval = []string{"r"}
	expect(t, html(t, ui.Env{}, TransitionPage(held)), map[string]int{"Approve and release": 0, "will not release it": 1})
}

func TestWaivedNeverLooksSatisfied(t *testing.T) {
	t.Parallel()
	admitted := transition(record.Admitted, reason.Reason{Code: reason.EvidenceMissing, Waived: true})
	expect(t, html(t, ui.Env{}, TransitionPage(admitted)), map[string]int{"Waived, and not met": 1, ui.Icons[ui.Good]: 0})
	list := api.Whole([]api.TransitionSummary{admitted.TransitionSummary})
	expect(t, html(t, ui.Env{}, TransitionsPage(api.Transitions{List: list})), map[string]int{"Admitted with waivers": 1, ui.Icons[ui.Good]: 0})
}
