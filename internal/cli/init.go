package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"assent/internal/api"
	"assent/internal/base/lazyregexp"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/cli/client"
	"assent/internal/cli/git"
	"assent/internal/model/access"
)

type initCommand struct {
	Project   string `group:"Server" env:"ASSENT_PROJECT" placeholder:"KEY" help:"The project's key. Unless given, the one in .assent/config.yaml, or the name of the checkout's folder."`
	NewTokens bool   `help:"Make tokens even if the project has them. The old ones go on working until you revoke them."`
	Pipeline  bool   `help:"Write the CI pipeline. Unless given, it asks on a terminal. It never replaces a file."`
	Forge     string `type:"once" placeholder:"KIND" help:"github, gitlab or gitea, which stands for Forgejo too. Unless given, what the remote's name shows."`
	Server
}

func (initCommand) Help() string {
	return `Creates the project, writes .assent/ with a first contract, and offers to write the pipeline for your forge and test tool. It makes a token for your coding agent and, where there is no such pipeline, one for CI. It prints the lines for each, and links to the page that connects the repository. It signs you in if need be. What is already there is left as it is, so it is safe to run again.

With no server named, it uses ` + localAddress + `, where "assent serve --local" listens.

Example:

	assent init --url https://assent.example.com --project shop`
}

const (
	configText = `# The defaults of the assent command in this checkout. No secret belongs here.
url: %q
project: %q
`
	starterKey  = "tests"
	starterPath = git.Folder + "/" + starterKey + ".yaml"
	starterText = `# A first contract. Reword it, and add a file beside it for each thing that is asked for.
title: The tests pass
obligations:
  - id: tests-pass
    statement: Every automated test passes.
    origin: default
    checks:
      - {id: all-tests, method: test}
`
)

type setup struct {
	target
	console *Console
	repo    *git.Checkout
	config  *git.Config // nil if the checkout has none yet
	guessed bool        // the project's key is only the folder's name
	server  *client.Client
	me      api.Me
	origin  git.Remote
	// hasPipeline is set if the checkout has the pipeline for its forge, whose jobs sign in with no token of init's.
	hasPipeline bool
}

func (c *initCommand) Run(ctx context.Context, console *Console) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	s, err := c.read(ctx, console)
	if err != nil {
		return err
	}
	signOut, err := s.signIn(ctx)
	defer signOut()
	if err != nil {
		return err
	}
	project, err := s.findOrCreate(ctx)
	if err != nil {
		return err
	}
	if err := s.writeFiles(ctx); err != nil {
		return err
	}
	if err := s.offerPipeline(ctx, project, c.Pipeline); err != nil {
		return err
	}
	if err := s.createTokens(ctx, project, c.NewTokens); err != nil {
		return err
	}
	s.linkToForge(project)
	return nil
}

var notInKey = lazyregexp.Regexp(`^[^a-z0-9]+|[^a-z0-9._-]+`)

func (c *initCommand) read(ctx context.Context, console *Console) (s *setup, err error) {
	s = &setup{console: console}
	if s.repo, err = git.Find(ctx, "."); errors.Is(err, git.ErrNone) {
		return nil, problem.New(problem.Invalid, `This folder is in no git checkout. Run the command in your product's, or make one with "git init".`)
	} else if err != nil {
		return nil, err
	}
	if s.config, err = s.repo.Config(); err != nil {
		return nil, inFile(git.ConfigPath, err)
	}
	if s.target, err = c.target(s.config, c.Project, localAddress); err != nil {
		return nil, err
	}
	if err := s.findForge(ctx, c); err != nil {
		return nil, err
	}
	s.guessed = s.project == ""
	if s.guessed {
		s.project = strings.Trim(notInKey().ReplaceAllString(strings.ToLower(filepath.Base(s.repo.Root)), "-"), "-")
	}
	return s, validate.Name("--project", s.project)
}

// signIn finds out who the person is. A login that they confirm only for this command is not left
// on disk, where a coding agent could read it: signOut ends it.
func (s *setup) signIn(ctx context.Context) (signOut func(), err error) {
	signOut = func() {}
	if tokenIsGiven() {
		if s.server, err = s.withToken(); err != nil {
			return signOut, err
		}
		return signOut, s.identify(ctx)
	}
	_, secret, err := s.login()
	if err != nil {
		return signOut, err
	}
	s.server = s.with(secret)
	if secret != "" {
		if err := s.identify(ctx); !problem.Is(err, problem.Unauthenticated) {
			return signOut, err
		}
	}
	login, err := signIn(ctx, s.console, s.target)
	if problem.Is(err, problem.Unavailable) && !s.chosen {
		s.console.note(`To run a server on this computer, start "assent serve --local" in another terminal. For another server, give --url.`)
	}
	if err != nil {
		return signOut, err
	}
	s.server = s.with(login.Token)
	return func() {
		if s.server.Logout(context.WithoutCancel(ctx)) != nil {
			s.console.warn("The login for this command could not be ended. Sign it out at %s/me.", s.url)
		}
	}, s.identify(ctx)
}

func (s *setup) identify(ctx context.Context) error {
	me, err := s.server.Me(ctx)
	if err != nil {
		return err
	}
	s.me = me.Value
	if s.me.Kind != access.Person {
		return problem.New(problem.Invalid, "Only a person can set a project up, and the token is that of the machine %q. Unset ASSENT_TOKEN and ASSENT_TOKEN_FILE, and run this again.", s.me.Name)
	}
	return nil
}

func (s *setup) findOrCreate(ctx context.Context) (api.Project, error) {
	found, err := s.server.Project(ctx)
	switch {
	case err == nil && s.guessed:
		return api.Project{}, problem.New(problem.Conflict, "%s already has a project with this folder's name. If that is this product's, give --project %s. If not, give another key.", s.url, s.project)
	case err == nil:
		s.console.say("The project %s is already there: %s", s.project, found.Value.URL)
		return found.Value, nil
	case !problem.Is(err, problem.NotFound):
		return api.Project{}, err
	case !s.me.Admin:
		return api.Project{}, problem.New(problem.Forbidden, "There is no project %s in which %s has a role. Ask one of the server's admins to create it, or to give you a role.", s.project, s.me.Name)
	}
	made, err := s.server.CreateProject(ctx)
	if err != nil {
		return api.Project{}, err
	}
	s.console.say("Created the project %s: %s", s.project, made.Value.URL)
	if !slices.Contains(made.Value.Roles, access.Requester) {
		for _, role := range []access.Role{access.Requester, access.Reviewer} {
			if _, err := s.server.Grant(ctx, api.NewGrant{Role: role, Claims: map[string]string{"email": s.me.Email}}); err != nil {
				return api.Project{}, err
			}
		}
		s.console.say("You are its requester and reviewer. Nobody may approve their own change, so give others their roles: %s/grants", made.Value.URL)
	}
	if found, err = s.server.Project(ctx); err != nil {
		return api.Project{}, err
	}
	return found.Value, nil
}

// writeFiles sets up a checkout that has no config. In one that has, a lack of contracts is meant.
func (s *setup) writeFiles(ctx context.Context) error {
	if s.config != nil {
		if client.Base(s.config.URL) != s.url || s.config.Project != s.project {
			s.console.warn("%s names another server or project, and was left alone. To move, edit it to url: %s and project: %s.", git.ConfigPath, s.url, s.project)
		}
		return nil
	}
	contracts, _, err := s.repo.WorkingContracts(ctx, "")
	if err != nil {
		return err
	}
	if len(contracts) == 0 {
		if err := s.repo.Create(starterPath, starterText); err != nil {
			return inFile(starterPath, err)
		}
		s.console.say("Wrote %s, a first contract: every test passes.", starterPath)
		s.proposeStarter(ctx)
	}
	if err := s.repo.Create(git.ConfigPath, fmt.Sprintf(configText, s.url, s.project)); err != nil {
		return inFile(git.ConfigPath, err)
	}
	s.console.say("Wrote %s. Commit .assent/: it holds no secret.", git.ConfigPath)
	return nil
}

// proposeStarter puts the first contract in the requesters' inbox, unless the project has one of that name. If it
// cannot, the first job that submits the file proposes it.
func (s *setup) proposeStarter(ctx context.Context) {
	_, err := s.server.Contract(ctx, starterKey)
	if !problem.Is(err, problem.NotFound) {
		return
	}
	reply, err := s.server.Propose(ctx, starterKey, 0, starterText)
	switch {
	case err == nil:
		s.console.say("It waits for a requester to accept it: %s", reply.Value.URL)
	case !problem.Is(err, problem.Forbidden):
		s.console.warn("It could not be proposed now, so the first job that submits it will. %v", err)
	}
}
