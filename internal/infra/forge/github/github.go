// Package github is the client for github.com, ghe.com and GitHub Enterprise Server.
package github

import (
	"context"
	"iter"
	"net/http"
	"net/url"
	"strings"

	gh "github.com/google/go-github/v93/github"

	"assent/internal/base/lists"
	"assent/internal/infra/forge"
	"assent/internal/model/record"
)

const perPage = 100

type client struct {
	api         *gh.Client
	owner, name string
	// app is nil if the credential is a token.
	app *installation
}

// New is a forge.Constructor.
func New(to forge.Connection, web *http.Client) (forge.Forge, error) {
	owner, name, _ := strings.Cut(to.Repository, "/")
	if owner == "" || name == "" || strings.Contains(name, "/") {
		return nil, &forge.Error{Fault: forge.NotFound, Message: "A repository on GitHub is named by its owner and its name, such as acme/shop."}
	}
	c := &client{owner: owner, name: name}
	var err error
	if to.Credential.App == nil {
		c.api, err = newAPI(to.URL, web, gh.WithAuthToken(to.Credential.Token))
		return c, err
	}
	c.app, err = newInstallation(to.URL, web, *to.Credential.App, owner, name)
	if err != nil {
		return nil, err
	}
	c.api, err = newAPI(to.URL, web, gh.WithTransport(c.app))
	return c, err
}

func newAPI(pages string, web *http.Client, options ...gh.ClientOptionsFunc) (*gh.Client, error) {
	address, err := apiURL(pages)
	if err != nil {
		return nil, err
	}
	return gh.NewClient(append(options, gh.WithHTTPClient(web), gh.WithURLs(&address, &address), gh.WithUserAgent("assent"), gh.WithDisableRateLimitCheck())...)
}

// apiURL returns the API's address: a host of its own where GitHub runs it, and a path on Enterprise Server.
func apiURL(pages string) (string, error) {
	address, err := url.Parse(pages)
	if err != nil {
		return "", err
	}
	host := strings.TrimPrefix(strings.ToLower(address.Host), "www.")
	if host == "github.com" || strings.HasSuffix(host, ".ghe.com") {
		return "https://api." + strings.TrimPrefix(host, "api.") + "/", nil
	}
	return pages + "/api/v3/", nil
}

func pages() *gh.ListOptions { return &gh.ListOptions{PerPage: perPage} }

// collect reads a list to its last page.
func collect[T any](list iter.Seq2[T, error]) (all []T, _ error) {
	for item, err := range list {
		if err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, nil
}

// account gives a deleted user, whom GitHub may give as null, the ID 0.
func account(user *gh.User) record.ForgeAccount {
	if user.GetID() == 0 {
		return record.ForgeAccount{Login: "ghost"}
	}
	return record.ForgeAccount{ID: user.GetID(), Login: user.GetLogin(), Bot: user.GetType() == "Bot"}
}

func (c *client) Repository(ctx context.Context) (forge.Repository, error) {
	r, _, err := c.api.Repositories.Get(ctx, c.owner, c.name)
	if err != nil {
		return forge.Repository{}, err
	}
	return forge.Repository{ID: r.GetID(), Name: r.GetFullName(), URL: r.GetHTMLURL(), DefaultBranch: r.GetDefaultBranch(), Public: !r.GetPrivate()}, nil
}

func (c *client) Self(ctx context.Context) (record.ForgeAccount, error) {
	if c.app == nil {
		user, _, err := c.api.Users.Get(ctx, "")
		return account(user), err
	}
	access, err := c.app.access(ctx)
	if err != nil {
		return record.ForgeAccount{}, err
	}
	return c.Account(ctx, access.slug+"[bot]")
}

func (c *client) Account(ctx context.Context, login string) (record.ForgeAccount, error) {
	unknown := &forge.Error{Fault: forge.NotFound, Message: "The forge has no such account."}
	if strings.Trim(login, ".") == "" { // the library would ask for the credential's own
		return record.ForgeAccount{}, unknown
	}
	user, _, err := c.api.Users.Get(ctx, url.PathEscape(login))
	if forge.Is(err, forge.NotFound) || user.GetType() == "Organization" {
		return record.ForgeAccount{}, unknown
	}
	return account(user), err
}

func (c *client) Members(ctx context.Context) ([]record.ForgeAccount, error) {
	users, err := collect(c.api.Repositories.ListCollaboratorsIter(ctx, c.owner, c.name, &gh.ListCollaboratorsOptions{ListOptions: *pages()}))
	return lists.Map(users, account), err
}

func (c *client) SetStatus(ctx context.Context, commit string, status forge.Status) error {
	_, _, err := c.api.Repositories.CreateStatus(ctx, c.owner, c.name, commit, gh.RepoStatus{
		Context: new(forge.StatusName), State: new(string(status.State)), Description: &status.Description, TargetURL: &status.URL,
	})
	return err
}

func (c *client) Comments(ctx context.Context, number int) ([]forge.Comment, error) {
	comments, err := collect(c.api.Issues.ListCommentsIter(ctx, c.owner, c.name, number, &gh.IssueListCommentsOptions{ListOptions: *pages()}))
	return lists.Map(comments, func(comment *gh.IssueComment) forge.Comment {
		return forge.Comment{ID: comment.GetID(), By: account(comment.GetUser()), Body: comment.GetBody()}
	}), err
}

func (c *client) AddComment(ctx context.Context, number int, body string) (int64, error) {
	comment, _, err := c.api.Issues.CreateComment(ctx, c.owner, c.name, number, gh.IssueCommentRequest{Body: body})
	return comment.GetID(), err
}

func (c *client) EditComment(ctx context.Context, _ int, id int64, body string) error {
	_, _, err := c.api.Issues.UpdateComment(ctx, c.owner, c.name, id, gh.IssueCommentRequest{Body: body})
	return err
}

func (c *client) DeleteComment(ctx context.Context, _ int, id int64) error {
	_, err := c.api.Issues.DeleteComment(ctx, c.owner, c.name, id)
	return err
}
