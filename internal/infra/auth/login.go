package auth

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"assent/internal/model/access"
)

const (
	notThisSignIn = "This sign-in has expired or was started somewhere else. Sign in again."
	signInRefused = "The provider refused the sign-in. Try again, or ask whoever runs it for access."
)

// clockSlack allows for times in whole seconds, and for servers whose clocks differ a little.
const clockSlack = 5 * time.Second

// ErrScopeRefused is the cause of a failed sign-in that may succeed with Login.BasicScopes.
var ErrScopeRefused = errors.New("the provider refused an optional scope")

// NotAskedError is the cause of a failed sign-in with Login.AskAgain, whose token does not show that the
// provider asked who is there.
type NotAskedError struct{ Person access.Identity }

func (*NotAskedError) Error() string { return "auth_time is missing, or from before this sign-in" }

// Login holds the secrets and options of one browser sign-in, from AuthURL to Exchange. The caller ties it to
// that browser and uses it once.
type Login struct {
	State    string
	Nonce    string
	Verifier string
	Started  time.Time
	// AskAgain has the provider ask who is there, even if it still remembers.
	AskAgain bool
	// BasicScopes leaves out the optional scopes.
	BasicScopes bool
}

// NewLogin returns fresh random secrets.
func NewLogin() Login {
	return Login{State: rand.Text(), Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier(), Started: time.Now()}
}

// AuthURL returns where to send the browser.
func (p *Provider) AuthURL(ctx context.Context, login Login) (string, error) {
	found, err := p.discover(ctx)
	if err != nil {
		return "", err
	}
	options := []oauth2.AuthCodeOption{oidc.Nonce(login.Nonce), oauth2.S256ChallengeOption(login.Verifier)}
	if login.AskAgain {
		options = append(options, askAgainOptions(p.cfg.Issuer)...)
	}
	if login.BasicScopes {
		options = append(options, oauth2.SetAuthURLParam("scope", strings.Join(basicOf(found.oauth.Scopes), " ")))
	}
	return found.oauth.AuthCodeURL(login.State, options...), nil
}

// google does not authenticate again on request, but always shows its account chooser.
const google = "https://accounts.google.com"

func askAgainOptions(issuer string) []oauth2.AuthCodeOption {
	if issuer == google {
		return []oauth2.AuthCodeOption{oauth2.SetAuthURLParam("prompt", "select_account")}
	}
	return []oauth2.AuthCodeOption{oauth2.SetAuthURLParam("prompt", "login"), oauth2.SetAuthURLParam("max_age", "0")}
}

// asked reports whether the person authenticated during this sign-in. It compares two of the provider's own
// times, so its clock need not agree with ours.
func (p *Provider) asked(login Login, token claims) bool {
	if p.cfg.Issuer == google {
		return true
	}
	authenticated, known := token.time("auth_time")
	issued, dated := token.time("iat")
	return known && dated && issued.Sub(authenticated) <= time.Since(login.Started)+clockSlack
}

// Exchange finishes a sign-in, given the query with which the provider sent the browser back.
func (p *Provider) Exchange(ctx context.Context, login Login, callback url.Values) (access.Identity, error) {
	if err := p.checkCallback(ctx, login, callback); err != nil {
		return access.Identity{}, err
	}
	found, err := p.discover(ctx)
	if err != nil {
		return access.Identity{}, err
	}
	ctx = oidc.ClientContext(ctx, p.client)
	tokens, err := found.oauth.Exchange(ctx, callback.Get("code"), oauth2.VerifierOption(login.Verifier))
	if err != nil {
		return access.Identity{}, tokenEndpointError(err)
	}
	rawIDToken, ok := tokens.Extra("id_token").(string)
	if !ok {
		return access.Identity{}, unavailable(errors.New("the token endpoint gave no ID token"))
	}
	person, err := p.verify(ctx, rawIDToken)
	if err != nil {
		return access.Identity{}, err
	}
	if !sameSecret(login.Nonce, person.text("nonce")) {
		return access.Identity{}, unauthenticated(notThisSignIn, errors.New("the nonce differs"))
	}
	asked := p.asked(login, person)
	if found.provider.UserInfoEndpoint() != "" {
		if err := found.addUserinfo(ctx, tokens, person); err != nil {
			return access.Identity{}, err
		}
	}
	if login.AskAgain && !asked {
		return access.Identity{}, unauthenticated("The provider may not have asked who you are. Sign out there, and sign in again.", &NotAskedError{Person: p.identity(person)})
	}
	return p.identity(person), nil
}

// checkCallback checks the provider's callback. It never quotes the query in an error, since anyone can craft that link.
func (p *Provider) checkCallback(ctx context.Context, login Login, callback url.Values) error {
	if !sameSecret(login.State, callback.Get("state")) {
		return unauthenticated(notThisSignIn, errors.New("the state differs"))
	}
	if callback.Has("iss") && callback.Get("iss") != p.cfg.Issuer {
		return unauthenticated(notThisSignIn, fmt.Errorf("the callback is from %.200q", callback.Get("iss")))
	}
	if code := callback.Get("error"); code != "" {
		cause := fmt.Errorf("the provider said %.200q: %.500q", code, callback.Get("error_description"))
		if isOutage(code) {
			return unavailable(cause)
		}
		if code == "invalid_scope" {
			return p.scopeRefusal(ctx, login, cause)
		}
		return unauthenticated(signInRefused, cause)
	}
	if callback.Get("code") == "" {
		return unauthenticated(signInRefused, errors.New("the callback has no code"))
	}
	return nil
}

// addUserinfo fails the sign-in rather than go on with fewer claims: without their email, an author
// would not be known as one.
func (d *discovery) addUserinfo(ctx context.Context, tokens *oauth2.Token, person claims) error {
	info, err := d.provider.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	if err != nil {
		return unavailable(fmt.Errorf("userinfo: %w", err))
	}
	var more claims
	if err := info.Claims(&more); err != nil {
		return unavailable(fmt.Errorf("userinfo: %w", err))
	}
	if more.text("sub") != person.text("sub") {
		return unauthenticated("The provider described two different people. Sign in again.", errors.New("userinfo has another subject"))
	}
	person.fillFrom(more)
	return nil
}

func tokenEndpointError(err error) error {
	reply, ok := errors.AsType[*oauth2.RetrieveError](err)
	switch {
	case !ok, reply.ErrorCode == "", isOutage(reply.ErrorCode),
		reply.Response.StatusCode >= http.StatusInternalServerError, reply.Response.StatusCode == http.StatusTooManyRequests:
		return unavailable(fmt.Errorf("token endpoint: %w", err))
	case reply.ErrorCode == "invalid_client":
		return unauthenticated("The provider does not recognise Assent. Whoever runs Assent must check --oidc-client-id and --oidc-client-secret.", err)
	default:
		return unauthenticated(signInRefused, err)
	}
}

// isOutage reports whether an OAuth error code blames the provider rather than the person.
func isOutage(code string) bool { return code == "server_error" || code == "temporarily_unavailable" }

// sameSecret is false for an empty secret, which is what a missing cookie gives.
func sameSecret(want, got string) bool {
	return want != "" && subtle.ConstantTimeCompare([]byte(want), []byte(got)) == 1
}
