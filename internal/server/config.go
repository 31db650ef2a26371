package server

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"

	"assent/internal/base/redact"
	"assent/internal/base/validate"
	"assent/internal/infra/auth"
	"assent/internal/infra/llm"
	"assent/internal/infra/notify"
)

// Config is the flags of `assent serve`.
type Config struct {
	Listen           string            `env:"ASSENT_LISTEN" default:"127.0.0.1:8080" help:"The address to listen on."`
	BaseURL          string            `name:"base-url" env:"ASSENT_BASE_URL" placeholder:"URL" help:"The address at which people reach the server. The default is made of the listen address."`
	DataDir          string            `env:"ASSENT_DATA_DIR" placeholder:"DIR" help:"Where the private PostgreSQL keeps its data. The default is ~/.local/share/assent, or /var/lib/assent for root."`
	DatabaseURL      string            `name:"database-url" env:"ASSENT_DATABASE_URL" placeholder:"URL" help:"A PostgreSQL server, 15 or later, to use instead of a private one."`
	OIDCIssuer       string            `name:"oidc-issuer" env:"ASSENT_OIDC_ISSUER" placeholder:"URL" help:"The sign-in provider."`
	OIDCClientID     string            `name:"oidc-client-id" env:"ASSENT_OIDC_CLIENT_ID" placeholder:"ID" help:"The server's client id at the provider."`
	OIDCClientSecret string            `name:"oidc-client-secret" env:"ASSENT_OIDC_CLIENT_SECRET" placeholder:"SECRET" help:"The server's client secret at the provider."`
	OIDCScopes       string            `name:"oidc-scopes" env:"ASSENT_OIDC_SCOPES" placeholder:"SCOPES" help:"The scopes to ask the provider for, separated by spaces or commas. The default is openid, email, profile and, if it lists that, groups."`
	OIDCTrustEmail   bool              `name:"oidc-trust-email" env:"ASSENT_OIDC_TRUST_EMAIL" help:"Take the provider's emails as verified, even if it does not say so."`
	Admin            []string          `env:"ASSENT_ADMIN" placeholder:"EMAIL" help:"Someone who may create projects, and is an admin in all. Repeat it for more."`
	WorkloadIssuer   []string          `env:"ASSENT_WORKLOAD_ISSUER" placeholder:"URL" help:"An issuer of CI jobs' tokens, such as https://token.actions.githubusercontent.com or https://gitlab.com. Repeat it for more."`
	WorkloadKeys     map[string]string `env:"ASSENT_WORKLOAD_KEYS" placeholder:"URL=FILE" help:"A JWKS file with the keys of such an issuer, if the server cannot reach it. Repeat it for more."`
	RateLimit        int               `env:"ASSENT_RATE_LIMIT" default:"1000" placeholder:"PER_SECOND" help:"The requests that one identity may make in a second, or 0 for any number. The default is 1000."`
	Local            bool              `env:"ASSENT_LOCAL" help:"Serve one person, on loopback, with every role. They sign in by a link that the server prints. Their projects allow self-review."`
	LocalSecret      string            `env:"ASSENT_LOCAL_SECRET" placeholder:"SECRET" help:"For scripts: a secret of 32 characters or more that signs in to a --local server, also as ASSENT_TOKEN. No link is then printed."`
	BuiltinSignIn    bool              `env:"ASSENT_BUILTIN_SIGN_IN" help:"For a trial without --oidc-issuer: let anyone on this computer sign in as anyone."`
	Demo             bool              `env:"ASSENT_DEMO" help:"Turn on the built-in sign-in with some made-up people, and fill an empty store with a worked example."`
	NoJobs           bool              `env:"ASSENT_NO_JOBS" help:"Run no background jobs on this server."`

	Sessions SessionFlags  `embed:""`
	Keys     KeyFlags      `embed:""`
	Store    StoreFlags    `embed:""`
	Network  NetworkFlags  `embed:""`
	Observe  ObserveFlags  `embed:""`
	Capacity CapacityFlags `embed:""`
	Notify   notify.Config `embed:""`
	Drafting llm.Config    `embed:""`
}

func (c Config) validate() error {
	if err := validate.First(c.Sessions.check(), c.Notify.Check(), c.Drafting.Check(), c.Capacity.check()); err != nil {
		return err
	}
	if err := c.validateLocal(); c.Local && err != nil {
		return err
	}
	builtin := c.OIDCIssuer == ""
	switch {
	case c.LocalSecret != "" && !c.Local:
		return errors.New("--local-secret, or ASSENT_LOCAL_SECRET, is only for a server with --local. Give that too, or leave the secret out")
	case builtin && (c.OIDCClientID != "" || c.OIDCClientSecret != ""):
		return errors.New("--oidc-client-id and --oidc-client-secret need --oidc-issuer. Give all three")
	case builtin && !auth.IsLoopback(c.Listen):
		return fmt.Errorf("The built-in provider lets anyone sign in as anyone, so it listens only on loopback, and %s is not that. "+
			"Use --listen 127.0.0.1:8080, or set up a provider with --oidc-issuer", c.Listen)
	case !builtin && c.Demo:
		return errors.New("--demo signs its made-up people in through the built-in provider. Leave out --oidc-issuer, or --demo")
	case c.RateLimit < 0:
		return errors.New("--rate-limit must be 0 or more")
	}
	return validate.Each("--admin", c.Admin, func(_, email string) error { return validate.Email("--admin", email) })
}

// requireSignIn keeps a forgotten setting from letting anyone be the admin.
func (c Config) requireSignIn() error {
	if c.OIDCIssuer != "" || c.Local || c.Demo || c.BuiltinSignIn {
		return nil
	}
	return errors.New("Say how people sign in: --local for you alone, or --oidc-issuer for a team. " +
		"For a trial in which anyone on this computer can be anyone, give --demo or --builtin-sign-in")
}

// baseURL returns the server's origin, with no slash at its end.
func (c Config) baseURL(listening net.Addr) (string, error) {
	if c.BaseURL == "" {
		host, _, _ := net.SplitHostPort(c.Listen)
		_, port, _ := net.SplitHostPort(listening.String())
		if host == "" || net.ParseIP(host).IsUnspecified() {
			host = "localhost"
		}
		return c.Network.scheme() + net.JoinHostPort(host, port), nil
	}
	base, err := url.Parse(c.BaseURL)
	if err != nil || validate.URL("", c.BaseURL) != nil || strings.Trim(base.Path, "/") != "" || base.RawQuery != "" || base.Fragment != "" || base.User != nil {
		return "", fmt.Errorf("--base-url must be a scheme and a host with no path, such as https://assent.example.com, and %q is not", c.BaseURL)
	}
	return base.Scheme + "://" + strings.ToLower(base.Host), nil
}

func (c Config) secrets() redact.Secrets {
	return redact.From([]string{
		"ASSENT_DATABASE_URL=" + c.DatabaseURL, "ASSENT_OIDC_CLIENT_SECRET=" + c.OIDCClientSecret,
		"ASSENT_SMTP_PASSWORD=" + c.Notify.SMTPPassword, "ASSENT_DRAFTING_KEY=" + c.Drafting.Key, "ASSENT_LOCAL_SECRET=" + c.LocalSecret,
	})
}
