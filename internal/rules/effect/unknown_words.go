package effect

import (
	"slices"

	"assent/internal/model/action"
)

// unclear reports whether the action has a part that is not known, and that could change the verdict.
func (d *decision) unclear(binding []Terms) bool {
	start, ok := d.Action.Start()
	if !ok {
		return d.Action.Kind == action.Unparsable
	}
	return d.Environment != nil && len(d.Environment.EffectRules) > 0 || // a rule may look at any word
		!slices.ContainsFunc(binding, func(t Terms) bool { return start.AlwaysAllowed(t.Effects.Allow) }) ||
		slices.ContainsFunc(d.Own, func(t Terms) bool { return start.MayBeGuarded(t.Effects.Allow) }) ||
		slices.ContainsFunc(slices.Concat(d.Own, d.Others), func(t Terms) bool { return slices.ContainsFunc(t.Effects.Forbid, start.MayBeForbidden) }) ||
		slices.ContainsFunc(d.Limits, func(l Limit) bool { return !start.AlwaysAllowed(l.Allow) || start.MayBeGuarded(l.Allow) })
}
