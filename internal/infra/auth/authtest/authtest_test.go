package authtest_test

import (
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"assent/internal/base/problem"
	"assent/internal/infra/auth"
	"assent/internal/infra/auth/authtest"
	"assent/internal/model/access"
)

func client(t *testing.T, p *authtest.Provider) *auth.Provider {
	t.Helper()
	callback := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(callback.Close)
	client, err := auth.New(p.Config(callback.URL))
	if err != nil {
		t.Fatal(err)
	}
	return client
}

// visit returns the last request of a chain of redirects.
func visit(t *testing.T, browser *http.Client, address string) *http.Request {
	t.Helper()
	response, err := browser.Get(address)
	if err != nil {
		t.Fatal(err)
	}
	_ = response.Body.Close()
	return response.Request
}

func signIn(t *testing.T, client *auth.Provider, browser *http.Client) (access.Identity, error) {
	t.Helper()
	login := auth.NewLogin()
	address, err := client.AuthURL(t.Context(), login)
	if err != nil {
		t.Fatal(err)
	}
	return client.Exchange(t.Context(), login, visit(t, browser, address).URL.Query())
}

func TestToken(t *testing.T) {
	t.Parallel()
	p := authtest.Start(t)
	c := client(t, p)
	ann := authtest.Claims{Subject: "a", Name: "Ann", Email: "a@example.com", EmailVerified: true, Extra: map[string]any{"groups": []string{"qa"}}}
	id, err := c.Verify(t.Context(), p.Token(ann))
	if err != nil || id.Name != "Ann" || !id.Matches(p.Issuer, map[string]string{"sub": "a", "email": ann.Email, "groups": "qa"}) {
		t.Errorf("got %+v, %v", id, err)
	}
	for _, claims := range []authtest.Claims{
		{Name: "Nobody"},
		{Subject: "a", Audience: "other"},
		{Subject: "a", Expiry: time.Now().Add(-time.Minute)},
		{Subject: "a", Extra: map[string]any{"iss": "https://other.example"}},
	} {
		if _, err := c.Verify(t.Context(), p.Token(claims)); !problem.Is(err, problem.Unauthenticated) {
			t.Errorf("%+v: got %v", claims, err)
		}
	}
}

func TestParallelBrowsersKeepTheirOwnPeople(t *testing.T) {
	t.Parallel()
	p := authtest.Start(t)
	c := client(t, p)
	for i := range 8 {
		subject := fmt.Sprint("person-", i)
		t.Run(subject, func(t *testing.T) {
			t.Parallel()
			id, err := signIn(t, c, p.Browser(authtest.Claims{Subject: subject, Extra: map[string]any{"id": 1<<60 + 1}}))
			if err != nil || id.Subject != subject || !slices.Equal(id.Claims["id"], []string{"1152921504606846977"}) {
				t.Errorf("got %+v, %v", id, err)
			}
		})
	}
}

func TestABrowserIsRefusedUntilItChooses(t *testing.T) {
	t.Parallel()
	p := authtest.Start(t)
	jar, err := cookiejar.New(nil)
	if err != nil {
		t.Fatal(err)
	}
	c, browser := client(t, p), &http.Client{Jar: jar}
	if _, err := signIn(t, c, browser); !problem.Is(err, problem.Unauthenticated) {
		t.Errorf("with nobody chosen: got %v", err)
	}
	visit(t, browser, p.ChooseURL(authtest.Claims{Subject: "a"}))
	if id, err := signIn(t, c, browser); err != nil || id.Subject != "a" {
		t.Errorf("after ChooseURL: got %+v, %v", id, err)
	}
	p.Choose(jar, authtest.Claims{Subject: "b"})
	if id, err := signIn(t, c, browser); err != nil || id.Subject != "b" {
		t.Errorf("after Choose: got %+v, %v", id, err)
	}
}

func TestSetDown(t *testing.T) {
	t.Parallel()
	p := authtest.Start(t)
	c, token := client(t, p), p.Token(authtest.Claims{Subject: "a"})
	p.SetDown(true)
	if _, err := c.Verify(t.Context(), token); !problem.Is(err, problem.Unavailable) {
		t.Errorf("down: got %v", err)
	}
	p.SetDown(false)
	if _, err := c.Verify(t.Context(), token); err != nil {
		t.Errorf("up again: got %v", err)
	}
}
