package handlers

import (
	"fmt"
	"net/http"

	"assent/internal/api"
	"assent/internal/service/admin"
	"assent/web/account"
	"assent/web/administrator"
)

func projectRoutes(ops admin.Ops) []Route {
	const grants, tokens, policy = projectPath + "/grants", projectPath + "/tokens", projectPath + "/policy"
	return []Route{
		get("/projects", "List the projects in which the caller has a role", ops.Projects, account.ProjectsPage),
		post("/projects", "Create a project", ops.CreateProject, func(_ api.NewProject, p api.Project) pageResult {
			if ops.Local != nil {
				return goTo(p.URL, "The project is made.")
			}
			return goTo(p.URL, "The project is made, with the default policy. Next, give its people their roles.")
		}),

		post(projectPath+"/ledger/{id}/erasure", "Erase a comment, or an evidence file with its messages", ops.Erase, func(in api.NewErasure, _ api.Note) pageResult {
			return goTo(api.ProjectPath(in.Project, "ledger", in.ID), "It is erased, and your reason is in the ledger.")
		}),

		get(projectPath+"/access", "Read who can do what, and where nobody can", ops.Access, administrator.AccessPage),
		get(grants, "List the grants", ops.Grants, administrator.GrantsPage),
		post(grants, "Grant a role", ops.Grant, granted),
		get(grants+"/{id}", "Read a grant", ops.GetGrant, administrator.GrantPage),
		post(grants+"/{id}/forge-account", "Replace a reviewer's grant by one that names their account at the forge", ops.LinkAccount, func(in api.LinkAccount, g api.Grant) pageResult {
			return goTo(api.ProjectPath(in.Project, "forge"), fmt.Sprintf("The account %s is linked, under a new grant.", g.ForgeAccount))
		}),
		newRoute(http.MethodDelete, grants+"/{id}", "Revoke a grant", ops.RevokeGrant, grantRevoked),

		get(tokens, "List the service tokens", ops.Tokens, administrator.TokensPage),
		// The secret is in no stored reply, so it cannot be shown after a redirect.
		post(tokens, "Make a service token", ops.CreateToken, func(_ api.NewToken, t api.Token) pageResult { return pageResult{page: administrator.TokenPage(t)} }),
		get(tokens+"/{id}", "Read a service token", ops.Token, administrator.TokenPage),
		remove(tokens+"/{id}", "Revoke a service token", ops.RevokeToken, func(in api.RevokeToken) pageResult {
			if in.Compromised {
				return goTo(api.ProjectPath(in.Project, "tokens"), "The token has ended, and its passes and classifications no longer count.")
			}
			return goTo(api.ProjectPath(in.Project, "tokens"), "The token has ended. Its evidence still stands.")
		}),

		get(policy, "Read the policy", ops.Policy, administrator.PolicyPage),
		get(policy+"/versions", "List the policy's versions, each with what it changed", ops.PolicyChanges, administrator.PolicyHistoryPage),
		post(policy, "Change the policy", ops.SetPolicy, func(in api.NewPolicy, p api.Policy) pageResult {
			if p.Version == in.Base {
				return goTo(api.ProjectPath(in.Project, "policy"), fmt.Sprintf("Nothing was changed: version %d already says this.", p.Version))
			}
			return goTo(api.ProjectPath(in.Project, "policy"), fmt.Sprintf("Version %d of the policy is in force.", p.Version))
		}),
	}
}
