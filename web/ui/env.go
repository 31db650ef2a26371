// Package ui holds what every page is built from: the layout, forms, components and text helpers.
package ui

import (
	"context"
	"net/url"
	"time"

	"assent/internal/api"
)

// Env is what every page needs besides its reply.
type Env struct {
	Me *api.Me // nil when nobody is signed in
	// Project is set on every page under /projects/{project}.
	Project *api.Project
	// Path is this page's local path and query: the forms' _page, and the base of paging links.
	Path    string
	Now     time.Time
	BaseURL string
	Builtin bool         // the built-in provider is on
	Local   bool         // the server has one person, who signs in by a link that it prints
	Live    bool         // the page can be fetched again, and keeps itself up to date
	Notice  string       // the flash message of the write just made
	Form    *RefusedForm // set when a refused form is shown again
	// Return is where a sign-in that begins on this page ends.
	Return string
	// WorkloadIssuers lists those whose CI jobs can be given a role.
	WorkloadIssuers []string
	// DraftingModel is the one that new requests are sent to, if any.
	DraftingModel string
	// WantsBrowserKey is set on a local server until the session is tied to its browser.
	WantsBrowserKey bool
}

// RefusedForm is a form that was posted and refused.
type RefusedForm struct {
	Action  string // the path it was posted to
	Values  url.Values
	Problem api.Problem
}

type envKey struct{}

// WithEnv returns the context in which pages are rendered.
func WithEnv(ctx context.Context, env Env) context.Context {
	return context.WithValue(ctx, envKey{}, env)
}

// EnvOf returns the Env that WithEnv set.
func EnvOf(ctx context.Context) Env {
	env, _ := ctx.Value(envKey{}).(Env)
	return env
}
