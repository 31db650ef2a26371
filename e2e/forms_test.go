package e2e

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"assent/internal/api"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
)

func TestFormAnswersWithARedirectAndRepeatsNothing(t *testing.T) {
	p := parallelProject(t)
	p.propose(orders, promising("totals"))
	question := p.agent.ask(orders, yesOrNo()).ok()
	v := p.requester.signIn()
	form := v.open(question.URL).answers(200).form("/answers").set("option", "yes")
	first := form.submit().answers(303)
	first.follow().answers(200)

	changed := p.requester.answer(question, "no").ok()
	p.storesNothing(func() {
		wantEqual(t, "where the repeat leads", form.submit().answers(303).location(), first.location())
	})
	wantEqual(t, "the answer", p.agent.question(question).ok().Answer, changed.Answer)
	wantTrue(t, "each rendering has its own key", v.open(question.URL).form("/answers").fields.Get("_key") != form.fields.Get("_key"))
}

func TestFormRefusedKeepsWhatWasTyped(t *testing.T) {
	p := parallelProject(t)
	mistyped := plainContract + "intent: Tom & Jerry's </textarea> orders\nriks: low\n"
	form := p.requester.signIn().open(p.path("contracts")).answers(200).form("/contracts").set("key", orders).set("document", mistyped)
	var again webPage
	p.storesNothing(func() { again = form.submit().answers(422) })
	wantText(t, "the page", again.text(), "riks")

	form = again.form("/contracts")
	wantEqual(t, "what was typed", [2]string{form.fields.Get("key"), form.fields.Get("document")}, [2]string{orders, mistyped})
	form.set("document", strings.ReplaceAll(strings.Replace(mistyped, "riks", "risk", 1), "\n", "\r\n")).submit().answers(303)
	wantEqual(t, "the risk", p.agent.contract(orders).ok().Terms.Risk, contract.Low)
}

func TestFormWithNULOrInvalidUTF8IsRefused(t *testing.T) {
	p := parallelProject(t)
	p.propose(orders, promising("totals"))
	form := p.requester.signIn().open(p.agent.ask(orders, yesOrNo()).ok().URL).form("/answers")
	p.storesNothing(func() {
		form.set("text", "a\x00b").submit().answers(422)
		form.set("text", "a\xffb").submit().answers(422)
	})
}

func TestFormThatIsStaleShowsWhatChanged(t *testing.T) {
	p := parallelProject(t)
	c := p.tested(promising("totals"))
	asked := p.ci.request(c, production).ok()
	form := p.reviewer.signIn().open(asked.URL).answers(200).form("/reviews").set("decision", "approve")
	p.ci.upload(c, failing("totals")).ok()

	shown := form.submit().answers(409).text()
	now := p.reload(asked).held(reason.EvidenceConflict, reason.ApprovalRequired)
	wantText(t, "the page", shown, reasonWith(t, now.Reasons, reason.EvidenceConflict).Message)
}

func TestFormFromAnotherOriginIsRefused(t *testing.T) {
	p := parallelProject(t)
	asked := p.ci.request(p.tested(promising("totals")), production).ok()
	v := p.reviewer.signIn()
	form := v.open(asked.URL).answers(200).form("/reviews").set("decision", "approve")
	for _, header := range []http.Header{
		{"Origin": {"https://elsewhere.example.test"}, "Sec-Fetch-Site": {"cross-site"}},
		{"Origin": {p.server.provider.Issuer}, "Sec-Fetch-Site": {"same-site"}},
		{"Origin": {"https://elsewhere.example.test"}},
		{"Origin": {"null"}},
	} {
		v.postWith(form.action, form.fields, header).answers(403)
		v.postWith("/auth/logout", url.Values{}, header).answers(403)
	}
	p.reload(asked).held(reason.ApprovalRequired)

	form.submit().answers(303)
	p.reload(asked).admitted()
}

func TestFormRevokesAGrant(t *testing.T) {
	p := parallelProject(t)
	page := p.path("grants", p.reviewer.id)
	p.admin.signIn().open(page).answers(200).form(page).submit().answers(303).follow().answers(200)
	wantEqual(t, "the grant", get[api.Grant](p.admin, "/grants/"+p.reviewer.id).ok().Status, api.Revoked)
}

func TestPagesShowUsersTextAsText(t *testing.T) {
	p := parallelProject(t)
	const markup = `<b id="typed">& more`
	d := contractOf(testedBy("totals").saying(markup))
	d.Title, d.Intent, d.Obligations[0].Detail = markup, markup, markup+"\n\n[a link](javascript:typed)"
	version := p.propose(orders, d)
	question := p.agent.ask(orders, api.NewQuestion{Text: markup, Why: markup, Options: []api.Option{{Label: markup}, {Label: "Other"}}}).ok()
	c := p.agent.submit(api.NewCandidate{Revision: freshRevision(), Contracts: api.Names{orders}, Subject: markup}).ok()
	report := p.ci.upload(c, failing("totals "+markup), "name="+url.QueryEscape(markup)).ok()
	asked := p.ci.request(c, production).ok()

	v := p.requester.signIn()
	for _, address := range []string{"/", version.URL, api.VersionPath(p.key, orders, 1), question.URL, c.Page, report.URL, asked.URL} {
		page := v.open(address).answers(200)
		wantText(t, address, page.text(), markup)
		for node := range page.root().Descendants() {
			id, _ := attributeOf(node, "id")
			link, _ := attributeOf(node, "href")
			wantTrue(t, address+" made no element of it", id != "typed" && !strings.HasPrefix(link, "javascript:"))
		}
	}
}
