package parts

import (
	"assent/internal/api"
	"assent/internal/model/record"
	files "assent/internal/model/scope"
	"assent/internal/rules/gate"
	"assent/web/ui"
)

var Stages = Glossary[gate.Stage]{
	gate.Requested:             {"Asked", ui.Waiting, ""},
	gate.Scoped:                {"Agreed", ui.Good, ""},
	gate.Implemented:           {"Built", ui.Quiet, "Its checks have not all passed."},
	gate.Tested:                {"Tested", ui.Quiet, "Its tests pass, on someone's word at least."},
	gate.Verified:              {"Verified", ui.Good, "Every required check passes."},
	gate.IndependentlyVerified: {"Independently verified", ui.Good, "Every required check passes, and none on the author's word."},
	gate.ReleaseEligible:       {"Ready to release", ui.Good, "Nothing stands in its way."},
	gate.Released:              {"Released", ui.Good, "It was let through."},
	gate.Withdrawn:             {"Withdrawn", ui.Bad, "It was let through, and then taken back."},
}

// Statuses gives a transition's state and, as the sentence, that of a dry run.
var Statuses = Glossary[record.Status]{
	record.Held:       {"Held", ui.Waiting, "Would be held"},
	record.Admitted:   {"Admitted", ui.Good, "Would be admitted"},
	record.Rejected:   {"Rejected", ui.Bad, "Would be rejected"},
	record.Cancelled:  {"Cancelled", ui.Quiet, ""},
	record.Superseded: {"Overtaken", ui.Quiet, ""},
	record.Expired:    {"Expired", ui.Quiet, ""},
}

var Votes = Glossary[record.Vote]{
	record.Approve: {"Approved", ui.Good, ""},
	record.Reject:  {"Rejected", ui.Bad, ""},
}

var ReleaseStates = Glossary[api.ReleaseStatus]{
	api.ReleaseActive:     {"Current", ui.Good, ""},
	api.ReleaseSuperseded: {"Replaced", ui.Quiet, ""},
	api.ReleaseWithdrawn:  {"Withdrawn", ui.Bad, ""},
}

var Deployments = Glossary[api.DeploymentOutcome]{
	api.Cleared:   {"Cleared to deploy", ui.Waiting, "It may be deployed. Nobody has reported a deployment."},
	api.Succeeded: {"Deployed", ui.Good, "It went through."},
	api.Failed:    {"Deployment failed", ui.Bad, "What ran there before is taken to be running still."},
}

var ResidualStates = Glossary[api.ResidualStatus]{
	api.ResidualOpen:   {"Open", ui.Waiting, ""},
	api.ResidualClosed: {"Closed", ui.Quiet, ""},
}

var Bases = Glossary[record.Basis]{
	record.ByBinding:    {"An agreed link", ui.Quiet, "What changed is known to be what the commitment is about."},
	record.ByDependency: {"An analysis of the code", ui.Quiet, "What the commitment is about depends on what changed."},
	record.ByTrace:      {"Something seen in a run", ui.Quiet, "It shows one run, and not every one."},
	record.ByInference:  {"A suspicion", ui.Quiet, "A person or a model thinks it likely, and nothing shows it yet."},
}

var Outcomes = Glossary[record.Outcome]{
	record.Retain:      {"The evidence stands", ui.Good, "What was already shown covers this. It no longer holds the release."},
	record.Retest:      {"New evidence is needed", ui.Caution, "The results so far for this commitment stop counting, and its checks must run again."},
	record.NewTest:     {"A new test is needed", ui.Caution, "Running the same tests again is not enough. Say below what the new one must show."},
	record.Repair:      {"A repair is needed", ui.Bad, "The commitment is broken. This revision is rejected, and a problem stays open until it is fixed."},
	record.AskQuestion: {"The requester must say", ui.Waiting, "It is unclear what is wanted. Your words below are put to them as a question."},
}

var NodeStates = Glossary[api.NodeState]{
	api.NodePassed:    {"In order", ui.Good, ""},
	api.NodeFailed:    {"Not passed", ui.Bad, ""},
	api.NodeOpen:      {"Still open", ui.Waiting, ""},
	api.NodeException: {"An exception", ui.Caution, ""},
}

var ChangeKinds = Glossary[api.Change]{
	api.Dropped:  {"No longer promised", ui.Caution, ""},
	api.Weakened: {"Weaker", ui.Caution, ""},
	api.Altered:  {"Changed", ui.Waiting, ""},
	api.Added:    {"New", ui.Yours, ""},
}

var FileChanges = Glossary[files.Kind]{
	files.Added:    {"Added", ui.Quiet, ""},
	files.Modified: {"Modified", ui.Quiet, ""},
	files.Deleted:  {"Deleted", ui.Caution, ""},
}
