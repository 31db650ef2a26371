package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"github.com/hashicorp/go-retryablehttp"
	"golang.org/x/oauth2"

	"assent/internal/base/problem"
	"assent/internal/cli/client"
	"assent/internal/cli/git"
)

const (
	// idTokenVariable is the name to give under a GitLab job's id_tokens.
	idTokenVariable = "ASSENT_ID_TOKEN"
	// GitHub sets these in a job that has the permission id-token: write.
	actionsURLVariable    = "ACTIONS_ID_TOKEN_REQUEST_URL"
	actionsSecretVariable = "ACTIONS_ID_TOKEN_REQUEST_TOKEN"
)

// inJob reports whether this is a CI job that can show who it is.
func inJob() bool { return os.Getenv(idTokenVariable) != "" || os.Getenv(actionsURLVariable) != "" }

// asJob returns a client that sends the job's own token. The pipeline must name the server, or a
// commit could name one that admits everything.
func (t target) asJob(ctx context.Context) (*client.Client, error) {
	if !t.chosen {
		return nil, problem.New(problem.Invalid, "The job's token was not sent to %s, since anyone who can commit can change %s. Set ASSENT_URL in the pipeline.", t.url, git.ConfigPath)
	}
	if given := os.Getenv(idTokenVariable); given != "" {
		return t.with(strings.TrimSpace(given)), nil
	}
	source := oauth2.ReuseTokenSourceWithExpiry(nil, actionsTokens(func() (*oauth2.Token, error) { return t.askGitHub(ctx) }), time.Minute)
	return t.client(func() (string, error) {
		token, err := source.Token()
		if err != nil {
			return "", problem.New(problem.Unavailable, "GitHub gave the job no token: %v.", err)
		}
		return token.AccessToken, nil
	}), nil
}

type actionsTokens func() (*oauth2.Token, error)

func (ask actionsTokens) Token() (*oauth2.Token, error) { return ask() }

func (t target) askGitHub(ctx context.Context) (*oauth2.Token, error) {
	ctx, cancel := context.WithTimeout(ctx, t.timeout)
	defer cancel()
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodGet, os.Getenv(actionsURLVariable), nil)
	if err != nil {
		return nil, err
	}
	request.URL.RawQuery += "&audience=" + url.QueryEscape(strings.ToLower(t.url))
	request.Header.Set("Authorization", "Bearer "+os.Getenv(actionsSecretVariable))
	response, err := tokenClient(t.timeout).Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }() // all that is needed has been read
	var reply struct {
		Value string `json:"value"`
	}
	if response.StatusCode != http.StatusOK || json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&reply) != nil {
		return nil, fmt.Errorf("it answered %s, without one", response.Status)
	}
	var claims jwt.Claims
	parsed, err := jwt.ParseSigned(reply.Value, []jose.SignatureAlgorithm{jose.RS256, jose.ES256})
	if err == nil {
		err = parsed.UnsafeClaimsWithoutVerification(&claims)
	}
	return &oauth2.Token{AccessToken: reply.Value, Expiry: claims.Expiry.Time()}, err
}

// tokenClient tries again after a failed connection, a 429 or a 5xx, for as long as the context leaves time.
// One try gets half the timeout, so that another can follow one that hangs.
func tokenClient(timeout time.Duration) *retryablehttp.Client {
	const tries, firstPause, longestPause = 10, 200 * time.Millisecond, 2 * time.Second
	return &retryablehttp.Client{
		HTTPClient: &http.Client{Timeout: timeout / 2},
		RetryMax:   tries - 1, RetryWaitMin: firstPause, RetryWaitMax: longestPause,
		Backoff: retryablehttp.DefaultBackoff, ErrorHandler: retryablehttp.PassthroughErrorHandler,
		CheckRetry: func(ctx context.Context, response *http.Response, err error) (bool, error) {
			deadline, _ := ctx.Deadline()
			if retryablehttp.DefaultBackoff(longestPause, longestPause, 0, response) >= time.Until(deadline) {
				return false, nil // the last answer says more than a timeout would
			}
			return retryablehttp.DefaultRetryPolicy(ctx, response, err)
		},
	}
}

// howToGetToken says what a caller without any credential can do, where it runs.
func howToGetToken() string {
	switch {
	case os.Getenv("GITHUB_ACTIONS") == "true":
		return `Give this job "permissions: id-token: write", and it needs no secret. A pull request from a fork gets no token.`
	case os.Getenv("GITLAB_CI") == "true":
		return `Give this job "id_tokens:" with ` + idTokenVariable + `, whose aud is the server's address, and it needs no secret.`
	default:
		return `A pipeline or an agent needs a token; a person can run "assent login".`
	}
}
