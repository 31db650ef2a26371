package auth_test

import (
	"context"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"assent/internal/base/problem"
	"assent/internal/infra/auth"
	"assent/internal/infra/auth/internal/issuer"
)

func TestEveryOutageIsUnavailable(t *testing.T) {
	t.Parallel()
	faults := map[string]http.HandlerFunc{
		"500":      answer(http.StatusInternalServerError, `{"error": "invalid_grant"}`),
		"503":      answer(http.StatusServiceUnavailable, "down"),
		"429":      answer(http.StatusTooManyRequests, `{"error": "slow_down"}`),
		"404":      http.NotFound,
		"not JSON": answer(http.StatusOK, "<html>"),
		"hang-up":  hangUp,
	}
	for _, path := range []string{issuer.DiscoveryPath, issuer.KeysPath, issuer.TokenPath, userinfoPath} {
		for name, fault := range faults {
			t.Run(path+" "+name, func(t *testing.T) {
				f := start(t)
				f.offerUserinfo(`{"sub": "a"}`)
				f.replace(path, fault)
				id, err := f.signIn(`{"sub": "a"}`)
				expect(t, id, err, problem.Unavailable)

				want := accepted // a bearer token needs only discovery and keys
				if path == issuer.DiscoveryPath || path == issuer.KeysPath {
					want = problem.Unavailable
				}
				id, err = f.client.Verify(t.Context(), f.token(`{"sub": "a"}`))
				expect(t, id, err, want)
			})
		}
	}
}

func TestDiscoveryIsLazyRetriedAndKept(t *testing.T) {
	t.Parallel()
	f := start(t)
	token := f.token(`{"sub": "a"}`)
	if f.requests.Load() != 0 {
		t.Error("New called the provider")
	}
	f.replace(issuer.DiscoveryPath, hangUp)
	id, err := f.client.Verify(t.Context(), token)
	expect(t, id, err, problem.Unavailable)

	f.replaced.Clear()
	id, err = f.client.Verify(t.Context(), token)
	expect(t, id, err, accepted)

	f.replace(issuer.DiscoveryPath, hangUp)
	id, err = f.client.Verify(t.Context(), token)
	expect(t, id, err, accepted)
}

func TestCallersDoNotWaitForAStalledDiscovery(t *testing.T) {
	t.Parallel()
	f := start(t)
	token := f.token(`{"sub": "a"}`)
	stalled, finished := make(chan struct{}), make(chan error, 1)
	f.replace(issuer.DiscoveryPath, func(_ http.ResponseWriter, r *http.Request) {
		close(stalled)
		<-r.Context().Done()
	})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() {
		_, err := f.client.Verify(ctx, token)
		finished <- err
	}()
	<-stalled

	f.replaced.Clear()
	id, err := f.client.Verify(t.Context(), token)
	expect(t, id, err, accepted)
	if len(finished) > 0 {
		t.Error("the second caller waited for the first")
	}
	cancel()
	if err := <-finished; !problem.Is(err, problem.Unavailable) {
		t.Errorf("the stalled caller got %v", err)
	}
}

func TestANewKeyIsFetched(t *testing.T) {
	t.Parallel()
	f := start(t)
	id, err := f.client.Verify(t.Context(), f.token(`{"sub": "a"}`))
	expect(t, id, err, accepted)

	rotated := must(issuer.New(f.URL, nil))
	rotated.ClientID = f.ClientID
	f.replace(issuer.KeysPath, rotated.Routes().ServeHTTP)
	id, err = f.client.Verify(t.Context(), must(rotated.Sign(issuer.Claims{"sub": "a"})))
	expect(t, id, err, accepted)
	id, err = f.client.Verify(t.Context(), f.token(`{"sub": "a"}`))
	expect(t, id, err, problem.Unauthenticated)
}

func TestTrailingSlashIsExplained(t *testing.T) {
	t.Parallel()
	f := start(t, func(cfg *auth.Config) { cfg.Issuer += "/" })
	id, err := f.client.Verify(t.Context(), f.token(`{"sub": "a"}`))
	expect(t, id, err, problem.Unavailable)
	if !strings.Contains(err.Error(), strconv.Quote(f.URL)) || !strings.Contains(err.Error(), "--oidc-issuer") {
		t.Errorf("got %q", err)
	}
}

func TestEndpointsMustBePrivate(t *testing.T) {
	t.Parallel()
	for _, endpoint := range []string{"authorization_endpoint", "token_endpoint", "jwks_uri", "userinfo_endpoint"} {
		f := start(t)
		f.advertise(`{"` + endpoint + `": "http://login.example/x"}`)
		if _, err := f.client.AuthURL(t.Context(), auth.NewLogin()); !problem.Is(err, problem.Unavailable) {
			t.Errorf("a plain-http %s: got %v", endpoint, err)
		}
	}
}
