package client

import (
	"context"
	"net/url"
	"slices"
	"strconv"

	"assent/internal/api"
)

// Contract returns a contract's latest version.
func (c *Client) Contract(ctx context.Context, key string) (*Reply[api.Contract], error) {
	return call(ctx, c, get(nil, "contracts", key), isContract(key))
}

// Version returns one version of a contract.
func (c *Client) Version(ctx context.Context, key string, version int) (*Reply[api.Contract], error) {
	return call(ctx, c, get(nil, "contracts", key, "versions", strconv.Itoa(version)), isContract(key))
}

// Propose proposes a text as the version after base. Base 0 creates the contract.
func (c *Client) Propose(ctx context.Context, key string, base int, text string) (*Reply[api.Contract], error) {
	return c.ProposeFile(ctx, key, api.NewVersion{Base: base, Document: api.TextDocument(text)})
}

// ProposeFile is Propose for a file, with its name and its history.
func (c *Client) ProposeFile(ctx context.Context, key string, body api.NewVersion) (*Reply[api.Contract], error) {
	return call(ctx, c, post(body, "contracts", key, "versions"), isContract(key))
}

// Match returns the newest version that equals a text, and proposes it if there is none.
func (c *Client) Match(ctx context.Context, key string, body api.FindVersion) (*Reply[api.FoundVersion], error) {
	return call(ctx, c, post(body, "contracts", key, "match"), func(found api.FoundVersion) bool {
		return found.Key == key && found.Version > 0
	})
}

// MatchAll returns the versions that some files stand for. It leaves out those that Match would propose or refuse.
func (c *Client) MatchAll(ctx context.Context, body api.FindVersions) (*Reply[api.List[api.FoundVersion]], error) {
	return call(ctx, c, post(body, "matches"), func(found api.List[api.FoundVersion]) bool {
		return found.Items != nil && !slices.ContainsFunc(found.Items, func(f api.FoundVersion) bool { return f.Version < 1 })
	})
}

func isContract(key string) func(api.Contract) bool {
	return func(got api.Contract) bool { return got.Key == key && got.Version > 0 && got.YAML != "" }
}

// Contracts returns a part of the contracts, each at its latest version. The first part's cursor is empty.
func (c *Client) Contracts(ctx context.Context, page api.Paging) (*Reply[api.List[api.ContractSummary]], error) {
	return call(ctx, c, get(pageQuery(page), "contracts"), func(list api.List[api.ContractSummary]) bool { return list.Items != nil })
}

// Unclaimed lists the accepted, unreleased contracts that the caller proposed and a revision does not claim.
func (c *Client) Unclaimed(ctx context.Context, revision string, page api.Paging) (*Reply[api.List[api.ContractSummary]], error) {
	query := pageQuery(page)
	query.Set("unclaimed_by", revision)
	return call(ctx, c, get(query, "contracts"), func(list api.List[api.ContractSummary]) bool { return list.Items != nil })
}

func pageQuery(page api.Paging) url.Values {
	query := url.Values{}
	if page.Cursor != "" {
		query.Set("cursor", page.Cursor)
	}
	if page.Limit > 0 {
		query.Set("limit", strconv.Itoa(page.Limit))
	}
	return query
}
