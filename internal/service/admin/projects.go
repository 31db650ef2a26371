// Package admin holds the operations on projects, grants, tokens and the policy.
package admin

import (
	"cmp"
	"context"
	"strings"
	"time"

	"assent/internal/api"
	"assent/internal/base/lazyregexp"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/policy"
	"assent/internal/model/record"
	"assent/internal/service"
)

// Ops is the area's operations.
type Ops struct{ *service.Service }

var projectKey = lazyregexp.Regexp(`^[a-z0-9][a-z0-9._-]{0,62}$`)

// CreateProject founds a project, with the default policy.
func (o Ops) CreateProject(ctx context.Context, caller service.Caller, in api.NewProject) (api.Project, error) {
	if !o.IsAdmin(caller) {
		return api.Project{}, problem.New(problem.Forbidden, "%s", caller.Explain("Only those whom the server's operator named with --admin may create projects."))
	}
	if !projectKey().MatchString(in.Key) {
		return api.Project{}, problem.Field("key", "this must be up to 63 small letters, digits and . _ -, such as service-reports")
	}
	project := &record.Project{Header: record.Header{ID: in.Key}, Name: cmp.Or(strings.TrimSpace(in.Name), in.Key), CommentDigests: true}
	text := policy.Default
	if o.Local != nil {
		text = policy.Alone
	}
	first, err := policy.Parse([]byte(text))
	if err = validate.First(err, validate.Line("name", project.Name)); err != nil {
		return api.Project{}, err
	}
	return service.WriteWith(ctx, o.Service, caller, in.Key, service.Options{Founding: true}, func(tx *service.Tx) (api.Project, error) {
		if tx.Records.Policy != nil {
			return api.Project{}, &problem.Error{Code: problem.Conflict, Field: "key", Message: "there is already a project with this key"}
		}
		err := tx.Make(ctx, project, &record.Policy{Version: 1, Document: first.JSON, Source: first.YAML})
		return projectView(o.Service, project, tx.Member.Rights), err
	})
}

// Project returns a project.
func (o Ops) Project(ctx context.Context, caller service.Caller, in api.InProject) (api.Project, error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Project, error) {
		return ProjectIn(ctx, o.Service, tx)
	})
}

// ProjectIn returns a transaction's project.
func ProjectIn(ctx context.Context, s *service.Service, tx *service.Tx) (api.Project, error) {
	project, err := tx.Q.GetProject(ctx, tx.Key)
	if err != nil {
		return api.Project{}, err
	}
	view := projectView(s, project, tx.Member.Rights)
	view.Environments, view.SelfReview = tx.Policy.Names, tx.Policy.SelfReviewed()
	if forge := tx.Records.Connected(); forge != nil {
		view.Forge = forge.Type
	}
	return view, nil
}

// ProjectsOf finds the projects in which a caller has a role. What they may do in each is checked
// again there.
func ProjectsOf(ctx context.Context, s *service.Service, caller service.Caller) ([]api.Project, error) {
	q, keys, rights := s.Queries(), []string{}, map[string]access.Rights{}
	if caller.Token != nil {
		keys, rights[caller.Token.Project] = append(keys, caller.Token.Project), caller.Token.Member().Rights
	}
	if identity := cmp.Or(caller.Person, caller.Job); identity != nil {
		grants, err := q.ListUnrevokedGrants(ctx, identity.Issuer)
		if err != nil {
			return nil, err
		}
		for _, grant := range grants {
			if grant.Matches(*identity) && !grant.Right().Expired(time.Now()) {
				keys, rights[grant.Project] = append(keys, grant.Project), append(rights[grant.Project], grant.Right())
			}
		}
	}
	projects, err := q.ListProjects(ctx, s.IsAdmin(caller), keys)
	return service.Map(projects, func(project *record.Project) api.Project {
		return projectView(s, project, append(rights[project.ID], s.RightsEverywhere(caller)...))
	}), err
}

func projectView(s *service.Service, project *record.Project, rights access.Rights) api.Project {
	return api.Project{Key: project.ID, Name: project.Name, Roles: rights.Roles(), URL: s.BaseURL + api.ProjectPath(project.ID)}
}
