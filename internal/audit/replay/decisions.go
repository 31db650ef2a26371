package replay

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"assent/internal/base/digest"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/rules/gate"
)

func (r *Replay) stillHeld(transition string) error {
	if ending := r.all.Work.Endings[transition]; ending != nil {
		return fmt.Errorf("its transition had ended, in entry %d", ending.Entry)
	}
	if last := r.all.Work.Decisions[transition]; last != nil && last.Status != record.Held {
		return fmt.Errorf("its transition was already %s, in entry %d", last.Status, last.Entry)
	}
	return nil
}

func (r *Replay) decision(d *record.Decision) error {
	t := earlier[*record.Transition](r, d.Transition)
	if err := cmp.Or(r.gateRules.use(d.Rules), r.stillHeld(t.ID)); err != nil {
		return err
	}
	settings := r.shown.Policy.Environment(t.Environment)
	switch {
	case settings == nil:
		return fmt.Errorf("the policy has no environment %.120q", t.Environment)
	case settings.HoldTTL.Passed(t.At, d.At):
		return errors.New("its transition had been held for longer than the policy allows")
	case t.Type == record.ToEffect:
		return r.approval(d, t)
	}
	p := r.aboutRevision(t.Release.Revision)
	f := p.BuildUnder(facts.SubjectOf(t), d.Rules)
	e := gate.Evaluate(f, d.At)
	if err := agrees(r, d, e, f.Bindings, f); err != nil || e.Outcome != record.Admitted {
		return err
	}
	r.expected = append(r.expected, expectedRecord{cause: d, due: p.Revision(t.Release.Revision).ReleaseBy(t, e), admitted: &e})
	return nil
}

func (r *Replay) approval(d *record.Decision, t *record.Transition) error {
	p := r.everything()
	f := p.BuildHold(r.all.Holds[t.ID])
	switch {
	case f.Environment.Digest != t.Effect.Policy:
		return errors.New("the policy had changed since its effect was held")
	case !p.Lasts(t.Rights, d.At):
		return errors.New("whoever asked for its effect no longer had the role")
	}
	return agrees(r, d, gate.EvaluateEffect(f, d.At), f.Bindings, f)
}

func (r *Replay) restoration(back *record.Restoration) error {
	release := earlier[*record.Release](r, back.Release)
	there := r.releases[release.Environment]
	switch err := r.gateRules.use(back.Rules); {
	case err != nil:
		return err
	case r.all.Revisions[release.Revision].Withdrawal(release.ID) == nil:
		return errors.New("its release was not withdrawn")
	case there[len(there)-1] != release:
		return errors.New("another release had followed its own")
	}
	f := r.aboutRevision(release.Revision).BuildUnder(facts.ReleaseSubject(release), back.Rules)
	e := gate.Evaluate(f, back.At)
	said := &record.Decision{Status: record.Admitted, Reasons: back.Reasons, Basis: e.Basis, Bindings: back.Bindings, SelfReview: back.SelfReview, Facts: back.Facts, Rules: back.Rules}
	said.Uncounted = e.Approvals.Uncounted // a restoration does not list them
	return agrees(r, said, e, f.Bindings, f)
}

// agrees compares what a decision says with what the gate says on the given facts.
func agrees[Facts *gate.Facts | *gate.EffectFacts](r *Replay, d *record.Decision, e gate.Evaluation, bindings record.Bindings, f Facts) error {
	switch {
	case d.Status != e.Outcome:
		return fmt.Errorf("it says %.40q, but the records before it give %q, with %s", d.Status, e.Outcome, listed(e.Reasons))
	case !slices.EqualFunc(d.Reasons, e.Reasons, sameReason):
		return otherReasons(d.Reasons, e.Reasons, sameReason)
	case d.Basis != e.Basis || d.Bindings != bindings:
		return errors.New("it is bound to another candidate, artifacts, clauses or policy than the records before it give")
	case d.SelfReview != e.Approvals.SelfReview:
		return errors.New("it is wrong about whether an author's approval was counted")
	case d.KeepsUncounted() && !maps.Equal(d.Uncounted, e.Approvals.Uncounted):
		return errors.New("it is wrong about which approvals did not count")
	case r.Exact && d.Rules == gate.RulesVersion && d.Facts != digest.Of(f):
		return errOtherFacts
	}
	return nil
}

var errOtherFacts = errors.New("it was decided on other facts than the records before it give")

// sameReason passes over sentences, which a later release may reword.
func sameReason(a, b reason.Reason) bool {
	return a.ID == b.ID && a.Code == b.Code && a.Waived == b.Waived && slices.Equal(a.Waivers, b.Waivers)
}

func otherReasons(said, found []reason.Reason, same func(a, b reason.Reason) bool) error {
	only := func(in, others []reason.Reason) []reason.Reason {
		return slices.DeleteFunc(slices.Clone(in), func(a reason.Reason) bool {
			return slices.ContainsFunc(others, func(b reason.Reason) bool { return same(a, b) })
		})
	}
	if missing := only(found, said); len(missing) > 0 {
		return fmt.Errorf("it leaves out %s, which the records before it give", listed(missing))
	}
	if added := only(said, found); len(added) > 0 {
		return fmt.Errorf("it has %s, which the records before it do not give", listed(added))
	}
	return errors.New("its reasons are repeated, or in another order than the rules give")
}

func listed(reasons []reason.Reason) string {
	const most = 5
	if len(reasons) == 0 {
		return "no reason"
	}
	var names []string
	for _, r := range reasons[:min(len(reasons), most)] {
		text := fmt.Sprintf("%.60q", r.Code)
		if about := strings.Trim(r.Contract+"/"+r.Check, "/"); about != "" {
			text += fmt.Sprintf(" on %.200q", about)
		}
		if r.Waived {
			text += " (waived)"
		}
		names = append(names, text)
	}
	if len(reasons) > most {
		names = append(names, fmt.Sprintf("and %d more", len(reasons)-most))
	}
	return strings.Join(names, ", ")
}
