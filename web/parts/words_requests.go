package parts

import (
	"assent/internal/api"
	"assent/internal/model/contract"
	"assent/web/ui"
)

var InboxKinds = Glossary[api.InboxKind]{
	api.AtRisk:      {"At risk", ui.Yours, "See the release"},
	api.ToAnswer:    {"Question", ui.Yours, "Answer the question"},
	api.ToAccept:    {"To accept", ui.Yours, "Check and accept"},
	api.ToTry:       {"To check", ui.Yours, "Look at it"},
	api.ToRetire:    {"To retire", ui.Yours, "See the request"},
	api.ToReview:    {"To review", ui.Yours, "Review the release"},
	api.ToAssess:    {"To assess", ui.Yours, "Assess the impact"},
	api.ToDeploy:    {"To deploy", ui.Yours, "See the release"},
	api.ToAskAgain:  {"To ask again", ui.Yours, "See the release"},
	api.ToConfirm:   {"Your report", ui.Yours, "Take a look"},
	api.ToClose:     {"Follow-up", ui.Yours, "Look into it"},
	api.ToRespond:   {"A run waits", ui.Yours, "Respond"},
	api.ToReconcile: {"In doubt", ui.Yours, "Say what happened"},
	api.ToReconnect: {"Forge", ui.Yours, "See the connection"},
	api.ToBuild:     {"To build", ui.Yours, "See what is needed"},
}

var Progress = Glossary[api.Progress]{
	api.Asked:    {"Asked", ui.Waiting, "It has been asked for, and is not yet agreed."},
	api.Agreed:   {"Agreed", ui.Waiting, "It is agreed, and is waiting to be built."},
	api.Built:    {"Built", ui.Waiting, "It has been built, and is waiting for its checks to pass."},
	api.Verified: {"Verified", ui.Waiting, "Its checks have passed, and it is waiting to be released."},
	api.Released: {"Released", ui.Good, "It has been let through, to be deployed."},
	api.Live:     {"Live", ui.Good, "It has been deployed, and is running."},
}

var Origins = Glossary[contract.Origin]{
	contract.Requested:  {"Said to be asked for", ui.Caution, "Whoever proposed it says so. These are not a requester's own words."},
	contract.Inferred:   {"Assumed", ui.Caution, "Nobody asked for this in so many words."},
	contract.ByDefault:  {"Default", ui.Quiet, "The usual choice, unless you want another."},
	contract.FromPolicy: {"Required by policy", ui.Quiet, ""},
	contract.FromSource: {"From a source document", ui.Quiet, ""},
}

var Strengths = Glossary[contract.Strength]{
	contract.Must:   {"Required", ui.Quiet, "A release is held until this is shown to be true."},
	contract.Should: {"Optional", ui.Quiet, "This is reported on, but never holds a release."},
}

var Risks = Glossary[contract.Risk]{
	contract.Low:      {"Low", ui.Quiet, "A release may need fewer approvals, or none."},
	contract.Standard: {"Standard", ui.Quiet, "A release needs the usual approvals."},
	contract.High:     {"High", ui.Caution, "A release may need more approvals than usual."},
}

var QuestionStates = Glossary[contract.QuestionStatus]{
	contract.Open:      {"Waiting for an answer", ui.Waiting, ""},
	contract.Answered:  {"Answered", ui.Good, ""},
	contract.Dismissed: {"Dismissed", ui.Quiet, ""},
	contract.Withdrawn: {"Withdrawn", ui.Quiet, ""},
}

var Readinesses = Glossary[contract.Readiness]{
	contract.Drafted:           {Words: "Still a draft", Tone: ui.Quiet},
	contract.FieldComplete:     {Words: "Written, not yet agreed", Tone: ui.Waiting},
	contract.ConflictDetected:  {Words: "Contradicts itself", Tone: ui.Caution},
	contract.AuthorityInferred: {Words: "Asks for new permissions", Tone: ui.Caution},
	contract.DispatchBlocked:   {Words: "Not ready to build", Tone: ui.Waiting},
	contract.Validated:         {Words: "Clear and agreed", Tone: ui.Good},
	contract.Replaced:          {Words: "No longer current", Tone: ui.Quiet},
}
