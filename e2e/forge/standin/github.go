package standin

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"assent/e2e/forge/forgetest"
	"assent/internal/base/lists"
	"assent/internal/infra/forge"
	"assent/internal/model/record"
)

// GitHub stands in for GitHub Enterprise Server, whose API is that of github.com under /api/v3.
type GitHub struct {
	*Model
	app *app
	// movesApprovals has every approval name the present head.
	movesApprovals bool
}

// StartGitHub makes an empty repository that lasts until the test ends.
func StartGitHub(t testing.TB, options forgetest.Options) *GitHub {
	g := &GitHub{Model: newModel(t, record.GitHub, "acme/shop", options)}
	const repository = "/repos/{owner}/{repo}"
	routes := map[string]handler{}
	for route, handle := range map[string]handler{
		"GET /user":                                               g.signedIn(func(r request) reply { return ok(g.user(r.access.Login)) }),
		"GET /users/{username}":                                   g.signedIn(g.getUser),
		"GET " + repository:                                       g.needs("metadata", g.getRepository),
		"GET " + repository + "/collaborators":                    g.needs("metadata", g.listCollaborators),
		"GET " + repository + "/activity":                         g.needs("contents", g.listActivity),
		"GET " + repository + "/compare/{basehead}":               g.needs("contents", g.compareCommits),
		"POST " + repository + "/statuses/{sha}":                  g.needs("statuses", g.createStatus),
		"GET " + repository + "/commits/{commit_sha}/pulls":       g.needs("pull_requests", g.listPullsOfCommit),
		"GET " + repository + "/pulls":                            g.needs("pull_requests", g.listPulls),
		"POST " + repository + "/pulls":                           g.needs("pull_requests", g.createPull),
		"GET " + repository + "/pulls/{pull_number}":              g.onPull("pull_number", func(_ request, p *pull) reply { return ok(g.pullView(p)) }),
		"GET " + repository + "/pulls/{pull_number}/commits":      g.onPull("pull_number", g.listCommits),
		"GET " + repository + "/pulls/{pull_number}/reviews":      g.onPull("pull_number", g.listReviews),
		"GET " + repository + "/issues/{issue_number}/events":     g.onPull("issue_number", g.listEvents),
		"GET " + repository + "/issues/{issue_number}/comments":   g.onPull("issue_number", g.listComments),
		"POST " + repository + "/issues/{issue_number}/comments":  g.onPull("issue_number", g.createComment),
		"PATCH " + repository + "/issues/comments/{comment_id}":   g.needs("pull_requests", g.updateComment),
		"DELETE " + repository + "/issues/comments/{comment_id}":  g.needs("pull_requests", func(r request) reply { return g.deleteComment(r.number("comment_id")) }),
		"POST /app-manifests/{code}/conversions":                  g.convertManifest,
		"GET " + repository + "/installation":                     g.asApp(g.getInstallation),
		"POST /app/installations/{installation_id}/access_tokens": g.asApp(g.createToken),
	} {
		routes[strings.Replace(route, " ", " /api/v3", 1)] = g.described(route, handle)
	}
	g.listen(routes, g.appPages())
	return g
}

// Traits implements forgetest.Forge.
func (*GitHub) Traits() forgetest.Traits {
	return forgetest.Traits{ApprovalsNameCommit: true, NamesPushers: true}
}

// NoReply implements forgetest.Forge.
func (g *GitHub) NoReply(login string) string {
	defer g.lock()()
	return g.noReply(g.account(login))
}

func (*GitHub) noReply(a record.ForgeAccount) string {
	return fmt.Sprintf("%d+%s@users.noreply.127.0.0.1", a.ID, a.Login)
}

// MoveApprovals has approvals name the present head from now on, as GitHub has been seen to do after a push.
func (g *GitHub) MoveApprovals() {
	defer g.lock()()
	g.movesApprovals = true
}

// described fails the test for a request or a reply that GitHub's description does not allow.
func (g *GitHub) described(route string, handle handler) handler {
	return func(r request) reply {
		operation, err := operationAt(route)
		if err == nil {
			err = operation.checkRequest(r)
		}
		if err != nil {
			g.t.Errorf("the request %s %s: %v", r.Method, r.URL, err)
			return refused(http.StatusBadRequest, "Bad Request")
		}
		out := handle(r)
		out.body, err = operation.completeReply(out)
		if err != nil {
			g.t.Errorf("the reply to %s %s: %v", r.Method, r.URL, err)
		}
		return out
	}
}

func (g *GitHub) signedIn(handle handler) handler {
	return func(r request) reply {
		switch {
		case r.access.Login == "":
			return refused(http.StatusUnauthorized, "Bad credentials")
		case g.account(r.access.Login).Bot && strings.HasSuffix(r.Pattern, "/user"):
			return refused(http.StatusForbidden, "Resource not accessible by integration")
		}
		out := handle(r)
		if r.access.Permissions == nil {
			out.header.Set("X-OAuth-Scopes", strings.Join(r.access.Scopes, ", "))
		}
		return out
	}
}

// needs checks that a token reaches the repository, and has a permission: to read for a GET, and else to write.
func (g *GitHub) needs(permission string, handle handler) handler {
	return g.signedIn(func(r request) reply {
		reads, level := r.Method == http.MethodGet, r.access.Permissions[permission]
		if slices.Contains(r.access.Scopes, "repo") || g.public && slices.Contains(r.access.Scopes, "public_repo") {
			level = "write"
		}
		ours := r.PathValue("owner")+"/"+r.PathValue("repo") == g.path
		switch {
		case !ours && (!g.public || permission != "contents"), !g.public && level == "" && r.access.Permissions == nil:
			return notFound() // only a public fork can be read
		case reads && level == "" && !g.public, !reads && level != "write":
			return refused(http.StatusForbidden, "Resource not accessible by personal access token")
		default:
			return handle(r)
		}
	})
}

func (g *GitHub) onPull(parameter string, handle func(request, *pull) reply) handler {
	return g.needs("pull_requests", func(r request) reply {
		if p := g.pull(r.number(parameter)); p != nil {
			return handle(r, p)
		}
		return notFound()
	})
}

func seconds(at time.Time) string { return at.UTC().Format(time.RFC3339) }

func (g *GitHub) user(login string) object {
	a := g.account(login)
	switch {
	case a.ID == 0:
		return object{"id": 10137, "login": "ghost", "type": "User"}
	case a.Bot:
		return object{"id": a.ID, "login": a.Login, "type": "Bot"}
	default:
		return object{"id": a.ID, "login": a.Login, "type": "User"}
	}
}

// userOrNull is for the places where GitHub gives null for a deleted account.
func (g *GitHub) userOrNull(login string) any {
	if g.account(login).ID == 0 {
		return nil
	}
	return g.user(login)
}

func (g *GitHub) getUser(r request) reply {
	if g.account(r.PathValue("username")).ID == 0 {
		return notFound()
	}
	return ok(g.user(r.PathValue("username")))
}

func (g *GitHub) repositoryView(fork string) object {
	owner, id := object{"id": 1, "login": "acme", "type": "Organization"}, int64(repositoryID)
	if fork != "" {
		owner, id = g.user(fork), id+g.account(fork).ID
	}
	name := fmt.Sprint(owner["login"], "/shop")
	return object{"id": id, "owner": owner, "name": "shop", "full_name": name, "html_url": g.URL() + "/" + name, "private": !g.public, "default_branch": forgetest.Main}
}

func (g *GitHub) getRepository(r request) reply {
	view := g.repositoryView("")
	view["permissions"] = object{"admin": false, "pull": true, "push": r.access.Login != forgetest.Outsider}
	return ok(view)
}

func (g *GitHub) listCollaborators(r request) reply {
	if r.access.Permissions == nil && !slices.Contains(r.access.Scopes, "read:org") {
		return refused(http.StatusForbidden, "Must have the read:org scope")
	}
	return page(g.Model, r, "page", g.members(), func(a record.ForgeAccount) object { return g.user(a.Login) })
}

func (g *GitHub) listActivity(r request) reply {
	fork, ref := strings.TrimPrefix(r.PathValue("owner"), "acme"), r.URL.Query().Get("ref")
	pushes := lists.Filter(g.pushes, func(p push) bool { return p.branch.fork == fork && (ref == "" || ref == "refs/heads/"+p.branch.name) })
	return page(g.Model, r, "after", newestFirst(pushes), func(p push) object {
		kind := "push"
		if p.before == noCommit {
			kind = "branch_creation"
		} else if p.after == noCommit {
			kind = "branch_deletion"
		}
		return object{
			"id": p.id, "before": p.before, "after": p.after, "ref": "refs/heads/" + p.branch.name, "timestamp": seconds(p.at), "activity_type": kind, "actor": g.userOrNull(p.by),
		}
	})
}

func (g *GitHub) commitView(c commit) object {
	byEmail := func(email string) any {
		if email == forgeEmail {
			return object{"id": 19864447, "login": "web-flow", "type": "User"}
		}
		return g.userOrNull(lists.Find(g.accounts, func(a record.ForgeAccount) bool { return email == forgetest.Email(a.Login) || email == g.noReply(a) }).Login)
	}
	return object{
		"sha": c.id, "author": byEmail(c.author.email), "committer": byEmail(c.committer),
		"parents": append([]object{}, lists.Map(c.parents, func(parent string) object { return object{"sha": parent} })...),
		"commit":  object{"message": c.subject, "author": object{"email": c.author.email}, "committer": object{"email": c.committer, "date": c.date}},
	}
}

func (g *GitHub) compareCommits(r request) reply {
	commits := g.log("--end-of-options", strings.Replace(r.PathValue("basehead"), "...", "..", 1))
	out := page(g.Model, r, "page", commits, g.commitView)
	out.body = object{"status": "ahead", "total_commits": len(commits), "commits": out.body}
	return out
}

func (g *GitHub) createStatus(r request) reply {
	s := status{id: g.newID(), commit: r.PathValue("sha"), name: r.text("context"), state: r.text("state"), description: r.text("description"), url: r.text("target_url")}
	write := func() { g.statuses = append(g.statuses, s) }
	switch {
	case !g.has(s.commit):
		return refused(http.StatusUnprocessableEntity, "No commit found for SHA: "+s.commit)
	case utf8.RuneCountInString(s.description) > 140:
		g.t.Errorf("a status has more than 140 characters: %s", s.description)
	case g.delay(write):
		return refused(http.StatusGatewayTimeout, "We couldn't respond to your request in time.")
	}
	write()
	now := seconds(time.Now())
	return created(object{"id": s.id, "context": s.name, "state": s.state, "description": s.description, "target_url": s.url, "created_at": now, "updated_at": now})
}

func (g *GitHub) pullURL(p *pull) string {
	return fmt.Sprintf("%s/%s/pull/%d", g.URL(), g.path, p.number)
}

func (g *GitHub) pullView(p *pull) object {
	view := object{
		"number": p.number, "title": p.title, "html_url": g.pullURL(p), "user": g.user(p.author), "created_at": seconds(p.created), "updated_at": seconds(p.updated),
		"head":  object{"ref": p.source.name, "sha": p.head, "repo": g.repositoryView(p.source.fork)},
		"base":  object{"ref": p.target, "sha": p.base, "repo": g.repositoryView("")},
		"state": "open", "merge_commit_sha": strings.Repeat("f", len(noCommit)), // a trial merge
	}
	if p.merge != "" {
		view["state"], view["merged_at"], view["merge_commit_sha"] = "closed", seconds(p.merged), p.merge
	}
	return view
}

func (g *GitHub) listPulls(r request) reply {
	return page(g.Model, r, "page", newestFirst(g.open()), g.pullView)
}

func (g *GitHub) createPull(r request) reply {
	if r.text("head") != r.text("base") {
		g.t.Errorf("a pull request was opened from %s", r.text("head"))
	}
	return refused(http.StatusUnprocessableEntity, "Validation Failed")
}

func (g *GitHub) listPullsOfCommit(r request) reply {
	id := r.PathValue("commit_sha")
	if !g.has(id) {
		return refused(http.StatusUnprocessableEntity, "No commit found for SHA: "+id)
	}
	return page(g.Model, r, "page", g.related(id), g.pullView)
}

func (g *GitHub) listCommits(r request, p *pull) reply {
	return page(g.Model, r, "page", p.commits[:min(len(p.commits), 250)], g.commitView)
}

func (g *GitHub) listReviews(r request, p *pull) reply {
	return page(g.Model, r, "page", lists.Filter(p.events, event.isReview), func(e event) object {
		view := object{
			"id": e.id, "user": g.userOrNull(e.by), "body": e.text, "state": "APPROVED", "commit_id": e.head, "submitted_at": seconds(e.at),
			"html_url": fmt.Sprintf("%s#pullrequestreview-%d", g.pullURL(p), e.id),
		}
		switch {
		case e.dismissed:
			view["state"] = "DISMISSED"
		case e.kind == requestedChanges:
			view["state"] = "CHANGES_REQUESTED"
		case g.movesApprovals:
			view["commit_id"] = p.head
		}
		return view
	})
}

func (g *GitHub) listEvents(r request, p *pull) reply {
	return page(g.Model, r, "page", lists.Filter(p.events, func(e event) bool { return e.kind == retargeted }), func(e event) object {
		return object{"id": e.id, "event": "base_ref_changed", "actor": g.user(e.by), "created_at": seconds(e.at)}
	})
}

func (g *GitHub) commentView(c *forge.Comment) object {
	return object{"id": c.ID, "user": g.userOrNull(c.By.Login), "body": c.Body}
}

func (g *GitHub) listComments(r request, p *pull) reply {
	return page(g.Model, r, "page", p.comments, g.commentView)
}

func (g *GitHub) commentBody(r request) string {
	if utf8.RuneCountInString(r.text("body")) > 65536 {
		g.t.Error("a comment has more than 65,536 characters")
	}
	return r.text("body")
}

func (g *GitHub) createComment(r request, p *pull) reply {
	return created(g.commentView(g.addComment(p, r.access.Login, g.commentBody(r))))
}

func (g *GitHub) updateComment(r request) reply {
	for _, p := range g.pulls {
		for _, c := range p.comments {
			if strconv.FormatInt(c.ID, 10) == r.PathValue("comment_id") {
				c.Body, p.updated = g.commentBody(r), time.Now()
				return ok(g.commentView(c))
			}
		}
	}
	return notFound()
}
