package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"assent/internal/api"
	"assent/internal/base/problem"
)

// refusal explains a reply that is no success.
func (c *Client) refusal(res *response) error {
	var said api.Problem
	ours := json.Unmarshal(res.body, &said) == nil && said.Code != ""
	status := strings.TrimSpace(fmt.Sprintf("%d %s", res.status, http.StatusText(res.status)))
	switch {
	case res.status/100 == 3:
		return problem.New(problem.Unavailable, "%s redirects to %q, where the token will not be sent. Give the server's own address.",
			c.config.URL, res.header.Get("Location"))
	case res.status/100 != 4, res.status == http.StatusTooManyRequests, res.status == http.StatusRequestTimeout, res.underWay():
		if !ours {
			said.Detail = "Try again later."
		}
		return problem.New(problem.Unavailable, "%s answered %s. %s", c.config.URL, status, said.Detail)
	case !ours:
		return problem.New(problem.Invalid, "%s answered %s, and not as Assent does. Check the address, and any proxy before it.",
			c.config.URL, status)
	}
	// The detail repeats the line and the field, which the error puts back.
	message := strings.TrimPrefix(said.Detail, fmt.Sprintf("line %d: ", said.Line))
	return &problem.Error{Code: said.Code, Message: strings.TrimPrefix(message, said.Field+": "), Field: said.Field, Line: said.Line}
}

// unreachable explains a request that got no whole reply.
func (c *Client) unreachable(cause error) error {
	if wrapper, ok := errors.AsType[*url.Error](cause); ok {
		cause = wrapper.Err
	}
	why := cause.Error()
	if errors.Is(cause, context.DeadlineExceeded) {
		why = "it took too long"
	}
	failure := problem.New(problem.Unavailable, "No answer came from %s: %s. Check the address, and that the server is running.", c.config.URL, why)
	failure.Cause = cause
	return failure
}
