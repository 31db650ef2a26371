package e2e

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"assent/internal/api"
	"assent/internal/base/problem"
)

func (c *caller) sessions() []api.Session {
	c.t.Helper()
	return get[api.Account](c.atRoot(), "/me").ok().Sessions
}

func (v *visitor) isSignedIn() bool { return v.open("/me").status == http.StatusOK }

func TestASignInThatLiesUnusedEnds(t *testing.T) {
	p := parallelProject(t)
	v, terminal, store := p.requester.signIn(), p.requester.loggedIn(), p.server.sql(t)
	session := theOnly(t, p.requester.sessions()).ID
	pass := func(d time.Duration) {
		for table, id := range map[string]string{"sessions": session, "logins": terminal.id} {
			_, err := store.Exec(t.Context(), "UPDATE "+table+" SET used_at = used_at - $2::interval WHERE id = $1", id, d)
			noError(t, err)
		}
	}
	versions := func() []string {
		return columnOf[string](t, store, "SELECT xmin::text FROM sessions WHERE id = '"+session+"' UNION ALL SELECT xmin::text FROM logins WHERE id = '"+terminal.id+"'")
	}
	use := func() {
		v.open("/me").answers(http.StatusOK)
		get[api.Me](terminal, "/me").ok()
	}
	refresh := func() webPage { return v.do(http.MethodGet, "/me", nil, http.Header{"Hx-Request": {"true"}}) }

	before := versions()
	use()
	wantList(t, "the rows, after use within a minute", versions(), before...)
	for range 2 {
		pass(118 * time.Minute)
		use()
	}
	pass(118 * time.Minute)
	refresh().answers(http.StatusOK)
	pass(2 * time.Minute)
	refresh().answers(http.StatusUnauthorized)
	wantText(t, "the command line's refusal", get[api.Me](terminal, "/me").refused(problem.Unauthenticated).Detail, "assent login")
	account := get[api.Account](p.requester.atRoot(), "/me").ok()
	wantEqual(t, "what is still listed", len(account.Sessions)+len(account.Logins), 0)
	wantText(t, "what the provider is asked", v.open("/me").answers(http.StatusFound).location(), "prompt=login")
}

func TestASessionEndsAfterItsLifeHoweverBusy(t *testing.T) {
	p := parallelProject(t)
	v := p.requester.signIn()
	session := theOnly(t, p.requester.sessions())
	wantEqual(t, "its life", session.ExpiresAt.Sub(session.CreatedAt), 12*time.Hour)
	_, err := p.server.sql(t).Exec(t.Context(), "UPDATE sessions SET expires_at = now() WHERE id = $1", session.ID)
	noError(t, err)
	wantTrue(t, "it has ended", !v.isSignedIn())
}

func TestSigningInAgainEndsTheOldSession(t *testing.T) {
	p := parallelProject(t)
	v, copied := p.requester.signIn(), p.requester.visit()
	home, old := v.open("/").url, theOnly(t, p.requester.sessions())
	copied.client.Jar.SetCookies(home, v.client.Jar.Cookies(home))
	v.open("/auth/login").follow().answers(http.StatusOK)
	wantTrue(t, "the session is another", theOnly(t, p.requester.sessions()).ID != old.ID)
	wantList(t, "who is signed in", []bool{v.isSignedIn(), copied.isSignedIn()}, true, false)
}

func TestPeopleSeeAndEndTheirOwnSessions(t *testing.T) {
	p := parallelProject(t)
	phone := p.requester.visit()
	callback := phone.open(phone.open("/auth/login").location()).location()
	phone.do(http.MethodGet, callback, nil, http.Header{"User-Agent": {"Mozilla/5.0 (Linux; Android 15) AppleWebKit/537.36 Chrome/140.0 Mobile Safari/537.36"}})
	lost := theOnly(t, p.requester.sessions()).ID
	here, third, terminal, colleague := p.requester.signIn(), p.requester.signIn(), p.requester.loggedIn(), p.reviewer.signIn()

	p.reviewer.atRoot().delete("/me/sessions/" + lost).ok()
	wantTrue(t, "another person neither sees nor ends it", len(p.reviewer.sessions()) == 1 && phone.isSignedIn())
	page := here.open("/me")
	wantText(t, "the page", page.text(), "Chrome on Android", "This browser")
	page.form("/me/sessions/" + lost).submit().follow().answers(http.StatusOK)
	wantList(t, "who is signed in", []bool{phone.isSignedIn(), third.isSignedIn()}, false, true)

	page.form("/me/sessions").submit().follow().answers(http.StatusOK)
	wantList(t, "who is signed in", []bool{here.isSignedIn(), third.isSignedIn(), colleague.isSignedIn()}, true, false, true)
	get[api.Me](terminal, "/me").refused(problem.Unauthenticated)
}

func TestTheServersAdminSignsOthersOut(t *testing.T) {
	t.Parallel()
	p := startServer(t, "--idle-timeout", "5m").newProject(t)
	operator := p.server.operator(t)
	admin, leaver, terminal, others := operator.signIn(), p.requester.signIn(), p.requester.loggedIn(), []*visitor{p.reviewer.signIn(), p.admin.signIn()}
	signOut := func(in api.SignOut) reply[api.SignedOut] { return post[api.SignedOut](operator, "/sign-outs", in) }
	signOut(api.SignOut{}).invalid("person")
	signOut(api.SignOut{Person: p.email("requester"), Everyone: true}).invalid("person")
	wantEqual(t, "what a wrong name ends", signOut(api.SignOut{Person: "%"}).ok(), api.SignedOut{})

	wantEqual(t, "what ended", signOut(api.SignOut{Person: " " + strings.ToUpper(p.requester.claims.Email)}).ok(), api.SignedOut{Sessions: 1, Logins: 1})
	get[api.Me](terminal, "/me").refused(problem.Unauthenticated)
	wantList(t, "who is signed in", []bool{leaver.isSignedIn(), others[0].isSignedIn()}, false, true)
	wantEqual(t, "what ended by subject", signOut(api.SignOut{Person: p.reviewer.claims.Subject}).ok(), api.SignedOut{Sessions: 1})

	wantText(t, "the receipt", admin.open("/me").form("/sign-outs").set("everyone", "true").submit().follow().text(), "Browsers: 1.")
	wantList(t, "who is signed in", []bool{others[1].isSignedIn(), admin.isSignedIn()}, false, true)

	_, err := p.server.sql(t).Exec(t.Context(), "UPDATE sessions SET used_at = now() - interval '5 minutes'")
	noError(t, err)
	wantTrue(t, "--idle-timeout holds", !admin.isSignedIn())
}
