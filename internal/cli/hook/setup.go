package hook

import (
	"errors"
	"fmt"
	"strings"

	"assent/internal/base/lazyregexp"
)

// Step adds one thing to one file, which is named from a checkout's root. Edit is given nothing for a new file.
type Step struct {
	What, File string
	Edit       func([]byte) ([]byte, error)
}

// Setup lists all that the agent needs in a checkout. The flags are the hook's.
func (a Agent) Setup(flags []string) []Step {
	hooks := Step{"the hook", a.Settings(), func(settings []byte) ([]byte, error) { return a.Install(settings, flags) }}
	server := Step{"the MCP server", ".mcp.json", a.withServer}
	instructions := Step{"the instructions", "AGENTS.md", withInstructions}
	switch a {
	case Claude:
		instructions.File = "CLAUDE.md"
	case Codex:
		server.File, server.Edit = ".codex/config.toml", withCodexServer
	case Cursor:
		server.File = ".cursor/mcp.json"
	case Gemini:
		server.File, instructions.File = a.Settings(), "GEMINI.md"
	case Copilot:
	}
	return []Step{hooks, server, instructions}
}

// LeftToDo says what only the agent's user can do.
func (a Agent) LeftToDo() string {
	switch a {
	case Codex:
		return "In Codex, trust the project, and trust the hook in /hooks, now and after each change to it. Until then Codex skips the hook, and nothing is checked."
	case Cursor:
		return "In Cursor, trust the workspace, and switch on the MCP server assent in its settings."
	case Gemini:
		return "In Gemini CLI, trust the folder, or it skips the hook. If it redacts variables, as it does in GitHub Actions, list those that start with ASSENT_ in security.environmentVariableRedaction.allowed."
	case Copilot:
		return "In Copilot CLI, trust the folder, or it skips the hook and the MCP server. Copilot's cloud agent also runs a committed hook, and is blocked unless it has assent and a token."
	default:
		return "In Claude Code, trust the folder, and approve the MCP server assent when it asks."
	}
}

// serverVariables are passed on to the MCP server by name. Their values are never written.
func serverVariables() []string {
	return []string{"ASSENT_URL", "ASSENT_PROJECT", "ASSENT_TOKEN", "ASSENT_TOKEN_FILE"}
}

// withServer keeps a server named assent that is there already. Copilot CLI, which shares Claude Code's file, also needs a list of tools.
func (a Agent) withServer(settings []byte) ([]byte, error) {
	return editJSON(settings, func(top object) (object, error) {
		servers, err := objectOf(top.get("mcpServers"))
		if err != nil {
			return nil, fmt.Errorf("mcpServers: %w", err)
		}
		server, err := objectOf(servers.get("assent"))
		if err != nil {
			return nil, fmt.Errorf("mcpServers.assent: %w", err)
		}
		if server == nil {
			server = a.server()
		}
		if a == Copilot && server.get("tools") == nil {
			server = server.with("tools", encoded([]string{"*"}))
		}
		return top.with("mcpServers", servers.with("assent", server.json()).json()), nil
	})
}

func (a Agent) server() object {
	var variables object
	for _, name := range serverVariables() {
		reference := "${" + name + ":-}"
		if a == Cursor {
			reference = "${env:" + name + "}"
		}
		variables = variables.with(name, encoded(reference))
	}
	return object{{"command", encoded("assent")}, {"args", encoded([]string{"mcp"})}, {"env", variables.json()}}
}

var (
	codexServer   = lazyregexp.Regexp(`(?m)^[ \t]*(?:\[[ \t]*)?mcp_servers[ \t]*\.[ \t]*["']?assent["']?[ \t]*[\].=]`)
	inlineServers = lazyregexp.Regexp(`(?m)^[ \t]*(?:mcp_servers[ \t]*=|["']?assent["']?[ \t]*[.=])`)
)

// withCodexServer only ever adds to the end, which keeps the file's comments.
func withCodexServer(config []byte) ([]byte, error) {
	variables := `env_vars = ["` + strings.Join(serverVariables(), `", "`) + `"]`
	switch present := codexServer().Match(config); {
	case present && !strings.Contains(string(config), "ASSENT_TOKEN"):
		return nil, fmt.Errorf("its server assent would get no token. Add this line under [mcp_servers.assent]: %s", variables)
	case present:
		return config, nil
	case inlineServers().Match(config):
		return nil, errors.New("the server cannot be added to an inline table. Give each server a table of its own, such as [mcp_servers.docs]")
	}
	return appended(string(config), "[mcp_servers.assent]\ncommand = \"assent\"\nargs = [\"mcp\"]\n"+variables), nil
}

const (
	sectionStart = "<!-- assent:start -->"
	sectionEnd   = "<!-- assent:end -->"
	section      = sectionStart + `
## Assent

Assent releases a change only on commitments that a person has accepted, and evidence that they hold.

- Use the tools of the MCP server ` + "`assent`" + `, and follow its instructions. With only a shell, see ` + "`assent --help`" + `.
- Start with ` + "`inbox`" + `, which has your work in the requester's words. Ask when a request is unclear.
- Propose a contract before you build, and commit its file in ` + "`.assent/contracts/`" + ` with the code.
- If a call is held, give the user its link, and make exactly the same call once it is approved.
- If a call is denied, tell the user. Do not look for another way to do the same.
` + sectionEnd
)

// withInstructions adds Assent's section, or replaces the one that it added before.
func withInstructions(file []byte) ([]byte, error) {
	text := string(file)
	before, rest, started := strings.Cut(text, sectionStart)
	_, after, ended := strings.Cut(rest, sectionEnd)
	switch {
	case strings.ContainsRune(text, 0):
		return nil, errors.New("this is not UTF-8 text. Save it as that")
	case !started:
		return appended(text, section), nil
	case !ended:
		return nil, fmt.Errorf("it has %s with no %s after it. Add that where Assent's section ends", sectionStart, sectionEnd)
	}
	return []byte(before + withLineEndsOf(text, section) + after), nil
}

// appended puts a block at the end of a text, after an empty line.
func appended(text, block string) []byte {
	gap := "\n\n"
	switch {
	case text == "":
		gap = ""
	case strings.HasSuffix(text, "\n"):
		gap = "\n"
	}
	return []byte(text + withLineEndsOf(text, gap+block+"\n"))
}

func withLineEndsOf(text, block string) string {
	if strings.Contains(text, "\r\n") {
		return strings.ReplaceAll(block, "\n", "\r\n")
	}
	return block
}
