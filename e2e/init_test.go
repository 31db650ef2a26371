package e2e

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"assent/internal/api"
	"assent/internal/model/access"
)

func (j *job) confirmedBy(person *caller) *job {
	j.t.Helper()
	return j.confirmedIn(person.signIn())
}

func TestLoginSignsTheCommandLineInAndOut(t *testing.T) {
	p := parallelProject(t)
	term := newCheckout(t, "shop", p.email("ada"))
	term.write("orders.yaml", "title: Orders\n")
	settings := "export ASSENT_URL=" + p.server.url + "/ ASSENT_PROJECT=" + p.key + "; "
	push, logins := settings+"assent contract push orders.yaml", func() []api.Login { return get[api.Account](p.requester.atRoot(), "/me").ok().Logins }
	wantText(t, "the refusal", term.run(1, push), "assent login")

	for range 2 {
		wantText(t, "the login", term.start(settings+"assent login").confirmedBy(p.requester).exits(0), "Signed in to "+p.server.url+" as")
		theOnly(t, logins())
	}
	wantText(t, "the file", term.run(0, `find "$HOME" -name login -exec ls -l {} +`), "-rw-------")
	wantText(t, "the push", term.run(0, push), "Acting as you", "Proposed version 1")
	wantText(t, "a wrong token", term.run(1, "export ASSENT_TOKEN=wrong; "+push), "does not know that token")
	wantText(t, "an empty token", term.run(1, "export ASSENT_TOKEN=; "+push), "holds no token")

	term.run(0, settings+"assent logout")
	wantEqual(t, "the logins left", len(logins()), 0)
	wantText(t, "the refusal", term.run(1, push), "assent login")
	wantText(t, "signing out again", term.run(0, settings+"assent logout"), "not signed in")
}

func TestInitSetsUpATeamsProjectAndLosesNothing(t *testing.T) {
	p := parallelProject(t)
	key, operator := p.key+"-new", p.server.operator(t)
	term, asOperator := newCheckout(t, key, operatorEmail), "ASSENT_URL="+p.server.url+" ASSENT_TOKEN="+operator.token+" "
	wantText(t, "the refusal", term.start("assent init --url "+p.server.url).confirmedBy(p.requester).exits(1), "server's admins")
	wantEqual(t, "the logins that init left", len(get[api.Account](p.requester.atRoot(), "/me").ok().Logins), 0)
	wantText(t, "the refusal", term.run(1, "ASSENT_TOKEN="+p.ci.token+" assent init --url "+p.server.url), "Only a person")

	first := term.start("assent init --url " + p.server.url).confirmedBy(operator).exits(0)
	wantEqual(t, "the secrets on disk", term.run(1, `grep -r assent_ .assent "$HOME"`), "")
	operator.prefix = "/projects/" + key
	wantList(t, "the founder's roles", get[api.Project](operator, "").ok().Roles, access.Requester, access.Reviewer, access.Admin)
	wantEqual(t, "where self-review is allowed", len(get[api.Project](operator, "").ok().SelfReview), 0)
	tokens := listOf[api.Token](operator, "/tokens")
	wantList(t, "the tokens' owners", pluck(tokens, func(token api.Token) string { return token.Owner }), "", operatorEmail)

	term.run(0, "echo '# Mine.' | tee -a .assent/config.yaml .assent/contracts/tests.yaml && git add . && git commit --quiet --message Second")
	wantText(t, "the second run", term.run(0, asOperator+"assent init"), "already there", "--new-tokens", "assent test --")
	wantEqual(t, "the tokens", listOf[api.Token](operator, "/tokens"), tokens)
	renewed := term.run(0, asOperator+"assent init --new-tokens")
	wantEqual(t, "the changes to the checkout", term.run(0, "git status --porcelain"), "")
	for _, output := range []string{first, renewed} {
		term.run(0, "cd .assent; ASSENT_TOKEN="+printedToken(t, output, "For CI")+" assent submit")
	}

	namesake := newCheckout(t, key, operatorEmail)
	wantText(t, "a folder of the same name", namesake.run(1, asOperator+"assent init"), "--project "+key)
	wantText(t, "no checkout", newTerminal(t, "empty").run(1, asOperator+"assent init"), "no git checkout")
}

func TestACheckoutCannotSendASecretElsewhere(t *testing.T) {
	p := parallelProject(t)
	var calls atomic.Int64
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { calls.Add(1) }))
	defer elsewhere.Close()
	term := newCheckout(t, "shop", p.email("ada"))
	term.start("assent login --url " + p.server.url).confirmedBy(p.admin).exits(0)
	made := "ASSENT_TOKEN=" + printedToken(t, term.run(0, "assent init --url "+p.server.url+" --project "+p.key+" --new-tokens"), "For CI")
	term.run(0, made+" assent submit")
	wantText(t, "a token from elsewhere", term.run(1, "ASSENT_TOKEN="+p.ci.token+" assent submit"), "was not sent", "ASSENT_URL")

	config := "url: " + elsewhere.URL + "\nproject: " + p.key + "\n"
	term.write(".assent/config.yaml", "\ufeff"+strings.ReplaceAll(config, "\n", "\r\n"))
	for _, command := range []string{"submit", "gate --environment staging", "contract pull tests", "init"} {
		wantText(t, command, term.run(1, made+" assent "+command), "was not sent to "+elsewhere.URL)
	}
	wantText(t, "the login", term.run(1, "assent submit"), "nobody is signed in to "+elsewhere.URL)
	term.run(0, "assent logout")
	term.run(0, made+" assent submit --url "+p.server.url)
	wantEqual(t, "the calls that went elsewhere", calls.Load(), 0)

	term.write(".assent/config.yaml", config+"token: secret\n")
	wantText(t, "an unknown field", term.run(1, made+" assent submit"), ".assent/config.yaml:3")
	term.run(0, made+" assent submit --url "+p.server.url+" --project "+p.key)
}
