package pages_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/reason"
)

func overview(p *Project) api.Overview { return Get[api.Overview](p.Requester, "").OK() }

func TestOverviewOfAnEmptyProjectSaysWhatToDoNext(t *testing.T) {
	p := ParallelProject(t)
	WantTrue(t, "it is empty", overview(p).Empty)
	for reader, words := range map[*Caller]string{p.Requester: "Make the first request", p.Admin: "Give people their roles", p.Reviewer: "will appear in your inbox"} {
		WantText(t, reader.Claims.Name+"'s page", reader.SignIn().Open(p.Path()).Answers(200).Text(), words, "assent init")
	}
	p.Propose(Orders, Promising("totals"))
	WantTrue(t, "a request ends that", !overview(p).Empty)
}

func TestOverviewShowsWhatIsLiveHeldAndOpen(t *testing.T) {
	p := ParallelProject(t)
	first := p.Ship(p.Tested(Promising("totals")))
	p.CI.Deploy(first.Release, api.Succeeded).OK()
	WantTrue(t, "the active release is the deployed one", overview(p).Standing[1].Deployed == nil)
	second := p.Reviewer.Waive(p.CI.Request(p.Submit(), Production).OK(), reason.EvidenceMissing).Admitted()
	p.CI.Deploy(second.Release, api.Failed).OK()
	p.Propose("returns", Promising("refunds"))
	question := p.Agent.Ask("returns", YesOrNo()).OK()
	p.Requester.Dismiss(p.Agent.Ask("returns", YesOrNo()).OK()).OK()
	held := p.CI.Request(p.Submit("returns"), Staging).OK()

	o := overview(p)
	WantList(t, "the project's own fields", o.Environments, Staging, Production)
	WantTrue(t, "staging has only a hold", o.Standing[0].Release == nil && o.Standing[0].Held == 1)
	WantEqual(t, "production's release", o.Standing[1].Release.ID, second.Release)
	WantEqual(t, "what was last deployed there", o.Standing[1].Deployed.ID, first.Release)
	WantTrue(t, "what is held, since it was asked for", TheOnly(t, o.Held).ID == held.ID && o.Held[0].At.Equal(held.At))
	WantTrue(t, "the open question holds it", TheOnly(t, o.Questions).ID == question.ID && o.Questions[0].Blocking)
	WantText(t, "the page", p.Reviewer.SignIn().Open(p.Path()).Answers(200).Text(),
		"Deployment failed", "The last that was reported deployed", "1 release held", question.Text, "A waiver let")

	p.Reviewer.CloseResidual(TheOnly(t, o.Residuals)).OK()
	p.Requester.Answer(question, "yes").OK()
	p.CI.Cancel(held).OK()
	p.CI.WithdrawRelease(second.Release).OK()
	o = overview(p)
	WantEqual(t, "what is left open", len(o.Held)+len(o.Questions)+len(o.Residuals), 0)
	WantTrue(t, "a withdrawn release is not live", o.Standing[1].Release == nil)
}

func TestProjectsAreSearchedFilteredAndPaged(t *testing.T) {
	p, second, third := ParallelProject(t), NewProject(t), NewProject(t)
	second.Admin.Grant(api.NewGrant{Role: access.Reviewer, Claims: p.EmailClaim("requester")}).OK()
	third.Admin.Grant(api.NewGrant{Role: access.Requester, Claims: p.EmailClaim("requester")}).OK()
	me, keyOf := p.Requester.AtRoot(), func(project api.Project) string { return project.Key }
	for query, want := range map[string][]string{
		"": {p.Key, second.Key, third.Key}, "role=reviewer": {second.Key}, "role=admin": nil,
		"q=" + strings.ToUpper(third.Key) + "+project": {third.Key}, "q=%25": nil, "role=requester&q=" + second.Key: nil,
	} {
		WantList(t, query, Pluck(ListOf[api.Project](me, "/projects?"+query), keyOf), want...)
	}
	page := Get[api.List[api.Project]](me, "/projects?limit=2").OK()
	WantList(t, "the first page", Pluck(page.Items, keyOf), p.Key, second.Key)
	WantList(t, "the next", Pluck(ListOf[api.Project](me, "/projects?limit=2&cursor="+*page.Next), keyOf), third.Key)
	Get[api.None](me, "/projects?role=boss").Invalid("role")
	WantText(t, "the page", p.Requester.SignIn().Open("/projects?q=nothing").Answers(200).Text(), "None of your projects matches.")
}

func TestLedgerIsSearchedFilteredAndPaged(t *testing.T) {
	p := ParallelProject(t)
	p.Propose(Orders, Promising("totals"))
	const asked = `Is the "Café" in C:\shop open?`
	p.Agent.Ask(Orders, api.NewQuestion{Text: asked}).OK()
	kindOf := func(e api.Entry) string { return e.Kind }
	for query, want := range map[string][]string{
		"q=" + url.QueryEscape(`c:\SHOP "café"`): {"question"}, "q=claims": nil, "q=%25": nil,
		"kind=token,question": {"question", "token", "token"}, "kind=token&q=deployer": {"token"},
	} {
		WantList(t, query, Pluck(ListOf[api.Entry](p.Requester, "/ledger?"+query), kindOf), want...)
	}
	page := Get[api.List[api.Entry]](p.Requester, "/ledger?kind=token&limit=1").OK()
	WantText(t, "the next page", TheOnly(t, ListOf[api.Entry](p.Requester, "/ledger?kind=token&limit=1&cursor="+*page.Next)).Gist, "made the token “agent”")
	Get[api.None](p.Requester, "/ledger?kind=grnat").Invalid("kind")

	v := p.Requester.SignIn()
	found, topics := v.Open(p.Path("ledger")+"?q=shop").Answers(200), 0
	WantText(t, "the page", found.Text(), asked)
	for node := range found.Root().Descendants() {
		if href, _ := AttributeOf(node, "href"); strings.Contains(href, "kind=") {
			WantText(t, "a filter keeps the search", v.Open(href).Answers(200).URL.RawQuery, "q=shop")
			topics++
		}
	}
	WantTrue(t, "there are filters", topics > 0)
}

func TestProjectPagesMakeAFixedNumberOfQueries(t *testing.T) {
	t.Parallel()
	s, counter := StartCountedServer(t)
	counts := func(n int) []int64 {
		p := s.NewProject(t)
		var c api.Candidate
		text := PolicyWith()
		for i := range n {
			key := fmt.Sprint("part", i)
			text += "  " + key + ": {approvals: 0, waivable: [evidence_*]}\n"
			p.SetPolicy(text)
			p.Member(key, access.Reviewer)
			p.Verifier(access.Deterministic)
			p.Agree(key, Promising(key))
			c = p.Submit(key)
			p.CI.Deploy(p.Reviewer.Waive(p.CI.Request(c, key).OK(), reason.EvidenceMissing).Admitted().Release, api.Succeeded).OK()
			p.CI.Request(p.Passed(p.Submit(key), key), Production).Held(reason.ApprovalRequired)
			p.Propose("open-"+key, ContractOf(TestedBy(key).InArea(key)))
			p.Agent.Ask("open-"+key, YesOrNo()).OK()
		}
		v := p.Admin.SignIn()
		paths := []string{"", "/access", "/grants", "/tokens", "/policy", "/policy/versions", "/ledger?q=part", "/release-log", "/candidates/" + c.ID + "/lineage"}
		return Pluck(append(Pluck(paths, func(path string) string { return p.Path() + path }), "/projects"), func(path string) int64 {
			v.Open(path).Answers(200) // fills the caches
			return counter.Again(func() { v.Open(path).Answers(200) })
		})
	}
	few := counts(1)
	WantTrue(t, "the tracer sees the queries", !slices.Contains(few, 0))
	WantList(t, "the queries with five of everything", counts(5), few...)
	t.Log(few)
}
