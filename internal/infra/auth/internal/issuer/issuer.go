// Package issuer is the protocol half of an OpenID provider with one client: discovery, keys and
// the code flow with PKCE. It does not decide who signs in, and keeps nothing beyond the process.
package issuer

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
)

// The endpoints, below the issuer's address.
const (
	DiscoveryPath = "/.well-known/openid-configuration"
	AuthorizePath = "/authorize"
	KeysPath      = "/keys"
	TokenPath     = "/token"
)

// MaxFormBytes bounds a posted form.
const MaxFormBytes = 16 << 10

const tokenLifetime = time.Hour

// Claims is what an ID token says, beyond or in place of its issuer, audience and times.
type Claims map[string]any

// Server is one provider with its own key and client. It is safe for concurrent use.
type Server struct {
	URL          string
	ClientID     string
	ClientSecret string

	allowRedirect func(string) bool
	signer        jose.Signer
	publicKey     jose.JSONWebKey

	mu    sync.Mutex
	codes map[string]pending
}

// New makes a key and a client. Codes are sent only to the addresses that allowRedirect accepts.
func New(url string, allowRedirect func(string) bool) (*Server, error) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, fmt.Errorf("make a signing key: %w", err)
	}
	key := jose.JSONWebKey{Key: private, KeyID: rand.Text(), Algorithm: string(jose.ES256), Use: "sig"}
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.ES256, Key: key}, new(jose.SignerOptions).WithType("JWT"))
	if err != nil {
		return nil, fmt.Errorf("make a signer: %w", err)
	}
	return &Server{
		URL:           url,
		ClientID:      "assent-" + rand.Text(),
		ClientSecret:  rand.Text(),
		allowRedirect: allowRedirect,
		signer:        signer,
		publicKey:     key.Public(),
		codes:         map[string]pending{},
	}, nil
}

// Sign returns an ID token for the client.
func (s *Server) Sign(claims Claims) (string, error) {
	now := time.Now()
	return jwt.Signed(s.signer).Claims(jwt.Claims{
		Issuer:   s.URL,
		Audience: jwt.Audience{s.ClientID},
		IssuedAt: jwt.NewNumericDate(now),
		Expiry:   jwt.NewNumericDate(now.Add(tokenLifetime)),
	}).Claims(map[string]any(claims)).Serialize()
}

// Metadata is a discovery document.
type Metadata struct {
	Issuer           string   `json:"issuer"`
	AuthorizeURL     string   `json:"authorization_endpoint"`
	TokenURL         string   `json:"token_endpoint"`
	KeysURL          string   `json:"jwks_uri"`
	Scopes           []string `json:"scopes_supported"`
	ResponseTypes    []string `json:"response_types_supported"`
	GrantTypes       []string `json:"grant_types_supported"`
	SubjectTypes     []string `json:"subject_types_supported"`
	Algorithms       []string `json:"id_token_signing_alg_values_supported"`
	ChallengeMethods []string `json:"code_challenge_methods_supported"`
}

// Metadata describes the server.
func (s *Server) Metadata() Metadata {
	return Metadata{
		Issuer:           s.URL,
		AuthorizeURL:     s.URL + AuthorizePath,
		TokenURL:         s.URL + TokenPath,
		KeysURL:          s.URL + KeysPath,
		Scopes:           []string{"openid", "email", "profile"},
		ResponseTypes:    []string{"code"},
		GrantTypes:       []string{"authorization_code"},
		SubjectTypes:     []string{"public"},
		Algorithms:       []string{string(jose.ES256)},
		ChallengeMethods: []string{"S256"},
	}
}

// Routes returns the endpoints, all but AuthorizePath, which the caller adds.
func (s *Server) Routes() *http.ServeMux {
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+DiscoveryPath, func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, s.Metadata())
	})
	mux.HandleFunc("GET "+KeysPath, func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, jose.JSONWebKeySet{Keys: []jose.JSONWebKey{s.publicKey}})
	})
	mux.Handle("POST "+TokenPath, http.MaxBytesHandler(http.HandlerFunc(s.redeem), MaxFormBytes))
	return mux
}

func reply[T any](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only when the caller has gone
}
