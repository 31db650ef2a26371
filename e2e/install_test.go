package e2e

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

func TestInstallingFromAGitURLAndFromTheArchive(t *testing.T) {
	t.Parallel()
	builder := newUsersTerminal(t)
	builder.lendGo("./cmd/assent", "./cmd/dist")
	builder.run(0, "git clone --quiet "+quoted("file://"+builder.publishCheckout("v1.2.3"))+" assent")
	builder.dir += "/assent"
	wantEqual(t, "the libraries that would be compiled again",
		builder.run(0, `go list -deps -f '{{if and .Stale (not (and .Module .Module.Main))}}{{.ImportPath}}: {{.StaleReason}}{{end}}' ./cmd/assent | grep -v 'available in build cache' || true`), "")
	builder.run(0, readmeCommands(t, "## Gate a checkout")[0])
	builder.run(0, "test -s ~/.local/share/bash-completion/completions/assent")
	builder.run(0, "make dist TARGETS="+runtime.GOOS+"/"+runtime.GOARCH)
	wantEqual(t, "what building left for git to see", builder.run(0, "git status --porcelain"), "")

	downloader, name := newUsersTerminal(t), "assent-1.2.3-"+runtime.GOOS+"-"+runtime.GOARCH
	steps := strings.ReplaceAll(strings.Join(commandsIn(t, "../docs/install.md", "## From an archive"), "\n"), "assent-1.0.0-linux-amd64", name)
	if runtime.GOOS == "darwin" {
		steps = strings.ReplaceAll(steps, "sha256sum", "shasum -a 256")
	}
	download := "cp " + quoted(builder.dir) + "/dist/* .\n"
	wantText(t, "a damaged download", downloader.run(1, download+"echo >> "+name+".tar.gz\n"+steps), "FAILED")
	wantText(t, "a sound one", downloader.run(0, download+steps), name+".tar.gz: OK")
	wantText(t, "the archive", downloader.run(0, "cd "+name+" && find . -type f -size +0"),
		"./README.md", "./docs/install.md", "./docs/images/held.png", "./docs/deploy/Dockerfile", "./docs/deploy/compose.yaml", "./docs/deploy/assent.service",
		"./completions/bash/assent", "./completions/zsh/_assent", "./completions/fish/assent.fish",
		"./licenses/go/LICENSE", "./licenses/github.com/jackc/pgx/v5/LICENSE", "./licenses/assent/static/htmx-LICENSE.txt")
	wantTrue(t, "both ways give the same program", bytes.Equal(contentOf(t, builder.home, ".local/bin/assent"), contentOf(t, downloader.home, ".local/bin/assent")))

	noError(t, os.RemoveAll(builder.dir))
	for _, term := range []*terminal{builder, downloader} {
		term.dir = term.home
		wantEqual(t, "what is installed", term.run(0, "command -v assent && assent --version"), term.home+"/.local/bin/assent\nassent 1.2.3\n")
		term.gateANewCheckout()
	}
}

// publishCheckout makes a tagged repository of the files under test, committed or not, and returns its path.
func (term *terminal) publishCheckout(tag string) string {
	t, origin := term.t, filepath.Join(term.home, "origin")
	t.Helper()
	listed := outputOf(t, exec.Command("git", "-c", "safe.directory=*", "-C", "..", "ls-files", "-z", "--cached", "--others", "--exclude-standard"))
	for name := range strings.SplitSeq(strings.TrimSuffix(listed, "\x00"), "\x00") {
		if _, err := os.Stat("../" + name); err == nil {
			term.lend("../"+name, filepath.Join(origin, name))
		}
	}
	term.run(0, "cd origin && git init --quiet && git add --all && git commit --quiet --message Release && git tag "+tag)
	return origin
}

// gateANewCheckout follows the README with the terminal's own assent, whose data goes where it does by default.
func (term *terminal) gateANewCheckout() {
	t := term.t
	t.Helper()
	term.run(0, "git init --quiet shop && cd shop && git commit --quiet --allow-empty --message First && echo "+quoted(passingReport)+" > junit.xml")
	term.dir += "/shop"
	var serving *job
	followReadmeOn(term, "touch junit.xml", func(flags []string) (*server, string) {
		address, err := unusedAddress()
		noError(t, err)
		serving = term.start("exec assent serve --listen " + address + " " + strings.Join(flags, " "))
		serving.await("Its data is in " + term.home)
		return &server{url: "http://" + address}, serving.await(signInLinks.String())
	}).admit()
	noError(t, serving.command.Process.Signal(syscall.SIGTERM))
	serving.exits(0)
}
