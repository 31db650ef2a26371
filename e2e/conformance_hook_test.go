package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"

	"assent/internal/api"
	agents "assent/internal/cli/hook"
	"assent/internal/model/action"
	"assent/internal/model/contract"
)

func unreachableServer(s scene) api.Candidate {
	a := s.hooked(agents.Claude, string(promising("totals").withEffects(contract.Effects{Allow: []action.Permit{{Operation: action.Shell, Target: "go test"}}}).json()))
	if !s.faulty() {
		a.shell("go test").passes()
		c := s.passed(s.submit(coding), "totals")
		s.ship(c)
		return c
	}
	standIn := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		if s.fault == "silent" {
			<-r.Context().Done()
		}
		_, _ = io.WriteString(w, "{}")
	}))
	defer standIn.Close()
	if s.fault == "down" {
		standIn.Close()
	}
	a.env = append(a.env, "ASSENT_URL="+standIn.URL, "ASSENT_TIMEOUT=1s")
	a.shell("go test").blocks("blocked", standIn.URL)
	a.stops(0).passes()
	return api.Candidate{}
}
