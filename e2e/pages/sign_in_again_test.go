package pages_test

import (
	"net/http"
	"net/url"
	"testing"

	. "assent/e2e/harness"
)

func TestAssentAsksWhoIsThereIfTheProviderDidNot(t *testing.T) {
	p := ParallelProject(t)
	v, remembered := p.Requester.SignIn(), p.Requester.Claims
	remembered.Extra = map[string]any{"auth_time": nil}
	p.Server.Provider.Choose(v.Client.Jar, remembered)
	v.Open("/me").Form("/auth/logout").Submit().Answers(http.StatusSeeOther)

	asked := v.Open(p.Path()).Follow().Answers(http.StatusOK).Says("Is this you?", remembered.Email)
	WantTrue(t, "nobody is signed in yet", !isSignedIn(v))
	yes := "/auth/login?return=" + url.QueryEscape(p.Path())
	WantText(t, "the page's link", asked.HTML, yes+"&amp;confirmed")
	WantEqual(t, "where it leads", v.Open(yes+"&confirmed").Follow().Answers(http.StatusOK).URL.Path, p.Path())
}

func TestARefusedOptionalScopeLocksNobodyOut(t *testing.T) {
	t.Parallel()
	p := StartServer(t, "--oidc-scopes", "email profile roles").NewProject(t)
	v := p.Requester.Visit()
	refuse := func(toProvider WebPage, scope string) WebPage {
		address, err := url.Parse(toProvider.Location())
		NoError(t, err)
		WantEqual(t, "the scopes", address.Query().Get("scope"), scope)
		return v.Open("/auth/callback?error=invalid_scope&state=" + address.Query().Get("state"))
	}
	const all, basic = "openid email profile roles", "openid email profile"
	refuse(refuse(v.Open(p.Path()), all), basic).Answers(http.StatusUnauthorized).Says("--oidc-scopes")
	WantEqual(t, "where the second try leads", refuse(v.Open(p.Path()), all).Follow().Answers(http.StatusOK).URL.Path, p.Path())
	WantText(t, "the log", p.Server.Log(), "refused an optional scope")
}
