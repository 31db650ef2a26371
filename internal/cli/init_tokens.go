package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assent/internal/api"
	"assent/internal/model/access"
)

// In these, ADDRESS stands for the variables that name the server and project, SECRET for the token, and
// TARGET for the strictest environment.
const (
	linesForCI = `For CI, in a clone with the whole history, with your own test command. Keep this token from your coding agent:
  export ADDRESS ASSENT_TOKEN=SECRET
  assent test -- your-test-command
  assent gate --environment TARGET --wait 30m
On GitHub Actions or GitLab, a job needs no stored token: see docs/reference/pipelines.md in Assent's manual.`
	linesForAgent = `For your coding agent's environment:
  export ADDRESS ASSENT_TOKEN=SECRET
and for its instructions, such as AGENTS.md:
  Releases are gated by Assent, on the contracts in .assent/contracts/.
  "assent inbox" lists your work, in the requester's words.
  Before you build what was asked for, write it there as KEY.yaml and run "assent contract push FILE".
  Run the tests with "assent test -- your-test-command", and again after you commit.
  On a branch, "assent check" says what must be fixed before the merge. "assent gate --environment TARGET --dry-run" says what holds the release.
  Use only the ASSENT_TOKEN that you were given. Accepting and approving are for people.`
	linesToTry = `To gate this commit now, in CI's place, with a test command that writes a report, such as "go test -json ./..." or "pytest --junitxml=junit.xml":
  ASSENT_TOKEN=SECRET assent test -- your-test-command
  ASSENT_TOKEN=SECRET assent gate --environment TARGET --wait 30m`
)

// A tokenUse is a token, with the lines that say what to do with it.
type tokenUse struct {
	token api.NewToken
	lines []string
}

// createTokens makes the tokens that the project lacks. It prints each at once, since a secret is shown only once.
// It stores none: an agent that read CI's token could vouch for its own work.
func (s *setup) createTokens(ctx context.Context, project api.Project, anew bool) error {
	existing, err := s.server.Tokens(ctx)
	if err != nil {
		return err
	}
	ci := api.NewToken{Name: "ci", Roles: []access.Role{access.Verifier, access.Deployer}, Grade: access.Deterministic}
	agent := api.NewToken{Name: "coding-agent", Roles: []access.Role{access.Implementer}, Owner: s.me.Email}
	uses := []tokenUse{{agent, []string{linesForAgent}}}
	if !s.hasPipeline {
		uses = append(uses, tokenUse{ci, []string{linesForCI, linesToTry}})
	}
	for _, use := range uses {
		has := slices.ContainsFunc(existing, func(t api.Token) bool {
			return t.Status == api.Active && t.Name == use.token.Name && t.Owner == use.token.Owner
		})
		s.console.say("")
		secret := "the-" + use.token.Name + "-token"
		switch {
		case has && !anew:
			s.console.say("The token %s was made earlier, and cannot be shown again. If it is lost, give --new-tokens.", use.token.Name)
		case !slices.Contains(project.Roles, access.Admin):
			s.console.say("An admin of the project must make the token %s: %s/tokens", use.token.Name, project.URL)
		default:
			if secret, err = s.makeToken(ctx, use.token); err != nil {
				return err
			}
		}
		filled := strings.NewReplacer(
			"ADDRESS", fmt.Sprintf("ASSENT_URL=%s ASSENT_PROJECT=%s", shellWord(s.url), shellWord(s.project)),
			"SECRET", shellWord(secret), "TARGET", shellWord(project.Environments[len(project.Environments)-1]),
		).Replace(strings.Join(use.lines, "\n\n"))
		for text := range strings.SplitSeq(filled, "\n") {
			s.console.say("%s", text)
		}
	}
	return nil
}

func (s *setup) makeToken(ctx context.Context, in api.NewToken) (string, error) {
	made, err := s.server.CreateToken(ctx, in)
	if err != nil {
		return "", err
	}
	keys, err := keyringOf(s.url)
	if err == nil {
		err = keys.noteToken(made.Value.Token)
	}
	if err != nil {
		s.console.warn("Set ASSENT_URL wherever you use this token, since its server could not be noted: %v", err)
	}
	s.console.say("Made the token %s. It is shown only now.", in.Name)
	return made.Value.Token, nil
}
