package hook

import (
	"slices"

	"assent/internal/base/glob"
)

// onlyReports is true of a dry run, and of a call for the version or for help. A script may ignore such an option, and do its work.
func onlyReports(program string, args []word) bool {
	if len(args) == 0 || !allKnown(args) || usagesOf(program) == nil && !isBuildTool(program) && !isRequestTool(program) {
		return false
	}
	if len(args) == 1 && slices.Contains([]string{"--version", "-V", "--help"}, args[0].text) {
		return true
	}
	runsScripts := slices.Contains([]string{"npm", "pnpm", "yarn", "bun", "deno", "turbo", "nx", "lerna", "ssh", "just"}, program)
	return (!runsScripts || args[0].text == "publish") && (asksForHelp(args) || isDryRun(program, args))
}

func isDryRun(program string, args []word) bool {
	var flags []string
	switch program {
	case "kubectl", "oc":
		flags = []string{"--dry-run=client", "--dry-run=server"}
	case "npm", "pnpm", "bun", "cargo", "poetry", "uv", "helm", "wrangler", "semantic-release":
		flags = []string{"--dry-run"}
	case "ansible-playbook":
		flags = []string{"--syntax-check"}
	case "goreleaser":
		flags = []string{"--snapshot"}
	}
	found := false
	for _, arg := range args {
		if slices.Contains(flags, arg.text) {
			found = true
		} else if glob.Any([]string{"--", "false", "*dry-run*"}, arg.text) {
			return false
		}
	}
	return found
}

// asksForHelp is true of a last word --help that cannot be the value of an option, or be passed on.
func asksForHelp(args []word) bool {
	return slices.IndexFunc(args, isOption) == len(args)-1 && args[len(args)-1].text == "--help" && len(args) <= 3
}
