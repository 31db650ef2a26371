package handlers

import (
	"net/http"
	"strings"

	"assent/internal/service"
)

const (
	returnCookie  = "return"
	longestReturn = 1000 // it must fit a cookie
)

// returnPath makes an address fit to come back to after signing in. A long one loses its query.
func returnPath(address string) string {
	address = localPath(address, "/")
	if len(address) > longestReturn {
		address, _, _ = strings.Cut(address, "?")
	}
	if len(address) > longestReturn || strings.HasPrefix(address, "/auth/") {
		return "/"
	}
	return address
}

// rememberPage keeps where a browser was, for when a sign-in fails or goes by a local link. Without it, that leads to the inbox.
func (s *server) rememberPage(w http.ResponseWriter, r *http.Request, address string) {
	if address = returnPath(address); address != "/" {
		_ = s.cookies.set(w, r, returnCookie, service.SessionLife, address)
	}
}

// returnFrom says where a sign-in that begins on this request's page should end.
func (s *server) returnFrom(r *http.Request) string {
	switch form := refusedForm(r); {
	case form != nil:
		return returnPath(form.Values.Get("_page"))
	case strings.HasPrefix(r.URL.Path, "/auth/"):
		return returnPath(strings.Join(s.cookies.get(r, returnCookie), ""))
	case r.Method == http.MethodGet:
		return returnPath(r.URL.RequestURI())
	default:
		return "/"
	}
}
