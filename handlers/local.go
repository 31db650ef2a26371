package handlers

import (
	"net/http"
	"strings"

	"assent/internal/base/problem"
	"assent/internal/infra/auth"
	"assent/internal/service"
	"assent/web/account"
)

const localSignInPath = "/auth/local"

// LocalLink returns the address that signs a browser in to a local server.
func LocalLink(baseURL, secret string) string { return baseURL + localSignInPath + "?secret=" + secret }

// localSignIn takes the link that a local server prints. It redirects, so that the secret
// stays in no address bar and is in no page's Referer.
func (s *server) localSignIn(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Referrer-Policy", "no-referrer")
	going, err := s.useLink(w, r)
	if err != nil {
		s.failPage(w, r, err)
		return
	}
	http.Redirect(w, r, going, http.StatusSeeOther)
}

// useLink starts a session if the link is good, and returns where the browser goes next.
func (s *server) useLink(w http.ResponseWriter, r *http.Request) (going string, err error) {
	if err := s.limit(w, r, service.Caller{}, nil); err != nil {
		return "/", err
	}
	if showing(r) != service.Opened {
		return "/", nil // a prefetch must not use the link up
	}
	if !s.Local.Use(r.URL.Query().Get("secret")) {
		if caller, _ := s.identify(r, s.session); caller.Person != nil {
			return "/", nil // they opened their own link again
		}
		return "/auth/login?link=refused", nil
	}
	if err := s.startSession(w, r, *s.Service.Local); err != nil {
		return "/", err
	}
	return localPath(strings.Join(s.cookies.take(w, r, returnCookie), ""), "/"), nil
}

// askForLink tells a browser with no session how to sign in.
func (s *server) askForLink(w http.ResponseWriter, r *http.Request) {
	s.render(w, r, s.env(w, r, service.Caller{}, ""), http.StatusUnauthorized, account.LocalSignInPage(s.Local.Given()))
}

// loopbackOnly refuses requests that are not from this computer. Listening on loopback does not stop DNS
// rebinding, or a proxy that forwards outside requests.
func (s *server) loopbackOnly(next http.Handler) http.Handler {
	refuse := s.refusing(s.failAPI, problem.Forbidden,
		"With --local, Assent answers only on loopback, and not through a proxy. To share this server, start it with --oidc-issuer.")
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !auth.IsLoopback(r.Host) || r.Header.Get("Forwarded")+r.Header.Get("X-Forwarded-For")+r.Header.Get("X-Real-IP") != "" {
			refuse(w, r)
			return
		}
		next.ServeHTTP(w, r)
	})
}
