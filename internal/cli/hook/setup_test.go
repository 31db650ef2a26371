package hook

import (
	"strings"
	"testing"
)

func TestSettingUpWritesNoTokenAndCanBeRepeated(t *testing.T) {
	t.Setenv("ASSENT_TOKEN", "not-a-token")
	for agent, want := range map[Agent]map[string]string{
		Claude:  {".claude/settings.json": "--contract one || exit 2", ".mcp.json": `"ASSENT_TOKEN": "${ASSENT_TOKEN:-}"`, "CLAUDE.md": "`inbox`"},
		Codex:   {".codex/hooks.json": "PreToolUse", ".codex/config.toml": `"ASSENT_TOKEN", "ASSENT_TOKEN_FILE"]`, "AGENTS.md": "`inbox`"},
		Cursor:  {".cursor/hooks.json": `"failClosed": true`, ".cursor/mcp.json": "${env:ASSENT_TOKEN}", "AGENTS.md": "`inbox`"},
		Gemini:  {".gemini/settings.json": `"timeout": 30000`, "GEMINI.md": "`inbox`"},
		Copilot: {".github/hooks/assent.json": `"bash": "assent hook --contract one || exit 2"`, ".mcp.json": `"tools": [`, "AGENTS.md": "`inbox`"},
	} {
		setUp := func(contracts ...string) map[string]string {
			files := map[string]string{}
			for _, contract := range contracts {
				for _, step := range agent.Setup([]string{"--contract", contract}) {
					text, err := step.Edit([]byte(files[step.File]))
					must(t, err)
					files[step.File] = string(text)
				}
			}
			return files
		}
		again := setUp("old", "one", "one")
		for name, text := range setUp("one") {
			if want[name] == "" || !strings.Contains(text, want[name]) || strings.Contains(text, "not-a-token") || again[name] != text {
				t.Errorf("%s, %s:\n%s\nand once more\n%s", agent, name, text, again[name])
			}
		}
	}
}

func TestSettingUpKeepsWhatIsThere(t *testing.T) {
	for _, c := range []struct {
		edit        func([]byte) ([]byte, error)
		text, start string // start is empty if the text is refused
	}{
		{withInstructions, "# Ours\r\nText", "# Ours\r\nText\r\n\r\n" + sectionStart + "\r\n"},
		{withInstructions, "a\n" + sectionStart + "old" + sectionEnd + "\nb", "a\n" + section + "\nb"},
		{withInstructions, sectionStart + "\nOurs", ""},
		{withCodexServer, "# Ours\n[mcp_servers.docs]\n", "# Ours\n[mcp_servers.docs]\n\n[mcp_servers.assent]\n"},
		{withCodexServer, "[mcp_servers.assent]\ncommand = 'assent'\n", ""},
		{withCodexServer, "mcp_servers = {}\n", ""},
		{Claude.withServer, `{"mcpServers": {"assent": {"command": "ours"}}}`, `{"mcpServers": {"assent": {"command": "ours"}}}`},
		{Copilot.withServer, `{"mcpServers": {"assent": {"command": "ours"}}}`, "{\n  \"mcpServers\": {\n    \"assent\": {\n      \"command\": \"ours\",\n      \"tools\""},
		{Claude.withServer, `{"mcpServers": []}`, ""},
	} {
		got, err := c.edit([]byte(c.text))
		if (err != nil) != (c.start == "") || !strings.HasPrefix(string(got), c.start) {
			t.Errorf("%q gives %q, %v", c.text, got, err)
		}
	}
}
