package cli_test

import (
	"fmt"
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/cli/usage"
)

func TestCompletionInBash(t *testing.T) {
	t.Parallel()
	term := NewTerminal(t, "shop")
	// The words are as bash splits them, and the last is the one under the cursor.
	offered := func(words string) string {
		return strings.TrimSpace(term.Run(0, "bash -c "+Quoted(fmt.Sprintf(`eval "$(assent completion bash)"
			read -r -a registered <<<"$(complete -p assent)"
			COMP_WORDS=(assent %s) && COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
			"${registered[${#registered[@]} - 2]}" assent && echo "${COMPREPLY[*]}"`, words))))
	}
	for words, want := range map[string]string{
		`ga`:                                  "gate",
		`_`:                                   "",
		`contract ""`:                         "lint pull push wait",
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
		WantEqual(t, "what is offered for "+words, offered(words), want)
	}
	WantText(t, "the commands", offered(`""`), "gate", "serve", "completion")
	WantEqual(t, "a value as zsh and fish send it", term.Run(0, "assent __complete -- serve --smtp-tls=s"), "--smtp-tls=starttls\n")
	for shell := range usage.ScriptNames() {
		WantText(t, "the script for "+shell, term.Run(0, "assent completion "+shell), "for "+shell, "__complete")
	}
	WantText(t, "the refusal", term.Run(1, "assent completion csh"), "bash", "zsh", "fish")
}
