package issuer

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/oauth2"
)

const (
	redirect = "http://localhost/callback"
	verifier = "a-verifier-that-is-at-least-forty-three-characters-long"
)

func newServer(t *testing.T) *Server {
	t.Helper()
	s, err := New("http://localhost", func(to string) bool { return to == redirect })
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func goodRequest(s *Server) url.Values {
	return url.Values{
		"client_id": {s.ClientID}, "redirect_uri": {redirect}, "response_type": {"code"}, "scope": {"openid email"},
		"state": {"s"}, "nonce": {"n"}, "code_challenge": {oauth2.S256ChallengeFromVerifier(verifier)}, "code_challenge_method": {"S256"},
	}
}

func approve(t *testing.T, s *Server) url.Values {
	t.Helper()
	request, err := s.Parse(goodRequest(s))
	if err != nil {
		t.Fatal(err)
	}
	recorder := httptest.NewRecorder()
	s.Approve(recorder, httptest.NewRequest(http.MethodGet, AuthorizePath, nil), request, Claims{"sub": "a"})
	back, err := url.Parse(recorder.Header().Get("Location"))
	if err != nil {
		t.Fatal(err)
	}
	return back.Query()
}

// redeem posts a good token request, but for one field, and returns the status.
func redeem(s *Server, code, field, value string) int {
	form := url.Values{
		"grant_type": {"authorization_code"}, "code": {code}, "redirect_uri": {redirect}, "code_verifier": {verifier},
		"id": {s.ClientID}, "secret": {s.ClientSecret},
	}
	form.Set(field, value)
	request, recorder := httptest.NewRequest(http.MethodPost, TokenPath, strings.NewReader(form.Encode())), httptest.NewRecorder()
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.SetBasicAuth(form.Get("id"), form.Get("secret"))
	s.Routes().ServeHTTP(recorder, request)
	return recorder.Code
}

func TestParseNamesTheParameterAtFault(t *testing.T) {
	s := newServer(t)
	for _, row := range []struct{ name, value string }{
		{"client_id", "other"},
		{"redirect_uri", redirect + "/more"},
		{"response_type", "id_token"},
		{"scope", "email"},
		{"state", ""},
		{"state", strings.Repeat("s", maxParamBytes+1)},
		{"nonce", ""},
		{"code_challenge", ""},
		{"code_challenge", "short"},
		{"code_challenge_method", "plain"},
	} {
		values := goodRequest(s)
		values.Set(row.name, row.value)
		if _, err := s.Parse(values); err == nil || !strings.HasPrefix(err.Error(), strings.TrimSuffix(row.name, "_method")) {
			t.Errorf("%s=%.20s: got %v", row.name, row.value, err)
		}
	}
}

func TestRedeem(t *testing.T) {
	s := newServer(t)
	for _, row := range []struct {
		field, value string
		status, then int // then is for a good request with the same code
	}{
		{"", "", 200, 400},
		{"code_verifier", "", 400, 400},
		{"code_verifier", verifier + "x", 400, 400},
		{"redirect_uri", redirect + "/more", 400, 400},
		{"code", "unknown", 400, 200},
		{"grant_type", "password", 400, 200},
		{"id", "other", 401, 200},
		{"secret", "", 401, 200},
	} {
		code := approve(t, s).Get("code")
		if status, then := redeem(s, code, row.field, row.value), redeem(s, code, "", ""); status != row.status || then != row.then {
			t.Errorf("%+v: got %d, then %d", row, status, then)
		}
	}
}

func TestCodesAreBoundedAndExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newServer(t)
		first := approve(t, s).Get("code")
		for range maxCodes - 1 {
			approve(t, s)
		}
		if back := approve(t, s); back.Has("code") || back.Get("error") != "temporarily_unavailable" {
			t.Errorf("past the limit: got %v", back)
		}
		time.Sleep(codeLifetime) // on the bubble's clock
		if status := redeem(s, first, "", ""); status != http.StatusBadRequest {
			t.Errorf("an expired code: got %d", status)
		}
		if back := approve(t, s); !back.Has("code") || len(s.codes) != 1 {
			t.Errorf("after expiry: got %v, with %d codes kept", back, len(s.codes))
		}
	})
}
