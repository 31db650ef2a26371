package hook

import (
	"runtime"

	"assent/internal/base/lazyregexp"
)

var (
	windowsFolder = lazyregexp.Regexp(`^(?:/?[A-Za-z]:[\\/]|\\\\)`)
	// A cmdlet where a command starts, or a variable of the environment.
	powerShellText = lazyregexp.Regexp(`(?i)\$env:|(?:^|[\n;|&({=])\s*(?:Add|Clear|Copy|ForEach|Get|Import|Invoke|Move|New|Out|Publish|Remove|Rename|Select|Set|Start|Stop|Test|Where|Write)-[a-z]+(?:\s|$)`)
)

// isPowerShell reports whether a command may be PowerShell's, which read as Bash would seem to do something else.
// On Windows the tool's name does not tell, and Copilot CLI sends PowerShell as Bash.
func (p Payload) isPowerShell(command string) bool {
	return p.Tool == "PowerShell" || runtime.GOOS == "windows" || p.Dir != "" && windowsFolder().MatchString(p.Dir) ||
		p.Event.OfCopilot() && powerShellText().MatchString(command)
}
