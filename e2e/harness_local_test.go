package e2e

import (
	"net/http"
	"net/http/cookiejar"
	"regexp"
	"testing"
)

var signInLinks = regexp.MustCompile(`http\S+/auth/local\?secret=\w+`)

// newVisitor is a browser that is not signed in, on a server that has no test provider.
func newVisitor(t *testing.T, s *server) *visitor {
	t.Helper()
	jar, err := cookiejar.New(nil)
	noError(t, err)
	client := &http.Client{Jar: jar, Timeout: patience, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return &visitor{t: t, server: s, client: client}
}

// signInLink returns the link that a local server printed last.
func (s *server) signInLink(t *testing.T) string {
	t.Helper()
	links := signInLinks.FindAllString(s.log(), -1)
	wantTrue(t, "the server has printed a link", len(links) > 0)
	return links[len(links)-1]
}

// localVisitor is a browser that has opened a local server's link.
func localVisitor(t *testing.T, s *server, link string) *visitor {
	t.Helper()
	v := newVisitor(t, s)
	v.open(link).follow().answers(http.StatusOK)
	return v
}

// confirmedIn opens the link that a job prints, and confirms its code.
func (j *job) confirmedIn(browser *visitor) *job {
	j.t.Helper()
	browser.open(j.await(`http\S+code=\S+`)).form("/me/logins").submit().answers(http.StatusSeeOther)
	return j
}
