package e2e

import (
	"fmt"
	"slices"
	"time"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/reason"
)

func concurrentEdit(s scene) api.Candidate {
	s.propose(orders, promising("totals"))
	wording := func(i int) string { return fmt.Sprintf("Totals are rounded to %d places.", i) }
	edits := atOnce(either(s, 1, 6), func(i int) reply[api.Contract] {
		return s.agent.propose(orders, 1, contractOf(testedBy("totals").saying(wording(i))))
	})

	winner := slices.IndexFunc(edits, reply[api.Contract].succeeded)
	wantTrue(s.t, "an edit wins", winner >= 0)
	for _, loser := range slices.Delete(edits, winner, winner+1) {
		loser.refused(problem.Stale)
	}
	latest := s.requester.contract(orders).ok()
	wantEqual(s.t, "the latest version", latest.Version, 2)
	wantText(s.t, "its document", string(latest.Document), wording(winner))

	s.requester.accept(latest).ok()
	c := s.passed(s.submit(orders), "totals")
	s.ship(c)
	return c
}

// Either side may win a round. The ledger says which did, and the approval's answer must agree.
func admissionRace(s scene) api.Candidate {
	s.agree(orders, promising("totals"))
	const rounds = 9
	var c api.Candidate
	for round := 1; round <= rounds; round++ {
		c = s.passed(s.submit(orders), "totals")
		asked := s.ci.request(c, production).held(reason.ApprovalRequired)
		before := len(s.history())

		var approval transitionReply
		var changed bool
		approve := func() { approval = s.reviewer.approve(asked) }
		change, kind := func() { changed = s.ci.upload(c, either(s, passing("totals"), failing("totals"))).succeeded() }, "evidence"
		if s.fault == "policy" {
			widened := policyWith(fmt.Sprintf("attributes: {credentials: wider-%d}", round))
			change, kind = func() { changed = s.admin.postPolicy(round, widened).succeeded() }, "policy"
		}
		if round < rounds {
			// The approval is the quicker call. A handicap that doubles moves it across the change.
			together(change, func() { time.Sleep(time.Millisecond << round / 4); approve() })
		} else { // so that the change wins at least once
			change()
			approve()
		}
		wantTrue(s.t, "the change was taken", changed)

		kinds := entryKinds(s.history()[before:])
		released := slices.Index(kinds, "release")
		s.t.Logf("round %d stored %v", round, kinds)
		if s.faulty() && (released < 0 || released > slices.Index(kinds, kind)) {
			approval.refused(problem.Stale)
			wantTrue(s.t, "nothing is released on the old facts", released < 0 && !s.isLive(c))
		} else {
			approval.admitted()
		}
	}
	return c
}

func repeatedPost(s scene) api.Candidate {
	s.agree(orders, promising("totals"))
	times, before := either(s, 1, 4), len(s.history())
	submission, report := api.NewCandidate{Revision: freshRevision(), Contracts: api.Names{orders}}, passing("totals")

	c := madeOnce(s, atOnce(times, func(int) reply[api.Candidate] { return s.agent.submit(submission) }),
		func(c api.Candidate) string { return c.ID })
	madeOnce(s, atOnce(times, func(int) reply[api.Evidence] { return s.ci.upload(c, report) }),
		func(e api.Evidence) string { return e.ID })
	asked := madeOnce(s, atOnce(times, func(int) reply[api.Transition] { return s.ci.request(c, production).reply }),
		func(t api.Transition) string { return t.ID })
	s.reviewer.approve(asked).admitted()
	for range times - 1 {
		wantEqual(s.t, "asking again", s.ci.request(c, production).admitted().ID, asked.ID)
	}

	records := slices.DeleteFunc(entryKinds(s.history()[before:]), func(kind string) bool {
		return !slices.Contains([]string{"candidate", "evidence", "transition", "decision", "release"}, kind)
	})
	wantItems(s.t, "the records", records, "candidate", "evidence", "transition", "decision", "decision", "release")
	return c
}

// madeOnce requires that all the replies name one record, and that only one of them made it.
func madeOnce[T any](s scene, replies []reply[T], id func(T) string) T {
	s.t.Helper()
	made := theOnly(s.t, slices.DeleteFunc(slices.Clone(replies), func(r reply[T]) bool { return r.status == 200 })).answers(201)
	for _, r := range replies {
		wantEqual(s.t, r.call, id(r.ok()), id(made))
	}
	return made
}
