package standin

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"assent/e2e/forge/forgetest"
	"assent/internal/base/lists"
	"assent/internal/infra/forge"
	"assent/internal/model/record"
)

// GitLab stands in for GitLab's free tier. Its project is in a subgroup.
type GitLab struct {
	*Model
	// conflicts is how many of the next writes of a status get a 409.
	conflicts int
}

// StartGitLab makes an empty repository that lasts until the test ends.
func StartGitLab(t testing.TB, options forgetest.Options) *GitLab {
	g := &GitLab{Model: newModel(t, record.GitLab, "acme/web/shop", options)}
	const (
		project = "/projects/{project}"
		commit  = project + "/repository/commits/{sha}"
		merge   = project + "/merge_requests/{iid}"
	)
	routes := map[string]handler{}
	for route, handle := range map[string]handler{
		"GET /personal_access_tokens/self":     g.getToken,
		"GET /user":                            func(r request) reply { return g.getUser(g.account(r.access.Login).ID) },
		"GET /users":                           g.listUsers,
		"GET /users/{id}":                      func(r request) reply { return g.getUser(int64(r.number("id"))) },
		"GET " + project:                       g.getProject,
		"GET " + project + "/members/all":      func(r request) reply { return page(g.Model, r, "page", g.members(), g.memberView) },
		"GET " + project + "/members/all/{id}": g.getMember,
		"GET " + project + "/pipelines":        g.listPipelines,
		"POST " + project + "/statuses/{sha}":  g.onCommit(g.createStatus),
		"GET " + commit:                        g.onCommit(g.getCommit),
		"GET " + commit + "/statuses":          g.onCommit(g.listStatuses),
		"GET " + commit + "/merge_requests":    g.onCommit(func(r request, id string) reply { return page(g.Model, r, "page", g.related(id), g.pullView) }),
		"GET " + project + "/merge_requests":   func(r request) reply { return page(g.Model, r, "page", newestFirst(g.open()), g.pullView) },
		"GET " + merge:                         g.onPull(g.getPull),
		"GET " + merge + "/commits":            g.onPull(g.listCommits),
		"GET " + merge + "/versions":           g.onPull(g.listVersions),
		"GET " + merge + "/reviewers":          g.onPull(g.listReviewers),
		"GET " + merge + "/notes":              g.onPull(g.listNotes),
		"POST " + merge + "/notes":             g.onPull(g.createNote),
		"PUT " + merge + "/notes/{id}":         g.onPull(g.updateNote),
		"DELETE " + merge + "/notes/{id}":      g.onPull(func(r request, _ *pull) reply { return g.deleteComment(r.number("id")) }),
	} {
		routes[strings.Replace(route, " ", " /api/v4", 1)] = g.signedIn(handle)
	}
	g.listen(routes, http.NewServeMux())
	return g
}

// Traits implements forgetest.Forge.
func (*GitLab) Traits() forgetest.Traits {
	return forgetest.Traits{NamesPushers: true, BareVerdicts: true}
}

// NoReply implements forgetest.Forge.
func (g *GitLab) NoReply(login string) string {
	defer g.lock()()
	return fmt.Sprintf("%d-%s@users.noreply.127.0.0.1", g.account(login).ID, login)
}

func (g *GitLab) signedIn(handle handler) handler {
	return func(r request) reply {
		reads := r.Method == http.MethodGet && (slices.Contains(r.access.Scopes, "read_api") || strings.HasSuffix(r.Pattern, "/self"))
		switch project := r.PathValue("project"); {
		case r.access.Login == "":
			return refused(http.StatusUnauthorized, "401 Unauthorized")
		case !reads && !slices.Contains(r.access.Scopes, "api"):
			return refused(http.StatusForbidden, "insufficient_scope")
		case project != "" && project != g.path:
			return notFound()
		default:
			return handle(r)
		}
	}
}

func (g *GitLab) onPull(handle func(request, *pull) reply) handler {
	return func(r request) reply {
		if p := g.pull(r.number("iid")); p != nil {
			return handle(r, p)
		}
		return notFound()
	}
}

func (g *GitLab) onCommit(handle func(request, string) reply) handler {
	return func(r request) reply {
		if !g.has(r.PathValue("sha")) {
			return refused(http.StatusNotFound, "404 Commit Not Found")
		}
		return handle(r, r.PathValue("sha"))
	}
}

func milliseconds(at time.Time) string { return at.UTC().Format("2006-01-02T15:04:05.000Z") }

func (g *GitLab) user(login string) object {
	if a := g.account(login); a.ID != 0 {
		return object{"id": a.ID, "username": a.Login, "state": "active"}
	}
	return object{"id": 2, "username": "ghost", "state": "active"}
}

func (g *GitLab) getToken(r request) reply {
	return ok(object{"id": 1, "active": true, "scopes": r.access.Scopes, "user_id": g.account(r.access.Login).ID})
}

func (g *GitLab) getUser(id int64) reply {
	a := lists.Find(g.accounts, func(a record.ForgeAccount) bool { return a.ID == id })
	if a.ID == 0 {
		return notFound()
	}
	view := g.user(a.Login)
	view["bot"] = a.Bot
	return ok(view)
}

func (g *GitLab) listUsers(r request) reply {
	name := r.URL.Query().Get("username")
	named := lists.Filter(g.accounts, func(a record.ForgeAccount) bool { return name == "" || strings.EqualFold(a.Login, name) })
	return page(g.Model, r, "page", named, func(a record.ForgeAccount) object { return g.user(a.Login) })
}

func (g *GitLab) getProject(request) reply {
	visibility := map[bool]string{true: "public", false: "private"}[g.public]
	return ok(object{"id": repositoryID, "path_with_namespace": g.path, "web_url": g.URL() + "/" + g.path, "default_branch": forgetest.Main, "visibility": visibility})
}

func (g *GitLab) memberView(a record.ForgeAccount) object {
	const reporter, developer = 20, 30
	view := g.user(a.Login)
	view["access_level"] = developer
	if a.Login == forgetest.Outsider {
		view["access_level"] = reporter
	}
	return view
}

func (g *GitLab) getMember(r request) reply {
	a := lists.Find(g.members(), func(a record.ForgeAccount) bool { return a.ID == int64(r.number("id")) })
	if a.ID == 0 {
		return notFound()
	}
	return ok(g.memberView(a))
}

func (g *GitLab) pullView(p *pull) object {
	view := object{
		"id": 9000 + p.number, "iid": p.number, "title": p.title, "state": "opened", "author": g.user(p.author), "updated_at": milliseconds(p.updated),
		"web_url": fmt.Sprintf("%s/%s/-/merge_requests/%d", g.URL(), g.path, p.number), "sha": p.head, "source_branch": p.source.name, "target_branch": p.target,
		"source_project_id": repositoryID + g.account(p.source.fork).ID, "target_project_id": repositoryID, "merge_commit_sha": nil, "squash_commit_sha": nil,
	}
	if p.merge != "" {
		view["state"], view["merged_at"] = "merged", milliseconds(p.merged)
	}
	// After a fast-forward, no field has the commit that the target was left at.
	if field, named := map[forgetest.Method]string{forgetest.MergeCommit: "merge_commit_sha", forgetest.Squash: "squash_commit_sha"}[p.method]; named {
		view[field] = p.merge
	}
	return view
}

func (g *GitLab) getPull(_ request, p *pull) reply {
	view := g.pullView(p)
	if p.pipeline != 0 {
		view["head_pipeline"] = pipelineView(p)
	}
	return ok(view)
}

func (g *GitLab) getCommit(_ request, id string) reply {
	c := g.log("-1", id)[0]
	return ok(object{"id": c.id, "title": c.subject, "author_email": c.author.email, "parent_ids": c.parents})
}

// listCommits leaves out the parents, as older versions do.
func (g *GitLab) listCommits(r request, p *pull) reply {
	return page(g.Model, r, "page", newestFirst(p.commits), func(c commit) object {
		return object{"id": c.id, "title": c.subject, "author_email": c.author.email, "parent_ids": []string{}}
	})
}

func (g *GitLab) listVersions(r request, p *pull) reply {
	pushes := lists.Filter(p.events, func(e event) bool { return e.kind == pushed })
	return page(g.Model, r, "page", newestFirst(pushes), func(e event) object { return object{"id": e.id, "head_commit_sha": e.head} })
}

// listReviewers has whoever gave a verdict. To dismiss one is to remove its reviewer.
func (g *GitLab) listReviewers(r request, p *pull) reply {
	var last []event
	for _, e := range lists.Filter(p.events, event.isReview) {
		last = slices.DeleteFunc(last, func(earlier event) bool { return earlier.by == e.by })
		if !e.dismissed {
			last = append(last, e)
		}
	}
	return page(g.Model, r, "page", last, func(e event) object {
		state := map[eventKind]string{approved: "approved", requestedChanges: "requested_changes"}[e.kind]
		return object{"user": g.user(e.by), "state": state, "created_at": milliseconds(p.created)}
	})
}

func (g *GitLab) noteView(c *forge.Comment) object {
	return object{"id": c.ID, "author": g.user(c.By.Login), "body": c.Body, "system": false}
}

func (g *GitLab) listNotes(r request, p *pull) reply {
	notes := lists.Map(p.comments, g.noteView)
	for _, e := range p.events {
		body := map[eventKind]string{
			pushed:           fmt.Sprintf("added 1 commit\n\n<ul><li>%.8s</li></ul>\n\n[Compare with previous version](/%s/-/merge_requests/%d/diffs?diff_id=%d&start_sha=%s)", e.head, g.path, p.number, e.id, e.before),
			retargeted:       fmt.Sprintf("changed target branch from `%s` to `%s`", e.before, e.text),
			approved:         "approved this merge request",
			requestedChanges: "requested changes",
		}[e.kind]
		notes = append(notes, object{"id": e.id, "author": g.user(e.by), "body": body, "system": true, "created_at": milliseconds(e.at)})
		if e.kind == approved && e.dismissed {
			notes = append(notes, object{"id": e.id, "author": g.user(e.by), "body": "unapproved this merge request", "system": true, "created_at": milliseconds(e.at)})
		}
	}
	slices.SortStableFunc(notes, func(a, b object) int { return int(a["id"].(int64) - b["id"].(int64)) })
	if r.URL.Query().Get("sort") != "asc" {
		slices.Reverse(notes)
	}
	return page(g.Model, r, "page", notes, func(note object) object { return note })
}

var quickAction = regexp.MustCompile(`(?m)^/[a-z_]+( .*)?$`)

// noteBody fails the test if GitLab would run a line of a note, as it does also when one is edited.
func (g *GitLab) noteBody(r request) string {
	if action := quickAction.FindString(r.text("body")); action != "" {
		g.t.Errorf("a note ran the quick action %s", action)
	}
	return r.text("body")
}

func (g *GitLab) createNote(r request, p *pull) reply {
	return created(g.noteView(g.addComment(p, r.access.Login, g.noteBody(r))))
}

func (g *GitLab) updateNote(r request, p *pull) reply {
	c := lists.Find(p.comments, func(c *forge.Comment) bool { return c.ID == int64(r.number("id")) })
	switch {
	case c == nil:
		return notFound()
	case c.By.Login != r.access.Login:
		return refused(http.StatusForbidden, "403 Forbidden")
	}
	c.Body, p.updated = g.noteBody(r), time.Now()
	return ok(g.noteView(c))
}
