package facts_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	lt "assent/internal/audit/ledgertest"
	"assent/internal/base/lists"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

const approved, changesRequested = record.ForgeApproved, record.ForgeChangesRequested

// onForge is a connected team, in which Ann and Bob have accounts, and Cat has none.
type onForge struct {
	team
	annsLink   *lt.Actor
	disconnect func()
}

func newOnForge(t *testing.T, settings ...string) onForge {
	t.Helper()
	m := onForge{team: newTeam(t)}
	m.disconnect = m.Connect()
	m.annsLink = m.Linked("ann", "ann-gh")
	m.Linked("bob", "bob-gh")
	if len(settings) > 0 {
		m.SetProduction(settings...)
	}
	return m
}

// release asks for the release of the main branch, once the forge has answered.
func (m onForge) release() *lt.Transition {
	return m.Head().Build("totals").Answered().Request(production)
}

func flaws(t *lt.Transition) string {
	return fmt.Sprint(lists.Map(t.Changes[0].PullRequest.Reviews, func(r gate.PullReview) gate.ReviewFlaw { return r.Flaw }))
}

func annPushed(before, after string) []record.Push {
	return []record.Push{{By: lt.Account("ann-gh"), Before: before, After: after}}
}

func TestAnApprovalAtTheForgeCountsOnlyForWhatWasMerged(t *testing.T) {
	t.Parallel()
	type row struct {
		alter func(onForge, *lt.Pull, *record.ForgeReview)
		flaw  gate.ReviewFlaw
	}
	rows(t, map[string]row{
		"as it was approved": {func(onForge, *lt.Pull, *record.ForgeReview) {}, ""},
		"a year later":       {func(m onForge, _ *lt.Pull, _ *record.ForgeReview) { m.Wait(365 * 24 * time.Hour) }, ""},
		"under a new policy": {func(m onForge, _ *lt.Pull, _ *record.ForgeReview) { m.SetProduction("hold_ttl: 3d") }, ""},
		"after a new login":  {func(_ onForge, _ *lt.Pull, r *record.ForgeReview) { r.By.Login = "anne" }, ""},
		"updated by its reviewer": {func(_ onForge, p *lt.Pull, r *record.ForgeReview) {
			r.Commit, p.Shown.Trees["before"], p.Said.Pushes = "before", p.Shown.Tree, annPushed("before", p.Said.Head)
		}, ""},
		"updated by its reviewer, and then worked on": {func(_ onForge, p *lt.Pull, _ *record.ForgeReview) {
			p.Shown.Trees["first"], p.Shown.Trees["updated"], p.Said.Pushes = "early", "early", annPushed("first", "updated")
		}, ""},
		"stacked on what has been merged": {func(_ onForge, p *lt.Pull, r *record.ForgeReview) {
			r.Forks, p.Shown.Has = []string{"below"}, []string{"base", "below"}
		}, ""},

		"before a later commit": {func(_ onForge, p *lt.Pull, r *record.ForgeReview) {
			r.Commit, p.Shown.Trees["before"] = "before", "another"
		}, gate.ReviewOutdated},
		"before a conflict":         {func(_ onForge, _ *lt.Pull, r *record.ForgeReview) { r.Commit = "conflicting" }, gate.ReviewOutdated},
		"merged with more":          {func(_ onForge, p *lt.Pull, _ *record.ForgeReview) { p.Shown.Tree = "more" }, gate.ReviewOutdated},
		"stacked on what was not":   {func(_ onForge, _ *lt.Pull, r *record.ForgeReview) { r.Forks = []string{"below"} }, gate.ReviewLeftOut},
		"for another target":        {func(_ onForge, _ *lt.Pull, r *record.ForgeReview) { r.OtherTarget = true }, gate.ReviewLeftOut},
		"on a base that main lost":  {func(_ onForge, p *lt.Pull, _ *record.ForgeReview) { p.Shown.Has = nil }, gate.ReviewLeftOut},
		"of no commit":              {func(_ onForge, _ *lt.Pull, r *record.ForgeReview) { r.Commit = "" }, gate.ReviewNoCommit},
		"not compared":              {func(_ onForge, p *lt.Pull, _ *record.ForgeReview) { p.Shown = record.Merge{} }, gate.ReviewUnproven},
		"while the forge is down":   {func(_ onForge, p *lt.Pull, _ *record.ForgeReview) { p.Said.Unconfirmed = true }, gate.ReviewUnconfirmed},
		"dismissed":                 {func(_ onForge, _ *lt.Pull, r *record.ForgeReview) { r.Verdict = record.ForgeDismissed }, gate.ReviewDismissed},
		"by a bot":                  {func(_ onForge, _ *lt.Pull, r *record.ForgeReview) { r.By.Bot = true }, gate.ReviewByBot},
		"by whoever took her login": {func(_ onForge, _ *lt.Pull, r *record.ForgeReview) { r.By.ID++ }, gate.ReviewUnlinked},
		"by a reviewer for staging": {func(m onForge, _ *lt.Pull, r *record.ForgeReview) {
			m.Linked("dan", "dan-gh", staging)
			r.By = lt.Account("dan-gh")
		}, gate.ReviewUnlinked},
		"by someone who became a reviewer later": {func(m onForge, _ *lt.Pull, r *record.ForgeReview) {
			m.Wait(time.Minute)
			m.Linked("dan", "dan-gh")
			r.By = lt.Account("dan-gh")
		}, gate.ReviewTooEarly},
		"by a reviewer who was linked later": {func(m onForge, _ *lt.Pull, r *record.ForgeReview) {
			m.Wait(time.Minute)
			m.Linked("cat", "cat-gh")
			r.By = lt.Account("cat-gh")
		}, ""},
		"by someone who has left": {func(m onForge, _ *lt.Pull, _ *record.ForgeReview) { m.annsLink.Revoke() }, gate.ReviewGrantEnded},
	}, func(t *testing.T, r row) {
		m := newOnForge(t)
		pull := m.Merge("dev", "a.go").Pull("dev-gh")
		r.alter(m, pull, pull.Review("ann-gh", approved))
		asked := m.release()
		want(t, "its flaw", flaws(asked), "["+string(r.flaw)+"]")
		if r.flaw == "" {
			asked.Want("admitted")
			return
		}
		why := asked.Want(unapproved).Reason(reason.ApprovalRequired).Message
		want(t, why, strings.Contains(why, "does not count, because") || asked.Changes[0].Unanswered, "true")
		m.cat.Approve(asked).Want("admitted")
	})
}

func TestAWriterApprovesNeitherAtTheForgeNorInAssent(t *testing.T) {
	t.Parallel()
	ann := lt.Account("ann-gh")
	rows(t, map[string]func(*lt.Pull){
		"opened it":      func(p *lt.Pull) { p.Said.Authors[0] = ann },
		"wrote a commit": func(p *lt.Pull) { p.Said.Authors = append(p.Said.Authors, ann) },
		"pushed a commit": func(p *lt.Pull) {
			p.Said.Pushes, p.Shown.Trees["before"] = annPushed("before", p.Said.Head), "another"
		},
		"pushed over a clash": func(p *lt.Pull) { p.Said.Pushes = annPushed("conflicting", "also conflicting") },
		"owns its agent":      func(p *lt.Pull) { p.Said.Names = []string{lt.Email("ann")} },
		"is its co-author":    func(p *lt.Pull) { p.Shown.Authors = []string{lt.Email("ann")} },
		"by a noreply address": func(p *lt.Pull) {
			p.Shown.Authors = []string{fmt.Sprintf("%d+ann-gh@users.noreply.forge.example.test", ann.ID)}
		},
	}, func(t *testing.T, write func(*lt.Pull)) {
		m := newOnForge(t)
		pull := m.Merge("dev", "a.go").Pull("dev-gh")
		pull.Review("ann-gh", approved)
		write(pull)
		asked := m.release()
		want(t, "its flaw", flaws(asked), "[writer]")
		m.ann.Approve(asked).Want(unapproved)
		m.bob.Approve(asked).Want("admitted")
	})
}

func TestAPersonCountsOnceWhereverTheyApproved(t *testing.T) {
	t.Parallel()
	m := newOnForge(t, "approvals: 2")
	m.Linked("ann", "ann-second")
	pull := m.Merge("dev", "a.go").Pull("dev-gh")
	pull.Review("ann-gh", approved)
	pull.Review("ann-second", approved)
	asked := m.release()
	want(t, "with her two accounts", lacking(asked), "c2:1")
	want(t, "with her approval in Assent too", lacking(m.ann.Approve(asked)), "c2:1")
	m.cat.Approve(asked).Want("admitted")
}

func TestAnApprovalAtTheForgeCoversOnlyItsOwnChange(t *testing.T) {
	t.Parallel()
	m := newOnForge(t)
	m.Merge("dev", "a.go").Pull("dev-gh").Review("ann-gh", approved)
	m.Merge("dev", "b.go")
	m.Merge("dev", "c.go").Pull("dev-gh")
	asked := m.release()
	want(t, "what lacks approval", lacking(asked), "c2:0 c3:1 c4:1")
	want(t, "why", lists.Map(asked.Changes[1:], gate.ChangeState.WhyNotByForge), "[It came in with no pull request. Nobody approved its pull request, #2.]")
}

func TestAPullRequestThatWasRebasedInIsOneChange(t *testing.T) {
	t.Parallel()
	m := newOnForge(t)
	m.Merge("dev", "direct.go")
	first := m.Merge("dev", "a.go")
	m.Merge("bob", "b.go")
	pull := m.Merge("dev", "c.go").Pull("dev-gh")
	pull.Shown.First = first.ID
	pull.Review("bob-gh", approved)
	pull.Review("ann-gh", approved)
	asked := m.release()
	want(t, "what lacks approval", lacking(asked), "c2:1 c5:0")
	want(t, "the change", fmt.Sprint(asked.Changes[1].Subject, asked.Changes[1].Authors, len(asked.Changes[1].Approvals)), "Pull c5[bob@example.test dev@example.test] 1")
}

func TestOnlyATrustedReportShowsWhatWasMerged(t *testing.T) {
	t.Parallel()
	m := newOnForge(t)
	pull := m.Merge("dev", "a.go").Pull("dev-gh")
	pull.Review("ann-gh", approved).Commit = "before"
	c := m.Head().Build("totals").Answered()
	pull.Shown.Trees = map[string]string{"before": pull.Shown.Tree}
	m.Verifier(access.SelfReported).Report(c, m.Head().Diff())
	c.Want(production, unapproved)
}

func TestTrustedReportsOfAMergeAddUp(t *testing.T) {
	t.Parallel()
	type row struct {
		first func(*lt.Pull)
		flaw  gate.ReviewFlaw
	}
	rows(t, map[string]row{
		"the first lacked the head":    {func(p *lt.Pull) { p.Shown.Trees = nil }, ""},
		"the first named a writer":     {func(p *lt.Pull) { p.Shown.Authors = []string{lt.Email("ann")} }, gate.ReviewByWriter},
		"they differ on the head":      {func(p *lt.Pull) { p.Shown.Trees = map[string]string{p.Said.Head: "another"} }, gate.ReviewOutdated},
		"they differ on what is there": {func(p *lt.Pull) { p.Shown.Tree = "more" }, gate.ReviewOutdated},
	}, func(t *testing.T, r row) {
		m := newOnForge(t)
		pull := m.Merge("dev", "a.go").Pull("dev-gh")
		pull.Review("ann-gh", approved)
		sound := pull.Shown
		r.first(pull)
		m.Head().Build("totals")
		pull.Shown = sound
		want(t, "its flaw", flaws(m.release()), "["+string(r.flaw)+"]")
	})
}

func TestAReviewerWhoIsNamedBySubjectIsKnownByAllTheirAliases(t *testing.T) {
	t.Parallel()
	bySubject := func(m onForge, account *record.LinkedAccount, aliases ...string) {
		m.cat.Add(&record.Grant{
			Role: access.Reviewer, Issuer: access.BuiltinIssuer, Claims: map[string]string{"sub": "ann"}, Aliases: aliases, ForgeAccount: account,
		})
	}
	second := &record.LinkedAccount{ForgeAccount: lt.Account("ann-second"), Forge: lt.ForgeURL}

	m := newOnForge(t)
	bySubject(m, second, "ann@work.test")
	bySubject(m, nil, "ann@home.test")
	pull := m.Merge("dev", "a.go").Pull("dev-gh")
	pull.Review("ann-second", approved)
	pull.Said.Names = []string{"ann@home.test"}
	want(t, "as her agent's owner", flaws(m.release()), "[writer]")

	m = newOnForge(t, "approvals: 2")
	bySubject(m, second, lt.Email("ann"))
	pull = m.Merge("dev", "a.go").Pull("dev-gh")
	pull.Review("ann-second", approved)
	pull.Review("ann-gh", approved)
	want(t, "with her two accounts", lacking(m.release()), "c2:1")
}

func TestARequestForChangesHoldsUntilOneApprovalSawIt(t *testing.T) {
	t.Parallel()
	m := newOnForge(t)
	pull := m.Merge("dev", "a.go").Pull("dev-gh")
	pull.Review("stranger", changesRequested)
	pull.Review("ann-gh", approved)
	m.Head().Build("totals").Answered().Want(production, "admitted")

	pull.Review("bob-gh", changesRequested).Comment = "It leaks."
	m.Linked("bob", "bob-gh").Revoke()
	asked := m.release()
	want(t, "the reason", asked.Want("held refused_before").Reason(reason.RefusedBefore).Message,
		"bob-gh requested changes to pull request #1, “Pull c2”, and it was merged all the same: “It leaks.”")
	m.cat.Approve(asked).Want("admitted")
	m.Merge("dev", "b.go").Pull("dev-gh").Review("ann-gh", approved)
	m.release().Want("admitted")
}

func TestARequestForChangesHoldsAFirstRelease(t *testing.T) {
	t.Parallel()
	l := lt.New(t)
	l.Connect()
	l.Linked("ann", "ann-gh")
	l.Linked("bob", "bob-gh")
	l.Agree(orders, totals)
	pull := l.Merge("dev", "a.go", "@orders").Pull("dev-gh")
	pull.Review("ann-gh", approved)
	pull.Review("bob-gh", changesRequested)
	l.Head().Build("totals").Answered().Want(production, "held approval_required refused_before")
}

func TestAForgeThatHasNotAnsweredAdmitsNothing(t *testing.T) {
	t.Parallel()
	m := newOnForge(t, "approvals: 0", "by_risk: {}")
	m.Merge("dev", "a.go").Pull("dev-gh")
	c := m.Head().Build("totals")
	c.Want(production, unapproved)
	c.Answered().Want(production, "admitted")

	m.Merge("dev", "b.go")
	m.cat.Approve(m.Head().Build("totals").Request(production)).Want("admitted")

	c = m.Merge("dev", "c.go").Build("totals")
	c.Want(production, unapproved)
	m.disconnect()
	c.Want(production, "admitted")
}

func TestAReleaseThatIsASingleChangeWaitsForTheForge(t *testing.T) {
	t.Parallel()
	l := lt.New(t)
	l.Connect()
	l.Linked("ann", "ann-gh")
	l.SetProduction("approvals: 0", "by_risk: {}")
	l.Agree(orders, totals)
	l.Merge("dev", "a.go", "@orders").Pull("dev-gh")
	c := l.Head().Build("totals")
	held := c.Want(production, unapproved).Reason(reason.ApprovalRequired)
	want(t, held.Message, strings.Contains(held.Message, "The forge has not said"), "true")
	c.Answered().Want(production, "admitted")
}

// A job that ran while the forge was down has not claimed what the pull request claimed.
func TestAForgeThatIsBackAdmitsNothingUntilAJobHasHeardIt(t *testing.T) {
	t.Parallel()
	m := newOnForge(t, "approvals: 0", "by_risk: {}")
	merged := m.Merge("dev", "a.go")
	c := m.Head().Build("totals")
	merged.Pull("dev-gh")
	held := c.Answered().Want(production, unapproved).Reason(reason.ApprovalRequired)
	want(t, held.Message, strings.Contains(held.Message, "Running assent gate again"), "true")
	m.release().Want("admitted")
}

func TestAForgeThatHasNotAnsweredHoldsAlsoWhereNobodyIsLinked(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	m.Connect()
	m.SetProduction("approvals: 0", "by_risk: {}")
	c := m.Merge("dev", "a.go").Build("totals")
	c.Want(production, unapproved) // its pull request may have claimed a contract
	c.Answered().Want(production, "admitted")
}

func TestAReleaseKeepsTheReviewsThatItRestedOn(t *testing.T) {
	t.Parallel()
	m := newOnForge(t)
	pull := m.Merge("dev", "a.go").Pull("dev-gh")
	pull.Review("ann-gh", approved)
	asked := m.release()
	asked.Want("admitted")
	pull.Said.Unconfirmed = true
	m.Candidate(m.Head().ID).Answered().Want(production, "admitted")
}

func TestAnApprovalAtTheForgeClearsOnlyWhatTheCommentShowed(t *testing.T) {
	t.Parallel()
	shown := func(paths ...string) []record.Look {
		return []record.Look{{ID: "of the branch", Code: reason.ControlPlaneChanged, Paths: paths}}
	}
	type row struct {
		first, second []record.Look
		want          string
	}
	const unseen = "held control_plane_changed"
	rows(t, map[string]row{
		"each was shown its files": {shown(workflow, "AGENTS.md"), shown(workflow), "admitted"},
		"one was shown too few":    {shown(workflow), shown(workflow), unseen},
		"one was shown nothing":    {shown(workflow, "AGENTS.md"), nil, unseen},
	}, func(t *testing.T, r row) {
		m := newOnForge(t)
		m.Merge("dev", workflow, "AGENTS.md").Pull("dev-gh").Review("ann-gh", approved).Saw = r.first
		m.Merge("dev", workflow).Pull("dev-gh").Review("ann-gh", approved).Saw = r.second
		m.release().Want(r.want)
	})
}

func TestAnApprovalAtTheForgeClearsAFailureThatItSawAndWaivesNothing(t *testing.T) {
	t.Parallel()
	m := newOnForge(t)
	review := m.Merge("dev", "a.go").Pull("dev-gh").Review("ann-gh", approved)
	c := m.Head().Build("FAIL stray").Answered()
	for _, r := range c.Want(production, "held evidence_missing failures_unmatched").Reasons {
		review.Saw = append(review.Saw, record.Look{ID: r.ID, Code: r.Code})
	}
	c.Answered().Want(production, "held evidence_missing")
}

func TestARequestForChangesToAStackedPullRequestHolds(t *testing.T) {
	t.Parallel()
	for approver, outcome := range map[string]string{"ann-gh": "held refused_before", "bob-gh": "admitted"} {
		m := newOnForge(t)
		pull := m.Merge("dev", "a.go").Pull("dev-gh")
		request := record.ForgeReview{ID: "1", By: lt.Account("bob-gh"), Verdict: changesRequested, At: m.Now}
		pull.Said.Stacked = []record.StackedPull{{Number: 9, Title: "Upper", Requests: []record.ForgeReview{request}}}
		pull.Review(approver, approved).At = m.Now.Add(1)
		m.release().Want(outcome)
	}
}
