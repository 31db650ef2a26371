package e2e

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/reason"
)

func (p *project) overview() api.Overview { return get[api.Overview](p.requester, "").ok() }

func TestOverviewOfAnEmptyProjectSaysWhatToDoNext(t *testing.T) {
	p := parallelProject(t)
	wantTrue(t, "it is empty", p.overview().Empty)
	for reader, words := range map[*caller]string{p.requester: "Make the first request", p.admin: "Give people their roles", p.reviewer: "will appear in your inbox"} {
		wantText(t, reader.claims.Name+"'s page", reader.signIn().open(p.path()).answers(200).text(), words, "assent init")
	}
	p.propose(orders, promising("totals"))
	wantTrue(t, "a request ends that", !p.overview().Empty)
}

func TestOverviewShowsWhatIsLiveHeldAndOpen(t *testing.T) {
	p := parallelProject(t)
	first := p.ship(p.tested(promising("totals")))
	p.ci.deploy(first.Release, api.Succeeded).ok()
	wantTrue(t, "the active release is the deployed one", p.overview().Standing[1].Deployed == nil)
	second := p.reviewer.waive(p.ci.request(p.submit(), production).ok(), reason.EvidenceMissing).admitted()
	p.ci.deploy(second.Release, api.Failed).ok()
	p.propose("returns", promising("refunds"))
	question := p.agent.ask("returns", yesOrNo()).ok()
	p.requester.dismiss(p.agent.ask("returns", yesOrNo()).ok()).ok()
	held := p.ci.request(p.submit("returns"), staging).ok()

	o := p.overview()
	wantList(t, "the project's own fields", o.Environments, staging, production)
	wantTrue(t, "staging has only a hold", o.Standing[0].Release == nil && o.Standing[0].Held == 1)
	wantEqual(t, "production's release", o.Standing[1].Release.ID, second.Release)
	wantEqual(t, "what was last deployed there", o.Standing[1].Deployed.ID, first.Release)
	wantTrue(t, "what is held, since it was asked for", theOnly(t, o.Held).ID == held.ID && o.Held[0].At.Equal(held.At))
	wantTrue(t, "the open question holds it", theOnly(t, o.Questions).ID == question.ID && o.Questions[0].Blocking)
	wantText(t, "the page", p.requester.signIn().open(p.path()).answers(200).text(),
		"Deployment failed", "The last that was reported deployed", "Held for ", question.Text, "A waiver let")

	p.reviewer.closeResidual(theOnly(t, o.Residuals)).ok()
	p.requester.answer(question, "yes").ok()
	p.ci.cancel(held).ok()
	p.ci.withdrawRelease(second.Release).ok()
	o = p.overview()
	wantEqual(t, "what is left open", len(o.Held)+len(o.Questions)+len(o.Residuals), 0)
	wantTrue(t, "a withdrawn release is not live", o.Standing[1].Release == nil)
}

func TestProjectsAreSearchedFilteredAndPaged(t *testing.T) {
	p, second, third := parallelProject(t), newProject(t), newProject(t)
	second.admin.grant(api.NewGrant{Role: access.Reviewer, Claims: p.emailClaim("requester")}).ok()
	third.admin.grant(api.NewGrant{Role: access.Requester, Claims: p.emailClaim("requester")}).ok()
	me, keyOf := p.requester.atRoot(), func(project api.Project) string { return project.Key }
	for query, want := range map[string][]string{
		"": {p.key, second.key, third.key}, "role=reviewer": {second.key}, "role=admin": nil,
		"q=" + strings.ToUpper(third.key) + "+project": {third.key}, "q=%25": nil, "role=requester&q=" + second.key: nil,
	} {
		wantList(t, query, pluck(listOf[api.Project](me, "/projects?"+query), keyOf), want...)
	}
	page := get[api.List[api.Project]](me, "/projects?limit=2").ok()
	wantList(t, "the first page", pluck(page.Items, keyOf), p.key, second.key)
	wantList(t, "the next", pluck(listOf[api.Project](me, "/projects?limit=2&cursor="+*page.Next), keyOf), third.key)
	get[api.None](me, "/projects?role=boss").invalid("role")
	wantText(t, "the page", p.requester.signIn().open("/projects?q=nothing").answers(200).text(), "None of your projects matches.")
}

func TestLedgerIsSearchedFilteredAndPaged(t *testing.T) {
	p := parallelProject(t)
	p.propose(orders, promising("totals"))
	const asked = `Is the "Café" in C:\shop open?`
	p.agent.ask(orders, api.NewQuestion{Text: asked}).ok()
	kindOf := func(e api.Entry) string { return e.Kind }
	for query, want := range map[string][]string{
		"q=" + url.QueryEscape(`c:\SHOP "café"`): {"question"}, "q=claims": nil, "q=%25": nil,
		"kind=token,question": {"question", "token", "token"}, "kind=token&q=deployer": {"token"},
	} {
		wantList(t, query, pluck(listOf[api.Entry](p.requester, "/ledger?"+query), kindOf), want...)
	}
	page := get[api.List[api.Entry]](p.requester, "/ledger?kind=token&limit=1").ok()
	wantEqual(t, "the next page", theOnly(t, listOf[api.Entry](p.requester, "/ledger?kind=token&limit=1&cursor="+*page.Next)).Gist, "agent")
	get[api.None](p.requester, "/ledger?kind=grnat").invalid("kind")

	v := p.requester.signIn()
	found, topics := v.open(p.path("ledger")+"?q=shop").answers(200), 0
	wantText(t, "the page", found.text(), asked)
	for node := range found.root().Descendants() {
		if href, _ := attributeOf(node, "href"); strings.Contains(href, "kind=") {
			wantText(t, "a filter keeps the search", v.open(href).answers(200).url.RawQuery, "q=shop")
			topics++
		}
	}
	wantTrue(t, "there are filters", topics > 0)
}

func TestProjectPagesMakeAFixedNumberOfQueries(t *testing.T) {
	t.Parallel()
	s, counter := startCountedServer(t)
	counts := func(n int) []int64 {
		p := s.newProject(t)
		var c api.Candidate
		text := policyWith()
		for i := range n {
			key := fmt.Sprint("part", i)
			text += "  " + key + ": {approvals: 0, waivable: [evidence_*]}\n"
			p.setPolicy(text)
			p.member(key, access.Reviewer)
			p.verifier(access.Deterministic)
			p.agree(key, promising(key))
			c = p.submit(key)
			p.ci.deploy(p.reviewer.waive(p.ci.request(c, key).ok(), reason.EvidenceMissing).admitted().Release, api.Succeeded).ok()
			p.ci.request(p.passed(p.submit(key), key), production).held(reason.ApprovalRequired)
			p.propose("open-"+key, contractOf(testedBy(key).inArea(key)))
			p.agent.ask("open-"+key, yesOrNo()).ok()
		}
		v := p.admin.signIn()
		paths := []string{"", "/access", "/grants", "/tokens", "/policy", "/policy/versions", "/ledger?q=part", "/candidates/" + c.ID + "/lineage"}
		return pluck(append(pluck(paths, func(path string) string { return p.path() + path }), "/projects"), func(path string) int64 {
			v.open(path).answers(200) // fills the caches
			return counter.again(func() { v.open(path).answers(200) })
		})
	}
	few := counts(1)
	wantTrue(t, "the tracer sees the queries", !slices.Contains(few, 0))
	wantList(t, "the queries with five of everything", counts(5), few...)
	t.Log(few)
}
