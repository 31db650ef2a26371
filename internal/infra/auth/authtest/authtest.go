// Package authtest runs an OpenID provider on loopback that lets a test be anyone. It is for tests
// only: the product may not import it.
package authtest

import (
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"assent/internal/infra/auth"
	"assent/internal/infra/auth/internal/issuer"
)

// Claims is what an ID token says. Empty fields are left out of it.
type Claims struct {
	Subject       string
	Name          string
	Email         string
	EmailVerified bool
	Audience      string    // in place of the client id
	Expiry        time.Time // in place of an hour from now
	// Extra holds any other claims, as values that JSON can carry. It overrides all the rest, even
	// iss and nonce.
	Extra map[string]any
}

func (c Claims) payload() issuer.Claims {
	payload := issuer.Claims{}
	for name, value := range map[string]string{"sub": c.Subject, "name": c.Name, "email": c.Email, "aud": c.Audience} {
		if value != "" {
			payload[name] = value
		}
	}
	if c.Email != "" {
		payload["email_verified"] = c.EmailVerified
	}
	if !c.Expiry.IsZero() {
		payload["exp"] = c.Expiry.Unix()
	}
	maps.Copy(payload, c.Extra)
	return payload
}

// Provider is a running provider. It sends codes to any address on loopback, and insists on the
// client's secret, PKCE, a state and a nonce. Parallel tests may share one.
type Provider struct {
	Issuer       string
	ClientID     string
	ClientSecret string

	issuer *issuer.Server
	server *httptest.Server
	down   atomic.Bool
}

// Start runs a provider until the test ends.
func Start(t testing.TB) *Provider {
	t.Helper()
	p, err := New()
	if err != nil {
		t.Fatalf("start the test provider: %v", err)
	}
	t.Cleanup(p.Close)
	return p
}

// New runs a provider until Close, for TestMain.
func New() (*Provider, error) {
	return serve("127.0.0.1:0", "", onLoopback)
}

// NewAt is New for a server that was told of the provider beforehand: it listens at a fixed address on
// loopback, has one name as its client's id and secret, and sends codes only to that server.
func NewAt(address, client, serverURL string) (*Provider, error) {
	if !auth.IsLoopback(address) {
		return nil, fmt.Errorf("the test provider lets anyone be anyone, so it listens only on loopback, not at %s", address)
	}
	return serve(address, client, func(redirect string) bool { return strings.HasPrefix(redirect, serverURL+"/") })
}

func serve(address, client string, allowRedirect func(string) bool) (*Provider, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	core, err := issuer.New("http://"+listener.Addr().String(), allowRedirect)
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	if client != "" {
		core.ClientID, core.ClientSecret = client, client
	}
	server := &httptest.Server{Listener: listener, Config: &http.Server{}}
	p := &Provider{Issuer: core.URL, ClientID: core.ClientID, ClientSecret: core.ClientSecret, issuer: core, server: server}
	routes := core.Routes()
	routes.HandleFunc("GET "+issuer.AuthorizePath, p.authorize)
	routes.HandleFunc("GET "+choosePath, choose)
	server.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if p.down.Load() {
			http.Error(w, "the test provider is down", http.StatusServiceUnavailable)
			return
		}
		routes.ServeHTTP(w, r)
	})
	server.Start()
	return p, nil
}

func onLoopback(redirect string) bool {
	address, err := url.Parse(redirect)
	return err == nil && auth.IsLoopback(address.Host)
}

// Close stops the provider.
func (p *Provider) Close() { p.server.Close() }

// SetDown makes every endpoint answer 503, or work again. It affects all who share the provider,
// and a client that already has its keys goes on verifying tokens.
func (p *Provider) SetDown(down bool) { p.down.Store(down) }

// Config returns the configuration of a client of this provider.
func (p *Provider) Config(redirectURL string) auth.Config {
	return auth.Config{Issuer: p.Issuer, ClientID: p.ClientID, ClientSecret: p.ClientSecret, RedirectURL: redirectURL}
}

// Token returns a signed ID token. It panics if JSON cannot carry the extra claims.
func (p *Provider) Token(claims Claims) string {
	return must(p.issuer.Sign(claims.payload()))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic("authtest: " + err.Error())
	}
	return value
}
