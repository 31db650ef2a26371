package e2e

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/record"
)

func TestMail(t *testing.T) {
	t.Parallel()
	box := startMailbox(t)
	s := startServer(t, box.flags(allowLoopback)...)
	for name, test := range map[string]func(*testing.T, *project, *mailbox){
		"goes once to each who can act":  mailGoesToWhoeverCanAct,
		"is dropped when not needed":     mailIsDroppedWhenNotNeeded,
		"can be muted from its own link": mailCanBeMuted,
		"tells a token's owner of doubt": mailTellsOfDoubt,
		"asks for a person's word":       mailAsksForAPersonsWord,
		"tells of broken glass":          mailTellsOfBrokenGlass,
		"tells of a held effect":         mailTellsOfAHeldEffect,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, s.newProject(t), box)
		})
	}
}

func recipients(log []api.Delivery) []string {
	return pluck(log, func(d api.Delivery) string { return strings.Split(d.To, "@")[0] })
}

func mailGoesToWhoeverCanAct(t *testing.T, p *project, box *mailbox) {
	p.admin.grant(api.NewGrant{Role: access.Requester, Claims: map[string]string{"groups": p.key}}).ok()
	for _, name := range []string{"grouped", "unverified", "left", "longago"} {
		claims := p.claims(name)
		claims.Extra, claims.EmailVerified = map[string]any{"groups": p.key}, name != "unverified"
		p.personWith(claims).signIn()
	}
	p.person("left").signIn()
	_, err := p.server.sql(t).Exec(t.Context(), "UPDATE known_people SET seen_at = now() - interval '31 days' WHERE identity ->> 'email' = $1", p.email("longago"))
	noError(t, err)
	p.revoke(p.member("former", access.Requester))
	p.member("unknown", access.Requester)
	p.member("requester", access.Viewer)

	question := questionBy(p, p.agent)
	got := box.await(t, p.email("requester"), 1)[0]
	link := p.path("questions", question.ID)
	wantEqual(t, "the subject", got.subject, "[Project "+p.key+"] "+question.Text)
	wantText(t, "the body", got.body, p.server.url+link)
	wantItems(t, "who was sent it", recipients(p.awaitDeliveries("status=sent", 2)), "requester", "grouped")
	wantText(t, "why one failed", p.awaitDeliveries("status=failed", 1)[0].Outcome, "No such user")

	entries := len(p.ledger())
	p.requester.signIn().open(link).answers(http.StatusOK)
	wantEqual(t, "the ledger after following the link", len(p.ledger()), entries)

	// A later plan tells a newcomer, and nobody again.
	p.member("newcomer", access.Requester)
	box.await(t, p.email("newcomer"), 1)
	wantItems(t, "the whole log", recipients(p.awaitDeliveries("", 4)), "requester", "grouped", "unknown", "newcomer")
	wantItems(t, "a requester's own log", recipients(listOf[api.Delivery](p.requester, "/notifications/deliveries")), "requester")
	wantEqual(t, "a machine's log", len(listOf[api.Delivery](p.agent, "/notifications/deliveries")), 0)
	wantItems(t, "a search", recipients(p.awaitDeliveries("q=GROUPED+email", 1)), "grouped")
	first := get[api.List[api.Delivery]](p.admin, "/notifications/deliveries?limit=3").ok()
	p.awaitDeliveries("cursor="+*first.Next, 1)
}

func mailIsDroppedWhenNotNeeded(t *testing.T, p *project, box *mailbox) {
	leaver := p.member("leaver", access.Requester)
	box.busy.Store(p.email("requester"), true)
	box.busy.Store(p.email("leaver"), true)
	question := questionBy(p, p.agent)
	p.awaitDeliveries("q=later", 2)
	p.revoke(leaver)
	p.agent.withdrawQuestion(question).ok()
	box.busy.Clear()

	p.awaitDeliveries("status=skipped", 2)
	wantItems(t, "who had left", recipients(p.awaitDeliveries("q=role", 1)), "leaver")
	wantItems(t, "for whom it was dealt with", recipients(p.awaitDeliveries("q=dealt", 1)), "requester")
	wantText(t, "what is now theirs to do", box.await(t, p.email("requester"), 1)[0].body, "accept or decline")
	wantEqual(t, "the leaver's mail", len(box.to(p.email("leaver"))), 0)
}

func mailCanBeMuted(t *testing.T, p *project, box *mailbox) {
	p.member("other", access.Requester)
	questionBy(p, p.agent)
	link, err := url.Parse(strings.Trim(box.await(t, p.email("requester"), 1)[0].header.Get("List-Unsubscribe"), "<>"))
	noError(t, err)
	page := p.requester.signIn().open(link.Path)
	wantTrue(t, "the link alone mutes nothing", !get[api.Notifications](p.requester, "/notifications").ok().Muted)
	page = page.form("/mute").submit().follow()
	wantText(t, "the page", page.text(), "You have muted this project")

	p.agent.ask(orders, api.NewQuestion{Text: "Is tax included?", Options: yesOrNo().Options}).ok()
	box.await(t, p.email("other"), 2)
	p.awaitDeliveries("q=requester@", 1)
	page.form("/mute").submit().follow()
	wantText(t, "what they had missed", box.await(t, p.email("requester"), 2)[1].subject, "Is tax included?")
}

func mailTellsOfDoubt(t *testing.T, p *project, box *mailbox) {
	p.member("owner", access.Viewer)
	post[api.Question](p.requester, "/questions/"+questionBy(p, p.agent).ID+"/unsure", api.Comment{}).ok()
	wantText(t, "the owner's mail", box.await(t, p.email("owner"), 1)[0].body, "Requester is not sure")
}

func mailTellsOfBrokenGlass(t *testing.T, p *project, box *mailbox) {
	r := startReceiver(t, http.StatusOK)
	channel, deployer := p.addChannel(record.Webhook, r), p.member("deployer", access.Deployer)
	p.memberWith("elsewhere", api.NewGrant{Role: access.Reviewer, Environments: api.Names{staging}})
	deployer.override(untestedHold(p)).hasStatus(record.Admitted)
	told := []string{"reviewer", "elsewhere", "admin", "operator", channel.Name}
	wantItems(t, "who is told", recipients(p.awaitDeliveries("q=glass&status=sent", len(told))), told...)
	admins := box.await(t, p.email("admin"), 1)[0]
	wantText(t, "the admin's mail", admins.subject+admins.body, "Deployer broke the glass", p.path("residuals"))
	wantText(t, "the webhooks", strings.Join(pluck(r.all(), func(h hook) string { return h.message(t, channel.Secret).Type }), " "), "release.overridden")

	// The follow-up in the reviewers' inboxes is the same news.
	p.member("late", access.Reviewer)
	wantItems(t, "who is told in the end", recipients(p.awaitDeliveries("q=glass", len(told)+1)), append(told, "late")...)
}

func TestTwoServersSendOneMailAndOneReminder(t *testing.T) {
	t.Parallel()
	box := startMailbox(t)
	first := startServer(t, box.flags("--remind-after", "1s")...)
	startServer(t, box.flags("--remind-after", "1s", "--database-url", first.databaseURL(), "--base-url", first.url)...)
	p := first.newProject(t)
	question := questionBy(p, p.agent)
	letters := box.await(t, p.email("requester"), 2)
	wantList(t, "the subjects", pluck(letters, func(l letter) string { return strings.TrimPrefix(l.subject, "[Project "+p.key+"] ") }),
		question.Text, "Still waiting: "+question.Text)

	p.member("newcomer", access.Requester)
	box.await(t, p.email("newcomer"), 1)
	p.awaitDeliveries("q=requester@", 2)
	box.await(t, p.email("requester"), 2)
}
