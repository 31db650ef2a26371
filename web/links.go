package web

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"assent/internal/api"
	"assent/internal/model/access"
)

func projectOf(ctx context.Context) api.Project {
	if project := envOf(ctx).Project; project != nil {
		return *project
	}
	return api.Project{}
}

// at returns a path in this page's project.
func at(ctx context.Context, parts ...string) string {
	return api.ProjectPath(projectOf(ctx).Key, parts...)
}

// holds reports whether the viewer has one of the roles here. It picks the forms worth showing where
// a reply has no permit; the server still decides.
func holds(ctx context.Context, wanted ...access.Role) bool {
	return slices.ContainsFunc(projectOf(ctx).Roles, func(r access.Role) bool { return slices.Contains(wanted, r) })
}

// forRoles is a permit that goes by role alone.
func forRoles(ctx context.Context, act string, wanted ...access.Role) api.Permit {
	return api.Permit{Allowed: holds(ctx, wanted...), Why: "Only " + listed(mapped(wanted, someone), "or") + " can " + act + "."}
}

// here returns this page's path and query.
func here(ctx context.Context) (string, url.Values) {
	path, rawQuery, _ := strings.Cut(envOf(ctx).Path, "?")
	query, _ := url.ParseQuery(rawQuery) // what is well formed is kept
	return path, query
}

// withQuery returns this page from its start, with one parameter set, or left out if it is empty.
func withQuery(ctx context.Context, name, value string) string {
	path, query := here(ctx)
	query.Del("cursor")
	query.Del(name)
	if value != "" {
		query.Set(name, value)
	}
	return strings.TrimSuffix(path+"?"+query.Encode(), "?")
}

func queried(ctx context.Context, name string) string {
	_, query := here(ctx)
	return query.Get(name)
}

// parent returns the page of the record that this page's list belongs to.
func parent(ctx context.Context) string {
	path, _ := here(ctx)
	return path[:max(strings.LastIndex(path, "/"), 0)]
}

// A link is a label and where it leads.
type link struct{ label, href string }

// tabs lists the parts of a project that every change passes through. They fill a phone's width, so
// any further part belongs in moreTabs.
func tabs(ctx context.Context) []link {
	return []link{
		{"Requests", at(ctx, "contracts")},
		{"Questions", at(ctx, "questions")},
		{"Candidates", at(ctx, "candidates")},
		{"Gate", at(ctx, "transitions")},
		{"Releases", at(ctx, "releases")},
	}
}

// moreTabs lists the parts that the bar keeps under "More".
func moreTabs(ctx context.Context) []link {
	return []link{
		{"Templates", at(ctx, "templates")},
		{"Impacts", at(ctx, "impacts")},
		{"Runs", at(ctx, "runs")},
		{"Effects", at(ctx, "effects")},
		{"Figures", at(ctx, "worth")},
		{"Follow-ups", at(ctx, "residuals")},
		{"Ledger", at(ctx, "ledger")},
		{"Set-up", at(ctx, "access")},
	}
}

// withinMore reports whether this page is reached through "More".
func withinMore(ctx context.Context) bool {
	return slices.ContainsFunc(moreTabs(ctx), func(tab link) bool { return within(ctx, tab.href) }) ||
		slices.ContainsFunc(setupParts, func(part choice) bool { return within(ctx, at(ctx, part.value)) })
}

// within reports whether this page is at a path or below it.
func within(ctx context.Context, href string) bool {
	path, _ := here(ctx)
	return path == href || strings.HasPrefix(path, href+"/")
}
