package server_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/evidence"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

func TestMail(t *testing.T) {
	t.Parallel()
	box := StartMailbox(t)
	s := StartServer(t, box.Flags(AllowLoopback)...)
	for name, test := range map[string]func(*testing.T, *Project, *Mailbox){
		"goes once to each who can act":  mailGoesToWhoeverCanAct,
		"is dropped when not needed":     mailIsDroppedWhenNotNeeded,
		"can be muted from its own link": mailCanBeMuted,
		"tells a token's owner of doubt": mailTellsOfDoubt,
		"asks for a person's word":       mailAsksForAPersonsWord,
		"tells of broken glass":          mailTellsOfBrokenGlass,
		"tells of what goes live":        mailTellsOfWhatGoesLive,
		"tells of a held effect":         mailTellsOfAHeldEffect,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, s.NewProject(t), box)
		})
	}
}

func recipients(log []api.Delivery) []string {
	return Pluck(log, func(d api.Delivery) string { return strings.Split(d.To, "@")[0] })
}

func mailGoesToWhoeverCanAct(t *testing.T, p *Project, box *Mailbox) {
	p.Admin.Grant(api.NewGrant{Role: access.Requester, Claims: map[string]string{"groups": p.Key}}).OK()
	for _, name := range []string{"grouped", "unverified", "left", "longago"} {
		claims := p.Claims(name)
		claims.Extra, claims.EmailVerified = map[string]any{"groups": p.Key}, name != "unverified"
		p.PersonWith(claims).SignIn()
	}
	p.Person("left").SignIn()
	_, err := p.Server.SQL(t).Exec(t.Context(), "UPDATE known_people SET seen_at = now() - interval '31 days' WHERE identity ->> 'email' = $1", p.Email("longago"))
	NoError(t, err)
	p.Revoke(p.Member("former", access.Requester))
	p.Member("unknown", access.Requester)
	p.Member("requester", access.Viewer)

	question := QuestionBy(p, p.Agent)
	got := box.Await(t, p.Email("requester"), 1)[0]
	link := p.Path("questions", question.ID)
	WantEqual(t, "the subject", got.Subject, "[Project "+p.Key+"] "+question.Text)
	WantText(t, "the body", got.Body, p.Server.URL+link)
	WantItems(t, "who was sent it", recipients(p.AwaitDeliveries("status=sent", 2)), "requester", "grouped")
	WantText(t, "why one failed", p.AwaitDeliveries("status=failed", 1)[0].Outcome, "No such user")

	entries := len(p.Ledger())
	p.Requester.SignIn().Open(link).Answers(http.StatusOK)
	WantEqual(t, "the ledger after following the link", len(p.Ledger()), entries)

	// A later plan tells a newcomer, and nobody again.
	p.Member("newcomer", access.Requester)
	box.Await(t, p.Email("newcomer"), 1)
	WantItems(t, "the whole log", recipients(p.AwaitDeliveries("", 4)), "requester", "grouped", "unknown", "newcomer")
	WantItems(t, "a requester's own log", recipients(ListOf[api.Delivery](p.Requester, "/notifications/deliveries")), "requester")
	WantEqual(t, "a machine's log", len(ListOf[api.Delivery](p.Agent, "/notifications/deliveries")), 0)
	WantItems(t, "a search", recipients(p.AwaitDeliveries("q=GROUPED+email", 1)), "grouped")
	first := Get[api.List[api.Delivery]](p.Admin, "/notifications/deliveries?limit=3").OK()
	p.AwaitDeliveries("cursor="+*first.Next, 1)

	// An address that is gone is left alone until its owner signs in.
	p.Agent.Ask(Orders, api.NewQuestion{Text: "Is tax included?", Options: YesOrNo().Options}).OK()
	WantItems(t, "who is told next", recipients(p.AwaitDeliveries("q=tax+included", 3)), "requester", "grouped", "newcomer")
	p.Person("unknown").SignIn()
	p.Member("waker", access.Viewer)
	p.AwaitDeliveries("q=tax+included+unknown@", 1)
}

func mailIsDroppedWhenNotNeeded(t *testing.T, p *Project, box *Mailbox) {
	leaver := p.Member("leaver", access.Requester)
	box.Busy.Store(p.Email("requester"), true)
	box.Busy.Store(p.Email("leaver"), true)
	question := QuestionBy(p, p.Agent)
	p.AwaitDeliveries("q=later", 2)
	p.Revoke(leaver)
	p.Agent.WithdrawQuestion(question).OK()
	box.Busy.Clear()

	p.AwaitDeliveries("status=skipped", 2)
	WantItems(t, "who had left", recipients(p.AwaitDeliveries("q=role", 1)), "leaver")
	WantItems(t, "for whom it was dealt with", recipients(p.AwaitDeliveries("q=dealt", 1)), "requester")
	WantText(t, "what is now theirs to do", box.Await(t, p.Email("requester"), 1)[0].Body, "accept or decline")
	WantEqual(t, "the leaver's mail", len(box.To(p.Email("leaver"))), 0)
}

func mailCanBeMuted(t *testing.T, p *Project, box *Mailbox) {
	p.Member("other", access.Requester)
	QuestionBy(p, p.Agent)
	link, err := url.Parse(strings.Trim(box.Await(t, p.Email("requester"), 1)[0].Header.Get("List-Unsubscribe"), "<>"))
	NoError(t, err)
	page := p.Requester.SignIn().Open(link.Path)
	WantTrue(t, "the link alone mutes nothing", !Get[api.Notifications](p.Requester, "/notifications").OK().Muted)
	page = page.Form("/mute").Submit().Follow()
	WantText(t, "the page", page.Text(), "You have muted this project")

	p.Agent.Ask(Orders, api.NewQuestion{Text: "Is tax included?", Options: YesOrNo().Options}).OK()
	box.Await(t, p.Email("other"), 2)
	p.AwaitDeliveries("q=requester@", 1)
	page.Form("/mute").Submit().Follow()
	WantText(t, "what they had missed", box.Await(t, p.Email("requester"), 2)[1].Subject, "Is tax included?")
}

func mailTellsOfDoubt(t *testing.T, p *Project, box *Mailbox) {
	p.Member("owner", access.Viewer)
	Post[api.Question](p.Requester, "/questions/"+QuestionBy(p, p.Agent).ID+"/unsure", api.Comment{}).OK()
	WantText(t, "the owner's mail", box.Await(t, p.Email("owner"), 1)[0].Body, "Requester is not sure")
}

func mailTellsOfBrokenGlass(t *testing.T, p *Project, box *Mailbox) {
	r := StartReceiver(t, http.StatusOK)
	channel, deployer := p.AddChannel(record.Webhook, r), p.Member("deployer", access.Deployer)
	p.MemberWith("elsewhere", api.NewGrant{Role: access.Reviewer, Environments: api.Names{Staging}})
	deployer.Override(UntestedHold(p)).HasStatus(record.Admitted)
	told := []string{"reviewer", "elsewhere", "admin", "operator", channel.Name}
	WantItems(t, "who is told", recipients(p.AwaitDeliveries("q=glass&status=sent", len(told))), told...)
	admins := box.Await(t, p.Email("admin"), 1)[0]
	WantText(t, "the admin's mail", admins.Subject+admins.Body, "Deployer broke the glass", p.Path("residuals"))
	WantText(t, "the webhooks", strings.Join(Pluck(r.All(), func(h WebhookCall) string { return h.Message(t, channel.Secret).Type }), " "), "release.overridden")

	// The follow-up in the reviewers' inboxes is the same news.
	p.Member("late", access.Reviewer)
	WantItems(t, "who is told in the end", recipients(p.AwaitDeliveries("q=glass", len(told)+1)), append(told, "late")...)
}

func TestTwoServersSendOneMailAndOneReminder(t *testing.T) {
	t.Parallel()
	box := StartMailbox(t)
	first := StartServer(t, box.Flags("--remind-after", "1s")...)
	StartServer(t, box.Flags("--remind-after", "1s", "--database-url", first.DatabaseURL(), "--base-url", first.URL)...)
	p := first.NewProject(t)
	question := QuestionBy(p, p.Agent)
	messages := box.Await(t, p.Email("requester"), 2)
	WantList(t, "the subjects", Pluck(messages, func(l MailMessage) string { return strings.TrimPrefix(l.Subject, "[Project "+p.Key+"] ") }),
		question.Text, "Still waiting: "+question.Text)

	p.Member("newcomer", access.Requester)
	box.Await(t, p.Email("newcomer"), 1)
	p.AwaitDeliveries("q=requester@", 2)
	box.Await(t, p.Email("requester"), 2)
}

func mailTellsOfAHeldEffect(t *testing.T, p *Project, box *Mailbox) {
	p.Member("owner", access.Reviewer)
	held := p.Agent.AskEffect(p.Running(OrdinaryEffects()), MigrateDB).Is(record.EffectHeld)
	got := box.Await(t, p.Email("reviewer"), 1)[0]
	WantText(t, "the subject", got.Subject, "migrate db/orders")
	WantText(t, "the body", got.Body, held.TransitionURL)
	WantItems(t, "who was sent it", recipients(p.AwaitDeliveries("q=migrate", 1)), "reviewer")
}

func mailAsksForAPersonsWord(t *testing.T, p *Project, box *Mailbox) {
	c := p.Built(ContractOf(ByMethod("tone", contract.Judgment, contract.Criteria{})))
	p.CI.Upload(c, PassOn("tone", evidence.Grounds{Evaluator: "judge@1"})).OK()
	asked := p.CI.Request(c, Staging).Held(reason.ModelVerdictOnly)
	WantText(t, "the reviewer's mail", box.Await(t, p.Email("reviewer"), 1)[0].Body, "judge@1", p.Path("transitions", asked.ID))
}

func mailTellsOfWhatGoesLive(t *testing.T, p *Project, _ *Mailbox) {
	p.Member("bystander", access.Requester)
	c := p.Tested(Promising("totals"))
	p.CI.Deploy(p.CI.Request(c, Staging).Admitted().Release, api.Succeeded).OK()
	release := p.Ship(c).Release
	for _, outcome := range []api.DeploymentOutcome{api.Failed, api.Succeeded, api.Succeeded} {
		p.CI.Deploy(release, outcome).OK()
	}
	p.CI.WithdrawRelease(release).OK()
	WantItems(t, "who hears that it is taken out", recipients(p.AwaitDeliveries("q=longer+live", 1)), "requester")
	WantItems(t, "who hears that it is released", recipients(p.AwaitDeliveries("q=Released+production", 1)), "requester")
	WantItems(t, "who hears of either, once each", recipients(p.AwaitDeliveries("q=live+in", 2)), "requester", "requester")
}
