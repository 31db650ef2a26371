package cli

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/cli/git"
	"assent/internal/cli/hook"
)

type installCommand struct {
	Agent       []hook.Agent `enum:"claude,codex,cursor,gemini,copilot" placeholder:"NAME" help:"claude, codex, cursor, gemini or copilot. Unless given, each that has a folder in the checkout, or else claude."`
	Contract    string       `type:"once" placeholder:"KEY" help:"The contract that the agent works under. Unless given, the hook reads ASSENT_CONTRACT."`
	Environment string       `type:"once" placeholder:"NAME" help:"The environment of its runs. Unless given, the hook reads ASSENT_ENVIRONMENT."`
}

func (installCommand) Help() string {
	return `Adds the hook and the MCP server to the agent's settings in this checkout, and a section on Assent to its instructions. It keeps all else that is in those files, writes no token, and says what is left to do. Run it again to change the contract or the environment.

Example:

	assent hook install --agent claude --contract coding --environment staging`
}

func (c *installCommand) Run(ctx context.Context, console *Console) error {
	if runtime.GOOS == "windows" {
		return problem.New(problem.Invalid, "The hook cannot be installed on Windows, where an agent may let a call through when its hook fails. Run the agent and this command in WSL.")
	}
	var flags []string
	for _, flag := range [][2]string{{"--contract", c.Contract}, {"--environment", c.Environment}} {
		if flag[1] == "" {
			continue
		}
		// A name has no character that means something to a shell.
		if err := validate.Name(flag[0], flag[1]); err != nil {
			return err
		}
		flags = append(flags, flag[:]...)
	}
	repo, err := git.Find(ctx, ".")
	if errors.Is(err, git.ErrNone) {
		repo = &git.Checkout{Root: "."}
	} else if err != nil {
		return err
	}
	agents, files := c.agents(repo.Root), editedFiles{}
	var done []string
	for _, agent := range agents {
		for _, step := range agent.Setup(flags) {
			changed, err := files.edit(filepath.Join(repo.Root, step.File), step.Edit)
			switch {
			case err != nil:
				return inFile(step.File, err)
			case changed:
				done = append(done, "Added "+step.What+" to "+step.File+".")
			default:
				done = append(done, step.File+" has "+step.What+" already.")
			}
		}
	}
	if err := files.write(); err != nil {
		return err
	}
	for _, line := range done {
		console.say("%s", line)
	}
	console.say("Left to do:")
	console.say("- Start the agent with assent on its PATH, and its own token in ASSENT_TOKEN or ASSENT_TOKEN_FILE.")
	for _, agent := range agents {
		console.say("- %s", agent.LeftToDo())
	}
	console.say("- Commit these files, so that new worktrees have them too.")
	if c.Contract == "" || c.Environment == "" {
		console.warn("Unless ASSENT_CONTRACT and ASSENT_ENVIRONMENT, or ASSENT_RUN, are set there too, its calls will be blocked.")
	}
	return nil
}

func (c *installCommand) agents(root string) (found []hook.Agent) {
	if len(c.Agent) > 0 {
		return c.Agent
	}
	for _, agent := range hook.Agents() {
		if _, err := os.Stat(filepath.Join(root, filepath.Dir(agent.Settings()))); err == nil {
			found = append(found, agent)
		}
	}
	if found == nil {
		return []hook.Agent{hook.Claude}
	}
	return found
}

// editedFiles holds the new text of each file until all are made, so that a file which cannot be read changes none.
type editedFiles map[string][]byte

// edit follows links, so that a link stays a link, and two names of one file share their edits.
func (f editedFiles) edit(name string, edit func([]byte) ([]byte, error)) (changed bool, err error) {
	if linked, err := filepath.EvalSymlinks(name); err == nil {
		name = linked
	}
	was, edited := f[name]
	if !edited {
		was, err = os.ReadFile(name)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	now, err := edit(was)
	if err != nil || bytes.Equal(now, was) {
		return false, err
	}
	f[name] = now
	return true, nil
}

// write replaces each file in one step, so that a failure loses nothing.
func (f editedFiles) write() error {
	for name, text := range f {
		mode := fs.FileMode(0o644)
		if info, err := os.Stat(name); err == nil {
			mode = info.Mode().Perm()
		}
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return err
		}
		if err := replaceFile(name, text, mode); err != nil {
			return err
		}
	}
	return nil
}
