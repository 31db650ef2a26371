package gitea

import (
	"context"
	"net/http"

	sdk "code.gitea.io/sdk/gitea"

	"assent/internal/infra/forge"
)

func (c *client) SetStatus(ctx context.Context, commit string, status forge.Status) error {
	_, _, err := c.sdk(ctx).CreateStatus(c.owner, c.name, commit, sdk.CreateStatusOption{
		State: sdk.StatusState(status.State), TargetURL: status.URL, Description: status.Description, Context: forge.StatusName,
	})
	if err == nil || forge.ErrorOf(err).Status != http.StatusInternalServerError {
		return err
	}
	// Gitea answers so for a commit that it does not have, which must not pass for an outage.
	_, _, unknown := c.sdk(ctx).GetSingleCommit(c.owner, c.name, commit)
	if forge.Is(unknown, forge.NotFound) {
		return unknown
	}
	return err
}

func (c *client) Comments(ctx context.Context, number int) ([]forge.Comment, error) {
	listed, err := everyPage(func(page sdk.ListOptions) ([]*sdk.Comment, *sdk.Response, error) {
		return c.sdk(ctx).ListIssueComments(c.owner, c.name, int64(number), sdk.ListIssueCommentOptions{ListOptions: page})
	})
	var comments []forge.Comment
	for _, comment := range listed {
		comments = append(comments, forge.Comment{ID: comment.ID, By: account(comment.Poster), Body: comment.Body})
	}
	return comments, err
}

func (c *client) AddComment(ctx context.Context, number int, body string) (int64, error) {
	comment, _, err := c.sdk(ctx).CreateIssueComment(c.owner, c.name, int64(number), sdk.CreateIssueCommentOption{Body: body})
	if err != nil {
		return 0, err
	}
	return comment.ID, nil
}

func (c *client) EditComment(ctx context.Context, _ int, id int64, body string) error {
	_, _, err := c.sdk(ctx).EditIssueComment(c.owner, c.name, id, sdk.EditIssueCommentOption{Body: body})
	return err
}

func (c *client) DeleteComment(ctx context.Context, _ int, id int64) error {
	_, err := c.sdk(ctx).DeleteIssueComment(c.owner, c.name, id)
	return err
}
