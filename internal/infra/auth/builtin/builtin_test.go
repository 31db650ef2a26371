package builtin_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"reflect"
	"strings"
	"testing"

	"assent/internal/infra/auth"
	"assent/internal/infra/auth/builtin"
	"assent/internal/model/access"
)

var ann = builtin.Person{Name: "Ann Example", Email: "Ann@example.com", About: "Made-up requester."}

func config(base string) builtin.Config {
	return builtin.Config{
		BaseURL:     base,
		RedirectURL: base + "/callback",
		People:      []builtin.Person{ann},
		Chooser:     func(w http.ResponseWriter, _ *http.Request, page builtin.Page) { _ = json.NewEncoder(w).Encode(page) },
	}
}

// visit is a sign-in that has reached the form.
type visit struct {
	provider *builtin.Provider
	client   *auth.Provider
	base     string
	login    auth.Login
	page     builtin.Page
}

func begin(t *testing.T) visit {
	t.Helper()
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	v := visit{provider: must(builtin.New(config(server.URL))), base: server.URL, login: auth.NewLogin()}
	mux.Handle(builtin.Path+"/", v.provider)
	v.client = must(auth.New(v.provider.Client()))
	v.page = pageOf(t, v.serve(httptest.NewRequest(http.MethodGet, must(v.client.AuthURL(t.Context(), v.login)), nil)))
	return v
}

func (v visit) serve(r *http.Request) *httptest.ResponseRecorder {
	recorder := httptest.NewRecorder()
	v.provider.ServeHTTP(recorder, r)
	return recorder
}

// form fills in the form. The given fields override hidden ones.
func (v visit) form(fields url.Values) *http.Request {
	for name, value := range v.page.Hidden {
		if !fields.Has(name) {
			fields.Set(name, value)
		}
	}
	request := httptest.NewRequest(http.MethodPost, v.base+v.page.Action, strings.NewReader(fields.Encode()))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return request
}

func pageOf(t *testing.T, reply *httptest.ResponseRecorder) (page builtin.Page) {
	t.Helper()
	if err := json.Unmarshal(reply.Body.Bytes(), &page); err != nil {
		t.Fatalf("got %d %q, not the form", reply.Code, reply.Body)
	}
	return page
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestSigningInGivesThePersonsIdentity(t *testing.T) {
	t.Parallel()
	for _, row := range []struct {
		email, name, subject string
		want                 builtin.Person
	}{
		{ann.Email, "", "ann@example.com", ann},
		{" ANN@example.com ", "Someone Else", "ann@example.com", ann},
		{"Zoë@example.com", " Zoë <b> ", "zoë@example.com", builtin.Person{Name: "Zoë <b>", Email: "zoë@example.com"}},
		{"bo+qa@example.com", "", "bo+qa@example.com", builtin.Person{Email: "bo+qa@example.com"}},
	} {
		v := begin(t)
		back := must(url.Parse(v.serve(v.form(url.Values{"email": {row.email}, "name": {row.name}})).Header().Get("Location")))
		id, err := v.client.Exchange(t.Context(), v.login, back.Query())
		if err != nil || !reflect.DeepEqual(id, row.want.Identity()) {
			t.Errorf("%q: got %+v, %v; want %+v", row.email, id, err, row.want.Identity())
		}
		if back.Path != "/callback" || !id.Matches(access.BuiltinIssuer, map[string]string{"sub": row.subject, "email": row.email}) {
			t.Errorf("%q: got %+v at %s", row.email, id, back)
		}
	}
}

func TestBadInputShowsTheFormAgain(t *testing.T) {
	t.Parallel()
	v := begin(t)
	for _, row := range []struct{ email, name, want string }{
		{"", "", "email"},
		{"bo", "", "email"},
		{"Bo <bo@example.com>", "", "email"},
		{"bo@example.com, cy@example.com", "", "email"},
		{"bo\x00@example.com", "", "email"},
		{"bo\xff@example.com", "", "email"},
		{strings.Repeat("b", 250) + "@example.com", "", "email"},
		{"bo@example.com", "Bo\nBo", "name"},
		{"bo@example.com", "Bo\xff", "name"},
		{"bo@example.com", strings.Repeat("b", 101), "name"},
	} {
		page := pageOf(t, v.serve(v.form(url.Values{"email": {row.email}, "name": {row.name}})))
		if !strings.Contains(page.Error, row.want) || !reflect.DeepEqual(page.Hidden, v.page.Hidden) || !reflect.DeepEqual(page.People, []builtin.Person{ann}) {
			t.Errorf("%q: got %+v", row, page)
		}
	}
}

func TestRefusalsNeverRedirect(t *testing.T) {
	t.Parallel()
	v := begin(t)
	with := func(name, value string) *http.Request { return v.form(url.Values{"email": {ann.Email}, name: {value}}) }
	elsewhere := func(r *http.Request) *http.Request { r.Host = "assent.example"; return r }
	crossSite := func(r *http.Request) *http.Request { r.Header.Set("Sec-Fetch-Site", "cross-site"); return r }
	get := func(path string) *http.Request {
		return httptest.NewRequest(http.MethodGet, v.base+builtin.Path+path, nil)
	}
	for _, row := range []struct {
		name    string
		request *http.Request
		status  int
	}{
		{"another redirect", with("redirect_uri", v.base+"/other"), 400},
		{"no PKCE", with("code_challenge", ""), 400},
		{"a form from before a restart", with("client_id", begin(t).provider.Client().ClientID), 400},
		{"a huge form", with("name", strings.Repeat("b", 1<<20)), 400},
		{"no request", get("/authorize"), 400},
		{"a post to another host", elsewhere(with("name", "")), 403},
		{"discovery at another host", elsewhere(get("/.well-known/openid-configuration")), 403},
		{"a post from another site", crossSite(with("name", "")), 403},
	} {
		if reply := v.serve(row.request); reply.Code != row.status || reply.Header().Get("Location") != "" {
			t.Errorf("%s: got %d %q", row.name, reply.Code, reply.Body)
		}
	}
}

func TestEachStartHasItsOwnKeyAndSecret(t *testing.T) {
	t.Parallel()
	a, b := begin(t), begin(t)
	key := func(v visit) string {
		var set struct{ Keys []struct{ X, D string } }
		reply := v.serve(httptest.NewRequest(http.MethodGet, v.base+builtin.Path+"/keys", nil))
		if err := json.Unmarshal(reply.Body.Bytes(), &set); err != nil || len(set.Keys) != 1 || set.Keys[0].D != "" {
			t.Fatalf("want one public key, got %s", reply.Body)
		}
		return set.Keys[0].X
	}
	if key(a) == key(b) || a.provider.Client().ClientSecret == b.provider.Client().ClientSecret {
		t.Error("two providers share a key or a secret")
	}
}

func TestNew(t *testing.T) {
	t.Parallel()
	for _, row := range []struct {
		name string
		edit func(*builtin.Config)
		want string // in the error, or the issuer
	}{
		{"a trailing slash", func(c *builtin.Config) { c.BaseURL += "/" }, "http://localhost:8080/provider"},
		{"beyond loopback", func(c *builtin.Config) { c.BaseURL = "https://assent.example" }, "--base-url"},
		{"every interface", func(c *builtin.Config) { c.BaseURL = "http://0.0.0.0:8080" }, "--base-url"},
		{"no chooser", func(c *builtin.Config) { c.Chooser = nil }, "chooser"},
		{"a person without an email", func(c *builtin.Config) { c.People[0].Email = "" }, "email"},
	} {
		cfg := config("http://localhost:8080")
		row.edit(&cfg)
		p, err := builtin.New(cfg)
		if err != nil && !strings.Contains(err.Error(), row.want) || err == nil && p.Client().Issuer != row.want {
			t.Errorf("%s: got %v", row.name, err)
		}
	}
}
