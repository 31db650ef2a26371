package effect

import (
	"slices"

	"assent/internal/model/action"
	"assent/internal/model/reason"
)

// leftToOwner reports whether the requester's owner may approve what is held for a reason. Only accepted terms give an owner
// that right. The run's own limits can take it away, or leave to the owner what they alone hold. A policy's rule never does.
func (d *decision) leftToOwner(code reason.Code) bool {
	var lists [][]action.Permit
	var accepted []action.Permit
	for _, terms := range d.Own {
		lists = append(lists, terms.Effects.Allow)
		if terms.Accepted && !terms.Retired {
			accepted = append(accepted, terms.Effects.Allow...)
		}
	}
	for _, limit := range d.Limits {
		lists = append(lists, limit.Allow)
	}
	if code == reason.EffectNeedsApproval {
		return !slices.ContainsFunc(lists, d.required)
	}
	// An unclear command, or a changed hook, could do anything that a permit guards.
	unmatched := code == reason.CommandUnparsable || code == reason.ControlPlaneChanged
	return unmatched && asksFor(accepted, action.Owner) && !asksFor(slices.Concat(lists...), action.Required)
}

// required reports whether some permits guard the action with an approval that its owner cannot give.
func (d *decision) required(permits []action.Permit) bool {
	asked := d.asked.Under(permits)
	return slices.ContainsFunc(permits, func(p action.Permit) bool { return p.Approval == action.Required && p.Guards(asked) })
}

func asksFor(permits []action.Permit, approval action.Approval) bool {
	return slices.ContainsFunc(permits, func(p action.Permit) bool { return p.Approval == approval })
}
