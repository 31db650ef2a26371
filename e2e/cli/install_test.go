package cli_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	. "assent/e2e/harness"
)

func TestInstallingFromAGitURLAndFromTheArchive(t *testing.T) {
	t.Parallel()
	builder := newUsersTerminal(t)
	builder.LendGo("./cmd/assent", "./cmd/dist")
	builder.Run(0, "git clone --quiet "+Quoted("file://"+publishCheckout(builder, "v1.2.3"))+" assent")
	builder.Dir += "/assent"
	WantEqual(t, "the libraries that would be compiled again",
		builder.Run(0, `go list -deps -f '{{if and .Stale (not (and .Module .Module.Main))}}{{.ImportPath}}: {{.StaleReason}}{{end}}' ./cmd/assent | grep -v 'available in build cache' || true`), "")
	builder.Run(0, readmeCommands(t, "## Gate a checkout")[0])
	builder.Run(0, "test -s ~/.local/share/bash-completion/completions/assent")
	builder.Run(0, "make dist TARGETS="+runtime.GOOS+"/"+runtime.GOARCH)
	WantEqual(t, "what building left for git to see", builder.Run(0, "git status --porcelain"), "")

	downloader, name := newUsersTerminal(t), "assent-1.2.3-"+runtime.GOOS+"-"+runtime.GOARCH
	steps := strings.ReplaceAll(strings.Join(commandsIn(t, "../../docs/operate/install.md", "## From an archive"), "\n"), "assent-1.1.0-linux-amd64", name)
	if runtime.GOOS == "darwin" {
		steps = strings.ReplaceAll(steps, "sha256sum", "shasum -a 256")
	}
	download := "cp " + Quoted(builder.Dir) + "/dist/* .\n"
	WantText(t, "a damaged download", downloader.Run(1, download+"echo >> "+name+".tar.gz\n"+steps), "FAILED")
	WantText(t, "a sound one", downloader.Run(0, download+steps), name+".tar.gz: OK")
	WantText(t, "the archive", downloader.Run(0, "cd "+name+" && find . -type f -size +0"),
		"./README.md", "./CHANGELOG.md", "./SECURITY.md", "./docs/operate/install.md", "./docs/images/held.png", "./docs/deploy/Dockerfile", "./docs/deploy/compose.yaml", "./docs/deploy/assent.service",
		"./completions/bash/assent", "./completions/zsh/_assent", "./completions/fish/assent.fish",
		"./licenses/go/LICENSE", "./licenses/github.com/jackc/pgx/v5/LICENSE", "./licenses/assent/static/htmx-LICENSE.txt")
	WantTrue(t, "both ways give the same program", bytes.Equal(ContentOf(t, builder.Home, ".local/bin/assent"), ContentOf(t, downloader.Home, ".local/bin/assent")))

	NoError(t, os.RemoveAll(builder.Dir))
	for _, term := range []*Terminal{builder, downloader} {
		term.Dir = term.Home
		WantEqual(t, "what is installed", term.Run(0, "command -v assent && assent --version"), term.Home+"/.local/bin/assent\nassent 1.2.3\n")
	}
	gateANewCheckout(downloader)
}

// publishCheckout makes a tagged repository of the files under test, committed or not, and returns its path.
func publishCheckout(term *Terminal, tag string) string {
	t, origin := term.T, filepath.Join(term.Home, "origin")
	t.Helper()
	listed := OutputOf(t, exec.Command("git", "-c", "safe.directory=*", "-C", "../..", "ls-files", "-z", "--cached", "--others", "--exclude-standard"))
	for name := range strings.SplitSeq(strings.TrimSuffix(listed, "\x00"), "\x00") {
		if _, err := os.Stat("../../" + name); err == nil {
			term.Lend("../../"+name, filepath.Join(origin, name))
		}
	}
	term.Run(0, "cd origin && git init --quiet && git add --all && git commit --quiet --message Release && git tag "+tag)
	return origin
}

// gateANewCheckout follows the README with the terminal's own assent, whose data goes where it does by default.
func gateANewCheckout(term *Terminal) {
	t := term.T
	t.Helper()
	term.Run(0, "git init --quiet shop && cd shop && git commit --quiet --allow-empty --message First && echo "+Quoted(passingReport)+" > junit.xml")
	term.Dir += "/shop"
	var serving *Job
	setUpByReadmeOn(term, "touch junit.xml", func(flags []string) (*Server, string) {
		address, err := UnusedAddress()
		NoError(t, err)
		serving = term.Start("exec assent serve --listen " + address + " " + strings.Join(flags, " "))
		serving.Await("Its data is in " + term.Home)
		return &Server{URL: "http://" + address}, serving.Await(SignInLinks.String())
	}).tested(0).admit()
	NoError(t, serving.Command.Process.Signal(syscall.SIGTERM))
	serving.Exits(0)
}
