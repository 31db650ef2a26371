package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"assent/internal/cli/usage"
)

// describedCommands asks the binary for its whole help.
func describedCommands(t *testing.T) (program usage.Command) {
	t.Helper()
	text, err := assentCommand("__describe").Output()
	noError(t, err)
	noError(t, json.Unmarshal(text, &program))
	return program
}

func TestCompletionInBash(t *testing.T) {
	t.Parallel()
	term := newTerminal(t, "shop")
	// The words are as bash splits them, and the last is the one under the cursor.
	offered := func(words string) string {
		return strings.TrimSpace(term.run(0, "bash -c "+quoted(fmt.Sprintf(`eval "$(assent completion bash)"
			read -r -a registered <<<"$(complete -p assent)"
			COMP_WORDS=(assent %s) && COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
			"${registered[${#registered[@]} - 2]}" assent && echo "${COMPREPLY[*]}"`, words))))
	}
	for words, want := range map[string]string{
		`ga`:                                  "gate",
		`_`:                                   "",
		`contract ""`:                         "lint pull push",
		`gate --env`:                          "--environment",
		`gate --help --dry`:                   "--dry-run",
		`gate --environment ""`:               "",
		`gate --environment serve --dry`:      "--dry-run",
		`gate --environment = 'a,$(b)' --dry`: "--dry-run",
		`serve --smtp-tls ""`:                 "none starttls tls",
		`serve --smtp-tls =`:                  "none starttls tls",
		`serve --smtp-tls = s`:                "starttls",
		`completion ""`:                       "bash fish zsh",
		`completion bash ""`:                  "",
		`evidence add ""`:                     "",
		`exec -- ls --`:                       "",
		`nonsense ""`:                         "",
	} {
		wantEqual(t, "what is offered for "+words, offered(words), want)
	}
	wantText(t, "the commands", offered(`""`), "gate", "serve", "completion")
	wantEqual(t, "a value as zsh and fish send it", term.run(0, "assent __complete -- serve --smtp-tls=s"), "--smtp-tls=starttls\n")
	for shell := range usage.ScriptNames() {
		wantText(t, "the script for "+shell, term.run(0, "assent completion "+shell), "for "+shell, "__complete")
	}
	wantText(t, "the refusal", term.run(1, "assent completion csh"), "bash", "zsh", "fish")
}
