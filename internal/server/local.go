package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"

	"assent/handlers"
	"assent/internal/base/lazyregexp"
	"assent/internal/base/validate"
	"assent/internal/infra/auth"
	"assent/internal/model/access"
	"assent/internal/service"
)

var localSecretForm = lazyregexp.Regexp(`^[\w-]{32,}$`)

func (c Config) validateLocal() error {
	const forATeam = "For a team, leave out --local and set up a provider with --oidc-issuer"
	_, base, _ := strings.Cut(strings.TrimRight(c.BaseURL, "/"), "://")
	switch {
	case c.OIDCIssuer != "" || c.OIDCClientID != "" || c.OIDCClientSecret != "" || c.OIDCTrustEmail:
		return errors.New("--local has one person and no sign-in provider. Leave out --local, or --oidc-issuer and the other --oidc flags and their variables")
	case c.Demo:
		return errors.New("--local has one person and an empty store, and --demo has made-up people and an example. Leave out one of them")
	case !auth.IsLoopback(c.Listen):
		return fmt.Errorf("--local is for one person, so it listens only on loopback, and %s is not that. Use --listen 127.0.0.1:8080. %s", c.Listen, forATeam)
	case c.BaseURL != "" && !auth.IsLoopback(base):
		return fmt.Errorf("--local is for one person, so it answers only on loopback, and --base-url %s is not that. %s", c.BaseURL, forATeam)
	case len(c.Admin) > 1:
		return errors.New("--local has one person, so --admin can give only one email. " + forATeam)
	case c.LocalSecret != "" && !localSecretForm().MatchString(c.LocalSecret):
		return errors.New("The secret of --local, in ASSENT_LOCAL_SECRET, must be 32 or more letters, digits, dashes or underscores. Make one with: openssl rand -hex 32")
	}
	return nil
}

// localSignIn takes the person's name and email from git, so that their commits are known as theirs.
func localSignIn(ctx context.Context, c Config, baseURL string, stdout io.Writer) signIn {
	email := cmp.Or(strings.Join(c.Admin, ""), gitSetting(ctx, "user.email", validate.Email), "you@example.com")
	person := access.LocalPerson(cmp.Or(gitSetting(ctx, "user.name", validate.Line), email), email)
	// The link goes to the person's terminal, and never to the log.
	secret := auth.NewLocal(c.LocalSecret, func(secret string) {
		_, _ = fmt.Fprintf(stdout, "To sign in, open this link. It works once, and then the next is printed:\n  %s\n", handlers.LocalLink(baseURL, secret))
	})
	return signIn{issuer: person.Issuer, local: &person, localSecret: secret, admins: []string{email}}
}

// gitSetting returns nothing if git has no usable value, or is not there to ask.
func gitSetting(ctx context.Context, name string, check func(field, value string) error) string {
	out, err := exec.CommandContext(ctx, "git", "config", "--get", name).Output()
	if value := strings.TrimSpace(string(out)); err == nil && check(name, value) == nil {
		return value
	}
	return ""
}

// openLocalStore keeps --local from handing out every role in projects that belong to others. It then
// ends the person's sessions and logins, so that each one comes from this run's secret.
func openLocalStore(ctx context.Context, s *service.Service) error {
	shared, err := s.Queries().UsedByOthers(ctx, s.Local.Actor().ID)
	if err != nil {
		return err
	}
	if shared {
		return errors.New("This store has projects or grants that were made without --local, and --local would give you every role in them. " +
			"Leave out --local, or give it a store of its own with --data-dir")
	}
	return s.Queries().DeleteOtherSignIns(ctx, "", s.Local.Subject, s.Local.Issuer)
}
