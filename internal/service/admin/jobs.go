package admin

import (
	"maps"
	"slices"
	"strings"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/service"
)

// issuerOf returns the issuer that a new grant names, as the server spells it, and whether the grant
// is for its jobs. One that also signs people in stands for its jobs when it is named.
func (o Ops) issuerOf(in api.NewGrant) (issuer string, workload bool, _ error) {
	named := func(issuer string) bool {
		return strings.TrimSuffix(strings.TrimSpace(in.Issuer), "/") == strings.TrimSuffix(issuer, "/")
	}
	switch i := slices.IndexFunc(o.WorkloadIssuers, named); {
	case i >= 0:
		return o.WorkloadIssuers[i], true, validForJobs(in)
	case in.Issuer == "" || named(o.Issuer):
		return o.Issuer, false, nil
	case len(o.WorkloadIssuers) > 0:
		return "", false, problem.Field("issuer", "this server takes people only from %s, and jobs only from %s", o.Issuer, strings.Join(o.WorkloadIssuers, " and "))
	default:
		return "", false, problem.Field("issuer", "this server takes identities only from %s; for a machine, make a token, or have the server started with --workload-issuer", o.Issuer)
	}
}

func validForJobs(in api.NewGrant) error {
	switch {
	case in.Role.NeedsPerson():
		return problem.Field("role", "this issuer's jobs are machines, and only a person can be a %s; for a person, leave the issuer out", in.Role)
	case in.Claims["email"] != "":
		return problem.Field("claims.email", "a job has no email; for a person, leave the issuer out")
	case len(in.Aliases) > 0:
		return problem.Field("aliases", "a job has no email; for a person, leave the issuer out")
	case !access.Pins(in.Claims):
		return problem.Field("claims", "these would match the jobs of anyone's repository at this issuer; add repository_id for GitHub, project_id for GitLab, or sub")
	}
	return nil
}

// honoured reports whether the server still takes the identities that a grant is for.
func honoured(s *service.Service, grant *record.Grant) bool {
	if grant.Workload {
		return slices.Contains(s.WorkloadIssuers, grant.Issuer)
	}
	return grant.Issuer == s.Issuer
}

// jobHolders has one holder for each set of claims. A job that matches it also matches every grant
// that asks for less, and so has those roles too.
func jobHolders(tx *service.Tx, grants []*record.Grant) holders {
	byName := map[string]api.Holder{}
	for _, narrow := range grants {
		holder := api.Holder{Name: api.JobsName(narrow.Issuer, narrow.Claims), Kind: api.Jobs}
		job := standIn(narrow)
		for _, grant := range grants {
			if grant.Matches(job) {
				holder.Roles = append(holder.Roles, heldByGrant(tx, grant))
			}
		}
		byName[holder.Name] = holder
	}
	return service.Map(slices.Sorted(maps.Keys(byName)), func(name string) api.Holder { return byName[name] })
}
