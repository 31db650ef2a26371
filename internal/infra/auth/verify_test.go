package auth_test

import (
	"encoding/base64"
	"reflect"
	"strings"
	"testing"

	"assent/internal/base/problem"
	"assent/internal/infra/auth"
)

func TestVerifyChecksClaims(t *testing.T) {
	t.Parallel()
	f := start(t)
	fill := strings.NewReplacer("US", f.ClientID, "ISSUER", f.URL, "LONG", strings.Repeat("a", 256))
	for _, row := range []struct {
		name, claims string
		want         problem.Code
	}{
		{"plain", `{"sub": "a"}`, accepted},
		{"one audience of two", `{"sub": "a", "aud": ["other", "US"], "azp": "US"}`, accepted},
		{"two audiences, and no word of whose it is", `{"sub": "a", "aud": ["other", "US"]}`, problem.Unauthenticated},
		{"Keycloak's access token", `{"sub": "a", "typ": "Bearer", "azp": "US"}`, problem.Unauthenticated},
		{"a logout token with no type", `{"sub": "a", "events": {"http://schemas.openid.net/event/backchannel-logout": {}}}`, problem.Unauthenticated},
		{"another audience", `{"sub": "a", "aud": "other"}`, problem.Unauthenticated},
		{"no audience", `{"sub": "a", "aud": null}`, problem.Unauthenticated},
		{"issued to another client", `{"sub": "a", "aud": ["other", "US"], "azp": "other"}`, problem.Unauthenticated},
		{"azp is a list", `{"sub": "a", "azp": ["US"]}`, problem.Unauthenticated},
		{"expired", `{"sub": "a", "exp": 1000}`, problem.Unauthenticated},
		{"no expiry", `{"sub": "a", "exp": null}`, problem.Unauthenticated},
		{"not yet valid", `{"sub": "a", "nbf": 99999999999}`, problem.Unauthenticated},
		{"nearly our issuer", `{"sub": "a", "iss": "ISSUER/"}`, problem.Unauthenticated},
		{"no subject", `{"email": "a@example.com"}`, problem.Unauthenticated},
		{"blank subject", `{"sub": " "}`, problem.Unauthenticated},
		{"NUL in the subject", `{"sub": "a\u0000"}`, problem.Unauthenticated},
		{"invalid UTF-8 in the subject", "{\"sub\": \"a\xff\"}", problem.Unauthenticated},
		{"long subject", `{"sub": "LONG"}`, problem.Unauthenticated},
	} {
		t.Run(row.name, func(t *testing.T) {
			id, err := f.client.Verify(t.Context(), f.token(fill.Replace(row.claims)))
			expect(t, id, err, row.want)
		})
	}
}

func TestVerifyChecksTheSignature(t *testing.T) {
	t.Parallel()
	f := start(t)
	a, b := strings.Split(f.token(`{"sub": "a"}`), "."), strings.Split(f.token(`{"sub": "b"}`), ".")
	for name, token := range map[string]string{
		"another payload": a[0] + "." + b[1] + "." + a[2],
		"another key":     start(t).token(`{"sub": "a", "iss": "` + f.URL + `", "aud": "` + f.ClientID + `"}`),
	} {
		t.Run(name, func(t *testing.T) {
			id, err := f.client.Verify(t.Context(), token)
			expect(t, id, err, problem.Unauthenticated)
		})
	}
}

func TestVerifyRefusesWithoutCallingTheProvider(t *testing.T) {
	t.Parallel()
	f := start(t)
	parts := strings.Split(f.token(`{"sub": "a"}`), ".")
	withHeader := func(header string) string {
		return base64.RawURLEncoding.EncodeToString([]byte(header)) + "." + parts[1] + "." + parts[2]
	}
	for name, token := range map[string]string{
		"empty":          "",
		"garbage":        "not a token",
		"three parts":    "a.b.c",
		"another issuer": f.token(`{"sub": "a", "iss": "https://other.example"}`),
		"no issuer":      f.token(`{"sub": "a", "iss": null}`),
		"too large":      f.token(`{"sub": "a", "pad": "` + strings.Repeat("x", 64<<10) + `"}`),
		"unsigned":       withHeader(`{"alg": "none"}`),
		"shared secret":  withHeader(`{"alg": "HS256"}`),
		"access token":   withHeader(`{"alg": "ES256", "typ": "at+jwt"}`),
		"in capitals":    withHeader(`{"alg": "ES256", "typ": "application/AT+JWT"}`),
		"logout token":   withHeader(`{"alg": "ES256", "typ": "logout+jwt"}`),
	} {
		t.Run(name, func(t *testing.T) {
			id, err := f.client.Verify(t.Context(), token)
			expect(t, id, err, problem.Unauthenticated)
			if n := f.requests.Swap(0); n != 0 {
				t.Errorf("made %d requests", n)
			}
		})
	}
}

func TestNameAndEmail(t *testing.T) {
	t.Parallel()
	for _, row := range []struct {
		claims      string
		trust       bool
		name, email string
		verified    bool
	}{
		{`"name": "Ann", "preferred_username": "ann", "email": "A@x.example", "email_verified": true`, false, "Ann", "A@x.example", true},
		{`"name": " ", "preferred_username": "ann", "email": "a@x.example", "email_verified": "true"`, false, "ann", "a@x.example", true},
		{`"email": "a@x.example", "email_verified": "false"`, false, "a@x.example", "a@x.example", false},
		{`"email": "a@x.example", "email_verified": 1`, false, "a@x.example", "a@x.example", false},
		{`"email": "a@x.example"`, false, "a@x.example", "a@x.example", false},
		{`"email": "a@x.example"`, true, "a@x.example", "a@x.example", true},
		{`"name": 7, "email_verified": true`, true, "s", "", false},
		{`"name": "A\u0000n", "email": "a\u0000@x.example"`, false, "A\uFFFDn", "a\uFFFD@x.example", false},
	} {
		f := start(t, func(cfg *auth.Config) { cfg.TrustEmail = row.trust })
		id, err := f.client.Verify(t.Context(), f.token(`{"sub": "s", `+row.claims+`}`))
		if err != nil || id.Issuer != f.URL || id.Name != row.name || id.Email != row.email || id.EmailVerified != row.verified {
			t.Errorf("%+v: got %+v, %v", row, id, err)
		}
	}
}

func TestClaimsAreFlattened(t *testing.T) {
	t.Parallel()
	f := start(t)
	type flat = map[string][]string
	for _, row := range []struct {
		claims string
		want   flat
	}{
		{`"nonce": "n", "at_hash": "h", "auth_time": 1, "sid": "x"`, flat{}},
		{`"groups": "one"`, flat{"groups": {"one"}}},
		{`"groups": ["one", 2, false, null], "none": null, "empty": []`, flat{"groups": {"one", "2", "false"}}},
		{`"id": 12345678901234567890`, flat{"id": {"12345678901234567890"}}},
		{`"realm": {"roles": ["a", "b"], "exp": {"x": true}}`, flat{"realm.roles": {"a", "b"}, "realm.exp.x": {"true"}}},
		{`"teams": [{"id": 1}, {"id": 2}]`, flat{"teams.id": {"1", "2"}}},
		{`"https://x.example/role": "a"`, flat{"https://x.example/role": {"a"}}},
		{`"a.b": "dotted", "a": {"b": "nested"}`, flat{"a.b": {"nested", "dotted"}}},
		{`"a\u0000": {"b\u0000": "ad\u0000min"}`, flat{"a\uFFFD.b\uFFFD": {"ad\uFFFDmin"}}},
		{"\"team\": \"a\xffb\"", flat{"team": {"a\uFFFDb"}}},
	} {
		row.want["sub"] = []string{"s"}
		id, err := f.client.Verify(t.Context(), f.token(`{"sub": "s", `+row.claims+`}`))
		if err != nil || !reflect.DeepEqual(id.Claims, row.want) {
			t.Errorf("%s: got %q, %v", row.claims, id.Claims, err)
		}
	}
}
