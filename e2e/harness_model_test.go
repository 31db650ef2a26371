package e2e

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"assent/internal/api"
)

const (
	draftingRoute = "POST P/contracts/{key}/drafting"
	modelName     = "stand-in-1"
	modelKey      = "sk-made-up-for-these-tests"
	// soundDraft is what a model that does as it is told replies.
	soundDraft = `{"obligations": [{"id": "totals", "statement": "Each order shows its total.", "detail": "Tax is shown apart."}],
		"assumptions": [{"statement": "Customers can already sign in."}],
		"questions": [{"text": "Are cancelled orders shown?", "affects": ["totals"], "options": [{"label": "Yes"}, {"label": "No"}]}]}`
)

// standInModel is a chat completions API on loopback. It answers as it was told to for each request's words.
type standInModel struct {
	url     string
	replies sync.Map // words to http.HandlerFunc
	asked   received[modelCall]
}

type modelCall struct {
	path, authorization string
	Model               string
	Messages            []struct{ Role, Content string }
}

func startModel(t testing.TB) *standInModel {
	t.Helper()
	m := &standInModel{}
	listening := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		call := modelCall{path: r.URL.Path, authorization: r.Header.Get("Authorization")}
		if body, err := io.ReadAll(r.Body); err != nil || json.Unmarshal(body, &call) != nil || len(call.Messages) == 0 {
			http.Error(w, "no messages", http.StatusBadRequest)
			return
		}
		m.asked.add(call)
		reply, _ := m.replies.LoadOrStore(call.Messages[len(call.Messages)-1].Content, completing(soundDraft, "stop"))
		reply.(http.HandlerFunc)(w, r)
	}))
	t.Cleanup(listening.Close)
	m.url = listening.URL
	return m
}

func (m *standInModel) flags(more ...string) []string {
	return append([]string{"--drafting-url", m.url + "/v1/", "--drafting-model", modelName, "--drafting-key", modelKey}, more...)
}

func (m *standInModel) on(words string, reply http.HandlerFunc) { m.replies.Store(words, reply) }

func completing(content, finish string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`{"object": "chat.completion", "choices": [{"index": 0, "finish_reason": "` + finish +
			`", "message": {"role": "assistant", "content": ` + string(mustJSON(content)) + `}}]}`))
	}
}

func (c *caller) askInWords(words string) api.Contract {
	return post[api.Contract](c, "/requests", api.NewRequest{Text: words}).ok()
}

func (c *caller) askForDraft(v api.Contract) reply[api.Contract] {
	return post[api.Contract](c, "/contracts/"+v.Key+"/drafting", api.NewDrafting{Base: v.Version})
}

// afterDrafting returns a request once the try at it has ended.
func (p *project) afterDrafting(v api.Contract) api.Contract {
	p.t.Helper()
	eventually(p.t, "the drafting of "+v.Key+" ends", func() bool {
		v = p.requester.contract(v.Key).ok()
		return v.Drafting.Status != api.DraftingPending
	})
	return v
}

func onWords(p *project, _ *caller) routeCall {
	p.agent.proposeText(orders, 0, "title: Orders\nintent: Customers should see their orders.").ok()
	return callWith("", api.NewDrafting{Base: 1})
}
