package replay

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/effect"
)

func (r *Replay) verdict(e *record.Effect) error {
	run := r.all.Work.Runs[e.Run]
	rules, err := effect.RulesOf(e.Rules), r.effectRules.use(e.Rules)
	switch {
	case err != nil:
		return err
	case e.Root != run.Root || e.Environment != run.Environment || e.By.ID != run.By.ID:
		return errors.New("it has another family, environment or maker than its run")
	case e.Resolved != e.Action().Read().Resolved:
		return errors.New("its target resolves to another than it says")
	}
	p := r.aboutEffect(e)
	f := p.EffectFacts(e, rules, e.At).Under(rules)
	verdict, drawn := effect.Decide(f, e.At), p.Drawn(e.Root)
	if verdict.Outcome != effect.Denied {
		drawn = record.Drawn{Effects: drawn.Effects + 1, Cost: drawn.Cost + e.Cost}
	}
	switch {
	case string(e.Verdict) != string(verdict.Outcome):
		return fmt.Errorf("it says %.40q, but the records before it give %q, with %s", e.Verdict, verdict.Outcome, listed(verdict.Reasons))
	case !slices.EqualFunc(e.Reasons, verdict.Reasons, sameGround):
		return otherReasons(e.Reasons, verdict.Reasons, sameGround)
	case e.Drawn != drawn || e.Cost < 0:
		return errors.New("it is wrong about what its run's family has drawn on its budget")
	case (e.Transition != "") != (verdict.Outcome == effect.Held):
		return errors.New("an effect has a transition if it is held, and only then")
	case verdict.Outcome != effect.Denied && (e.Policy != f.Environment.Digest || e.NonceSeconds != time.Duration(f.Environment.NonceLife()).Seconds()):
		return errors.New("it names another policy, or another life for its nonce, than the project had")
	case r.Exact && e.Facts != f.Digest():
		return errOtherFacts
	}
	return nil
}

// sameGround passes over the id, which for an effect's reason covers its sentences.
func sameGround(a, b reason.Reason) bool {
	return a.Code == b.Code && a.Contract == b.Contract && a.Version == b.Version && a.ByOwner == b.ByOwner
}

func (r *Replay) dispatch(d *record.Dispatch) error {
	e := r.all.Work.Effects[d.Effect]
	p := r.aboutEffect(e.Effect)
	rules, err := effect.RulesOf(d.Rules), r.effectRules.use(d.Rules)
	switch status := p.EffectStatus(e, d.At); {
	case err != nil:
		return err
	case status != record.EffectAllowed:
		return fmt.Errorf("its effect was not allowed then, but %s", status)
	case d.By.ID != e.By.ID:
		return errors.New("someone else had asked for its effect")
	}
	switch lapse := p.Bar(e, r.all.Holds[e.Transition], rules, d.At); {
	case lapse != nil:
		return fmt.Errorf("its effect should have ended instead: %q", lapse.Comment)
	case !d.Due.Equal(d.At.Add(time.Duration(p.Policy.Environment(e.Environment).ObservationTime()))):
		return errors.New("it gives another time for an observation than the policy does")
	case r.Exact && d.Facts != p.EffectFacts(e.Effect, rules, d.At).Digest():
		return errOtherFacts
	}
	return nil
}
