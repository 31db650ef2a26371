package cli

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"os"
	"time"

	"assent/internal/api"
	"assent/internal/base/problem"
)

type loginCommand struct{ Server }

func (loginCommand) Help() string {
	return `Prints a code and a link. Open the link in any browser, also on another computer, and confirm the code. For as long as that browser's session may last, at most 12 hours, commands that have no ASSENT_TOKEN then act as you on that server.

The login is a file in your config folder. Any program that you run can read it, and with it accept and approve as you. "assent hook" refuses an agent's calls that reach for it. Give pipelines and agents tokens of their own.

Example:

	assent login --url https://assent.example.com`
}

// anywhere finds the server for a command that needs no project.
func (s Server) anywhere(ctx context.Context) (target, error) {
	config, err := defaults(ctx, s.URL)
	if err != nil {
		return target{}, err
	}
	return s.target(config, "", localAddress)
}

func (c *loginCommand) Run(ctx context.Context, console *Console) error {
	to, err := c.anywhere(ctx)
	if err != nil {
		return err
	}
	keys, earlier, err := to.login()
	if err != nil {
		return err
	}
	login, err := signIn(ctx, console, to)
	if err != nil {
		return err
	}
	if err := keys.keepLogin(login.Token); err != nil {
		return err
	}
	if earlier != "" {
		if err := to.with(earlier).Logout(ctx); err != nil {
			console.warn("Your earlier login could not be ended. Sign it out at %s/me.", to.url)
		}
	}
	me, err := to.with(login.Token).Me(ctx)
	if err != nil {
		return err
	}
	console.say("Signed in to %s as %s.", to.url, me.Value.Name)
	console.say(`Any program that can read %s can act as you, until that expires or you run "assent logout".`, keys.loginFile())
	if tokenIsGiven() {
		console.warn("ASSENT_TOKEN or ASSENT_TOKEN_FILE is set, and comes before this login.")
	}
	return nil
}

// signIn returns a login as it began, once it is confirmed.
func signIn(ctx context.Context, console *Console, to target) (api.Login, error) {
	computer, _ := os.Hostname() // the name is only a hint to the person
	begun, err := to.with("").BeginLogin(ctx, cmp.Or(computer, "an unnamed computer"))
	if err != nil {
		return api.Login{}, err
	}
	login := begun.Value
	console.note("To sign in, open this in a browser, and check that it shows the code %s:", login.Code)
	console.note("  %s%s?code=%s", to.url, api.ConfirmPath, url.QueryEscape(login.Code))
	server := to.with(login.Token)
	for pause := firstPoll; ; pause = min(pause*3/2, 2*time.Second) {
		select {
		case <-ctx.Done():
			return api.Login{}, problem.New(problem.Invalid, "Interrupted, so nobody is signed in.")
		case <-time.After(pause):
		}
		now, err := server.Login(ctx)
		if problem.Is(err, problem.Unauthenticated) {
			err = problem.New(problem.Invalid, "The code ran out before it was confirmed. Run the command again.")
		}
		if err != nil || now.Value.Code == "" {
			return login, err
		}
	}
}

type logoutCommand struct{ Server }

func (logoutCommand) Help() string {
	return `Deletes the login from this computer, and ends it on the server.

Example:

	assent logout`
}

func (c *logoutCommand) Run(ctx context.Context, console *Console) error {
	to, err := c.anywhere(ctx)
	if err != nil {
		return err
	}
	keys, secret, err := to.login()
	if err != nil {
		return err
	}
	if secret == "" {
		console.say("This command line is not signed in to %s.", to.url)
		return nil
	}
	ended := to.with(secret).Logout(ctx)
	if ended != nil {
		console.warn("The server was not told, so a copy of the login would still work. Sign it out at %s/me.", to.url)
	}
	if err := errors.Join(ended, os.Remove(keys.loginFile())); err != nil {
		return err
	}
	console.say("Signed out of %s.", to.url)
	return nil
}
