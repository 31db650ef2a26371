package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
)

// importedHistory writes commits with git fast-import, which makes very many files in a moment.
type importedHistory struct{ strings.Builder }

func (h *importedHistory) commit(branch string) {
	_, _ = fmt.Fprintf(h, "commit refs/heads/%s\ncommitter A <a@example.test> 1700000000 +0000\ndata 4\nWork\n", branch)
}

func (h *importedHistory) file(path, text string) {
	_, _ = fmt.Fprintf(h, "M 100644 inline %s\ndata %d\n%s\n", path, len(text), text)
}

func (h *importedHistory) into(t testing.TB, dir string) {
	t.Helper()
	command := exec.Command("git", "fast-import", "--quiet")
	command.Stdin = strings.NewReader(h.String())
	timedIn(t, dir, command)
}

// timedIn runs a command that must succeed, reads all that it prints, and returns how long it took.
func timedIn(t testing.TB, dir string, command *exec.Cmd) time.Duration {
	t.Helper()
	command.Dir, command.Env = dir, append(command.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	start := time.Now()
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%.2000s", command.Args, err, out)
	}
	return time.Since(start)
}

// BenchmarkReport times the whole command, with its requests, on revisions that the server has not seen.
func BenchmarkReport(b *testing.B) {
	const files, folders, changed, rounds = 50_000, 100, 500, 15
	p, dir := newProject(b), b.TempDir()
	git := func(args ...string) time.Duration { return timedIn(b, dir, exec.Command("git", args...)) }
	var history importedHistory
	write := func(n, version int) {
		history.file(fmt.Sprintf("part%d/package%d/file%d.go", n%folders, n/folders%25, n), strings.Repeat(fmt.Sprintf("// file %d\n", n), 40)+fmt.Sprintln(version))
	}
	contract := "title: Parts\nobligations:\n"
	for n := range folders {
		contract += fmt.Sprintf("  - {id: part%d, statement: Part %[1]d works., checks: [{id: part%[1]d, method: test, depends_on: ['part%[1]d/**']}]}\n", n)
	}
	history.commit("main")
	history.file(".assent/contracts/parts.yaml", contract)
	for n := range files {
		write(n, 0)
	}
	for round := range rounds {
		history.commit("main")
		for n := range changed {
			write(n*97+round, 1)
		}
	}
	git("init", "--quiet", "--initial-branch=main")
	history.into(b, dir)

	var ours, gits []time.Duration
	for round := range rounds {
		git("checkout", "--quiet", "--force", "--detach", fmt.Sprintf("main~%d", rounds-1-round))
		gits = append(gits, git("diff", "HEAD~", "HEAD")+git("ls-tree", "-r", "HEAD"))
		report := assentCommand("report", "--url", p.server.url, "--project", p.key, "--environment", production)
		report.Env = append(report.Env, "ASSENT_TOKEN="+p.ci.token)
		ours = append(ours, timedIn(b, dir, report))
	}
	slices.Sort(ours)
	slices.Sort(gits)
	ratio := float64(ours[rounds/2]) / float64(gits[rounds/2])
	b.ReportMetric(float64(ours[rounds/2]), "ns/op")
	b.ReportMetric(ratio, "times-git")
	if ratio >= 3 {
		b.Errorf("assent report takes %v, which is %.1f times git's %v; the goal is under 3", ours[rounds/2], ratio, gits[rounds/2])
	}
}
