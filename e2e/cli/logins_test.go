package cli_test

import (
	"net/http"
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/base/problem"
)

func TestALoginIsNobodyUntilItsCodeIsConfirmed(t *testing.T) {
	p := ParallelProject(t)
	login, v := BeginLogin(t, p.Server), p.Requester.SignIn()
	terminal := &Caller{T: t, Server: p.Server, Token: login.Token}

	WantText(t, "a wrong code's page", v.Open(api.ConfirmPath+"?code=AAAA-AAAA").Answers(http.StatusOK).Text(), "No command line waits")
	page := v.Open(api.ConfirmPath + "?code=+" + strings.ToLower(strings.ReplaceAll(login.Code, "-", "+")))
	WantText(t, "the page", page.Text(), login.Code, "<b>laptop</b>")
	form := page.Form("/me/logins")
	v.PostWith(form.Action, form.Fields, http.Header{"Sec-Fetch-Site": {"cross-site"}}).Answers(http.StatusForbidden)
	Get[api.Me](terminal, "/me").Refused(problem.Unauthenticated)

	Execute(t, p.Server.SQL(t), "UPDATE sessions SET expires_at = now() + interval '1 hour' WHERE identity ->> 'email' = $1", p.Email("requester"))
	WantText(t, "the receipt", form.Submit().Follow().Text(), "Your command line is signed in", "<b>laptop</b>", "Ends in ")
	Post[api.Login](p.Reviewer.AtRoot(), "/me/logins", api.ConfirmLogin{Code: login.Code}).Invalid("code")
	WantEqual(t, "who the command line is", Get[api.Me](terminal, "/me").OK(), Get[api.Me](p.Requester.AtRoot(), "/me").OK())
	account := Get[api.Account](terminal, "/me").OK()
	WantEqual(t, "when it runs out", TheOnly(t, account.Logins).ExpiresAt, TheOnly(t, account.Sessions).ExpiresAt)
	stored := strings.Join(ColumnOf[string](t, p.Server.SQL(t), "SELECT l::text || encode(hash, 'escape') FROM logins l"), " ")
	WantTrue(t, "the login is stored without its secret", strings.Contains(stored, login.ID) && !strings.Contains(stored, login.Token))
}

func TestALoginEndsAndCannotRenewItself(t *testing.T) {
	p := ParallelProject(t)
	revoked, expired, waiting := p.Requester.LoggedIn(), p.Requester.LoggedIn(), BeginLogin(t, p.Server)
	Post[api.Login](revoked, "/me/logins", api.ConfirmLogin{Code: waiting.Code}).Refused(problem.Forbidden)

	p.Reviewer.AtRoot().Delete("/me/logins/" + revoked.ID).OK()
	WantEqual(t, "the logins that another person sees", len(Get[api.Account](p.Reviewer.AtRoot(), "/me").OK().Logins), 0)
	Get[api.Project](revoked, p.Path()).OK()
	p.Requester.SignIn().Open("/me").Form(revoked.ID).Submit().Answers(http.StatusSeeOther)
	Get[api.Project](revoked, p.Path()).Refused(problem.Unauthenticated)

	Get[api.Project](expired, p.Path()).OK()
	_, err := p.Server.SQL(t).Exec(t.Context(), "UPDATE logins SET expires_at = now() WHERE id IN ($1, $2)", expired.ID, waiting.ID)
	NoError(t, err)
	WantText(t, "the refusal", Get[api.Project](expired, p.Path()).Refused(problem.Unauthenticated).Detail, "assent login")
	Post[api.Login](p.Requester.AtRoot(), "/me/logins", api.ConfirmLogin{Code: waiting.Code}).Invalid("code")
}
