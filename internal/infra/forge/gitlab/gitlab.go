// Package gitlab is the client for GitLab, on any tier.
package gitlab

import (
	"context"
	"log/slog"
	"net/http"
	"slices"
	"time"

	gl "gitlab.com/gitlab-org/api/client-go/v3"

	"assent/internal/base/lazyregexp"
	"assent/internal/base/lists"
	"assent/internal/infra/forge"
	"assent/internal/model/record"
)

type client struct {
	api *gl.Client
	// project is its path, with all its groups.
	project string
}

// New is a forge.Constructor.
func New(to forge.Connection, web *http.Client) (forge.Forge, error) {
	api, err := gl.NewClient(to.Credential.Token, gl.WithURLWarningLogger(slog.New(slog.DiscardHandler)), gl.WithBaseURL(to.URL),
		gl.WithHTTPClient(web), gl.WithUserAgent("assent"), gl.WithoutRetries(), gl.WithCustomLimiter(unlimited{}))
	return &client{api, to.Repository}, err
}

// unlimited replaces the library's rate limiter, since the HTTP client keeps to the limit.
type unlimited struct{}

func (unlimited) Wait(context.Context) error { return nil }

// everyPage has a call read its list to the last page.
func everyPage[T any](ctx context.Context, list func(...gl.RequestOptionFunc) ([]T, *gl.Response, error)) ([]T, error) {
	return gl.ScanAndCollect(func(page gl.PaginationOptionFunc) ([]T, *gl.Response, error) {
		return list(gl.WithContext(ctx), gl.WithKeysetPaginationParameters("?per_page=100"), page)
	})
}

// botName matches the users that GitLab makes for access tokens and service accounts. Its lists have no other sign of a bot.
var botName = lazyregexp.Regexp(`^((project|group)_\d+_bot|service_account_)`)

func account(id int64, username string) record.ForgeAccount {
	return record.ForgeAccount{ID: id, Login: username, Bot: botName().MatchString(username)}
}

// basicAccount gives a deleted user, whom GitLab may give as null, the ID 0.
func basicAccount(user *gl.BasicUser) record.ForgeAccount {
	if user == nil {
		return record.ForgeAccount{Login: "ghost"}
	}
	return account(user.ID, user.Username)
}

func fullAccount(user *gl.User, _ *gl.Response, err error) (record.ForgeAccount, error) {
	if err != nil {
		return record.ForgeAccount{}, err
	}
	return record.ForgeAccount{ID: user.ID, Login: user.Username, Bot: user.Bot}, nil
}

func timeOf(at *time.Time) time.Time {
	if at == nil {
		return time.Time{}
	}
	return *at
}

func (c *client) Repository(ctx context.Context) (forge.Repository, error) {
	p, _, err := c.api.Projects.GetProject(c.project, nil, gl.WithContext(ctx))
	if err != nil {
		return forge.Repository{}, err
	}
	return forge.Repository{ID: p.ID, Name: p.PathWithNamespace, URL: p.WebURL, DefaultBranch: p.DefaultBranch, Public: p.Visibility == gl.PublicVisibility}, nil
}

func (c *client) Lacks(ctx context.Context) (lacks []string, _ error) {
	token, _, err := c.api.PersonalAccessTokens.GetSinglePersonalAccessToken(gl.WithContext(ctx))
	if err != nil {
		return nil, err
	}
	if !slices.Contains(token.Scopes, "api") {
		lacks = append(lacks, "the api scope")
	}
	member, _, err := c.api.ProjectMembers.GetInheritedProjectMember(c.project, token.UserID, gl.WithContext(ctx))
	switch {
	case forge.Is(err, forge.NotFound), err == nil && member.AccessLevel < gl.DeveloperPermissions:
		return append(lacks, "the Developer role in the project"), nil
	case forge.Is(err, forge.Forbidden) && len(lacks) > 0: // without the scope, the role cannot be read
		return lacks, nil
	default:
		return lacks, err
	}
}

func (c *client) Self(ctx context.Context) (record.ForgeAccount, error) {
	return fullAccount(c.api.Users.CurrentUser(gl.WithContext(ctx)))
}

func (c *client) Account(ctx context.Context, login string) (record.ForgeAccount, error) {
	users, _, err := c.api.Users.ListUsers(&gl.ListUsersOptions{Username: &login}, gl.WithContext(ctx))
	if err != nil {
		return record.ForgeAccount{}, err
	}
	if login == "" || len(users) != 1 { // without a name, GitLab lists everyone
		return record.ForgeAccount{}, &forge.Error{Fault: forge.NotFound, Message: "The forge has no such account."}
	}
	return fullAccount(c.api.Users.GetUser(users[0].ID, nil, gl.WithContext(ctx)))
}

func (c *client) Members(ctx context.Context) ([]record.ForgeAccount, error) {
	members, err := everyPage(ctx, func(options ...gl.RequestOptionFunc) ([]*gl.ProjectMember, *gl.Response, error) {
		return c.api.ProjectMembers.ListAllProjectMembers(c.project, nil, options...)
	})
	return lists.Map(members, func(m *gl.ProjectMember) record.ForgeAccount { return account(m.ID, m.Username) }), err
}

// notes lists a merge request's comments, or else GitLab's own notes of what was done to it, oldest first.
func (c *client) notes(ctx context.Context, number int, system bool) ([]*gl.Note, error) {
	notes, err := everyPage(ctx, func(options ...gl.RequestOptionFunc) ([]*gl.Note, *gl.Response, error) {
		return c.api.Notes.ListMergeRequestNotes(c.project, int64(number), &gl.ListMergeRequestNotesOptions{Sort: new("asc")}, options...)
	})
	return lists.Filter(notes, func(note *gl.Note) bool { return note.System == system }), err
}

func (c *client) Comments(ctx context.Context, number int) ([]forge.Comment, error) {
	notes, err := c.notes(ctx, number, false)
	return lists.Map(notes, func(note *gl.Note) forge.Comment {
		return forge.Comment{ID: note.ID, By: account(note.Author.ID, note.Author.Username), Body: note.Body}
	}), err
}

func (c *client) AddComment(ctx context.Context, number int, body string) (int64, error) {
	note, _, err := c.api.Notes.CreateMergeRequestNote(c.project, int64(number), &gl.CreateMergeRequestNoteOptions{Body: &body}, gl.WithContext(ctx))
	if err != nil {
		return 0, err
	}
	return note.ID, nil
}

func (c *client) EditComment(ctx context.Context, number int, id int64, body string) error {
	_, _, err := c.api.Notes.UpdateMergeRequestNote(c.project, int64(number), id, &gl.UpdateMergeRequestNoteOptions{Body: &body}, gl.WithContext(ctx))
	return err
}

func (c *client) DeleteComment(ctx context.Context, number int, id int64) error {
	_, err := c.api.Notes.DeleteMergeRequestNote(c.project, int64(number), id, gl.WithContext(ctx))
	return err
}
