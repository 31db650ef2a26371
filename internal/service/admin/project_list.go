package admin

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"assent/db"
	"assent/internal/api"
	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/service"
)

// Projects lists the projects in which the caller has a role, by key.
func (o Ops) Projects(ctx context.Context, caller service.Caller, in api.ListProjects) (api.List[api.Project], error) {
	projects, err := ProjectsOf(ctx, o.Service, caller)
	if err = validate.First(err, validate.OneOf("role", cmp.Or(in.Role, access.Viewer), access.Roles()...)); err != nil {
		return api.List[api.Project]{}, err
	}
	byKey := map[string]api.Project{}
	for _, project := range projects {
		if in.Role == "" || slices.Contains(project.Roles, in.Role) {
			byKey[project.Key] = project
		}
	}
	rows, next, err := service.Page(in.Paging, func(w service.Window) ([]db.SearchProjectsRow, error) {
		return o.Queries().SearchProjects(ctx, db.SearchProjectsParams{Ids: slices.Collect(maps.Keys(byKey)), Search: in.Search, After: w.Before, Most: w.Most})
	}, func(row db.SearchProjectsRow) int64 { return row.Entry })
	return api.List[api.Project]{Items: service.Map(rows, func(row db.SearchProjectsRow) api.Project { return byKey[row.ID] }), Next: next}, err
}
