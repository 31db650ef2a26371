package scope

import (
	"slices"
	"strings"
)

// ownFolder stands for Assent's folder less the contracts, whose changes people accept anyway.
const ownFolder = ".assent/**"

// DefaultControlPlane are the files that say how a change is checked, who reviews it, what git
// shows of it, and what an agent is told or allowed to do.
var DefaultControlPlane = slices.Concat(FirstControlPlane, []string{
	"**/.mcp.json", "**/.cursor/mcp.json", ".github/mcp.json", ".vscode/mcp.json",
	"**/AGENTS.override.md", "**/CLAUDE.local.md", "**/GEMINI.md", ".cursorrules", ".github/copilot-instructions.md",
	"**/.claude/agents/**", "**/.claude/skills/**", "**/.claude/commands/**", "**/.claude/rules/**", "**/.claude/output-styles/**",
	"**/.cursor/agents/**", "**/.cursor/skills/**", "**/.cursor/commands/**", "**/.cursor/rules/**", ".cursor/cli.json",
	".github/agents/**", ".github/skills/**", ".github/instructions/**", ".github/copilot/**",
	"**/.agents/skills/**", "**/.codex/**", "**/.gemini/**",
})

// FirstControlPlane is the list of release 1.0.0, whose decisions are replayed with it. It must not change.
var FirstControlPlane = []string{
	".github/workflows/**", ".github/actions/**", ".gitlab-ci.yml", ".gitlab/ci/**", ".gitea/workflows/**", ".forgejo/workflows/**",
	".circleci/**", ".buildkite/**", ".ci/**", ".woodpecker/**", ".woodpecker.{yml,yaml}", ".drone.yml", ".travis.yml",
	"azure-pipelines.{yml,yaml}", "bitbucket-pipelines.yml", "**/Jenkinsfile",
	"**/AGENTS.md", "**/CLAUDE.md", "**/CODEOWNERS", "**/.gitignore", "**/.gitattributes",
	"**/.claude/settings*.json", "**/.claude/hooks/**", ".codex/**", ".cursor/hooks.json", ".cursor/hooks/**", ".gemini/settings.json", ".github/hooks/**",
	ownFolder,
}

// ControlPlane returns the changed paths that one of the patterns guards, sorted and without repeats.
func ControlPlane(patterns []string, changes []Change) (paths []string) {
	all := newGuard(patterns)
	forContracts := newGuard(slices.DeleteFunc(slices.Clone(patterns), func(p string) bool { return p == ownFolder }))
	for _, change := range changes {
		guard := all
		if strings.HasPrefix(change.Path, contractsFolder) {
			guard = forContracts
		}
		if guard.covers(change.Path) {
			paths = append(paths, change.Path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
