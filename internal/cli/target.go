package cli

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"assent/internal/base/duration"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/cli/client"
	"assent/internal/cli/git"
)

// localAddress is where "assent serve" listens unless told otherwise.
const localAddress = "http://127.0.0.1:8080"

// Server holds the flags that say where a server is.
type Server struct {
	URL     string            `group:"Server" env:"ASSENT_URL" placeholder:"URL" help:"The server's address. Unless given, the one in .assent/config.yaml."`
	Timeout duration.Duration `group:"Server" env:"ASSENT_TIMEOUT" default:"20s" help:"How long to wait for each reply."`
}

// target is the server and the project that a command is for.
type target struct {
	url, project string
	// chosen is set if the user gave the address. Otherwise anyone who can commit may have.
	chosen  bool
	timeout time.Duration
}

// target takes from the checkout what the user left out, and then the fallback for an address.
func (s Server) target(config *git.Config, project, fallback string) (target, error) {
	config = cmp.Or(config, &git.Config{})
	given, source := strings.TrimSpace(s.URL), "ASSENT_URL"
	if given == "" {
		source = git.ConfigPath + ": url"
	}
	address := cmp.Or(given, strings.TrimSpace(config.URL), fallback)
	return target{
		url: client.Base(address), project: cmp.Or(strings.TrimSpace(project), strings.TrimSpace(config.Project)),
		chosen: given != "", timeout: time.Duration(s.Timeout),
	}, validAddress(source, address)
}

// defaults reads the config of the checkout that holds this folder, unless the user has given all
// the settings that it could supply.
func defaults(ctx context.Context, given ...string) (*git.Config, error) {
	if !slices.ContainsFunc(given, func(value string) bool { return strings.TrimSpace(value) == "" }) {
		return nil, nil
	}
	repo, err := git.Find(ctx, ".")
	if errors.Is(err, git.ErrNone) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	config, err := repo.Config()
	return config, inFile(git.ConfigPath, err)
}

func validAddress(source, address string) error {
	if address == "" {
		return problem.New(problem.Invalid, `No server is named. Set ASSENT_URL, or give --url, to an address such as https://assent.example.com, or run "assent init".`)
	}
	if parsed, err := url.Parse(address); err == nil && (parsed.User != nil || strings.ContainsAny(address, "?#")) {
		return problem.Field(source, "this must be the server's address alone, with no user, password or query")
	}
	return validate.URL(source, address)
}

func (t target) client(token func() (string, error)) *client.Client {
	return client.New(client.Config{URL: t.url, Project: t.project, Token: token, Timeout: t.timeout})
}

// with returns a client that sends a secret which this very server gave, or none if that is empty.
func (t target) with(secret string) *client.Client {
	return t.client(func() (string, error) { return secret, nil })
}

// withToken returns a client that sends the user's token. To an address that they did not choose, it
// sends only a token that came from there.
func (t target) withToken() (*client.Client, error) {
	checked := func() (string, error) {
		secret, err := token()
		if err != nil || t.chosen {
			return secret, err
		}
		if keys, err := keyringOf(t.url); err != nil || !keys.made(secret) {
			return "", problem.New(problem.Invalid, "The token was not sent to %s, since you did not name that address, and anyone who can commit can change %s. "+
				"If that is the token's server, set ASSENT_URL to it.", t.url, git.ConfigPath)
		}
		return secret, nil
	}
	if _, err := checked(); err != nil {
		return nil, problem.New(problem.Invalid, "%v", err)
	}
	return t.client(checked), nil
}

// login returns the user's keyring for the server, and the secret of their login if they have one.
func (t target) login() (keyring, string, error) {
	keys, err := keyringOf(t.url)
	if err != nil {
		return keys, "", problem.New(problem.Invalid, "There is no folder for a login, since %v. Set ASSENT_TOKEN instead.", err)
	}
	secret, err := keys.login()
	return keys, secret, err
}
