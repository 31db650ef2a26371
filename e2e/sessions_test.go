package e2e

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"assent/internal/api"
)

func TestPageSignsInAndComesBack(t *testing.T) {
	p := parallelProject(t)
	wanted := p.server.url + p.path("releases") + "?environment=staging"
	page := p.requester.visit().open(wanted)
	for !strings.HasPrefix(page.location(), p.server.provider.Issuer) {
		wantEqual(t, "a redirect", page.status/100, 3)
		page = page.visitor.open(page.location())
	}
	request, err := url.Parse(page.location())
	noError(t, err)
	for _, guard := range []string{"state", "nonce", "code_challenge"} {
		wantTrue(t, "the provider is sent a "+guard, request.Query().Get(guard) != "")
	}
	wantEqual(t, "where it ends", page.follow().answers(200).url.String(), wanted)
}

func TestSignInFinishesOnlyInTheBrowserThatBeganIt(t *testing.T) {
	p := parallelProject(t)
	began, other := p.requester.visit(), p.reviewer.visit()
	callback := began.open(began.open("/auth/login").location()).location()
	wantEqual(t, "the other browser's answer", other.open(callback).status/100, 4)
	wantEqual(t, "it is still asked to sign in", other.open(p.path()).status/100, 3)
}

func TestReturnAddressIsLocal(t *testing.T) {
	p := parallelProject(t)
	for _, elsewhere := range []string{
		"https://elsewhere.example.test/", "//elsewhere.example.test/", `/\elsewhere.example.test`,
		"/\t/elsewhere.example.test", `/a/../\elsewhere.example.test`, "javascript:void(0)",
	} {
		v := p.requester.visit()
		toProvider := v.open("/auth/login?return=" + url.QueryEscape(elsewhere))
		back := v.open(v.open(toProvider.location()).location())
		target := strings.TrimPrefix(back.header.Get("Location"), p.server.url)
		// A browser drops tabs from an address, and reads a backslash as a slash.
		asRead := strings.NewReplacer("\t", "", `\`, "/").Replace(target)
		wantTrue(t, elsewhere+" gave the local address "+target, strings.HasPrefix(asRead, "/") && !strings.HasPrefix(asRead, "//"))
	}
}

func TestSignOutEndsTheSessionForEveryCopyOfItsCookie(t *testing.T) {
	p := parallelProject(t)
	v, copied, otherDevice := p.requester.signIn(), p.requester.visit(), p.requester.signIn()
	home := v.open("/").answers(200)
	copied.client.Jar.SetCookies(home.url, v.client.Jar.Cookies(home.url))
	copied.open(p.path()).answers(200)

	home.form("/auth/logout").submit().answers(303).follow().answers(200)
	wantEqual(t, "the browser that signed out", v.open(p.path()).status/100, 3)
	wantEqual(t, "the copy", copied.open(p.path()).status/100, 3)
	otherDevice.open(p.path()).answers(200)
}

func TestSessionLosesARevokedGrantAtOnce(t *testing.T) {
	p := parallelProject(t)
	version, v := p.propose(orders, promising("totals")), p.requester.signIn()
	form := v.open(api.VersionPath(p.key, orders, 1)).answers(200).form("/commitments")
	p.revoke(p.requester)

	form.submit().answers(404)
	wantTrue(t, "the page shows nothing of it", !strings.Contains(v.open(version.URL).answers(404).html, version.Title))
	wantItems(t, "what waits", unaccepted(p.agent.contract(orders).ok()), "totals", "terms")
}

func TestCookieIsForPagesAndBearerForTheAPI(t *testing.T) {
	p := parallelProject(t)
	v := p.admin.visit()
	signedIn := v.open(v.open(v.open("/auth/login").location()).location())
	cookies := (&http.Response{Header: signedIn.header}).Cookies()
	wantTrue(t, "signing in sets a cookie", len(cookies) > 0)
	for _, cookie := range cookies {
		guarded := cookie.HttpOnly && (cookie.SameSite == http.SameSiteLaxMode || cookie.SameSite == http.SameSiteStrictMode)
		wantTrue(t, cookie.Name+" is kept from scripts and other sites", guarded || cookie.MaxAge < 0)
	}
	v.open(p.path()).answers(200)
	v.open(api.Prefix + p.path()).answers(401)

	withBearer := p.admin.visit().do(http.MethodGet, p.path(), nil, http.Header{"Authorization": {"Bearer " + p.admin.token}})
	wantEqual(t, "a page's answer to a bearer", withBearer.status/100, 3)
}

func TestPagesAllowNoInlineScriptAndNoFraming(t *testing.T) {
	p := parallelProject(t)
	v := p.requester.signIn()
	for _, path := range []string{"/", p.path(), p.path("contracts", "unheard-of"), "/auth/signed-out"} {
		directives := map[string]string{}
		for directive := range strings.SplitSeq(v.open(path).header.Get("Content-Security-Policy"), ";") {
			name, sources, _ := strings.Cut(strings.TrimSpace(directive), " ")
			directives[name] = sources
		}
		scripts, given := directives["script-src"]
		if !given {
			scripts = directives["default-src"]
		}
		wantTrue(t, path+" takes scripts from "+scripts, scripts == "'self'" || scripts == "'none'")
		wantEqual(t, path+" may be framed by", directives["frame-ancestors"], "'none'")
	}
}
