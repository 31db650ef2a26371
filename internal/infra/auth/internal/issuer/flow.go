package issuer

import (
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/oauth2"
)

const (
	codeLifetime   = time.Minute
	maxCodes       = 1024
	maxParamBytes  = 512
	challengeBytes = 43 // a SHA-256 digest in base64url
)

// Request is an authorization request that has been checked.
type Request struct {
	params   map[string]string
	redirect url.URL
}

// Params returns the parameters from which Parse gives the same request again.
func (r Request) Params() map[string]string { return maps.Clone(r.params) }

// pending is a code that has not been redeemed yet.
type pending struct {
	request Request
	claims  Claims
	expires time.Time
}

// Parse checks an authorization request. Its error is for showing in place, not for sending to a
// redirect address that may be anyone's.
func (s *Server) Parse(values url.Values) (Request, error) {
	params := map[string]string{}
	for _, name := range []string{"client_id", "redirect_uri", "response_type", "scope", "state", "nonce", "code_challenge", "code_challenge_method"} {
		value := values.Get(name)
		if value == "" || len(value) > maxParamBytes {
			return Request{}, fmt.Errorf("%s must be given, in at most %d bytes", name, maxParamBytes)
		}
		params[name] = strings.Clone(value) // a slice would keep the whole query in memory
	}
	redirect, err := url.Parse(params["redirect_uri"])
	switch {
	case params["client_id"] != s.ClientID:
		return Request{}, errors.New("client_id is unknown")
	case err != nil || !s.allowRedirect(params["redirect_uri"]):
		return Request{}, errors.New("redirect_uri is not registered")
	case params["response_type"] != "code":
		return Request{}, errors.New("response_type must be code")
	case !slices.Contains(strings.Fields(params["scope"]), "openid"):
		return Request{}, errors.New("scope must include openid")
	case params["code_challenge_method"] != "S256" || len(params["code_challenge"]) != challengeBytes:
		return Request{}, errors.New("code_challenge must be made with S256")
	}
	return Request{params: params, redirect: *redirect}, nil
}

// Approve sends the browser back with a code, good once and briefly for an ID token with these claims.
func (s *Server) Approve(w http.ResponseWriter, r *http.Request, request Request, claims Claims) {
	token := Claims{"nonce": request.params["nonce"], "auth_time": time.Now().Unix()}
	maps.Copy(token, claims)
	code := rand.Text()
	if !s.keep(code, pending{request: request, claims: token, expires: time.Now().Add(codeLifetime)}) {
		s.sendBack(w, r, request, "error", "temporarily_unavailable")
		return
	}
	s.sendBack(w, r, request, "code", code)
}

// Deny sends the browser back with a refusal.
func (s *Server) Deny(w http.ResponseWriter, r *http.Request, request Request) {
	s.sendBack(w, r, request, "error", "access_denied")
}

func (s *Server) sendBack(w http.ResponseWriter, r *http.Request, request Request, name, value string) {
	query := request.redirect.Query()
	query.Set(name, value)
	query.Set("state", request.params["state"])
	query.Set("iss", s.URL)
	request.redirect.RawQuery = query.Encode()
	http.Redirect(w, r, request.redirect.String(), http.StatusSeeOther)
}

// keep stores a code, unless too many live ones are waiting.
func (s *Server) keep(code string, entry pending) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	maps.DeleteFunc(s.codes, func(_ string, old pending) bool { return !now.Before(old.expires) })
	if len(s.codes) >= maxCodes {
		return false
	}
	s.codes[code] = entry
	return true
}

// take spends a code, whether or not the rest of the request turns out right.
func (s *Server) take(code string) (pending, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	entry, ok := s.codes[code]
	delete(s.codes, code)
	return entry, ok && time.Now().Before(entry.expires)
}

type tokenReply struct {
	Error       string `json:"error,omitempty"`
	IDToken     string `json:"id_token,omitempty"`
	AccessToken string `json:"access_token,omitempty"`
	TokenType   string `json:"token_type,omitempty"`
}

func (s *Server) redeem(w http.ResponseWriter, r *http.Request) {
	id, secret, _ := r.BasicAuth()
	if id != s.ClientID || subtle.ConstantTimeCompare([]byte(secret), []byte(s.ClientSecret)) != 1 {
		w.Header().Set("WWW-Authenticate", `Basic realm="token"`)
		reply(w, http.StatusUnauthorized, tokenReply{Error: "invalid_client"})
		return
	}
	if r.PostFormValue("grant_type") != "authorization_code" {
		reply(w, http.StatusBadRequest, tokenReply{Error: "unsupported_grant_type"})
		return
	}
	entry, ok := s.take(r.PostFormValue("code"))
	asked := entry.request.params
	if !ok || r.PostFormValue("redirect_uri") != asked["redirect_uri"] ||
		oauth2.S256ChallengeFromVerifier(r.PostFormValue("code_verifier")) != asked["code_challenge"] {
		reply(w, http.StatusBadRequest, tokenReply{Error: "invalid_grant"})
		return
	}
	idToken, err := s.Sign(entry.claims)
	if err != nil {
		reply(w, http.StatusInternalServerError, tokenReply{Error: "server_error"})
		return
	}
	// OAuth requires an access token. Nothing accepts this one.
	reply(w, http.StatusOK, tokenReply{IDToken: idToken, AccessToken: rand.Text(), TokenType: "Bearer"})
}
