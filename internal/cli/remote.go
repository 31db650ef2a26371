package cli

import (
	"net/url"
	"os"
	"strings"
	"time"

	"assent/internal/client"
	"assent/internal/document"
	"assent/internal/duration"
	"assent/internal/problem"
	"assent/internal/valid"
)

// The token has no flag, since other users of a machine can read a command line.
const (
	tokenVariable     = "ASSENT_TOKEN"
	tokenFileVariable = "ASSENT_TOKEN_FILE"
)

// Remote holds the flags of a command that talks to a server.
type Remote struct {
	URL     string            `group:"Server" env:"ASSENT_URL" placeholder:"URL" help:"The server's address."`
	Project string            `group:"Server" env:"ASSENT_PROJECT" placeholder:"KEY" help:"The project's key."`
	Timeout duration.Duration `group:"Server" env:"ASSENT_TIMEOUT" default:"20s" help:"How long to wait for each reply."`
	JSON    bool              `help:"Print the API's reply."`
}

func (r Remote) connect() (*client.Client, error) {
	address, project := strings.TrimSpace(r.URL), strings.TrimSpace(r.Project)
	if err := valid.First(validAddress(address), validProject(project)); err != nil {
		return nil, err
	}
	if _, err := token(); err != nil {
		return nil, problem.New(problem.Invalid, "%v", err)
	}
	return client.New(client.Config{URL: address, Project: project, Token: token, Timeout: time.Duration(r.Timeout)}), nil
}

func validAddress(address string) error {
	if address == "" {
		return problem.New(problem.Invalid, "No server is named. Set ASSENT_URL, or give --url, to an address such as https://assent.example.com.")
	}
	if parsed, err := url.Parse(address); err == nil && (parsed.User != nil || strings.ContainsAny(address, "?#")) {
		return problem.Field("ASSENT_URL", "this must be the server's address alone, with no user, password or query")
	}
	return valid.URL("ASSENT_URL", address)
}

func validProject(project string) error {
	if project == "" {
		return problem.New(problem.Invalid, "No project is named. Set ASSENT_PROJECT, or give --project, to the key that follows /projects/ in its page's address.")
	}
	return valid.Name("ASSENT_PROJECT", project)
}

// token returns the token as it is now. A file comes before the variable, since only it can be renewed.
func token() (string, error) {
	source, text := tokenVariable, os.Getenv(tokenVariable)
	if name := os.Getenv(tokenFileVariable); name != "" {
		data, err := readFile(name)
		if err == nil {
			text, err = document.Text(data)
		}
		if err != nil {
			return "", problem.New(problem.Unauthenticated, "%s cannot be read: %v", tokenFileVariable, err)
		}
		source = "The file that " + tokenFileVariable + " names"
	}
	switch text = strings.TrimSpace(text); {
	case text == "":
		return "", problem.New(problem.Unauthenticated, "%s holds no token. Put one there; an admin makes them on the project's Tokens page.", source)
	case strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' }):
		return "", problem.New(problem.Unauthenticated, "%s must hold the token alone, on one line and without \"Bearer\".", source)
	}
	return text, nil
}

// adviceOn says what to check after a refusal that the server cannot explain, not knowing the caller.
func adviceOn(err error) string {
	switch {
	case problem.Is(err, problem.Unauthenticated):
		return "Check that ASSENT_TOKEN, or ASSENT_TOKEN_FILE, holds a token of this server that has not expired or been revoked."
	case problem.Is(err, problem.NotFound):
		return "Check that ASSENT_PROJECT is the project's key, and that the token has a role in it: without one, nothing in it is found."
	}
	return ""
}
