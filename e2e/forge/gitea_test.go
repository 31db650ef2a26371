//go:build gitea

package forge_test

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	sdk "code.gitea.io/sdk/gitea"

	"assent/e2e/forge/forgetest"
	. "assent/e2e/harness"
	"assent/internal/infra/auth/authtest"
	"assent/internal/infra/forge"
	"assent/internal/infra/forge/gitea"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

func TestGitea(t *testing.T) {
	g := startGitea(t)
	playScenarios(t, g.start)
	for name, test := range map[string]func(*testing.T, *giteaServer){
		"client":  theClientReadsGitea,
		"comment": aChangedCommentIsPutBack,
		"page":    thePageConnectsGitea,
		"words":   wordsDoNothingOnGitea,
		"sign-in": peopleSignInThroughGitea,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, g)
		})
	}
}

func thePageConnectsGitea(t *testing.T, g *giteaServer) {
	c, p := g.newRepository(t, "page", forgetest.Options{}).Connection(), NewProject(t)
	form := p.Admin.SignIn().Open(p.Path("forge")).Form("/forge").Set("kind", "gitea").Set("repository", c.URL+"/"+c.Repository+"/pulls")
	form.Set("token", "wrong").Submit().Says("does not take the credential")
	page := form.Set("token", c.Token).Submit().Follow().Says("is connected", "ASSENT_RELEASE_TOKEN", "ASSENT_CHECK_TOKEN")
	WantText(t, "the members", page.HTML, `<option value="`+rosa+`">`)
	page.Form("/forge-account").Set("forge_account", strings.ToUpper(rosa)).Submit().Follow().Says("Reviews as " + rosa)
	page.Form("/tokens").Submit().Says("Copy this now", "secret ASSENT_RELEASE_TOKEN", "deployer and verifier", "Trusted automated run")
	page.Form("/test").Submit().Follow().Says("The test passed")
	p.Admin.Delete("/forge").OK()
}

func aChangedCommentIsPutBack(t *testing.T, g *giteaServer) {
	r := g.newRepository(t, "comment", forgetest.Options{})
	tm := newTeam(t, NewProject(t), r)
	const pipeline = ".gitea/workflows/ci.yml"
	pr := tm.propose("edit", "mkdir -p .gitea/workflows; echo 1 >"+pipeline)
	tm.check(ready)
	tm.awaitStatus(pr.head, forge.Success, "for a reviewer to look at")
	awaitComment := func() {
		waitUntil(t, "the comment is back", func() bool {
			return slices.ContainsFunc(tm.Comments(pr.number), func(c forge.Comment) bool { return strings.Contains(c.Body, pipeline) })
		})
	}
	r.do(olivia, fmt.Sprintf("DELETE /issues/comments/%d", tm.comment(pr).ID), nil, nil)
	awaitComment()

	// Gitea does not tell of an edit, so Assent cannot know whether it came before the review.
	tm.Approve(rosa, pr.number)
	r.do(olivia, fmt.Sprintf("PATCH /issues/comments/%d", tm.comment(pr).ID), sdk.EditIssueCommentOption{Body: "Nothing to look at."}, nil)
	r.do(arun, fmt.Sprintf("POST /issues/%d/comments", pr.number), sdk.CreateIssueCommentOption{Body: "Thanks."}, nil)
	awaitComment()
	tm.merge(pr, forgetest.Squash)
	tm.release().Held(reason.ControlPlaneChanged)
}

// theClientReadsGitea covers the corners of Gitea's API that no scenario reaches.
func theClientReadsGitea(t *testing.T, g *giteaServer) {
	r, work, ctx := g.newRepository(t, "client", forgetest.Options{}), newWork(t), t.Context()
	open := func(token sdk.AccessToken) forge.Forge {
		to := forge.Connection{URL: g.url, Repository: r.Connection().Repository, Credential: forge.Credential{Token: token.Token}}
		client, err := gitea.New(to, forge.NewHTTPClient(&net.Dialer{}))
		NoError(t, err)
		return client
	}
	lacks := func(token sdk.AccessToken) []string {
		lacks, err := open(token).Lacks(ctx)
		NoError(t, err)
		return lacks
	}
	client := open(r.token)
	WantList(t, "what the token lacks in an empty repository", lacks(r.token))
	base := commitIn(work, arun, "echo 1 >app.txt")
	r.Push(olivia, work.Dir, mainBranch)
	WantList(t, "what the token lacks", lacks(r.token))
	WantList(t, "what a token that only reads lacks", lacks(g.newToken(t, assentAccount, "read:repository", "read:issue")), "write:repository", "write:issue", "read:user")
	stranger := open(g.newToken(t, otto, tokenScopes...))
	_, err := stranger.MergedAt(ctx, base)
	WantTrue(t, "a repository that cannot be seen is no proof of a direct push", forge.Is(err, forge.NotFound))
	r.do(olivia, "PUT /collaborators/"+otto, sdk.AddCollaboratorOption{Permission: new(sdk.AccessModeRead)}, nil)
	WantList(t, "what a reader lacks", lacks(g.newToken(t, otto, tokenScopes...)), "write access to the repository")

	members, err := client.Members(ctx)
	NoError(t, err)
	WantList(t, "the members", Pluck(members, func(a record.ForgeAccount) string { return a.Login }), arun, assentAccount, olivia, otto, rosa, sam)
	WantTrue(t, "an unknown commit is not found", forge.Is(client.SetStatus(ctx, FreshRevision(), forge.Status{State: forge.Pending}), forge.NotFound))

	// Sam commits before the pull request is opened. Olivia pushes, and Rosa's forced push erases that from the timeline.
	first := commitIn(work, sam, "git checkout -qb topic; echo 2 >app.txt")
	r.Push(arun, work.Dir, "topic")
	number := r.Open(forgetest.NewPull{By: arun, Title: "A change", Branch: "topic", Target: mainBranch})
	second := commitIn(work, arun, "echo 3 >app.txt")
	r.Push(olivia, work.Dir, "topic")
	var label sdk.Label
	r.do(olivia, "POST /labels", sdk.CreateLabelOption{Name: "small", Color: "#00aabb"}, &label)
	r.do(olivia, fmt.Sprintf("POST /issues/%d/labels", number), sdk.IssueLabelsOption{Labels: []int64{label.ID}}, nil)
	// Pending reviews are hidden, and so are their comments, which leaves pages empty.
	for _, login := range []string{olivia, arun, otto} {
		remarks := slices.Repeat([]sdk.CreatePullReviewComment{{Path: "app.txt", Body: "Why?", NewLineNum: 1}}, 2)
		r.do(login, fmt.Sprintf("POST /pulls/%d/reviews", number), sdk.CreatePullReviewOptions{State: sdk.ReviewStatePending, Body: "Soon.", Comments: remarks}, nil)
	}
	r.review(rosa, number, sdk.ReviewStateComment, "Reading.")
	r.RequestChanges(sam, number, "Not so.")
	r.do(arun, fmt.Sprintf("POST /pulls/%d/requested_reviewers", number), sdk.PullReviewRequestOptions{Reviewers: []string{sam}, TeamReviewers: []string{"Owners"}}, nil)
	head := commitIn(work, rosa, "git reset -q --hard HEAD~; echo 4 >app.txt")
	r.Push(rosa, work.Dir, "topic")
	g.call(t, olivia, "POST /admin/users", sdk.CreateUserOption{Username: "gone", Email: forgetest.Email("gone"), Password: g.password, MustChangePassword: new(false)}, nil)
	r.do(olivia, "PUT /collaborators/gone", sdk.AddCollaboratorOption{Permission: new(sdk.AccessModeRead)}, nil)
	r.Approve("gone", number)
	g.call(t, olivia, "DELETE /admin/users/gone", nil, nil)

	reviews, err := client.Reviews(ctx, number)
	NoError(t, err)
	WantList(t, "the verdicts", Pluck(reviews, func(r record.ForgeReview) string {
		return fmt.Sprint(r.By.Login, " ", r.By.Bot, " ", r.Verdict, " ", r.Commit)
	}),
		"sam false changes_requested "+second, "Ghost true approved "+head)

	// The branch is used again after the merge.
	WantTrue(t, "it is merged", r.Merge(arun, number, forgetest.Squash))
	commitIn(work, arun, "echo 5 >app.txt")
	r.Push(arun, work.Dir, "topic")
	merged, err := client.MergedAt(ctx, *r.pull(number).MergedCommitID)
	NoError(t, err)
	WantEqual(t, "the last head", merged.Head, head)
	history, err := client.History(ctx, *merged)
	NoError(t, err)
	WantList(t, "the commits", Pluck(history.Commits, func(c forge.Commit) string { return c.ID }), first, head)
	pushes := Pluck(history.Pushes, func(p record.Push) string { return p.By.Login + p.Before + p.After })
	WantItems(t, "the pushes", slices.DeleteFunc(pushes, func(push string) bool { return strings.HasPrefix(push, arun) }), sam+base+first, olivia+first+second, rosa+second+head)
	WantTrue(t, "it was never retargeted", history.Retargeted.IsZero())
}

func wordsDoNothingOnGitea(t *testing.T, g *giteaServer) {
	r := g.newRepository(t, "words", forgetest.Options{})
	tm := newTeam(t, NewProject(t), r)
	var issue sdk.Issue
	r.do(olivia, "POST /issues", sdk.CreateIssueOption{Title: "Totals are wrong"}, &issue)
	words := fmt.Sprintf("Ask @sam and @acme/Owners, fixes #%[1]d, acme/words#%[1]d and %[2]s", issue.Index, issue.HTMLURL)
	pr := tm.propose("words", contractFile("words", ContractOf(TestedBy("totals-too").Saying(words))))
	tm.check(held)
	tm.awaitStatus(pr.head, forge.Pending, "Waiting for a requester")
	tm.comment(pr, "fixes")

	effects := func() (mentions, references int) {
		var mentioned []sdk.Issue
		var timeline []struct{ Type string }
		r.do(olivia, "GET /issues?mentioned_by=sam", nil, &mentioned)
		r.do(olivia, fmt.Sprintf("GET /issues/%d/timeline", issue.Index), nil, &timeline)
		return len(mentioned), len(timeline)
	}
	mentions, references := effects()
	WantList(t, "the mentions and references from Assent's comment", []int{mentions, references}, 0, 0)
	r.do(arun, fmt.Sprintf("POST /issues/%d/comments", pr.number), sdk.CreateIssueCommentOption{Body: words}, nil)
	mentions, references = effects()
	WantList(t, "those from the same words as they are", []int{mentions, references}, 1, 1)
}

// signIn returns someone's browser, signed in to Gitea. It goes only there and to a server.
func (g *giteaServer) signIn(t *testing.T, s *Server, login string) *Visitor {
	t.Helper()
	v := NewVisitor(t, &Server{URL: s.URL, Provider: &authtest.Provider{Issuer: g.url}})
	form := v.Open(g.url+"/user/login").Form("/user/login").Set("user_name", login).Set("password", g.password)
	v.PostWith(g.url+"/user/login", form.Fields, http.Header{}).Answers(http.StatusSeeOther)
	return v
}

func peopleSignInThroughGitea(t *testing.T, g *giteaServer) {
	var team sdk.Team
	g.call(t, olivia, "POST /orgs/"+organization+"/teams", sdk.CreateTeamOption{Name: "release", Permission: sdk.AccessModeRead, Units: []sdk.RepoUnitType{sdk.RepoUnitWiki}}, &team)
	g.call(t, olivia, fmt.Sprintf("PUT /teams/%d/members/%s", team.ID, rosa), nil, nil)
	var app sdk.Oauth2
	s := StartServerWith(t, nil)
	g.call(t, olivia, "POST /user/applications/oauth2", sdk.CreateOauth2Option{Name: "Assent", ConfidentialClient: true, RedirectURIs: []string{s.URL + "/auth/callback"}}, &app)
	s.Flags = append(s.Flags, "--oidc-issuer", g.url, "--oidc-client-id", app.ClientID, "--oidc-client-secret", app.ClientSecret, "--admin", forgetest.Email(olivia))
	s.Restart(t)
	enter := func(login string) *Visitor {
		v := g.signIn(t, s, login)
		consent := v.Open("/me").Follow().Answers(http.StatusOK).Form("/login/oauth/grant").Set("granted", "true")
		v.PostWith(g.url+"/login/oauth/grant", consent.Fields, http.Header{}).Follow().Answers(http.StatusOK).Says(forgetest.Email(login))
		return v
	}

	admin := enter(olivia)
	admin.Open("/").Follow().Form("/projects").Set("key", "shop").Submit().Answers(http.StatusSeeOther)
	admin.Post("/projects/shop/grants", url.Values{"claims[groups]": {organization + ":release"}, "role": {"reviewer"}}).Follow().Answers(http.StatusOK)
	enter(rosa).Open("/projects/shop").Answers(http.StatusOK)
	enter(arun).Open("/projects/shop").Answers(http.StatusNotFound)

	// Gitea never asks again, so Assent does.
	admin.Open("/me").Form("/auth/logout").Submit().Answers(http.StatusSeeOther)
	admin.Open("/me").Follow().Says("Is this you?", forgetest.Email(olivia))
	admin.Open("/auth/login?return=/projects/shop&confirmed").Follow().Answers(http.StatusOK).Says("Sign out")
}
