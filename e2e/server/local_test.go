package server_test

import (
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/record"
)

// The test holds the port, so a server that tried to bind it first would fail in other words.
func TestLocalRefusesFlagsThatWouldShareIt(t *testing.T) {
	t.Parallel()
	held, err := net.Listen("tcp", "127.0.0.1:0")
	NoError(t, err)
	defer func() { NoError(t, held.Close()) }()
	listen := "--listen=" + held.Addr().String()
	for flags, want := range map[string]string{
		listen + " --oidc-issuer=" + Shared.Provider.Issuer:       "no sign-in provider",
		listen + " --local-secret=short":                          "32 or more",
		listen + " --demo":                                        "--demo",
		listen + " --base-url=https://assent.example.test":        "--base-url",
		listen + " --admin=a@example.test --admin=b@example.test": "only one email",
		strings.Replace(listen, "127.0.0.1", "0.0.0.0", 1):        "only on loopback",
		strings.Replace(listen, "127.0.0.1", "", 1):               "only on loopback",
	} {
		WantText(t, flags, RefusedStart(t, append(strings.Fields(flags), "--local", "--data-dir", NewDataDir(t))...), "--local", want)
	}
}

func TestLocalServesOnePersonOnThisComputer(t *testing.T) {
	t.Parallel()
	s := StartPrivateServerWith(t, nil, "--local", "--admin", "ada@example.test")
	v := LocalVisitor(t, s, s.SignInLink(t))

	for _, path := range []string{"/", api.LoginPath, api.Prefix + "/me"} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, s.URL+path, nil)
		NoError(t, err)
		request.Host = "elsewhere.example.test"
		response, err := APIClient.Do(request)
		NoError(t, err)
		NoError(t, response.Body.Close())
		WantEqual(t, path+" under another name", response.StatusCode, http.StatusForbidden)
		v.Do(http.MethodGet, path, nil, http.Header{"X-Forwarded-For": {"192.0.2.1"}}).Answers(http.StatusForbidden)
	}
	for _, path := range []string{"/projects", api.LoginPath} {
		v.PostWith(path, url.Values{"key": {"shop"}}, http.Header{"Sec-Fetch-Site": {"cross-site"}}).Answers(http.StatusForbidden)
	}
	for _, token := range []string{"", "not.a.token"} {
		Get[api.Me](&Caller{T: t, Server: s, Token: token}, "/me").Refused(problem.Unauthenticated)
	}

	v.Open("/").Form("/projects").Set("key", "shop").Submit().Answers(http.StatusSeeOther)
	s.Restart(t)
	v = LocalVisitor(t, s, s.SignInLink(t))
	me := commandLine(v)
	me.Prefix = "/projects/shop"
	project := Get[api.Project](me, "").OK()
	WantList(t, "the roles", project.Roles, access.Roles()...)
	WantEqual(t, "the one holder's roles", len(TheOnly(t, Get[api.Access](me, "/access").OK().Holders).Roles), len(access.Roles()))
	WantList(t, "where self-review is allowed", project.SelfReview, project.Environments...)
	WantList(t, "the roles of the only holder", Pluck(TheOnly(t, Get[api.Access](me, "/access").OK().Holders).Roles, func(r api.HeldRole) access.Role { return r.Role }), access.Roles()...)
	version := Post[api.Contract](me, "/contracts", api.NewContract{Key: "privacy",
		Document: api.TextDocument("{title: Privacy, obligations: [{id: own, statement: People see only their own data., area: privacy}]}")}).OK()
	me.Accept(version).OK()
	WantTrue(t, "a commitment with an area is accepted", me.Contract("privacy").OK().Accepted)
	for _, page := range EachLook(v.Crawl()) {
		NewVisitor(t, s).Open(page.URL.String()).Answers(http.StatusUnauthorized)
	}
}

// commandLine returns a command line whose login the visitor has confirmed.
func commandLine(v *Visitor) *Caller {
	v.T.Helper()
	login := BeginLogin(v.T, v.Server)
	v.Post("/me/logins", url.Values{"code": {login.Code}}).Answers(http.StatusSeeOther)
	return &Caller{T: v.T, Server: v.Server, Token: login.Token}
}

func TestLocalSignsInOnlyByItsLink(t *testing.T) {
	t.Parallel()
	s := StartPrivateServerWith(t, nil, "--local", "--admin", "ada@example.test", "--log-level", "debug")
	link, login, v := s.SignInLink(t), BeginLogin(t, s), NewVisitor(t, s)
	_, secret, _ := strings.Cut(link, "=")
	for _, token := range []string{login.Token, secret} {
		Get[api.Me](&Caller{T: t, Server: s, Token: token}, "/me").Refused(problem.Unauthenticated)
	}
	v.Post("/me/logins", url.Values{"code": {login.Code}}).Answers(http.StatusUnauthorized)
	v.Post("/projects", url.Values{"key": {"shop"}}).Answers(http.StatusUnauthorized)
	for _, wrong := range []string{"", "?secret=", "?secret=" + secret[1:]} {
		WantText(t, "a wrong link's page", v.Open("/auth/local"+wrong).Follow().Answers(http.StatusUnauthorized).Text(), "signs nobody in")
	}
	v.Do(http.MethodGet, link, nil, http.Header{"Sec-Purpose": {"prefetch"}}).Follow().Answers(http.StatusUnauthorized)

	confirm := api.ConfirmPath + "?code=" + login.Code
	refused := v.Open(confirm).Answers(http.StatusUnauthorized)
	WantText(t, "the signed-out page", refused.Text(), "assent serve --local", "last link that it printed")
	WantTrue(t, "it does not name the person", !strings.Contains(refused.HTML, "ada@"))
	entered := v.Open(link).Answers(http.StatusSeeOther)
	WantEqual(t, "where the link leads", entered.Location(), s.URL+confirm)
	WantEqual(t, "its referrer policy", entered.Header.Get("Referrer-Policy"), "no-referrer")
	entered.Follow().Form("/me/logins").Submit().Answers(http.StatusSeeOther)
	terminal := &Caller{T: t, Server: s, Token: login.Token}
	WantEqual(t, "who the command line is", Get[api.Me](terminal, "/me").OK().Email, "ada@example.test")
	NewVisitor(t, s).Open(link).Follow().Answers(http.StatusUnauthorized)
	v.Open(link).Follow().Answers(http.StatusOK)
	WantEqual(t, "how often the secret was printed", strings.Count(s.Log(), secret), 1)

	WantText(t, "the page after signing out", v.Open("/me").Form("/auth/logout").Submit().Follow().Text(), "last link that it printed")
	v.Open("/").Answers(http.StatusUnauthorized)
	v.Open(s.SignInLink(t)).Follow().Answers(http.StatusOK)

	t.Log("A start ends every sign-in, and so also the logins that an earlier version gave unasked.")
	unused := s.SignInLink(t)
	s.Restart(t)
	Get[api.Me](terminal, "/me").Refused(problem.Unauthenticated)
	v.Open(unused).Follow().Answers(http.StatusUnauthorized)
}

func TestAScriptSignsInToALocalServerWithItsOwnSecret(t *testing.T) {
	t.Parallel()
	secret := FreshRevision()
	WantText(t, "the refusal", RefusedStart(t, "--local-secret", secret, "--data-dir", NewDataDir(t)), "only for a server with --local")
	s, term := StartServerWith(t, nil, "--local", "--local-secret", secret), NewCheckout(t, "shop", "ada@example.test")
	settings := "ASSENT_URL=" + s.URL + " ASSENT_TOKEN="
	term.Run(1, settings+FreshRevision()+" assent init")
	WantText(t, "what init said", term.Run(0, settings+secret+" assent init"), "Created the project shop")
	WantText(t, "the signed-out page", NewVisitor(t, s).Open("/").Answers(http.StatusUnauthorized).Text(), "ASSENT_LOCAL_SECRET")
	for range 2 {
		LocalVisitor(t, s, s.URL+"/auth/local?secret="+secret)
	}
	WantTrue(t, "no secret is printed", !strings.Contains(s.Log(), secret) && !SignInLinks.MatchString(s.Log()))
	term.Run(1, `grep -r `+secret+` . "$HOME"`)
}

func TestALocalServersPersonApprovesTheirAgentInABrowser(t *testing.T) {
	t.Parallel()
	secret := FreshRevision()
	s, term := StartServerWith(t, nil, "--local", "--local-secret", secret, "--admin", "ada@example.test"), NewCheckout(t, "shop", "ada@example.test")
	term.Run(0, "ASSENT_URL="+s.URL+" ASSENT_TOKEN="+secret+" assent init")
	script := &Caller{T: t, Server: s, Prefix: "/projects/shop", Token: secret}
	const terms = "{allow: [{operation: push, target: '*', approval: owner}, {operation: drop, target: '*', approval: required}]}"
	script.Accept(script.ProposeText(Orders, 0, Permitting(terms)).OK()).OK()
	token := Post[api.Token](script, "/tokens", api.NewToken{Name: "agent", Roles: []access.Role{access.Implementer}}).OK().Token
	agent := &Caller{T: t, Server: s, Prefix: script.Prefix, Token: token}
	v := LocalVisitor(t, s, s.URL+"/auth/local?secret="+secret)

	for _, asker := range []*Caller{agent, script} {
		e := asker.AskEffect(asker.StartRun(OnOrders).OK(), api.EffectSpec{Operation: "push", Target: "main"}).Is(record.EffectHeld)
		script.Approve(Get[api.Transition](script, "/transitions/"+e.Transition).OK()).Refused(problem.Forbidden)
		for _, page := range []string{"/", "/projects/shop/effects", e.URL, "/projects/shop/runs/" + e.Run} {
			v.Open(page).Says("push main", "Version 1 of “Orders”")
		}
		v.Open(e.TransitionURL).Form("/reviews").Submit().Answers(http.StatusSeeOther)
		asker.ReadEffect(e).Is(record.EffectAllowed)
	}
	said := term.Run(3, "ASSENT_URL="+s.URL+" ASSENT_TOKEN="+token+" assent exec --contract "+Orders+" --environment production --operation drop --target db -- true")
	WantText(t, "what exec said", said, "Nobody can approve this", "approval: owner")
}

// A browser sends the cookies of 127.0.0.1 to each of its ports.
func TestALocalSessionStaysWithItsPortAndItsBrowser(t *testing.T) {
	t.Parallel()
	first, second, b := StartServerWith(t, nil, "--local"), StartServerWith(t, nil, "--local"), OpenTab(t)
	b.Open(first.SignInLink(t))
	WantEqual(t, "the address bar", b.Address(), first.URL+"/")
	WantEqual(t, "the referrer", InTab(b, "reading the referrer", chromedp.Evaluate[string]("document.referrer")), "")
	Eventually(t, "the browser registers its key", func() bool { return strings.Contains(first.Log(), "/auth/browser-key") })
	b.Open(second.SignInLink(t))

	var seen []string
	for _, cookie := range Tell(b, network.GetCookies, network.GetCookiesParams{}).Cookies {
		seen = append(seen, cookie.Name+"="+cookie.Value)
	}
	other, login := NewVisitor(t, first), BeginLogin(t, first)
	other.PostWith("/auth/browser-key", nil, http.Header{"Cookie": {strings.Join(seen, "; ")}, "Assent-Browser-Key": {"mine"}}).Answers(http.StatusNoContent)
	for _, key := range []string{"", "mine"} {
		other.PostWith("/me/logins", url.Values{"code": {login.Code}, "_browser": {key}}, http.Header{"Cookie": {strings.Join(seen, "; ")}}).Answers(http.StatusUnauthorized)
	}

	b.Open(first.URL + api.ConfirmPath + "?code=" + login.Code)
	b.Press("Yes, sign it in")
	b.Sees("Your command line is signed in")
	b.WantQuietConsole()
}
