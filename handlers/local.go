package handlers

import (
	"net/http"

	"assent/internal/auth"
	"assent/internal/problem"
)

// thisComputerOnly guards a local server, which takes whoever reaches it for its one person.
// Listening on loopback is not enough: a web page can point its own name at 127.0.0.1, and a proxy
// can bring others in. The refusal is no page, since a page names the person.
func (s *server) thisComputerOnly(next http.Handler) http.Handler {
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
