package auth

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"
)

// basicScopes are those that every provider knows. Any other is optional.
var basicScopes = []string{oidc.ScopeOpenID, oidc.ScopeEmail, oidc.ScopeProfile}

// scopes returns what to ask for, given what the provider lists as supported.
func (c Config) scopes(supported []string) []string {
	given := strings.Fields(strings.ReplaceAll(c.Scopes, ",", " "))
	switch {
	case slices.Contains(given, oidc.ScopeOpenID):
		return given
	case len(given) > 0:
		return slices.Concat([]string{oidc.ScopeOpenID}, given)
	case slices.Contains(supported, "groups"):
		return slices.Concat(basicScopes, []string{"groups"})
	default:
		return basicScopes
	}
}

func basicOf(scopes []string) []string {
	return slices.DeleteFunc(slices.Clone(scopes), func(scope string) bool { return !slices.Contains(basicScopes, scope) })
}

// scopeRefusal answers invalid_scope, which Keycloak gives for a scope that it lists but the client lacks.
func (p *Provider) scopeRefusal(ctx context.Context, login Login, cause error) error {
	found, err := p.discover(ctx)
	if err != nil {
		return err
	}
	if scopes := found.oauth.Scopes; !login.BasicScopes && len(basicOf(scopes)) < len(scopes) {
		cause = errors.Join(ErrScopeRefused, cause)
	}
	return unauthenticated("The provider refused the scopes that Assent asks for. Whoever runs Assent must allow them for its client, or set --oidc-scopes.", cause)
}
