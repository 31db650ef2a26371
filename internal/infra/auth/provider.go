// Package auth is Assent's OpenID Connect client: it turns a browser sign-in or an ID token into an
// identity. It keeps no sessions, sets no cookies, uses no database and grants nothing.
//
// Every error that a caller meets is a *problem.Error. A provider that cannot be asked is
// Unavailable, never Unauthenticated, so that an outage does not look like a bad token.
package auth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"assent/internal/base/problem"
)

const (
	discoveryPath  = "/.well-known/openid-configuration"
	requestTimeout = 10 * time.Second
)

// Provider is one OpenID provider. It is safe for concurrent use.
type Provider struct {
	cfg    Config
	client *http.Client
	found  atomic.Pointer[discovery]
}

type discovery struct {
	provider *oidc.Provider
	oauth    *oauth2.Config
	keys     *remoteKeys
}

// New checks the configuration, naming the flag at fault. It does not call the provider, so that
// Assent can start while the provider is down.
func New(cfg Config) (*Provider, error) {
	// Values read from a file often end in a newline.
	cfg.Issuer = strings.TrimSpace(cfg.Issuer)
	cfg.ClientID = strings.TrimSpace(cfg.ClientID)
	cfg.ClientSecret = strings.TrimSpace(cfg.ClientSecret)
	if err := cfg.check(); err != nil {
		return nil, err
	}
	return &Provider{cfg: cfg, client: newClient()}, nil
}

// newClient holds a redirect to the same rule as an endpoint.
func newClient() *http.Client {
	return &http.Client{Timeout: requestTimeout, CheckRedirect: func(next *http.Request, before []*http.Request) error {
		if len(before) >= 10 {
			return errors.New("too many redirects")
		}
		return checkEndpoint(next.URL.String())
	}}
}

// Issuer returns what identities and grants call this provider.
func (p *Provider) Issuer() string { return cmp.Or(p.cfg.IssuerName, p.cfg.Issuer) }

// discover caches the first successful discovery. Until then each caller fetches for itself, so that nobody waits
// for another's timeout.
func (p *Provider) discover(ctx context.Context) (*discovery, error) {
	if found := p.found.Load(); found != nil {
		return found, nil
	}
	found, err := p.fetchDiscovery(oidc.ClientContext(ctx, p.client))
	if mismatch, ok := errors.AsType[*oidc.IssuerMismatchError](err); ok {
		refusal := problem.New(problem.Unavailable,
			"The sign-in provider calls itself %q, but Assent was given %q. Whoever runs Assent must make --oidc-issuer match exactly.",
			mismatch.Discovered, mismatch.Provided)
		refusal.Cause = err
		return nil, refusal
	}
	if err != nil {
		return nil, unavailable(fmt.Errorf("discovery: %w", err))
	}
	p.found.CompareAndSwap(nil, found)
	return p.found.Load(), nil
}

func (p *Provider) fetchDiscovery(ctx context.Context) (*discovery, error) {
	provider, err := oidc.NewProvider(ctx, p.cfg.Issuer)
	if err != nil {
		return nil, err
	}
	var metadata struct {
		KeysURL     string   `json:"jwks_uri"`
		Scopes      []string `json:"scopes_supported"`
		AuthMethods []string `json:"token_endpoint_auth_methods_supported"`
	}
	if err := provider.Claims(&metadata); err != nil {
		return nil, err
	}

	endpoint := provider.Endpoint()
	addresses := []string{endpoint.AuthURL, endpoint.TokenURL, metadata.KeysURL}
	if userinfo := provider.UserInfoEndpoint(); userinfo != "" {
		addresses = append(addresses, userinfo)
	}
	for _, text := range addresses {
		if err := checkEndpoint(text); err != nil {
			return nil, err
		}
	}

	// Left to guess, oauth2 sends a code twice and reports only the second failure.
	endpoint.AuthStyle = oauth2.AuthStyleInHeader
	if slices.Contains(metadata.AuthMethods, "client_secret_post") && !slices.Contains(metadata.AuthMethods, "client_secret_basic") {
		endpoint.AuthStyle = oauth2.AuthStyleInParams
	}
	return &discovery{
		provider: provider,
		keys:     &remoteKeys{address: metadata.KeysURL, client: p.client},
		oauth: &oauth2.Config{
			ClientID:     p.cfg.ClientID,
			ClientSecret: p.cfg.ClientSecret,
			RedirectURL:  p.cfg.RedirectURL,
			Endpoint:     endpoint,
			Scopes:       p.cfg.scopes(metadata.Scopes),
		},
	}, nil
}

func unavailable(cause error) error {
	return &problem.Error{
		Code:    problem.Unavailable,
		Message: "The sign-in provider is not answering as it should. Try again in a moment.",
		Cause:   cause,
	}
}

func unauthenticated(message string, cause error) error {
	return &problem.Error{Code: problem.Unauthenticated, Message: message, Cause: cause}
}
