package handlers

import (
	"assent/internal/api"
	"assent/internal/model/record"
	"assent/internal/service/transitions"
	"assent/web/reviewer"
)

func transitionRoutes(ops transitions.Ops) []Route {
	const transition = projectPath + "/transitions/{id}"
	return []Route{
		get(candidatePath+"/gate", "Ask what the gate would say, recording nothing", ops.Gate, reviewer.GatePage),
		get(candidatePath+"/branch", "Ask whether a branch is ready to merge, recording nothing", ops.CheckBranch, reviewer.BranchPage),
		get(candidatePath+"/checks", "List what the evidence shows about each check", ops.Checks, reviewer.ChecksPage),

		get(projectPath+"/transitions", "List the transitions", ops.Transitions, reviewer.TransitionsPage),
		post(projectPath+"/transitions", "Ask for a release", ops.Request, moved[api.NewTransition]("You have asked for this release.")),
		get(transition, "Read a transition", ops.Transition, reviewer.TransitionPage),
		get(transition+"/decisions", "List a transition's decisions", ops.Decisions, reviewer.DecisionsPage),
		get(transition+"/reviews", "List a transition's reviews", ops.Reviews, reviewer.ReviewsPage),
		post(transition+"/reviews", "Approve or reject a held transition", ops.Review, moved[api.NewReview]("Your review is recorded.")),
		post(transition+"/retract", "Take back a review", ops.Retract, takenBack),
		post(transition+"/override", "Break the glass on a held release", ops.Override,
			moved[api.NewOverride]("You broke the glass. That is marked for good, and every reviewer and admin sees it.")),
		post(transition+"/cancel", "Cancel a held transition", ops.Cancel, moved[api.Comment]("It is cancelled.")),
	}
}

var nextSteps = map[record.Status]string{
	record.Held:     " The release is held; what it still needs is below.",
	record.Admitted: " The release is cleared to go ahead.",
	record.Rejected: " The release is rejected.",
}

func moved[In any](notice string) func(In, api.Transition) pageResult {
	return func(_ In, t api.Transition) pageResult {
		if t.Effect != nil {
			return goTo(t.URL, notice) // its page's banner says where it stands
		}
		return goTo(t.URL, notice+nextSteps[t.Status])
	}
}

// takenBack says what comes next, since a rejected release stays so until it is asked for again.
func takenBack(in api.Comment, t api.Transition) pageResult {
	switch {
	case t.Status != record.Rejected || t.Effect != nil:
		return moved[api.Comment]("The review is taken back.")(in, t)
	case t.Again != nil && t.Again.Outcome == record.Rejected:
		return goTo(t.URL, "The review is taken back. Something else would still reject this release.")
	case t.Again != nil && t.Again.Transition == "":
		return goTo(t.URL, "The rejection is taken back. That releases nothing: a deployer must ask for it again.")
	default:
		return goTo(t.URL, "The review is taken back. That releases nothing.")
	}
}
