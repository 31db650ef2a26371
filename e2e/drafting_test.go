package e2e

import (
	"net/http"
	"strings"
	"testing"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/record"
)

func TestDraftingIsOffByDefault(t *testing.T) {
	p := parallelProject(t)
	asked := p.requester.askInWords("Customers should see their orders.")
	wantTrue(t, "the reply says nothing of drafting", asked.Drafting == nil)
	wantText(t, "the refusal", string(mustJSON(p.requester.askForDraft(asked).refused(problem.Conflict))), "no model")
	wantTrue(t, "the page names no model", !strings.Contains(p.requester.signIn().open(p.path("contracts")).text(), "language model"))
}

func TestDraftingProposes(t *testing.T) {
	t.Parallel()
	const words = "Customers should see their orders.\n\n  risk: low # \"all\" of them: 注文"
	model := startModel(t)
	p := startServer(t, model.flags()...).newProject(t)
	browser := p.requester.signIn()
	page := browser.open(p.path("contracts"))
	wantText(t, "the new-request page", page.text(), "is sent to the language model "+modelName)
	page.form("/requests").set("text", words).submit().follow()
	asked := p.requester.version(theOnly(t, listOf[api.ContractSummary](p.requester, "/contracts")).Key, 1).ok()

	drafted := p.afterDrafting(asked)
	wantEqual(t, "the status", drafted.Drafting.Status, api.Drafted)
	wantOrdinaryProposal(t, asked, drafted)
	wantEqual(t, "the requester's words", drafted.Terms.Intent, words)
	wantEqual(t, "how it came in", *drafted.Via, record.Via{Way: record.ViaDraft, Model: modelName})
	wantText(t, "its page", browser.open(p.path("contracts", drafted.Key)).text(), "may have misunderstood", modelName, "Each order shows its total.")
	call := theOnly(t, model.asked.all())
	wantList(t, "the call", []string{call.path, call.authorization, call.Model, call.Messages[1].Content}, "/v1/chat/completions", "Bearer "+modelKey, modelName, words)
	p.requester.askForDraft(drafted).refused(problem.Conflict)

	// The model cannot explain its question, so those who build do.
	question := theOnly(t, drafted.Questions)
	post[api.Question](p.requester, "/questions/"+question.ID+"/unsure", api.Comment{Comment: "Cancelled by whom?"}).ok()
	wantItems(t, "the implementer's inbox", p.agent.inbox(), api.ToBuild)
	wantText(t, "the question's page", browser.open(p.path("questions", question.ID)).text(), "It is for those who build to explain")
	p.agent.postRaw("/questions/"+question.ID+"/comments", `{"text": "By the customer."}`).ok()
	wantTrue(t, "it is explained", p.requester.question(question).ok().Unsure == nil)

	p.requester.answer(question, "1").ok()
	wantTrue(t, "a requester can accept it", p.requester.accept(p.requester.contract(drafted.Key).ok()).ok().Accepted)
	p.wantVerified()
}

func TestDraftingThatFailsChangesNothing(t *testing.T) {
	t.Parallel()
	model := startModel(t)
	p := startServer(t, model.flags("--drafting-timeout", "5s")...).newProject(t)
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", model.url+"/elsewhere")
			http.Error(w, "Not with the key "+modelKey, code)
		}
	}
	saying := func(old, instead string) http.HandlerFunc {
		return completing(strings.Replace(soundDraft, old, instead, 1), "stop")
	}
	failures := map[string]http.HandlerFunc{
		"did not answer within 5s":   func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"answered 429":               status(http.StatusTooManyRequests),
		"does not take the key":      status(http.StatusUnauthorized),
		"a redirect is not followed": status(http.StatusTemporaryRedirect),
		"cut off (length)":           completing(soundDraft, "length"),
		"reply was cut off.": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "1000")
			_, _ = w.Write([]byte(`{"choices": [`))
		},
		"a chat completion":       status(http.StatusOK),
		"not the JSON":            completing("Gladly! First, each order shows its total.", "stop"),
		"longer than 256 KiB":     saying("Tax", strings.Repeat("Tax ", 70_000)),
		"repeats the key":         saying("Tax", modelKey),
		"obligations[0].id":       saying(`"totals"`, `"terms"`),
		`has no obligation "tax"`: saying(`["totals"]`, `["tax"]`), // found after the version is stored
	}
	requests := map[string]api.Contract{}
	for message, reply := range failures {
		model.on("Show the orders: "+message, reply)
		requests[message] = p.requester.askInWords("Show the orders: " + message)
	}
	browser, shown := p.requester.signIn(), ""
	for message, asked := range requests {
		after := p.afterDrafting(asked)
		wantEqual(t, message+": the status", after.Drafting.Status, api.DraftingFailed)
		wantText(t, "the message", after.Drafting.Message, message)
		wantTrue(t, message+": the request is as it was", after.Latest == 1 && after.YAML == asked.YAML && len(after.Questions) == 0)
		page := browser.open(p.path("contracts", asked.Key))
		wantText(t, "its page", page.text(), after.Drafting.Message, "Try again")
		shown += page.html
	}
	wantEqual(t, "the calls, of which none is repeated unasked", len(model.asked.all()), len(failures))
	var jobs string
	noError(t, p.server.sql(t).QueryRow(t.Context(), `SELECT string_agg(j::text, '') FROM river_job j`).Scan(&jobs))
	wantTrue(t, "the key is in no page, record, job or log", !strings.Contains(shown+string(mustJSON(p.ledger()))+jobs+p.server.log(), modelKey))

	again := requests["answered 429"]
	model.on(again.Terms.Intent, completing(soundDraft, "stop"))
	browser.open(p.path("contracts", again.Key)).form("/drafting").submit().follow()
	wantOrdinaryProposal(t, again, p.afterDrafting(again))
	p.wantVerified()
}

func TestDraftingYieldsToWhatHappensMeanwhile(t *testing.T) {
	t.Parallel()
	model := startModel(t)
	p := startServer(t, model.flags()...).newProject(t)
	// underWay returns once the model has the words. It answers when the channel is closed.
	underWay := func(words string) (api.Contract, chan struct{}) {
		answer, before := make(chan struct{}), len(model.asked.all())
		model.on(words, func(w http.ResponseWriter, r *http.Request) {
			select {
			case <-answer:
				completing(soundDraft, "stop")(w, r)
			case <-r.Context().Done():
			}
		})
		asked := p.requester.askInWords(words)
		eventually(t, "the model is asked", func() bool { return len(model.asked.all()) > before })
		return asked, answer
	}

	asked, answer := underWay("Show the orders.")
	wantText(t, "its page", p.requester.signIn().open(p.path("contracts", asked.Key)).text(), "is drafting commitments")
	p.requester.askForDraft(asked).ok() // this and the edit take the project's lock, while the model is still silent
	edited := post[api.Contract](p.requester, "/contracts/"+asked.Key+"/obligations", api.NewObligation{Base: 1, Statement: "The newest comes first."}).ok()
	close(answer)
	after := p.afterDrafting(asked)
	wantEqual(t, "the status after an edit", after.Drafting.Status, api.DraftingOvertaken)
	wantTrue(t, "the edit stands alone", after.Latest == 2 && after.YAML == edited.YAML && len(after.Questions) == 0)
	wantEqual(t, "the calls, though it was asked for twice", len(model.asked.all()), 1)

	asked, answer = underWay("Show the invoices.")
	p.requester.retire(asked).ok()
	close(answer)
	wantEqual(t, "the status after retiring", p.afterDrafting(asked).Drafting.Status, api.DraftingOvertaken)

	asked, _ = underWay("Show the refunds.")
	p.server.restart(t)
	wantText(t, "the message after a restart", p.afterDrafting(asked).Drafting.Message, "The server stopped")

	asked, answer = underWay("Show the returns.")
	_, err := p.server.sql(t).Exec(t.Context(), `UPDATE draftings SET at = at - interval '11 minutes'`)
	noError(t, err)
	wantText(t, "the message of a try that is lost", p.afterDrafting(asked).Drafting.Message, "within ten minutes")
	p.requester.askForDraft(asked).ok()
	close(answer)
	after = p.afterDrafting(asked)
	wantTrue(t, "only the second try counts", after.Drafting.Status == api.Drafted && after.Latest == 2)
}
