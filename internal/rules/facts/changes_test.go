package facts_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	lt "assent/internal/audit/ledgertest"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

// team is a project whose first commit is released, with three more reviewers.
type team struct {
	*lt.Ledger
	ann, bob, cat *lt.Actor
}

func newTeam(t lt.T, lines ...string) team {
	t.Helper()
	l := lt.New(t)
	if len(lines) == 0 {
		lines = []string{totals}
	}
	l.Agree(orders, lines...)
	first := l.Merge("founder", "README.md", "@orders")
	c := first.Submit()
	l.CI.Report(c, first.Diff(ordersInputs(lines, "a")...))
	c.Passed("totals").Ship()
	return team{l, reviewer(l, "ann"), reviewer(l, "bob"), reviewer(l, "cat")}
}

func ordersInputs(lines []string, digest string) []string {
	if strings.Contains(lines[0], "depends_on") {
		return []string{"orders/totals=" + digest}
	}
	return nil
}

// ask merges a commit, builds it and asks for its release.
func (m team) ask(authors string, pathsAndClaims ...string) *lt.Transition {
	return m.Merge(authors, pathsAndClaims...).Build("totals", "docs").Request(production)
}

// lacking lists each change with how many approvals it lacks, like "c2:1 c3:0".
func lacking(t *lt.Transition) string {
	var all []string
	for _, c := range t.Changes {
		all = append(all, fmt.Sprintf("%s:%d", c.ID, c.Lacking()))
	}
	return strings.Join(all, " ")
}

func TestEachChangeNeedsAnApprovalFromSomeoneWhoDidNotWriteIt(t *testing.T) {
	m := newTeam(t)
	m.Merge("ann", "a.txt")
	m.Merge("bob", "b.txt")
	held := m.ask("ann bob", "c.txt")
	want(t, "at first", lacking(held), "c2:1 c3:1 c4:1")
	want(t, "after ann", lacking(m.ann.Approve(held)), "c2:1 c3:0 c4:1")
	want(t, "after bob", lacking(m.bob.Approve(held)), "c2:0 c3:0 c4:1")
	want(t, "what the reason names", held.Reason(reason.ApprovalRequired).Changes, "[c4]")
	m.cat.Approve(held).Want("admitted")
}

func TestWhoCountsAsHavingWrittenEveryChange(t *testing.T) {
	rows(t, map[string]struct {
		then func(team, lt.Candidate)
		left string
	}{
		"nobody here":                     {func(team, lt.Candidate) {}, "c2:1 c3:0"},
		"a change's author, listed again": {func(_ team, c lt.Candidate) { c.WrittenBy("ann") }, "c2:1 c3:0"},
		"an author under an alias that no change has": {func(m team, c lt.Candidate) {
			m.Person("ann", record.Grant{Role: "viewer", Aliases: []string{lt.Email("annie")}})
			c.WrittenBy("annie")
		}, "c2:1 c3:1"},
		"a struck author": {func(m team, c lt.Candidate) {
			m.Person("admin", record.Grant{Role: "admin"}).Add(&record.Strike{Revision: c.Revision, Author: lt.Email("ann")})
		}, "c2:0 c3:0"},
	}, func(t *testing.T, row struct {
		then func(team, lt.Candidate)
		left string
	}) {
		m := newTeam(t)
		m.Merge("ann", "a.txt")
		c := m.Merge("bob", "b.txt").Build("totals")
		row.then(m, c)
		want(t, "after ann's approval", lacking(m.ann.Approve(c.Request(production))), row.left)
	})
	t.Run("the owner of an agent that submits the revision", func(t *testing.T) {
		m := newTeam(t)
		owner := reviewer(m.Ledger, "owner")
		m.Merge("owner", "a.txt")
		c := m.Merge("bot", "b.txt").Build("totals").Resubmit(record.Submission{Authors: []string{m.Agent.Grant, lt.Email("owner")}})
		want(t, "after their approval", lacking(owner.Approve(c.Request(production))), "c2:1 c3:1")
	})
}

func TestTheReleaseIsOneChangeUnlessReportsThatCountAgreeOnItsChanges(t *testing.T) {
	other := func(change func(*lt.Change)) func(team, lt.Candidate, lt.Change) {
		return func(m team, c lt.Candidate, diff lt.Change) {
			m.CI.Report(c, diff)
			change(&diff)
			tester(m.Ledger).Report(c, diff)
		}
	}
	type row struct {
		report  func(team, lt.Candidate, lt.Change)
		changes string
	}
	rows(t, map[string]row{
		"a second report that lists none": {other(func(d *lt.Change) { d.Commits = nil }), "c2:1 c3:0"},
		"one with a path that none has":   {other(func(d *lt.Change) { d.Commits, d.Paths = nil, []string{"z.txt"} }), ""},
		"one that lists others":           {other(func(d *lt.Change) { d.Commits = d.Commits[1:]; d.Paths = []string{"b.txt"} }), ""},
		"one that knows of another author": {other(func(d *lt.Change) {
			d.Commits = []lt.Commit{d.Commits[0], {ID: "c3", Authors: []string{"ann"}, Paths: []string{"b.txt"}}}
		}), "c2:1 c3:1"},
		"only an agent's": {func(m team, c lt.Candidate, diff lt.Change) {
			m.Agent.Report(c, diff)
			m.CI.Report(c, lt.Change{Paths: diff.Paths})
		}, ""},
	}, func(t *testing.T, row row) {
		m := newTeam(t)
		m.Merge("ann", "a.txt")
		head := m.Merge("bob", "b.txt")
		c := head.Submit().Passed("totals")
		row.report(m, c, head.Diff())
		held := m.ann.Approve(c.Request(production))
		held.Want(unapproved)
		want(t, "after ann's approval", lacking(held), row.changes)
	})
}

func TestAnApprovalStaysWithItsChange(t *testing.T) {
	type row struct {
		then func(team, *lt.Transition)
		left string
	}
	rows(t, map[string]row{
		"in a release that contains it": {func(team, *lt.Transition) {}, "c2:1 c3:2"},
		"unless it was taken back":      {func(m team, older *lt.Transition) { m.cat.Retract(older) }, "c2:2 c3:2"},
		"or that release was rejected":  {func(m team, older *lt.Transition) { m.Reviewer.Reject(older) }, "c2:2 c3:2"},
		"or its grant has ended":        {func(m team, _ *lt.Transition) { m.cat.Revoke() }, "c2:2 c3:2"},
		"or it is too old":              {func(m team, _ *lt.Transition) { m.Wait(8 * 24 * time.Hour) }, "c2:2 c3:2"},
		"or the policy has changed":     {func(m team, _ *lt.Transition) { m.SetProduction("approvals: 2", "hold_ttl: 20d") }, "c2:2 c3:2"},
	}, func(t *testing.T, row row) {
		m := newTeam(t)
		m.SetProduction("approvals: 2")
		older := m.cat.Approve(m.ask("ann", "a.txt"))
		row.then(m, older)
		want(t, "the newer release", lacking(m.ask("bob", "b.txt")), row.left)
	})
	t.Run("and its reviewer counts once", func(t *testing.T) {
		m := newTeam(t)
		m.SetProduction("approvals: 2")
		m.cat.Approve(m.ask("ann", "a.txt"))
		want(t, "after a second approval", lacking(m.cat.Approve(m.ask("bob", "b.txt"))), "c2:1 c3:1")
	})
	t.Run("and the release names it", func(t *testing.T) {
		m := newTeam(t)
		m.SetProduction("approvals: 2")
		m.cat.Approve(m.ask("ann", "a.txt"))
		admitted := m.ann.Approve(m.Reviewer.Approve(m.ask("bob", "b.txt")))
		admitted.Want("admitted")
		var carried []string
		for _, a := range admitted.Release.CarriedApprovals {
			carried = append(carried, a.Name+" on "+a.Revision)
		}
		want(t, "the carried approvals", strings.Join(carried, ", "), "cat on c2")
	})
	t.Run("but not with other files under the same id", func(t *testing.T) {
		m := newTeam(t)
		m.SetProduction("approvals: 2")
		m.cat.Approve(m.ask("ann", "a.txt"))
		head := m.Merge("bob", "b.txt")
		diff := head.Diff()
		diff.Commits = []lt.Commit{{ID: "c2", Authors: []string{"ann"}, Paths: []string{"a.txt", "z.txt"}}, head}
		c := head.Submit().Passed("totals")
		m.CI.Report(c, diff)
		want(t, "the newer release", lacking(c.Request(production)), "c2:2 c3:2")
	})
	t.Run("and clears no reason of the newer release", func(t *testing.T) {
		m := newTeam(t)
		older := m.Merge("ann", workflow).Build("nothing").Request(production)
		m.cat.Approve(older)
		newer := m.ask("bob", "b.txt")
		want(t, "the newer release", lacking(newer), "c2:0 c3:1")
		m.ann.Approve(newer).Want("held control_plane_changed")
	})
}

func TestReleasingAnOlderChangeLeavesTheNewerWithWhatRemains(t *testing.T) {
	for _, askedLate := range []bool{false, true} {
		m := newTeam(t)
		first := m.Merge("ann", workflow)
		var older *lt.Transition
		if !askedLate {
			older = first.Build("totals").Request(production)
		}
		newer := m.ask("bob", "b.txt")
		if askedLate {
			older = first.Build("totals").Request(production)
		}
		m.ann.Approve(newer).Want("held approval_required control_plane_changed")
		m.cat.Approve(older).Want("admitted")
		newer.Decide().Want("admitted") // ann's approval covered bob's change
	}
}

func TestAFileThatALaterChangePutsBack(t *testing.T) {
	m := newTeam(t)
	m.SetProduction("approvals: 0")
	older := m.ask("ann", workflow)
	head := m.Merge("bob", workflow, "b.txt")
	diff := head.Diff()
	diff.Paths = []string{"b.txt"}
	m.SetProduction("approvals: 0", "after: staging") // which keeps the newer one held
	c := head.Submit().Passed("totals")
	m.CI.Report(c, diff)
	newer := c.Request(production)
	newer.Want("held prior_environment")
	m.SetProduction("approvals: 0")
	m.cat.Approve(older.Decide()).Want("admitted")
	newer.Decide().Want("held control_plane_changed") // it now differs from what is released
}

func TestClearingAReasonTakesSomeoneWhoDidNotCauseIt(t *testing.T) {
	t.Run("the control plane", func(t *testing.T) {
		m := newTeam(t)
		m.SetProduction("approvals: 0")
		m.Merge("ann", workflow)
		held := m.ask("bob", "b.txt")
		want(t, "its cause", held.Reason(reason.ControlPlaneChanged).Changes, "[c2]")
		m.ann.Approve(held).Want("held control_plane_changed")
		m.bob.Approve(held).Want("admitted")
	})
	t.Run("a waiver of what any change may have caused", func(t *testing.T) {
		m := newTeam(t)
		m.SetProduction("approvals: 0")
		m.Merge("ann", "a.txt")
		held := m.Merge("bob", "b.txt").Build("something else").Request(production)
		m.ann.Approve(held, reason.EvidenceMissing).Want("held evidence_missing")
		want(t, "what is left", held.Reason(reason.EvidenceMissing).Changes, "[c2]")
		m.bob.Approve(held, reason.EvidenceMissing).Want("admitted")
	})
	t.Run("setting a failure aside", func(t *testing.T) {
		m := newTeam(t)
		m.Merge("ann", "a.txt")
		c := m.Merge("bob", "b.txt").Build("totals")
		failure := m.CI.Upload(c, failing)
		m.ann.Classify(failure, record.EnvironmentDrift)
		c.Want(production, "held approval_required evidence_conflict")
		m.bob.Classify(failure, record.EnvironmentDrift)
		c.Want(production, unapproved)
	})
	t.Run("retaining evidence", func(t *testing.T) {
		m := newTeam(t)
		m.Merge("ann", "a.txt")
		c := m.Merge("bob", "b.txt").Build("totals")
		impact := c.Raise("orders/totals")
		m.ann.Assess(impact, record.Retain)
		c.Want(production, "held approval_required impact_unresolved")
		m.bob.Assess(impact, record.Retain)
		c.Want(production, unapproved)
	})
}

var docs = []string{lt.Tested("docs"), "risk: low", "scope: {write: ['docs/**']}"}

func TestAScopeBindsItsOwnChange(t *testing.T) {
	m := newTeam(t)
	m.Agree("docs", docs...)
	m.Merge("ann", "a.txt")
	m.ask("bob", "docs/b.md", "@docs").Want(unapproved)
	held := m.ask("cat", "docs/c.md", "c.txt", "@docs")
	violation := held.Want("held approval_required scope_violation").Reason(reason.ScopeViolation)
	want(t, "the violation", fmt.Sprint(violation.Paths, violation.Changes), "[c.txt] [c4]")
}

func TestAClaimOnTheRevisionBindsItsAuthorsChanges(t *testing.T) {
	m := newTeam(t)
	m.Agree("docs", docs...)
	m.Merge("ann", "a.txt")
	m.Merge("bob", "b.txt")
	c := m.Merge("bob", "docs/b.md").Submit().Claim("docs")
	m.CI.Report(c, m.Head().Diff())
	want(t, "what is outside", c.Passed("totals", "docs").Gate(production).Reason(reason.ScopeViolation).Paths, "[b.txt]")
}

func TestEachChangeHasItsOwnRisk(t *testing.T) {
	risky := []string{lt.Tested("totals", "depends_on: ['orders/**']"), "risk: low"}
	type row struct {
		commits [][]string
		inputs  string
		risks   string
	}
	rows(t, map[string]row{
		"only the one that touches a standing contract has its risk": {[][]string{{"docs/a.md", "@docs"}, {"orders/a.go", "@wording"}}, "b", "low high"},
		"all have it if no change explains its new inputs":           {[][]string{{"docs/a.md", "@docs"}, {"docs/b.md", "@docs"}}, "b", "high high"},
		"a scope accounts for every change that keeps to it":         {[][]string{{"docs/a.md", "@docs"}, {"docs/b.md", "@docs"}}, "a", "low low"},
		"a claim without one is new once":                            {[][]string{{"a.txt", "@wording"}, {"b.txt", "@wording"}}, "a", "low standard"},
		"and takes the scope off its change":                         {[][]string{{"docs/a.md", "@docs", "@wording"}, {"b.txt", "@docs", "@wording"}}, "a", "low standard"},
		"a colleague's change is unclaimed":                          {[][]string{{"a.txt"}, {"docs/a.md", "@docs"}}, "a", "standard low"},
		"a new contract bears on what follows it":                    {[][]string{{"a.txt"}, {"b.txt", "@billing"}, {"c.txt"}}, "a", "standard high high"},
	}, func(t *testing.T, row row) {
		m := newTeam(t, risky...)
		m.Agree(orders, risky[0], "risk: high")
		raised := m.Merge("ann", "README.md", "@orders")
		c := raised.Submit()
		m.CI.Report(c, raised.Diff("orders/totals=a"))
		m.bob.Approve(m.cat.Approve(c.Passed("totals").Request(production))).Want("admitted")
		m.Agree("docs", docs...)
		m.Agree("wording", lt.Tested("docs"), "risk: low")
		m.Agree("billing", lt.Tested("docs"), "risk: high")
		for _, commit := range row.commits {
			m.Merge("ann", commit...)
		}
		c = m.Head().Submit()
		m.CI.Report(c, m.Head().Diff("orders/totals="+row.inputs))
		var risks []string
		for _, change := range c.Passed("totals", "docs").Gate(production).Changes {
			risks = append(risks, string(change.Risk))
		}
		want(t, "the risks", strings.Join(risks, " "), row.risks)
	})
}

func TestAFirstReleaseIsAtLeastUnclaimed(t *testing.T) {
	l := lt.New(t)
	l.Agree(orders, totals, "risk: low")
	e := l.Merge("ann", "a.txt", "@orders").Build("totals").Want(production, unapproved)
	want(t, "its changes", len(e.Changes), "0")
}

func TestAnEarlierAuthorCannotApproveTheirChangeInAFirstRelease(t *testing.T) {
	l := lt.New(t)
	l.Agree(orders, totals, "risk: low")
	ann, bob := reviewer(l, "ann"), reviewer(l, "bob")
	first, second := l.Merge("ann", "a.txt"), l.Merge("bob", "b.txt", "@orders")
	c := second.Build("totals") // whose report lists only the newest, as one against staging's release would
	l.CI.Report(c, lt.Change{Paths: []string{"a.txt", "b.txt"}, Commits: []lt.Commit{first, second}})
	held := c.Request(production)
	want(t, "what lacks approval, though the risk is low", lacking(held), "c1:1 c2:0")
	ann.Approve(held).Want(unapproved)
	bob.Approve(held).Want("admitted")
}

func TestAServiceIsReleasedOnItsOwnFiles(t *testing.T) {
	type row struct {
		paths []string
		left  string
	}
	rows(t, map[string]row{
		"another service's":        {[]string{"web/a.js", "web/AGENTS.md"}, "c3:1"},
		"a file that none names":   {[]string{"lib/a.go"}, "c2:1 c3:1"},
		"some of each":             {[]string{"web/a.js", "api/a.go"}, "c2:1 c3:1"},
		"a file that both name":    {[]string{"proto/a.proto"}, "c2:1 c3:1"},
		"its own, in another case": {[]string{"web/Shared/a.go"}, "c2:1 c3:1"},
	}, func(t *testing.T, row row) {
		m := newTeam(t)
		m.SetPolicy("environments:\n  production: {paths: [api/**, proto/**, web/shared/**]}\n  web: {paths: [web/**, proto/**]}")
		m.Merge("ann", row.paths...)
		held := m.ask("bob", "api/b.go")
		held.Want(unapproved)
		want(t, "the changes", lacking(held), row.left)
	})
	t.Run("with none of its own it needs no approval", func(t *testing.T) {
		m := newTeam(t)
		m.SetPolicy("environments:\n  production: {paths: [api/**]}\n  web: {paths: [web/**]}")
		m.ask("ann", "web/a.js").Want("admitted")
	})
}

func TestTheReasonCountsTheChangesThatItDoesNotName(t *testing.T) {
	m := newTeam(t)
	for _, path := range []string{"a.txt", "b.txt", "c.txt", "d.txt"} {
		m.Merge("ann", path)
	}
	want(t, "the reason", m.ask("bob", "e.txt").Reason(reason.ApprovalRequired).Message,
		"Of the 5 changes in this release to production, 5 must still be approved: “c2”, “c3”, “c4” and 2 more.")
}

func TestAnAuthorWhomOnlyAReportNamesCannotSetAFailureAside(t *testing.T) {
	m := newTeam(t)
	m.Merge("ann", "a.txt")
	head := m.Merge("bob", "b.txt")
	c := m.SubmitAs(head.ID, nil).WrittenBy("bob").Passed("totals")
	m.CI.Report(c, head.Diff())
	failure := m.CI.Upload(c, failing)
	m.ann.Classify(failure, record.EnvironmentDrift)
	c.Want(production, "held approval_required evidence_conflict")
	m.bob.Classify(failure, record.EnvironmentDrift)
	c.Want(production, unapproved)
}
