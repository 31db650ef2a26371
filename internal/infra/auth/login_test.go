package auth_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"assent/internal/base/problem"
	"assent/internal/infra/auth"
	"assent/internal/infra/auth/internal/issuer"
)

func TestAuthURL(t *testing.T) {
	t.Parallel()
	const groups = `{"scopes_supported": ["openid", "groups"]}`
	for _, row := range []struct {
		discovery, given      string
		askAgain, basic       bool
		scope, prompt, maxAge string
	}{
		{discovery: `{}`, scope: "openid email profile"},
		{discovery: `{"scopes_supported": null}`, askAgain: true, scope: "openid email profile", prompt: "login", maxAge: "0"},
		{discovery: groups, scope: "openid email profile groups"},
		{discovery: groups, basic: true, scope: "openid email profile"},
		{discovery: groups, given: "openid email\n", scope: "openid email"},
		{discovery: groups, given: "email, roles", scope: "openid email roles"},
		{discovery: groups, given: "email,roles", basic: true, scope: "openid email"},
	} {
		f, login := start(t, func(cfg *auth.Config) { cfg.Scopes = row.given }), auth.NewLogin()
		login.AskAgain, login.BasicScopes = row.askAgain, row.basic
		f.advertise(row.discovery)
		address := must(f.client.AuthURL(t.Context(), login))
		query := must(url.Parse(address)).Query()
		if query.Get("scope") != row.scope || query.Get("prompt") != row.prompt || query.Get("max_age") != row.maxAge {
			t.Errorf("%+v: got %s", row, address)
		}
		if strings.Contains(address, login.Verifier) || strings.Contains(address, f.ClientSecret) {
			t.Errorf("%s holds a secret", address)
		}
	}
}

func TestARefusedScopeIsWorthOneMoreTryIfItWasOptional(t *testing.T) {
	t.Parallel()
	for _, row := range []struct {
		scopes       string
		basic, again bool
	}{{"email groups", false, true}, {"email groups", true, false}, {"email profile", false, false}} {
		f, login := start(t, func(cfg *auth.Config) { cfg.Scopes = row.scopes }), auth.NewLogin()
		login.BasicScopes = row.basic
		id, err := f.client.Exchange(t.Context(), login, url.Values{"state": {login.State}, "error": {"invalid_scope"}})
		expect(t, id, err, problem.Unauthenticated)
		if errors.Is(err, auth.ErrScopeRefused) != row.again || !strings.Contains(err.Error(), "--oidc-scopes") {
			t.Errorf("%+v: got %v (%v)", row, err, errors.Unwrap(err))
		}
	}
}

func TestAskingAgainNeedsAFreshAuthTime(t *testing.T) {
	t.Parallel()
	f, issued := start(t), time.Now().Add(-time.Hour).Unix() // by a clock that is behind
	for authTime, want := range map[string]problem.Code{
		fmt.Sprint(issued): accepted, fmt.Sprint(issued - 50): accepted,
		fmt.Sprint(issued - 900): problem.Unauthenticated, "null": problem.Unauthenticated, `"now"`: problem.Unauthenticated,
	} {
		login := auth.NewLogin()
		login.AskAgain, login.Started = true, login.Started.Add(-time.Minute)
		claims := fmt.Sprintf(`{"sub": "a", "iat": %d, "auth_time": %s}`, issued, authTime)
		id, err := f.client.Exchange(t.Context(), login, f.callback(must(f.client.AuthURL(t.Context(), login)), claims))
		expect(t, id, err, want)
		if notAsked, ok := errors.AsType[*auth.NotAskedError](err); want != accepted && (!ok || notAsked.Person.Subject != "a") {
			t.Errorf("%s: got %v", authTime, errors.Unwrap(err))
		}
	}
}

func TestExchangeChecksTheCallback(t *testing.T) {
	t.Parallel()
	f, other := start(t), auth.NewLogin()
	for _, row := range []struct {
		name string
		edit func(l *auth.Login, q url.Values)
		want problem.Code
	}{
		{"untouched", func(*auth.Login, url.Values) {}, accepted},
		{"no iss", func(_ *auth.Login, q url.Values) { q.Del("iss") }, accepted},
		{"another iss", func(_ *auth.Login, q url.Values) { q.Set("iss", "https://other.example") }, problem.Unauthenticated},
		{"another state", func(l *auth.Login, _ url.Values) { l.State = other.State }, problem.Unauthenticated},
		{"no state on either side", func(l *auth.Login, q url.Values) { l.State = ""; q.Del("state") }, problem.Unauthenticated},
		{"another nonce", func(l *auth.Login, _ url.Values) { l.Nonce = other.Nonce }, problem.Unauthenticated},
		{"another verifier", func(l *auth.Login, _ url.Values) { l.Verifier = other.Verifier }, problem.Unauthenticated},
		{"no code", func(_ *auth.Login, q url.Values) { q.Del("code") }, problem.Unauthenticated},
		{"unknown code", func(_ *auth.Login, q url.Values) { q.Set("code", "x") }, problem.Unauthenticated},
		{"refused", func(_ *auth.Login, q url.Values) { q.Set("error", "access_denied") }, problem.Unauthenticated},
		{"provider failed", func(_ *auth.Login, q url.Values) { q.Set("error", "server_error") }, problem.Unavailable},
	} {
		t.Run(row.name, func(t *testing.T) {
			login := auth.NewLogin()
			callback := f.callback(must(f.client.AuthURL(t.Context(), login)), `{"sub": "a"}`)
			row.edit(&login, callback)
			id, err := f.client.Exchange(t.Context(), login, callback)
			expect(t, id, err, row.want)
		})
	}
}

func TestExchangeChecksTheIDToken(t *testing.T) {
	t.Parallel()
	f := start(t)
	for _, claims := range []string{`{}`, `{"sub": "a", "nonce": null}`, `{"sub": "a", "azp": "other"}`, `{"sub": "a", "aud": "other"}`, `{"sub": "a", "exp": 1000}`} {
		t.Run(claims, func(t *testing.T) {
			id, err := f.signIn(claims)
			expect(t, id, err, problem.Unauthenticated)
		})
	}
}

func TestWrongSecretNamesTheFlag(t *testing.T) {
	t.Parallel()
	id, err := start(t, func(cfg *auth.Config) { cfg.ClientSecret = "wrong" }).signIn(`{"sub": "a"}`)
	expect(t, id, err, problem.Unauthenticated)
	if !strings.Contains(err.Error(), "--oidc-client-secret") {
		t.Errorf("got %q", err)
	}
}

func TestSecretGoesInTheFormWhenOnlyThatIsOffered(t *testing.T) {
	t.Parallel()
	f := start(t)
	f.advertise(`{"token_endpoint_auth_methods_supported": ["client_secret_post"]}`)
	f.replace(issuer.TokenPath, func(w http.ResponseWriter, r *http.Request) {
		r.SetBasicAuth(r.PostFormValue("client_id"), r.PostFormValue("client_secret"))
		f.Routes().ServeHTTP(w, r)
	})
	id, err := f.signIn(`{"sub": "a"}`)
	expect(t, id, err, accepted)
}

func TestUserinfoIsMerged(t *testing.T) {
	t.Parallel()
	for _, row := range []struct {
		name, token, userinfo, email string
		verified                     bool
		groups                       []string
	}{
		{"only in userinfo", ``, `, "email": "u@x", "email_verified": "true", "groups": ["u"]`, "u@x", true, []string{"u"}},
		{"the token wins", `, "email": "t@x", "email_verified": true, "groups": ["t"]`, `, "email": "u@x", "groups": ["u"]`, "t@x", true, []string{"t"}},
		{"the token's empty list wins", `, "groups": []`, `, "groups": ["u"]`, "", false, nil},
		{"the token's false wins", `, "email": "t@x", "email_verified": false`, `, "email": "t@x", "email_verified": true`, "t@x", false, nil},
		{"userinfo verifies the same email", `, "email": "t@x"`, `, "email": "t@x", "email_verified": true`, "t@x", true, nil},
		{"userinfo verifies another email", `, "email": "t@x"`, `, "email": "u@x", "email_verified": true`, "t@x", false, nil},
		{"userinfo verifies no email", `, "email": "t@x"`, `, "email_verified": true`, "t@x", false, nil},
		{"the token verifies no email", `, "email_verified": true`, `, "email": "u@x"`, "u@x", false, nil},
	} {
		f := start(t)
		f.offerUserinfo(`{"sub": "a"` + row.userinfo + `}`)
		id, err := f.signIn(`{"sub": "a"` + row.token + `}`)
		if err != nil || id.Email != row.email || id.EmailVerified != row.verified || !slices.Equal(id.Claims["groups"], row.groups) {
			t.Errorf("%s: got %+v, %v", row.name, id, err)
		}
	}
}

func TestUserinfoMustHaveTheSameSubject(t *testing.T) {
	t.Parallel()
	for _, userinfo := range []string{`{"sub": "b"}`, `{"email": "u@x"}`, `null`} {
		f := start(t)
		f.offerUserinfo(userinfo)
		id, err := f.signIn(`{"sub": "a"}`)
		expect(t, id, err, problem.Unauthenticated)
	}
}
