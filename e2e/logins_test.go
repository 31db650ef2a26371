package e2e

import (
	"bytes"
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"assent/internal/api"
	"assent/internal/base/problem"
)

// anyPerson stands, as a rule's roles, for a route by which people manage what is their own.
const anyPerson = "any person"

// forAnyPerson holds a route to that: it takes no role, and no machine may use it.
func (d routeDriver) forAnyPerson(rule writeRule) {
	p := newProject(d.t)
	person := p.person("stranger")
	call := rule.prepare(p, person)
	path := d.path(p, call.id)
	d.call("nobody", p.anonymous(), path, call.body).refused(problem.Unauthenticated)
	d.call("a machine", p.ci, path, call.body).refused(problem.Forbidden)
	d.submit(person.visit(), path, call).answers(http.StatusUnauthorized)
	d.submit(person.signIn(), path, call).answers(http.StatusSeeOther).follow().answers(http.StatusOK)
	call = rule.prepare(p, person)
	d.call("a person", person, d.path(p, call.id), call.body).ok()
}

func beginLogin(t testing.TB, s *server) (login api.Login) {
	t.Helper()
	response, err := apiClient.Post(s.url+api.LoginPath, "application/json", bytes.NewReader(mustJSON(api.NewLogin{Computer: "<b>laptop</b>"})))
	noError(t, err)
	defer func() { noError(t, response.Body.Close()) }()
	wantEqual(t, "the status of a new login", response.StatusCode, http.StatusOK)
	noError(t, json.NewDecoder(response.Body).Decode(&login))
	return login
}

// loggedIn returns the same person, at a command line that they have signed in.
func (c *caller) loggedIn() *caller {
	c.t.Helper()
	login := beginLogin(c.t, c.server)
	post[api.Login](c.atRoot(), "/me/logins", api.ConfirmLogin{Code: login.Code}).ok()
	return &caller{t: c.t, server: c.server, token: login.Token, id: login.ID}
}

func TestALoginIsNobodyUntilItsCodeIsConfirmed(t *testing.T) {
	p := parallelProject(t)
	login, v := beginLogin(t, p.server), p.requester.signIn()
	terminal := &caller{t: t, server: p.server, token: login.Token}

	wantText(t, "a wrong code's page", v.open(api.ConfirmPath+"?code=AAAA-AAAA").answers(http.StatusOK).text(), "No command line waits")
	page := v.open(api.ConfirmPath + "?code=+" + strings.ToLower(strings.ReplaceAll(login.Code, "-", "+")))
	wantText(t, "the page", page.text(), login.Code, "<b>laptop</b>")
	form := page.form("/me/logins")
	v.postWith(form.action, form.fields, http.Header{"Sec-Fetch-Site": {"cross-site"}}).answers(http.StatusForbidden)
	get[api.Me](terminal, "/me").refused(problem.Unauthenticated)

	wantText(t, "the receipt", form.submit().follow().text(), "Your command line is signed in", "<b>laptop</b>", "Ends in ")
	post[api.Login](p.reviewer.atRoot(), "/me/logins", api.ConfirmLogin{Code: login.Code}).invalid("code")
	wantEqual(t, "who the command line is", get[api.Me](terminal, "/me").ok(), get[api.Me](p.requester.atRoot(), "/me").ok())
	stored := strings.Join(columnOf[string](t, p.server.sql(t), "SELECT l::text || encode(hash, 'escape') FROM logins l"), " ")
	wantTrue(t, "the login is stored without its secret", strings.Contains(stored, login.ID) && !strings.Contains(stored, login.Token))
}

func TestALoginEndsAndCannotRenewItself(t *testing.T) {
	p := parallelProject(t)
	revoked, expired, waiting := p.requester.loggedIn(), p.requester.loggedIn(), beginLogin(t, p.server)
	post[api.Login](revoked, "/me/logins", api.ConfirmLogin{Code: waiting.Code}).refused(problem.Forbidden)

	p.reviewer.atRoot().delete("/me/logins/" + revoked.id).ok()
	wantEqual(t, "the logins that another person sees", len(get[api.Account](p.reviewer.atRoot(), "/me").ok().Logins), 0)
	get[api.Project](revoked, p.path()).ok()
	p.requester.signIn().open("/me").form(revoked.id).submit().answers(http.StatusSeeOther)
	get[api.Project](revoked, p.path()).refused(problem.Unauthenticated)

	get[api.Project](expired, p.path()).ok()
	_, err := p.server.sql(t).Exec(t.Context(), "UPDATE logins SET expires_at = now() WHERE id IN ($1, $2)", expired.id, waiting.ID)
	noError(t, err)
	wantText(t, "the refusal", get[api.Project](expired, p.path()).refused(problem.Unauthenticated).Detail, "assent login")
	post[api.Login](p.requester.atRoot(), "/me/logins", api.ConfirmLogin{Code: waiting.Code}).invalid("code")
}
