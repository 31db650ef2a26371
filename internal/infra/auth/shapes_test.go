package auth_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"assent/internal/base/problem"
	"assent/internal/infra/auth/internal/issuer"
)

// The shapes and the grants are those of docs/reference/sign-in.md.
func TestEachProvidersClaimsMatchItsGrants(t *testing.T) {
	t.Parallel()
	const email, entra = "email=ada@example.com", `"oid": "0a1b", "tid": "9f8e", "ver": "2.0", "preferred_username": "ada@example.com"`
	for name, row := range map[string]struct{ token, userinfo, matches, misses string }{
		"Google": {
			`"azp": "US", "email": "ada@example.com", "email_verified": true, "hd": "example.com"`, `"email": "ada@example.com"`,
			email + " hd=example.com", "hd=gmail.com",
		},
		"Google, outside a Workspace": {`"azp": "US", "email": "ada@example.com", "email_verified": "true"`, `"name": "Ada"`, email, "hd=example.com"},
		"Entra": {
			entra + `, "email": "ada@example.com", "xms_edov": true, "roles": ["Reviewer"], "groups": ["5d6c"]`, `"email": "ada@example.com"`,
			email + " oid=0a1b roles=Reviewer groups=5d6c", "",
		},
		"xms_edov as a digit":           {`"email": "ada@example.com", "xms_edov": "1"`, `"name": "Ada"`, email, ""},
		"xms_edov as a number":          {`"email": "ada@example.com", "xms_edov": 1`, `"name": "Ada"`, email, ""},
		"xms_edov as a word":            {`"email": "ada@example.com", "xms_edov": "True"`, `"name": "Ada"`, email, ""},
		"xms_edov as a zero":            {`"email": "ada@example.com", "xms_edov": "0"`, `"name": "Ada"`, "sub=s", email},
		"Entra, without xms_edov":       {entra + `, "email": "ada@example.com"`, `"email": "ada@example.com"`, "oid=0a1b", email},
		"Entra, an unverified domain":   {entra + `, "email": "ada@example.com", "xms_edov": false`, `"name": "Ada"`, "oid=0a1b", email},
		"xms_edov with no email":        {entra + `, "xms_edov": true`, `"email": "ada@example.com"`, "oid=0a1b", email},
		"xms_edov for another email":    {`"email": "ada@example.com"`, `"email": "eve@example.com", "xms_edov": true`, "sub=s", email},
		"xms_edov against the standard": {`"email": "ada@example.com", "email_verified": false, "xms_edov": true`, `"name": "Ada"`, "sub=s", email},
		"Entra, too many groups": {
			entra + `, "roles": ["Reviewer"], "_claim_names": {"groups": "src1"}, "_claim_sources": {"src1": {"endpoint": "https://graph.example/x"}}`, `"name": "Ada"`,
			"roles=Reviewer", "groups=src1",
		},
		"Okta, a thin token": {
			`"ver": 1, "amr": ["pwd", "mfa"], "email": "ada@example.com"`, `"email": "ada@example.com", "email_verified": true, "groups": ["Everyone", "release-managers"]`,
			email + " groups=release-managers amr=mfa", "",
		},
		"Keycloak": {
			`"typ": "ID", "azp": "US", "email": "ada@example.com", "email_verified": true, "groups": ["/eng/release"],
			"realm_access": {"roles": ["reviewer"]}, "resource_access": {"assent": {"roles": ["deployer"]}}`, `"name": "Ada"`,
			email + " groups=/eng/release realm_access.roles=reviewer resource_access.assent.roles=deployer", "groups=release",
		},
		"Keycloak, not verified": {`"typ": "ID", "email": "ada@example.com", "email_verified": false`, `"name": "Ada"`, "sub=s", email},
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t)
			f.offerUserinfo(`{"sub": "s", ` + row.userinfo + `}`)
			id, err := f.signIn(`{"sub": "s", ` + strings.ReplaceAll(row.token, "US", f.ClientID) + `}`)
			expect(t, id, err, accepted)
			for want, grants := range map[bool]string{true: row.matches, false: row.misses} {
				for grant := range strings.FieldsSeq(grants) {
					if claim, value, _ := strings.Cut(grant, "="); id.Matches(f.URL, map[string]string{claim: value}) != want {
						t.Errorf("%s: want %v for %+v", grant, want, id)
					}
				}
			}
		})
	}
}

func TestKeysOfOtherKindsAreLeftOut(t *testing.T) {
	t.Parallel()
	f := start(t)
	keys := httptest.NewRecorder()
	f.Routes().ServeHTTP(keys, httptest.NewRequest(http.MethodGet, issuer.KeysPath, nil))
	f.replace(issuer.KeysPath, answer(http.StatusOK, strings.Replace(keys.Body.String(), "[", `[{"kty": "AKP", "kid": "new"}, `, 1)))
	id, err := f.client.Verify(t.Context(), f.token(`{"sub": "a"}`))
	expect(t, id, err, accepted)
}

func TestARedirectIsHeldToTheRuleForEndpoints(t *testing.T) {
	t.Parallel()
	f, moved := start(t), start(t)
	f.replace(issuer.KeysPath, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, strings.Replace(moved.URL, "://", "://user@", 1)+issuer.KeysPath, http.StatusFound)
	})
	id, err := f.client.Verify(t.Context(), f.token(`{"sub": "a"}`))
	expect(t, id, err, problem.Unavailable)
	if cause := errors.Unwrap(err).Error(); moved.requests.Load() > 0 || !strings.Contains(cause, "neither https nor") {
		t.Errorf("the redirect was followed: %s", cause)
	}
}
