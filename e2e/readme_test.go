//go:build self

package e2e

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestAssentGatesItself follows the README's "Gate a checkout" on this very checkout. It needs the
// junit.xml of a finished run, so `make test` runs it after the others, under the tag `self`.
func TestAssentGatesItself(t *testing.T) {
	blocks := readmeBlocks(t, "## Gate a checkout")
	wantList(t, "the first step", blocks[0], "go install ./cmd/assent", "assent serve")
	s := startServerWith(t, nil)

	inbox := signInBuiltin(t, s, "admin@example.com")
	admin := inbox.visitor
	inbox.form("/projects").set("key", "assent").submit().follow()
	for _, role := range []string{"requester", "reviewer"} {
		admin.open("/projects/assent/grants").form("/grants").set("role", role).set("claims[email]", "admin@example.com").submit().follow()
	}
	made := admin.open("/projects/assent/tokens").form("/tokens").set("name", "CI").set("roles", "verifier", "deployer").set("grade", "deterministic").submit()
	token := regexp.MustCompile(`assent_\w{40,}`).FindString(made.text())

	settings := strings.NewReplacer("http://127.0.0.1:8080", s.url, "the-token", token).Replace(blocks[1][0])
	wantEqual(t, "the step that has just run", blocks[1][1], "make test")
	wantExit(t, 0, settings, blocks[1][2])
	wantText(t, "the hold", wantExit(t, 3, settings, blocks[1][3]), "Nobody has accepted", "must approve")

	admin.open(inboxLink(t, admin, "/versions/")).form("/commitments").submit().follow()
	admin.open(inboxLink(t, admin, "/transitions/")).form("/reviews").set("decision", "approve").submit().follow()
	wantExit(t, 0, settings, blocks[2][0])
}

// readmeBlocks returns the lines of each shell block in a section of the README.
func readmeBlocks(t *testing.T, heading string) (blocks [][]string) {
	t.Helper()
	readme, err := os.ReadFile("../README.md")
	noError(t, err)
	_, section, _ := strings.Cut(string(readme), heading)
	section, _, _ = strings.Cut(section, "\n## ")
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(section, -1) {
		blocks = append(blocks, pluck(strings.Split(strings.TrimSpace(block[1]), "\n"), strings.TrimSpace))
	}
	wantList(t, "the lengths of the README's blocks", pluck(blocks, func(lines []string) int { return len(lines) }), 2, 4, 1)
	return blocks
}

// wantExit runs lines in a shell at the checkout's root, with the built binary on the path.
func wantExit(t *testing.T, want int, lines ...string) string {
	t.Helper()
	shell := exec.CommandContext(t.Context(), "sh", "-ec", strings.Join(lines, "\n"))
	shell.Dir = ".."
	shell.Env = append(os.Environ(), "PATH="+filepath.Dir(assentCommand().Path)+string(os.PathListSeparator)+os.Getenv("PATH"))
	out, err := shell.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		noError(t, err)
	}
	if got := shell.ProcessState.ExitCode(); got != want {
		t.Fatalf("%s exits %d, want %d:\n%s", lines[len(lines)-1], got, want, out)
	}
	return string(out)
}

func inboxLink(t *testing.T, v *visitor, part string) string {
	t.Helper()
	for node := range v.open("/").root().Descendants() {
		if href, _ := attributeOf(node, "href"); strings.Contains(href, part) {
			return href
		}
	}
	t.Fatalf("the inbox has no link to %s", part)
	return ""
}
