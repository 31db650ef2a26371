package e2e

import (
	"path/filepath"
	"slices"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/action"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

func repeatedAction(s scene) api.Candidate {
	effects := ordinaryEffects()
	effects.Allow = append(effects.Allow, action.Permit{Operation: "write", Target: "https://shop.test/*"})
	c, run := s.releasedRun(effects)
	other, pay := s.agent.startRun(api.NewRun{Release: run.Release}).ok(), api.EffectSpec{Operation: "write", Target: "https://shop.test/pay"}
	respelled := api.EffectSpec{Operation: "write", Target: "https://shop.test/Pay/"}
	first, second := s.agent.askEffect(run, pay).is(record.EffectAllowed), s.agent.askEffect(other, respelled).is(record.EffectAllowed)
	s.agent.dispatchEffect(first).is(record.EffectDispatched)
	switch s.fault {
	case "unobserved":
		denied := s.agent.askEffect(other, pay).is(record.EffectDenied, reason.EffectUnderWay)
		wantText(s.t, "the reason", denied.Reasons[0].Message+denied.Reasons[0].Remedy, first.ID, "verifier or reviewer")
		s.agent.askEffect(run, writeList).is(record.EffectAllowed)
		s.reviewer.observeEffect(first, record.SeenFailed, "").ok()
		s.agent.askEffect(other, pay).is(record.EffectAllowed)
	case "at-dispatch":
		wantText(s.t, "the refusal", s.agent.dispatchEffect(second).refused(problem.Conflict).Detail, first.ID, "verifier or reviewer")
		s.agent.readEffect(second).is(record.EffectEnded, reason.EffectUnderWay)
	case "doubt-respelled":
		s.agent.observeEffect(first, record.SeenUncertain, "").ok()
		s.agent.askEffect(other, respelled).is(record.EffectDenied, reason.EffectInDoubt)
	default:
		s.agent.observeEffect(first, record.SeenConfirmed, "").ok()
		s.agent.dispatchEffect(second).is(record.EffectDispatched)
	}
	s.wantRunsConsistent()
	return c
}

// restoredApproval dispatches an approved effect after a backup. The twin only restarts.
func restoredApproval(s scene) api.Candidate {
	dir := newDataDir(s.t)
	own, file := startServer(s.t), filepath.Join(s.t.TempDir(), "a.backup")
	*s.project = *own.newProject(s.t)
	c, run := s.releasedRun(ordinaryEffects())
	s.setProduction("approvals: 2")
	second := s.member("second", access.Reviewer)
	approvedBy := func(target string, reviewers ...*caller) api.Effect {
		e := s.agent.askEffect(run, api.EffectSpec{Operation: "migrate", Target: target}).is(record.EffectHeld)
		for _, reviewer := range reviewers {
			reviewer.approve(get[api.Transition](reviewer, "/transitions/"+e.Transition).ok()).ok()
		}
		return s.agent.readEffect(e).ok()
	}
	approved, partly, unreviewed := approvedBy("db/orders", s.reviewer, second), approvedBy("db/users", s.reviewer), approvedBy("db/reports")
	allowed, sent := s.agent.askEffect(run, writeList).is(record.EffectAllowed), s.agent.sendEffect(run, api.NewEffect{EffectSpec: readList})
	wantList(s.t, "before the backup", []record.EffectStatus{approved.Status, partly.Status}, record.EffectAllowed, record.EffectHeld)
	if s.faulty() {
		noError(s.t, assentCommand("backup", file, "--data-dir", own.dataDir).Run())
		s.agent.dispatchEffect(approved).is(record.EffectDispatched)
		own.stop(s.t)
		said, err := assentCommand("restore", file, "--data-dir", dir).CombinedOutput()
		noError(s.t, err)
		wantText(s.t, "the restore", string(said), "ends every effect")
		own.flags[slices.Index(own.flags, own.dataDir)], own.dataDir = dir, dir
		own.restart(s.t)
		for _, e := range []api.Effect{approved, partly, unreviewed, allowed} {
			wantText(s.t, "why it ended", s.agent.readEffect(e).is(record.EffectEnded).Ended.Comment, "restored from a backup")
			s.agent.dispatchEffect(e).refused(problem.Conflict)
		}
		second.approve(get[api.Transition](second, "/transitions/"+partly.Transition).ok()).refused(problem.Conflict)
		approved = approvedBy("db/orders", s.reviewer, second)
	}
	own.restart(s.t)
	s.agent.readEffect(sent).is(record.EffectDispatched)
	s.agent.dispatchEffect(approved).is(record.EffectDispatched)
	return c
}
