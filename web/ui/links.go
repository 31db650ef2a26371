package ui

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"assent/internal/api"
	"assent/internal/model/access"
)

// ProjectOf returns this page's project, or an empty one.
func ProjectOf(ctx context.Context) api.Project {
	if project := EnvOf(ctx).Project; project != nil {
		return *project
	}
	return api.Project{}
}

// Path returns a path in this page's project.
func Path(ctx context.Context, parts ...string) string {
	return api.ProjectPath(ProjectOf(ctx).Key, parts...)
}

// HasRole reports whether the viewer has one of the roles here. It picks the forms worth showing where
// a reply has no permit; the server still decides.
func HasRole(ctx context.Context, wanted ...access.Role) bool {
	return slices.ContainsFunc(ProjectOf(ctx).Roles, func(r access.Role) bool { return slices.Contains(wanted, r) })
}

// Here returns this page's path and query.
func Here(ctx context.Context) (string, url.Values) {
	path, rawQuery, _ := strings.Cut(EnvOf(ctx).Path, "?")
	query, _ := url.ParseQuery(rawQuery) // what is well formed is kept
	return path, query
}

// WithQuery returns this page from its start, with one parameter set, or left out if it is empty.
func WithQuery(ctx context.Context, name, value string) string {
	path, query := Here(ctx)
	query.Del("cursor")
	query.Del(name)
	if value != "" {
		query.Set(name, value)
	}
	return strings.TrimSuffix(path+"?"+query.Encode(), "?")
}

// Queried returns a parameter of this page's query.
func Queried(ctx context.Context, name string) string {
	_, query := Here(ctx)
	return query.Get(name)
}

// Parent returns the page of the record that this page's list belongs to.
func Parent(ctx context.Context) string {
	path, _ := Here(ctx)
	return path[:max(strings.LastIndex(path, "/"), 0)]
}

// A Link is a label and where it leads.
type Link struct{ Label, Href string }

// OnlyRequests reports whether the viewer is a requester here, and nothing else.
func OnlyRequests(ctx context.Context) bool {
	return slices.Equal(ProjectOf(ctx).Roles, []access.Role{access.Requester})
}

// tabs lists the parts of a project that the viewer's work passes through. They fill a phone's width, so
// any further part belongs in moreTabs.
func tabs(ctx context.Context) []Link {
	if OnlyRequests(ctx) {
		return []Link{
			{"Requests", Path(ctx, "contracts")},
			{"Questions", Path(ctx, "questions")},
			{"Templates", Path(ctx, "templates")},
			{"Notifications", Path(ctx, "notifications")},
		}
	}
	return []Link{
		{"Requests", Path(ctx, "contracts")},
		{"Questions", Path(ctx, "questions")},
		{"Candidates", Path(ctx, "candidates")},
		{"Gate", Path(ctx, "transitions")},
		{"Releases", Path(ctx, "releases")},
	}
}

// moreTabs lists the parts that the bar keeps under "More".
func moreTabs(ctx context.Context) []Link {
	if OnlyRequests(ctx) {
		return nil
	}
	links := []Link{
		{"Templates", Path(ctx, "templates")},
		{"Impacts", Path(ctx, "impacts")},
		{"Runs", Path(ctx, "runs")},
		{"Effects", Path(ctx, "effects")},
		{"Flaky tests", Path(ctx, "flaky-tests")},
		{"Figures", Path(ctx, "worth")},
		{"Follow-ups", Path(ctx, "residuals")},
		{"Release log", Path(ctx, "release-log")},
		{"Ledger", Path(ctx, "ledger")},
	}
	if HasRole(ctx, access.Admin) {
		return append(links, Link{"Forge", Path(ctx, "forge")}, Link{"Set-up", Path(ctx, "access")})
	}
	return append(links, Link{"Notifications", Path(ctx, "notifications")})
}

// withinMore reports whether this page is reached through "More".
func withinMore(ctx context.Context) bool {
	return slices.ContainsFunc(moreTabs(ctx), func(tab Link) bool { return Within(ctx, tab.Href) }) ||
		slices.ContainsFunc(SetupParts, func(part Choice) bool { return Within(ctx, Path(ctx, part.Value)) })
}

// Within reports whether this page is at a path or below it.
func Within(ctx context.Context, href string) bool {
	path, _ := Here(ctx)
	return path == href || strings.HasPrefix(path, href+"/")
}

// SetupParts lists the pages on which a project is set up, by their paths in it.
var SetupParts = []Choice{
	{Value: "access", Label: "Who can do what"},
	{Value: "grants", Label: "People"},
	{Value: "forge", Label: "Forge"},
	{Value: "tokens", Label: "Tokens"},
	{Value: "signers", Label: "Signers"},
	{Value: "policy", Label: "Policy"},
	{Value: "notifications", Label: "Notifications"},
	{Value: "ledger", Label: "Ledger"},
}
