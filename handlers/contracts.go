package handlers

import (
	"fmt"

	"assent/internal/api"
	"assent/internal/service/candidates"
	"assent/internal/service/contracts"
	"assent/web/requester"
)

const contractPath = projectPath + "/contracts/{key}"

func contractRoutes(ops contracts.Ops) []Route {
	const obligation = contractPath + "/obligations/{id}"
	return []Route{
		get(projectPath+"/contracts", "List the contracts", ops.Contracts, requester.ContractsPage),
		post(projectPath+"/contracts", "Propose a new contract", ops.Create, proposed[api.NewContract]),
		post(projectPath+"/requests", "Make a request in plain words", ops.Request, toContract[api.NewRequest]("Your request is recorded, and is in the inbox of those who build. They will propose commitments for you to accept, or ask what you mean. This page will show where it stands.")),
		post(projectPath+"/specs", "Propose the version that a spec's file makes", ops.Upload, func(in api.NewSpec, c api.Contract) pageResult {
			if c.Version == in.Base {
				return goTo(c.URL, "The file says what this request already says, so nothing changed.")
			}
			if requester.ToSelect(c) {
				return goTo(api.ProjectPath(in.Project, "contracts", c.Key, "obligations"), "Your document is recorded, and these commitments are proposed from it.")
			}
			return proposed(in, c)
		}),
		get(contractPath, "Read a contract's latest version", ops.Contract, requester.ContractPage),
		get(contractPath+"/versions", "List a contract's versions", ops.Versions, requester.VersionsPage),
		post(contractPath+"/versions", "Propose a version", ops.Propose, proposed[api.NewVersion]),
		get(contractPath+"/versions/{version}", "Read a version", ops.Version, requester.AcceptPage),
		post(contractPath+"/match", "Find the version that equals a document, or propose it", ops.Match, func(in api.FindVersion, found api.FoundVersion) pageResult {
			return goTo(api.VersionPath(in.Project, found.Key, found.Version), fmt.Sprintf("That document is version %d.", found.Version))
		}),
		post(projectPath+"/matches", "Find the versions that equal some files, and propose none", ops.MatchAll, func(in api.FindVersions, found api.List[api.FoundVersion]) pageResult {
			return goTo(api.ProjectPath(in.Project, "contracts"), fmt.Sprintf("Files that equal a version: %d of %d.", len(found.Items), len(in.Files)))
		}),
		post(contractPath+"/words", "Propose a version with another title or intent", ops.Retitle, func(in api.RequestWords, c api.Contract) pageResult {
			if c.Version == in.Base {
				return goTo(c.URL, "Those are the words that it already has, so nothing changed.")
			}
			return goTo(c.URL, fmt.Sprintf("The change is saved, as version %d.", c.Version))
		}),
		post(contractPath+"/obligations", "Propose a version with one obligation more", ops.Add, proposed[api.NewObligation]),
		get(contractPath+"/obligations", "List the obligations of the latest version", ops.Obligations, requester.SelectionPage),
		post(contractPath+"/selection", "Propose a version with some obligations left out or reworded", ops.Select, func(in api.Selection, c api.Contract) pageResult {
			if c.Version == in.Base {
				return goTo(api.VersionPath(in.Project, c.Key, c.Version), "")
			}
			return goTo(api.VersionPath(in.Project, c.Key, c.Version), fmt.Sprintf("Your choice is saved, as version %d.", c.Version))
		}),
		get(obligation, "Read an obligation of the latest version", ops.Obligation, requester.ObligationPage),
		post(obligation, "Propose a version with an obligation reworded", ops.Reword, func(in api.Rewording, c api.Contract) pageResult {
			if c.Version == in.Base {
				return goTo(c.URL, "Those are the words that it already has, so nothing changed.")
			}
			return proposed(in, c)
		}),
		post(obligation+"/remove", "Propose a version without an obligation", ops.Remove, proposed[api.Removal]),
		post(contractPath+"/attestations", "Attest one of a contract's review checks", candidates.Ops{Service: ops.Service}.AttestFor, func(in api.NewContractAttestation, _ api.Evidence) pageResult {
			return goTo(api.ProjectPath(in.Project, "contracts", in.Key), "What you found is recorded, as evidence about that build and those words.")
		}),
		get(contractPath+"/commitments", "List a contract's commitments", ops.Commitments, requester.CommitmentsPage),
		post(contractPath+"/commitments", "Accept clauses of a version", ops.Accept, func(_ api.Accept, c api.Contract) pageResult {
			if c.Accepted {
				return goTo(c.URL, fmt.Sprintf("Your acceptance is recorded, and version %d is now agreed. What is built for it will be checked against these commitments.", c.Version))
			}
			return goTo(c.URL, fmt.Sprintf("Your acceptance is recorded. Version %d is agreed once the rest of it is accepted too.", c.Version))
		}),
		post(contractPath+"/decline", "Decline clauses of a version", ops.Decline, toContract[api.Refuse]("It is recorded that you declined, and why. The request goes back to those who build it.")),
		post(contractPath+"/keep", "Decline what a version would change, and go back to what was agreed", ops.Keep, func(_ api.Keep, c api.Contract) pageResult {
			if c.Accepted {
				return goTo(c.URL, "The changes are declined, and the request is back to what was agreed.")
			}
			return goTo(c.URL, "The changes are declined, and the agreed words are back. A question was answered since, so what rests on it must be accepted again.")
		}),
		post(contractPath+"/retire", "Retire a contract", ops.Retire, toContract[api.Refuse]("This request is retired. That stops the checking; it does not change the product.")),
		post(contractPath+"/drafting", "Have the server's model draft a request", ops.AskForDraft, toContract[api.NewDrafting]("The model is being asked. This page will show what comes of it.")),
	}
}

func proposed[In any](_ In, c api.Contract) pageResult {
	switch {
	case c.Emptied():
		return goTo(c.URL, fmt.Sprintf("Version %d is proposed.", c.Version))
	case c.Draft:
		return goTo(c.URL, "The request is recorded as a draft. It needs commitments before it can be accepted.")
	case c.Accepted:
		return goTo(c.URL, fmt.Sprintf("Version %d is recorded. All that it promises was already accepted.", c.Version))
	default:
		return goTo(c.URL, fmt.Sprintf("Version %d is proposed. It binds nobody until it is accepted.", c.Version))
	}
}

func toContract[In any](notice string) func(In, api.Contract) pageResult {
	return func(_ In, c api.Contract) pageResult { return goTo(c.URL, notice) }
}
