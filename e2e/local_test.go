package e2e

import (
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"assent/internal/access"
	"assent/internal/api"
	"assent/internal/problem"
)

// The test holds the port, so a server that tried to bind it first would fail in other words.
func TestLocalRefusesFlagsThatWouldShareIt(t *testing.T) {
	t.Parallel()
	held, err := net.Listen("tcp", "127.0.0.1:0")
	noError(t, err)
	defer func() { noError(t, held.Close()) }()
	listen := "--listen=" + held.Addr().String()
	for flags, want := range map[string]string{
		listen + " --oidc-issuer=" + shared.provider.Issuer: "no sign-in provider",
		listen + " --demo": "--demo",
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
	v := localVisitor(t, s)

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
	me := &caller{t: t, server: s, prefix: "/projects/shop", token: beginLogin(t, s).Token}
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
		wantText(t, page.url.String(), page.text(), "Local mode")
		wantTrue(t, page.url.String()+" offers no signing out", !strings.Contains(page.html, "/auth/"))
	}
}
