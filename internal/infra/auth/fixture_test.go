package auth_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"

	"assent/internal/base/problem"
	"assent/internal/infra/auth"
	"assent/internal/infra/auth/internal/issuer"
	"assent/internal/model/access"
)

const (
	redirectURL  = "https://assent.example/callback"
	userinfoPath = "/userinfo"

	accepted problem.Code = ""
)

// fixture is a provider whose endpoints a test can replace one by one, and a client of it.
type fixture struct {
	*issuer.Server
	t        *testing.T
	server   *httptest.Server
	client   *auth.Provider
	requests atomic.Int64
	replaced sync.Map // path to http.HandlerFunc
}

func start(t *testing.T, edits ...func(*auth.Config)) *fixture {
	t.Helper()
	f := &fixture{t: t, server: httptest.NewUnstartedServer(nil)}
	t.Cleanup(f.server.Close)
	f.Server = must(issuer.New("http://"+f.server.Listener.Addr().String(), func(to string) bool { return to == redirectURL }))
	routes := f.Routes()
	f.server.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.requests.Add(1)
		if handler, ok := f.replaced.Load(r.URL.Path); ok {
			handler.(http.HandlerFunc)(w, r)
			return
		}
		routes.ServeHTTP(w, r)
	})
	f.server.Start()
	cfg := auth.Config{Issuer: f.URL, ClientID: f.ClientID, ClientSecret: f.ClientSecret, RedirectURL: redirectURL}
	for _, edit := range edits {
		edit(&cfg)
	}
	f.client = must(auth.New(cfg))
	return f
}

func (f *fixture) replace(path string, handler http.HandlerFunc) { f.replaced.Store(path, handler) }

// advertise adds to, or overrides, the discovery document.
func (f *fixture) advertise(fields string) {
	document := parse(string(must(json.Marshal(f.Metadata()))))
	if err := json.Unmarshal([]byte(fields), &document); err != nil {
		f.t.Fatal(err)
	}
	f.replace(issuer.DiscoveryPath, answer(http.StatusOK, string(must(json.Marshal(document)))))
}

func (f *fixture) offerUserinfo(body string) {
	f.advertise(`{"userinfo_endpoint": "` + f.URL + userinfoPath + `"}`)
	f.replace(userinfoPath, answer(http.StatusOK, body))
}

func (f *fixture) token(claims string) string { return must(f.Sign(parse(claims))) }

// callback plays the browser's visit to the provider.
func (f *fixture) callback(authURL, claims string) url.Values {
	visit, recorder := httptest.NewRequest(http.MethodGet, authURL, nil), httptest.NewRecorder()
	f.Approve(recorder, visit, must(f.Parse(visit.URL.Query())), parse(claims))
	return must(url.Parse(recorder.Header().Get("Location"))).Query()
}

func (f *fixture) signIn(claims string) (access.Identity, error) {
	login := auth.NewLogin()
	authURL, err := f.client.AuthURL(f.t.Context(), login)
	if err != nil {
		return access.Identity{}, err
	}
	return f.client.Exchange(f.t.Context(), login, f.callback(authURL, claims))
}

func answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body))
	}
}

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

// parse keeps each value's bytes as written.
func parse(object string) issuer.Claims {
	var raw map[string]json.RawMessage
	if err := json.Unmarshal([]byte(object), &raw); err != nil {
		panic(err)
	}
	claims := issuer.Claims{}
	for name, value := range raw {
		claims[name] = value
	}
	return claims
}

func expect(t *testing.T, id access.Identity, err error, want problem.Code) {
	t.Helper()
	switch {
	case want == accepted && (err != nil || id.Subject == ""):
		t.Fatalf("got %+v, %v (%v); want an identity", id, err, errors.Unwrap(err))
	case want != accepted && (!problem.Is(err, want) || id.Subject != ""):
		t.Fatalf("got %+v, %#v (%v); want %s", id, err, errors.Unwrap(err), want)
	case want == problem.Unavailable && errors.Unwrap(err) == nil:
		t.Fatal("an outage has no cause for the log")
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
