package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"assent/internal/access"
	"assent/internal/auth"
	"assent/internal/service"
	"assent/internal/valid"
)

func (c Config) validateLocal() error {
	const forATeam = "For a team, leave out --local and set up a provider with --oidc-issuer"
	_, base, _ := strings.Cut(strings.TrimRight(c.BaseURL, "/"), "://")
	switch {
	case c.OIDCIssuer != "" || c.OIDCClientID != "" || c.OIDCClientSecret != "" || c.OIDCTrustEmail:
		return errors.New("--local has one person and no sign-in provider. Leave out --local, or --oidc-issuer and the other --oidc flags and their variables")
	case c.Demo:
		return errors.New("--local has one person and an empty store, and --demo has made-up people and an example. Leave out one of them")
	case !auth.IsLoopback(c.Listen):
		return fmt.Errorf("--local asks nobody to sign in, so it listens only on loopback, and %s is not that. Use --listen 127.0.0.1:8080. %s", c.Listen, forATeam)
	case c.BaseURL != "" && !auth.IsLoopback(base):
		return fmt.Errorf("--local asks nobody to sign in, so it answers only on loopback, and --base-url %s is not that. %s", c.BaseURL, forATeam)
	case len(c.Admin) > 1:
		return errors.New("--local has one person, so --admin can give only one email. " + forATeam)
	}
	return nil
}

// localSignIn takes the person's name and email from git, so that their commits are known as theirs.
func localSignIn(ctx context.Context, c Config) signIn {
	email := cmp.Or(strings.Join(c.Admin, ""), gitSetting(ctx, "user.email", valid.Email), "you@example.com")
	person := access.LocalPerson(cmp.Or(gitSetting(ctx, "user.name", valid.Line), email), email)
	return signIn{issuer: person.Issuer, local: &person, admins: []string{email}}
}

// gitSetting returns nothing if git has no usable value, or is not there to ask.
func gitSetting(ctx context.Context, name string, check func(field, value string) error) string {
	out, err := exec.CommandContext(ctx, "git", "config", "--get", name).Output()
	if value := strings.TrimSpace(string(out)); err == nil && check(name, value) == nil {
		return value
	}
	return ""
}

// checkLocalStore keeps --local from handing out every role in projects that belong to others.
func checkLocalStore(ctx context.Context, s *service.Service) error {
	shared, err := s.Queries().UsedByOthers(ctx, s.Local.Actor().ID)
	if err == nil && shared {
		err = errors.New("This store has projects or grants that were made without --local, and --local would give you every role in them. " +
			"Leave out --local, or give it a store of its own with --data-dir")
	}
	return err
}
