package e2e

import (
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
)

// The test holds the port, so a server that tried to bind it first would fail in other words.
func TestLocalRefusesFlagsThatWouldShareIt(t *testing.T) {
	t.Parallel()
	held, err := net.Listen("tcp", "127.0.0.1:0")
	noError(t, err)
	defer func() { noError(t, held.Close()) }()
	listen := "--listen=" + held.Addr().String()
	for flags, want := range map[string]string{
		listen + " --oidc-issuer=" + shared.provider.Issuer:       "no sign-in provider",
		listen + " --local-secret=short":                          "32 or more",
		listen + " --demo":                                        "--demo",
		listen + " --base-url=https://assent.example.test":        "--base-url",
		listen + " --admin=a@example.test --admin=b@example.test": "only one email",
		strings.Replace(listen, "127.0.0.1", "0.0.0.0", 1):        "only on loopback",
		strings.Replace(listen, "127.0.0.1", "", 1):               "only on loopback",
	} {
		wantText(t, flags, refusedStart(t, append(strings.Fields(flags), "--local", "--data-dir", newDataDir(t))...), "--local", want)
	}
}

func TestLocalServesOnePersonOnThisComputer(t *testing.T) {
	t.Parallel()
	s := startServerWith(t, nil, "--local", "--admin", "ada@example.test")
	v := localVisitor(t, s, s.signInLink(t))

	for _, path := range []string{"/", api.LoginPath, api.Prefix + "/me"} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, s.url+path, nil)
		noError(t, err)
		request.Host = "elsewhere.example.test"
		response, err := apiClient.Do(request)
		noError(t, err)
		noError(t, response.Body.Close())
		wantEqual(t, path+" under another name", response.StatusCode, http.StatusForbidden)
		v.do(http.MethodGet, path, nil, http.Header{"X-Forwarded-For": {"192.0.2.1"}}).answers(http.StatusForbidden)
	}
	for _, path := range []string{"/projects", api.LoginPath} {
		v.postWith(path, url.Values{"key": {"shop"}}, http.Header{"Sec-Fetch-Site": {"cross-site"}}).answers(http.StatusForbidden)
	}
	for _, token := range []string{"", "not.a.token"} {
		get[api.Me](&caller{t: t, server: s, token: token}, "/me").refused(problem.Unauthenticated)
	}

	v.open("/").form("/projects").set("key", "shop").submit().answers(http.StatusSeeOther)
	s.restart(t)
	v = localVisitor(t, s, s.signInLink(t))
	me := v.commandLine()
	me.prefix = "/projects/shop"
	project := get[api.Project](me, "").ok()
	wantList(t, "the roles", project.Roles, access.Roles()...)
	wantEqual(t, "the one holder's roles", len(theOnly(t, get[api.Access](me, "/access").ok().Holders).Roles), len(access.Roles()))
	wantList(t, "where self-review is allowed", project.SelfReview, project.Environments...)
	wantList(t, "the roles of the only holder", pluck(theOnly(t, get[api.Access](me, "/access").ok().Holders).Roles, func(r api.HeldRole) access.Role { return r.Role }), access.Roles()...)
	version := post[api.Contract](me, "/contracts", api.NewContract{Key: "privacy",
		Document: api.TextDocument("{title: Privacy, obligations: [{id: own, statement: People see only their own data., area: privacy}]}")}).ok()
	me.accept(version).ok()
	wantTrue(t, "a commitment with an area is accepted", me.contract("privacy").ok().Accepted)
	for _, page := range eachLook(v.crawl()) {
		newVisitor(t, s).open(page.url.String()).answers(http.StatusUnauthorized)
	}
}

// commandLine returns a command line whose login the visitor has confirmed.
func (v *visitor) commandLine() *caller {
	v.t.Helper()
	login := beginLogin(v.t, v.server)
	v.post("/me/logins", url.Values{"code": {login.Code}}).answers(http.StatusSeeOther)
	return &caller{t: v.t, server: v.server, token: login.Token}
}

func TestLocalSignsInOnlyByItsLink(t *testing.T) {
	t.Parallel()
	s := startServerWith(t, nil, "--local", "--admin", "ada@example.test", "--log-level", "debug")
	link, login, v := s.signInLink(t), beginLogin(t, s), newVisitor(t, s)
	_, secret, _ := strings.Cut(link, "=")
	for _, token := range []string{login.Token, secret} {
		get[api.Me](&caller{t: t, server: s, token: token}, "/me").refused(problem.Unauthenticated)
	}
	v.post("/me/logins", url.Values{"code": {login.Code}}).answers(http.StatusUnauthorized)
	v.post("/projects", url.Values{"key": {"shop"}}).answers(http.StatusUnauthorized)
	for _, wrong := range []string{"", "?secret=", "?secret=" + secret[1:]} {
		wantText(t, "a wrong link's page", v.open("/auth/local"+wrong).follow().answers(http.StatusUnauthorized).text(), "signs nobody in")
	}
	v.do(http.MethodGet, link, nil, http.Header{"Sec-Purpose": {"prefetch"}}).follow().answers(http.StatusUnauthorized)

	confirm := api.ConfirmPath + "?code=" + login.Code
	refused := v.open(confirm).answers(http.StatusUnauthorized)
	wantText(t, "the signed-out page", refused.text(), "assent serve --local", "last link that it printed")
	wantTrue(t, "it does not name the person", !strings.Contains(refused.html, "ada@"))
	entered := v.open(link).answers(http.StatusSeeOther)
	wantEqual(t, "where the link leads", entered.location(), s.url+confirm)
	wantEqual(t, "its referrer policy", entered.header.Get("Referrer-Policy"), "no-referrer")
	entered.follow().form("/me/logins").submit().answers(http.StatusSeeOther)
	terminal := &caller{t: t, server: s, token: login.Token}
	wantEqual(t, "who the command line is", get[api.Me](terminal, "/me").ok().Email, "ada@example.test")
	newVisitor(t, s).open(link).follow().answers(http.StatusUnauthorized)
	v.open(link).follow().answers(http.StatusOK)
	wantEqual(t, "how often the secret was printed", strings.Count(s.log(), secret), 1)

	wantText(t, "the page after signing out", v.open("/me").form("/auth/logout").submit().follow().text(), "last link that it printed")
	v.open("/").answers(http.StatusUnauthorized)
	v.open(s.signInLink(t)).follow().answers(http.StatusOK)

	t.Log("A start ends every sign-in, and so also the logins that an earlier version gave unasked.")
	unused := s.signInLink(t)
	s.restart(t)
	get[api.Me](terminal, "/me").refused(problem.Unauthenticated)
	v.open(unused).follow().answers(http.StatusUnauthorized)
}

func TestAScriptSignsInToALocalServerWithItsOwnSecret(t *testing.T) {
	t.Parallel()
	secret := freshRevision()
	wantText(t, "the refusal", refusedStart(t, "--local-secret", secret, "--data-dir", newDataDir(t)), "only for a server with --local")
	s, term := startServerWith(t, nil, "--local", "--local-secret", secret), newCheckout(t, "shop", "ada@example.test")
	settings := "ASSENT_URL=" + s.url + " ASSENT_TOKEN="
	term.run(1, settings+freshRevision()+" assent init")
	wantText(t, "what init said", term.run(0, settings+secret+" assent init"), "Created the project shop")
	wantText(t, "the signed-out page", newVisitor(t, s).open("/").answers(http.StatusUnauthorized).text(), "ASSENT_LOCAL_SECRET")
	for range 2 {
		localVisitor(t, s, s.url+"/auth/local?secret="+secret)
	}
	wantTrue(t, "no secret is printed", !strings.Contains(s.log(), secret) && !signInLinks.MatchString(s.log()))
	term.run(1, `grep -r `+secret+` . "$HOME"`)
}

// A browser sends the cookies of 127.0.0.1 to each of its ports.
func TestALocalSessionStaysWithItsPortAndItsBrowser(t *testing.T) {
	t.Parallel()
	first, second, b := startServerWith(t, nil, "--local"), startServerWith(t, nil, "--local"), openTab(t)
	b.open(first.signInLink(t))
	wantEqual(t, "the address bar", b.address(), first.url+"/")
	wantEqual(t, "the referrer", inTab(b, "reading the referrer", chromedp.Evaluate[string]("document.referrer")), "")
	eventually(t, "the browser registers its key", func() bool { return strings.Contains(first.log(), "/auth/browser-key") })
	b.open(second.signInLink(t))

	var seen []string
	for _, cookie := range tell(b, network.GetCookies, network.GetCookiesParams{}).Cookies {
		seen = append(seen, cookie.Name+"="+cookie.Value)
	}
	other, login := newVisitor(t, first), beginLogin(t, first)
	other.postWith("/auth/browser-key", nil, http.Header{"Cookie": {strings.Join(seen, "; ")}, "Assent-Browser-Key": {"mine"}}).answers(http.StatusNoContent)
	for _, key := range []string{"", "mine"} {
		other.postWith("/me/logins", url.Values{"code": {login.Code}, "_browser": {key}}, http.Header{"Cookie": {strings.Join(seen, "; ")}}).answers(http.StatusUnauthorized)
	}

	b.open(first.url + api.ConfirmPath + "?code=" + login.Code)
	b.press("Yes, sign it in")
	b.sees("Your command line is signed in")
	b.wantQuietConsole()
}
