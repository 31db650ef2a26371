package contracts

import (
	"slices"

	"assent/internal/model/action"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/service"
)

// OnlyPermits reports whether a version only says what a coding agent may do, as the hook's starter contract does,
// and so is nothing to build: it allows shell commands, asks for no check but a person's, and did not begin as a request.
func OnlyPermits(history *contract.History, version int) bool {
	definition := history.Definition(version)
	hooked := slices.ContainsFunc(definition.Effects.Allow, func(p action.Permit) bool { return p.Operation == action.Shell })
	checked := slices.ContainsFunc(definition.Obligations, func(o contract.Obligation) bool {
		return slices.ContainsFunc(o.Checks, func(c contract.Check) bool { return c.Method != contract.Review })
	})
	return hooked && !checked && !history.Definition(1).Draft()
}

// unclaimed reports whether the caller proposed a contract that is accepted and unreleased, and some claims lack it.
// Any version since the last release counts as their proposal, because a requester's answer or edit makes a new one.
func unclaimed(tx *service.Tx, history *contract.History, claims []record.Claim) bool {
	latest := history.Latest()
	claimed := slices.ContainsFunc(claims, func(c record.Claim) bool { return c.Contract == history.Key && c.Version >= latest })
	if claimed || !history.Accepted(latest) || OnlyPermits(history, latest) {
		return false
	}
	released := 0
	for _, environment := range tx.Policy.Names {
		released = max(released, history.Governing(0, environment))
	}
	return slices.ContainsFunc(history.Versions[released:], func(v *record.Version) bool { return v.By.ID == tx.Member.ID })
}
