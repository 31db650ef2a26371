package handlers

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/gorilla/sessions"

	"assent/internal/service"
)

// cookies keeps small texts in the browser, signed and encrypted. A session's cookie holds only a
// secret; the session itself is in the database.
type cookies struct {
	store  *sessions.CookieStore
	prefix string
}

func newCookies(key []byte, baseURL string, local bool) *cookies {
	c := &cookies{store: sessions.NewCookieStore(key[:32], key[32:]), prefix: "assent_"}
	c.store.Options = &sessions.Options{Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: strings.HasPrefix(baseURL, "https:")}
	c.store.MaxAge(int(service.SessionLife.Seconds()))
	if c.store.Options.Secure {
		c.prefix = "__Host-assent_"
	}
	// All ports of a host share its cookies, and two local servers must not sign each other out.
	if base, err := url.Parse(baseURL); local && err == nil {
		c.prefix += base.Port() + "_"
	}
	return c
}

// get returns a cookie's texts, or none if it is absent or not ours.
func (c *cookies) get(r *http.Request, name string) []string {
	cookie, _ := c.store.New(r, c.prefix+name)
	texts, _ := cookie.Values["texts"].([]string)
	return texts
}

// has reports whether the browser sent a cookie, even one that is too old for get.
func (c *cookies) has(r *http.Request, name string) bool {
	return len(r.CookiesNamed(c.prefix+name)) > 0
}

func (c *cookies) set(w http.ResponseWriter, r *http.Request, name string, life time.Duration, texts ...string) error {
	cookie, options := sessions.NewSession(c.store, c.prefix+name), *c.store.Options
	options.MaxAge = int(life.Seconds())
	cookie.Options, cookie.Values["texts"] = &options, texts
	return c.store.Save(r, w, cookie)
}

func (c *cookies) take(w http.ResponseWriter, r *http.Request, name string) []string {
	texts := c.get(r, name)
	if c.has(r, name) {
		options := *c.store.Options
		options.MaxAge = -1
		http.SetCookie(w, sessions.NewCookie(c.prefix+name, "", &options))
	}
	return texts
}

// setNotice keeps a flash message for the next page. The write has succeeded even if this fails.
func (c *cookies) setNotice(w http.ResponseWriter, r *http.Request, notice string) {
	_ = c.set(w, r, "notice", time.Minute, fmt.Sprintf("%.400s", notice))
}

func (c *cookies) takeNotice(w http.ResponseWriter, r *http.Request) string {
	return strings.Join(c.take(w, r, "notice"), "")
}
