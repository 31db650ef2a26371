package effect

import (
	"fmt"
	"slices"
	"strings"

	"assent/internal/base/lists"
	"assent/internal/model/access"
	"assent/internal/model/action"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/scope"
	"assent/internal/rules/ruletoggle"
)

const widen = "Propose a version that allows it, and start a run once that is accepted."

// permission looks for what allows the action, and for what makes it wait for an approval.
func (d *decision) permission() {
	if !d.asked.Sound {
		d.deny(reason.TargetUnsound, Terms{}, access.Implementer, "The target climbs above its start, or its host can be read in two ways.", "Name the target plainly.")
		return
	}
	binding := slices.DeleteFunc(slices.Clone(d.Own), func(t Terms) bool { return !t.Accepted || t.Retired })
	if !d.permits(binding) {
		d.unpermitted(binding)
	}
	for _, terms := range d.Own {
		if d.guarded(terms.Effects.Allow) {
			d.hold(reason.EffectNeedsApproval, terms, terms.name()+" allows this only with an approval.")
		}
	}
	for _, limit := range d.Limits {
		if !d.allowed(limit.Allow) {
			d.deny(reason.BeyondRunLimits, Terms{}, access.Implementer, fmt.Sprintf("The run %s was started without this permission.", limit.Run), "Ask in a run that has it.")
		} else if d.guarded(limit.Allow) && ruletoggle.On("effect/run_needs_approval") {
			d.hold(reason.EffectNeedsApproval, Terms{}, fmt.Sprintf("The run %s allows this only with an approval.", limit.Run))
		}
	}
	if d.unclear(binding) {
		d.hold(reason.CommandUnparsable, Terms{}, "What this command would do cannot be told from its text.")
	}
	if d.inRepository() && d.controlPlane() {
		d.hold(reason.ControlPlaneChanged, Terms{}, "This file says how changes are checked, or what an agent may do.")
	}
}

func (d *decision) permits(terms []Terms) bool {
	switch {
	case len(terms) == 0:
		return false
	case d.Action.Kind == action.Unparsable:
		return true // no pattern can vouch for it, so it is left to a reviewer
	case d.inRepository():
		return len(d.violations(terms)) == 0
	}
	return slices.ContainsFunc(terms, func(t Terms) bool { return d.allowed(t.Effects.Allow) })
}

// unpermitted names the nearest cause: terms that would permit the action if they were in force.
func (d *decision) unpermitted(binding []Terms) {
	for _, terms := range d.Own {
		switch {
		case !d.permits([]Terms{terms}):
		case terms.Retired:
			d.deny(reason.ContractRetired, terms, access.Requester, fmt.Sprintf("The contract %s was retired, so it permits nothing.", terms.Contract), "Start a run under a contract that is in force.")
			return
		case !terms.Accepted:
			d.deny(reason.ClauseUnaccepted, terms, access.Requester, terms.name()+" would allow this, but its terms are not accepted.", "A requester must accept the terms.")
			return
		}
	}
	if d.inRepository() && len(binding) > 0 {
		found := d.violations(binding)[0]
		d.deny(reason.ScopeViolation, Terms{}, access.Requester, fmt.Sprintf("Under the contract's scope, %.200s %s.", found.Path, found.Why.Words()), widen)
		return
	}
	d.deny(reason.EffectNotAllowed, Terms{}, access.Requester, fmt.Sprintf("No accepted terms allow “%.100s” on %.200s.", d.Action.Operation, d.asked.Resolved), widen)
}

func (d *decision) allowed(permits []action.Permit) bool {
	asked := d.asked.Under(permits)
	return slices.ContainsFunc(permits, func(p action.Permit) bool { return p.Allows(asked) })
}

func (d *decision) guarded(permits []action.Permit) bool {
	asked := d.asked.Under(permits)
	return slices.ContainsFunc(permits, func(p action.Permit) bool { return p.Guards(asked) })
}

// inRepository reports whether the scope decides. A file elsewhere needs an allow, like any target.
func (d *decision) inRepository() bool {
	return d.Action.Kind == action.File && (d.Action.Operation == action.Edit || d.Action.Operation == action.Delete) &&
		!strings.HasPrefix(d.asked.Resolved, "/")
}

func (d *decision) change() []scope.Change {
	if d.Action.Operation == action.Delete {
		return []scope.Change{{Path: d.asked.Resolved, Kind: scope.Deleted}}
	}
	return []scope.Change{{Path: d.asked.Resolved, Kind: scope.Modified}}
}

// violations holds the file to the scopes that there are. With none, any file may change.
func (d *decision) violations(terms []Terms) []scope.Violation {
	scoped := lists.Filter(terms, func(t Terms) bool { return t.Scope != nil })
	scopes := lists.Map(scoped, func(t Terms) contract.Scope { return *t.Scope })
	if len(scopes) == 0 {
		return nil
	}
	return scope.Violations(scopes, d.change())
}

func (d *decision) protects(terms Terms) bool {
	return slices.ContainsFunc(scope.Violations([]contract.Scope{{Protected: terms.Protected}}, d.change()), func(v scope.Violation) bool { return v.Why == scope.Protected })
}

// controlPlane adds git's own folder, whose hooks and settings run commands, and which no diff shows.
func (d *decision) controlPlane() bool {
	return len(scope.ControlPlane([]string{"**/.git"}, d.change())) > 0 ||
		d.Environment != nil && len(d.Environment.ControlPlane.Touched(d.change())) > 0
}
