package facts_test

import (
	"strconv"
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

func reviewerFor(l *lt.Ledger, name string, areas ...string) *lt.Actor {
	return l.Person(name, record.Grant{Role: access.Reviewer, Areas: areas})
}

func TestEachNamedAreaMustApprove(t *testing.T) {
	l, c := tested(t)
	l.SetProduction("approvals_from: [security, Legal]")
	asked := l.Reviewer.Approve(c.Request(production))
	want(t, "the message", asked.Want(unapproved).Reason(reason.ApprovalRequired).Message,
		"A reviewer for security and one for Legal must approve this release to production.")
	reviewerFor(l, "sam", "SECURITY").Approve(asked)
	want(t, "what is lacking", asked.Want(unapproved).Approvals.AreasLacking, "[Legal]")
	reviewerFor(l, "lee", "legal").Approve(asked).Want("admitted")
}

func TestAnAreasApprovalIsOneOfThoseRequired(t *testing.T) {
	l, c := tested(t, "risk: high")
	l.SetProduction("approvals: 2", "approvals_from: [security, legal]")
	asked := reviewerFor(l, "sam", "security", "legal").Approve(c.Request(production))
	want(t, "what is lacking", asked.Want(unapproved).Approvals.AreasLacking, "[]")
	l.Reviewer.Approve(asked).Want("admitted")
}

func TestAreasGoByRisk(t *testing.T) {
	type row struct{ risk, settings, lacking string }
	rows(t, map[string]row{
		"where no approval is asked": {"low", "approvals_from: [security]", "[security]"},
		"at the risk that names it":  {"high", "by_risk: {high: {approvals_from: [security]}}", "[security]"},
		"at a higher risk":           {"high", "by_risk: {standard: {approvals_from: [security]}}", "[security]"},
		"at a lower risk":            {"standard", "by_risk: {high: {approvals_from: [security]}}", "[]"},
	}, func(t *testing.T, r row) {
		l, c := tested(t, "risk: "+r.risk)
		l.SetProduction("approvals: 0", "unclaimed_risk: low", r.settings)
		e := c.Gate(production)
		want(t, "what is lacking", e.Approvals.AreasLacking, r.lacking)
		want(t, "whether it is held", e.Outcome == record.Held, strconv.FormatBool(r.lacking != "[]"))
	})
}

func TestAnApprovalIsAnAreasOnlyUnderAGrantThatLasts(t *testing.T) {
	rows(t, map[string]func(*lt.Ledger, *lt.Transition){
		"granted afterwards": func(l *lt.Ledger, asked *lt.Transition) {
			reviewer(l, "sam").Approve(asked)
			reviewerFor(l, "sam", "security")
		},
		"revoked, while another grant lasts": func(l *lt.Ledger, asked *lt.Transition) {
			reviewer(l, "sam")
			sam := reviewerFor(l, "sam", "security")
			sam.Approve(asked)
			sam.Revoke()
		},
		"as a requester": func(l *lt.Ledger, asked *lt.Transition) {
			l.Person("sam", record.Grant{Role: access.Requester, Areas: []string{"security"}})
			reviewer(l, "sam").Approve(asked)
		},
		"in another environment": func(l *lt.Ledger, asked *lt.Transition) {
			l.Person("sam", record.Grant{Role: access.Reviewer, Areas: []string{"security"}, Environments: []string{staging}})
			reviewer(l, "sam").Approve(asked)
		},
		"by an author": func(l *lt.Ledger, asked *lt.Transition) { reviewerFor(l, "owner", "security").Approve(asked) },
	}, func(t *testing.T, approve func(*lt.Ledger, *lt.Transition)) {
		l, c := tested(t)
		l.SetProduction("approvals: 2", "approvals_from: [security]")
		asked := c.Request(production)
		approve(l, asked)
		want(t, "what is lacking", l.Reviewer.Approve(asked).Want(unapproved).Approvals.AreasLacking, "[security]")
	})
}

func TestEachChangeNeedsItsAreas(t *testing.T) {
	m := newTeam(t)
	m.SetProduction("approvals_from: [security]")
	m.Merge("sam", "a.go")
	asked := reviewerFor(m.Ledger, "sam", "security").Approve(m.ask("dev", "b.go"))
	m.ann.Approve(asked).Want(unapproved)
	want(t, "what each change lacks", lists.Map(asked.Changes, gate.ChangeState.Lacking), "[1 0]")
	reviewerFor(m.Ledger, "sue", "security").Approve(asked).Want("admitted")
}

func TestAnApprovalAtTheForgeIsForTheAreasThatItsReviewerHad(t *testing.T) {
	for grantedFirst, outcome := range map[bool]string{true: "admitted", false: unapproved} {
		m := newOnForge(t, "approvals_from: [security]")
		if grantedFirst {
			reviewerFor(m.Ledger, "ann", "security")
		}
		m.Merge("dev", "a.go").Pull("dev-gh").Review("ann-gh", approved)
		m.Wait(time.Minute)
		reviewerFor(m.Ledger, "ann", "security")
		if e := m.release().Want(outcome); !grantedFirst {
			want(t, "it says why", strings.Contains(e.Reason(reason.ApprovalRequired).Message, "is a reviewer for security"), "true")
		}
	}
}

func TestAnAdmissionKeepsWhichApprovalsDidNotCount(t *testing.T) {
	type world struct {
		*lt.Ledger
		c     lt.Candidate
		asked *lt.Transition
		ada   *lt.Actor
	}
	type row struct {
		then func(world)
		// flaw is what the decision keeps, and shown what the records show of one under earlier rules.
		flaw, shown string
	}
	rows(t, map[string]row{
		"it counted":     {func(world) {}, "", ""},
		"an author's":    {func(w world) { w.c.WrittenBy("ada") }, "author", "author"},
		"another policy": {func(w world) { w.SetProduction("approvals: 2") }, "outdated", "outdated"},
		"a lost grant":   {func(w world) { w.ada.Revoke() }, "grant_ended", "grant_ended"},
		"a week":         {func(w world) { w.Wait(168 * time.Hour) }, "too_old", ""},
		"given twice":    {func(w world) { w.ada.Approve(w.asked) }, "repeated", ""},
	}, func(t *testing.T, r row) {
		l, c := tested(t, "risk: high")
		ada := reviewer(l, "ada")
		asked := ada.Approve(c.Request(production))
		first := l.Revision(c.Revision).Reviews[0]
		r.then(world{l, c, asked, ada})
		if reviewer(l, "bob").Approve(asked.Decide()).Outcome == record.Held {
			reviewer(l, "cat").Approve(asked)
		}
		asked.Want("admitted")
		l.Wait(time.Hour)
		c.WrittenBy("ada") // what happens later changes nothing
		want(t, "its flaw", l.Uncounted(first, asked.Decision), r.flaw)
		earlier := *asked.Decision
		earlier.Rules, earlier.Uncounted = 3, nil
		want(t, "its flaw under earlier rules", l.Uncounted(first, &earlier), r.shown)
	})
}
