package authtest

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/http/cookiejar"
	"net/url"

	"assent/internal/infra/auth/internal/issuer"
)

// Who signs in travels in each browser's own cookie, so that parallel flows cannot mix.
const (
	cookieName = "authtest_person"
	choosePath = "/choose"
)

// Browser returns a client with its own cookies that follows redirects, and signs in with these
// claims whenever it is sent to the provider. A browser that has chosen nobody is refused.
func (p *Provider) Browser(claims Claims) *http.Client {
	jar := must(cookiejar.New(nil))
	p.Choose(jar, claims)
	return &http.Client{Jar: jar}
}

// Choose says who signs in from now on through the clients that use this jar.
func (p *Provider) Choose(jar http.CookieJar, claims Claims) {
	jar.SetCookies(must(url.Parse(p.Issuer)), []*http.Cookie{cookie(encode(claims))})
}

// ChooseURL returns a page that does for a real browser what Choose does for a jar.
func (p *Provider) ChooseURL(claims Claims) string {
	return p.Issuer + choosePath + "?person=" + encode(claims)
}

func choose(w http.ResponseWriter, r *http.Request) {
	http.SetCookie(w, cookie(r.URL.Query().Get("person")))
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = w.Write([]byte("Chosen.\n")) // fails only when the browser has gone
}

// cookie has a narrow path because cookies ignore ports: the server under test should not see it.
func cookie(person string) *http.Cookie {
	return &http.Cookie{Name: cookieName, Value: person, Path: issuer.AuthorizePath, HttpOnly: true, SameSite: http.SameSiteLaxMode}
}

func (p *Provider) authorize(w http.ResponseWriter, r *http.Request) {
	request, err := p.issuer.Parse(r.URL.Query())
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	claims, err := chosen(r)
	if err != nil {
		p.issuer.Deny(w, r, request)
		return
	}
	p.issuer.Approve(w, r, request, claims)
}

func encode(claims Claims) string {
	return base64.RawURLEncoding.EncodeToString(must(json.Marshal(claims.payload())))
}

func chosen(r *http.Request) (issuer.Claims, error) {
	person, err := r.Cookie(cookieName)
	if err != nil {
		return nil, err
	}
	data, err := base64.RawURLEncoding.DecodeString(person.Value)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var claims issuer.Claims
	err = decoder.Decode(&claims)
	return claims, err
}
