package forges

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/service"
)

// jobs returns the grants that docs/reference/pipelines.md lists, or nil for a forge that gives its jobs no token.
func (o Ops) jobs(tx *service.Tx, connection *record.Forge, branch, workflow string) *api.ForgeJobs {
	out := &api.ForgeJobs{Branch: cmp.Or(branch, "main")}
	id := strconv.FormatInt(connection.RepositoryID, 10)
	var anyJob, releasing map[string]string
	switch connection.Type {
	case record.GitHub:
		ref := "refs/heads/" + out.Branch
		out.Issuer = actionsIssuer(connection.URL)
		anyJob = map[string]string{"repository_id": id}
		releasing = map[string]string{"repository_id": id, "ref": ref, "job_workflow_ref": connection.Repository + "/.github/workflows/" + workflow + "@" + ref}
	case record.GitLab:
		out.Issuer = connection.URL
		anyJob = map[string]string{"project_id": id}
		releasing = map[string]string{"project_id": id, "ref": out.Branch, "ref_protected": "true"}
	default:
		return nil
	}
	// An enterprise on github.com can have its name added to the issuer.
	trusted := slices.IndexFunc(o.WorkloadIssuers, func(issuer string) bool { return strings.TrimSuffix(issuer, "/") == out.Issuer })
	if trusted < 0 && connection.URL == gitHubURL {
		trusted = slices.IndexFunc(o.WorkloadIssuers, func(issuer string) bool { return strings.HasPrefix(issuer, out.Issuer+"/") })
	}
	if trusted >= 0 {
		out.Issuer, out.Trusted = o.WorkloadIssuers[trusted], true
	}
	for _, needed := range []api.NewGrant{
		{Issuer: out.Issuer, Role: access.Verifier, Grade: access.Deterministic, Claims: releasing},
		{Issuer: out.Issuer, Role: access.Deployer, Claims: releasing},
		{Issuer: out.Issuer, Role: access.Verifier, Grade: access.SelfReported, Claims: anyJob},
	} {
		out.Grants = append(out.Grants, api.JobGrant{NewGrant: needed, Given: given(tx, needed)})
	}
	return out
}

func actionsIssuer(address string) string {
	switch host := strings.TrimPrefix(address, "https://"); {
	case address == gitHubURL:
		return "https://token.actions.githubusercontent.com"
	case strings.HasSuffix(host, ".ghe.com"):
		return "https://token.actions." + host
	default:
		return address + "/_services/token"
	}
}

// given finds a grant that gives the same role to the same repository and branch, whichever workflow it names.
func given(tx *service.Tx, needed api.NewGrant) string {
	for _, grant := range tx.Records.Grants {
		differs := func(claim string) bool { return grant.Claims[claim] != needed.Claims[claim] }
		if grant.Workload && grant.Issuer == needed.Issuer && grant.Role == needed.Role && grant.Grade == needed.Grade &&
			inForce(tx, grant) && !slices.ContainsFunc([]string{"repository_id", "project_id", "ref"}, differs) {
			return grant.ID
		}
	}
	return ""
}

// GrantJobs gives the repository's jobs those of their grants that they lack.
func (o Ops) GrantJobs(ctx context.Context, caller service.Caller, in api.NewJobGrants) (api.Forge, error) {
	workflow := path.Base(cmp.Or(strings.TrimSpace(in.Workflow), api.DefaultWorkflow))
	return service.Write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Forge, error) {
		if err := validate.First(tx.Require("give a pipeline a role", access.Admin), validate.Line("workflow", workflow)); err != nil {
			return api.Forge{}, err
		}
		if ending := path.Ext(workflow); ending != ".yml" && ending != ".yaml" {
			return api.Forge{}, problem.Field("workflow", "give the name of the workflow's file, such as %s", api.DefaultWorkflow)
		}
		connection := tx.Records.Connected()
		if connection == nil {
			return api.Forge{}, errNotConnected()
		}
		state, err := tx.Q.GetForgeState(ctx, tx.Key)
		if err != nil {
			return api.Forge{}, err
		}
		jobs := o.jobs(tx, connection, state.DefaultBranch, workflow)
		switch {
		case jobs == nil:
			return api.Forge{}, problem.New(problem.Conflict, "This forge gives its jobs nothing to sign in with. Make tokens for them.")
		case !jobs.Trusted:
			return api.Forge{}, problem.New(problem.Conflict, "Have the server started with --workload-issuer %s first.", jobs.Issuer)
		}
		for _, needed := range jobs.Grants {
			if needed.Given != "" {
				continue
			}
			grant := &record.Grant{Role: needed.Role, Issuer: needed.Issuer, Workload: true, Claims: needed.Claims, Grade: needed.Grade}
			if err := tx.Make(ctx, grant); err != nil {
				return api.Forge{}, err
			}
		}
		return o.view(ctx, tx)
	})
}
