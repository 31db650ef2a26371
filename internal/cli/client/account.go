package client

import (
	"context"
	"net/http"
	"net/url"

	"assent/internal/api"
)

func isLogin(got api.Login) bool { return got.ID != "" }

// BeginLogin asks for a secret, and for the code by which a person makes it theirs.
func (c *Client) BeginLogin(ctx context.Context, computer string) (*Reply[api.Login], error) {
	return call(ctx, c, post(api.NewLogin{Computer: computer}).at(api.LoginPath), func(got api.Login) bool { return isLogin(got) && got.Token != "" })
}

// Login returns the login whose secret the client holds.
func (c *Client) Login(ctx context.Context) (*Reply[api.Login], error) {
	return call(ctx, c, get(nil).at(api.LoginPath), isLogin)
}

// Logout ends that login.
func (c *Client) Logout(ctx context.Context) error {
	res, err := c.send(ctx, request{method: http.MethodDelete}.at(api.LoginPath))
	if err == nil && res.status != http.StatusNoContent {
		return c.refusal(res)
	}
	return err
}

// Me returns the caller.
func (c *Client) Me(ctx context.Context) (*Reply[api.Me], error) {
	return call(ctx, c, get(nil).at(api.Prefix+"/me"), func(got api.Me) bool { return got.Kind != "" })
}

func (c *Client) isProject(got api.Project) bool { return got.Key == c.config.Project }

// ProjectKey returns the key of the project that the client calls.
func (c *Client) ProjectKey() string { return c.config.Project }

// Project returns the client's project.
func (c *Client) Project(ctx context.Context) (*Reply[api.Project], error) {
	return call(ctx, c, get(url.Values{"brief": {"true"}}), func(got api.Project) bool { return c.isProject(got) && len(got.Environments) > 0 })
}

// CreateProject founds the client's project.
func (c *Client) CreateProject(ctx context.Context) (*Reply[api.Project], error) {
	return call(ctx, c, post(api.NewProject{Key: c.config.Project}).at(api.Prefix+"/projects"), c.isProject)
}

// Grant gives a role.
func (c *Client) Grant(ctx context.Context, in api.NewGrant) (*Reply[api.Grant], error) {
	return call(ctx, c, post(in, "grants"), func(got api.Grant) bool { return got.Role == in.Role })
}

// CreateToken makes a machine, and returns its secret.
func (c *Client) CreateToken(ctx context.Context, in api.NewToken) (*Reply[api.Token], error) {
	return call(ctx, c, post(in, "tokens"), func(got api.Token) bool { return got.Token != "" })
}

// Tokens returns all the project's tokens, ended ones too.
func (c *Client) Tokens(ctx context.Context) (tokens []api.Token, _ error) {
	for query := (url.Values{}); ; {
		list, err := call(ctx, c, get(query, "tokens"), func(got api.List[api.Token]) bool {
			return got.Items != nil && (got.Next == nil || *got.Next != query.Get("cursor"))
		})
		if err != nil {
			return nil, err
		}
		tokens = append(tokens, list.Value.Items...)
		if list.Value.Next == nil {
			return tokens, nil
		}
		query.Set("cursor", *list.Value.Next)
	}
}
