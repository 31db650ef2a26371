package requester

import (
	"slices"

	"assent/internal/api"
	"assent/internal/rules/gate"
	"assent/web/ui"
)

// ladder returns the steps of a request. It ends at released where no deployment was ever recorded.
func ladder(c api.Contract) []api.Progress {
	return ui.Only(api.Steps(), func(step api.Progress) bool { return step != api.Live || c.LastStep != api.Released })
}

// changeWords say how far a change has come, while an earlier version is live or released.
var changeWords = map[api.Progress]string{
	api.Asked:    "A change is proposed, and is not yet agreed.",
	api.Agreed:   "A change is agreed, and is not yet built.",
	api.Built:    "A change is built, and has not passed its checks.",
	api.Verified: "A change has passed its checks, and is not in the current release.",
	api.Released: "A change is released, and is not yet live.",
	api.Live:     "A change is live.",
}

// isLive reports whether a request may be called live: it runs, and nothing puts that in doubt.
func isLive(c api.Contract) bool { return c.Progress == api.Live && c.Doubt == "" }

// doubtWords take the place of "Live" and "Released".
var doubtWords = map[gate.Doubt]ui.Term{
	gate.Unverified: {Words: "Released, not verified", Tone: ui.Caution},
	gate.Reverted:   {Words: "Work reverted", Tone: ui.Caution},
}

// lastStepInDoubt returns the words for the step that a request has reached, if its usual ones would promise too much.
func lastStepInDoubt(c api.Contract) string {
	switch {
	case c.Doubt == gate.Reverted && (c.Progress == api.Live || c.Progress == api.Released):
		return doubtWords[c.Doubt].Words
	case c.Doubt == gate.Unverified && c.Progress == api.Live:
		return "Deployed"
	default:
		return ""
	}
}

// asCurrent returns the request as its live or released version has it, if there is one.
func asCurrent(c api.Contract) api.Contract {
	if c.Current != nil {
		c.Version, c.Clauses, c.Build = c.Current.Version, c.Current.Clauses, c.Current.Build
	}
	return c
}

// changedClauses returns those of the latest version that the current one lacks, or that are not accepted.
func changedClauses(c api.Contract) []api.Clause {
	return ui.Only(c.Clauses, func(clause api.Clause) bool { return !clause.Accepted || !hasClause(c.Current.Clauses, clause) })
}

func hasClause(clauses []api.Clause, clause api.Clause) bool {
	return slices.ContainsFunc(clauses, func(other api.Clause) bool { return other.Digest == clause.Digest })
}

// presenceWords says where a request is, or why it is not. A date follows the words for live and released.
func presenceWords(c api.Contract, p api.Presence) ui.Term {
	it, where := "It", p.Environment
	if c.Current != nil && p.Version > c.Current.Version {
		it = "The change"
	} else if p.Version != asCurrent(c).Version {
		it = ui.Either(p.Version < c.Version, "An earlier version", "A later version")
	}
	if p.Doubt == gate.Reverted {
		return ui.Term{Words: it + " may no longer be in " + where + ": the release there takes out work on it.", Tone: ui.Caution}
	}
	if p.Doubt == gate.Unverified {
		return ui.Term{Words: it + " may not work in " + where + ": the release there has not passed a required check.", Tone: ui.Caution}
	}
	switch p.State {
	case api.IsLive:
		return ui.Term{Words: it + " went live in " + where, Tone: ui.Good}
	case api.IsReleased:
		return ui.Term{Words: it + " was released to " + where, Tone: ui.Good}
	case api.IsUndeployed:
		return ui.Term{Words: it + " is released to " + where + ", and is not live there until it is deployed.", Tone: ui.Waiting}
	case api.DeployFailed:
		return ui.Term{Words: it + " is not live in " + where + ": its deployment failed.", Tone: ui.Bad}
	case api.IsWithdrawn:
		return ui.Term{Words: it + " is not live in " + where + ": its release was withdrawn.", Tone: ui.Bad}
	case api.IsRolledBack:
		return ui.Term{Words: it + " is not live in " + where + ": its release was rolled back.", Tone: ui.Bad}
	case api.IsReverted:
		return ui.Term{Words: it + " is not live in " + where + ": a later release took the work out again.", Tone: ui.Bad}
	case api.IsBypassed:
	}
	return ui.Term{Words: it + " may not be live in " + where + ": something that was not released was deployed there.", Tone: ui.Caution}
}

// currentFor is asCurrent for one of its clauses, which can still be reworded from there unless the change touches it.
func currentFor(c api.Contract, clause api.Clause) api.Contract {
	current := asCurrent(c)
	if hasClause(c.Clauses, clause) {
		current.Latest = current.Version
	}
	return current
}
