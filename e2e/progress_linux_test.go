package e2e

import (
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"assent/internal/api"
)

// onScreen runs a command line whose standard error is a terminal, and returns what that got, and its output.
func (term *terminal) onScreen(line string) (screen, output string) {
	term.t.Helper()
	outer, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	noError(term.t, err)
	defer func() { noError(term.t, outer.Close()) }()
	noError(term.t, unix.IoctlSetPointerInt(int(outer.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(outer.Fd()), unix.TIOCGPTN)
	noError(term.t, err)
	inner, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	noError(term.t, err)
	shown := make(chan []byte, 1)
	go func() {
		all, _ := io.ReadAll(outer) // it ends in an error, once the other side is closed
		shown <- all
	}()
	func() {
		defer func() { noError(term.t, inner.Close()) }()
		output = term.run(0, line+" 2>"+inner.Name())
	}()
	return string(<-shown), output
}

func TestLongCommandsShowProgressOnlyOnATerminal(t *testing.T) {
	p := parallelProject(t)
	takeControl(t)
	p.agree(orders, promising("totals"))
	term, other := newCheckout(t, "shop", p.email("ada")), newProject(t)
	as := func(p *project) string {
		return "ASSENT_URL=" + p.server.url + " ASSENT_PROJECT=" + p.key + " ASSENT_TOKEN=" + p.agent.token + " assent "
	}
	key := " --key " + quoted(get[api.LedgerKey](p.ci.atRoot(), "/ledger/key").ok().Key)
	term.write("../small.xml", string(passing("totals")))
	term.write("../large.xml", string(inChunks(inChunks(passing("totals")))))
	term.run(0, `{ cat ../small.xml; echo "<!--"; head -c 4500000 /dev/urandom | base64; echo "-->"; } > ../noisy.xml`)
	for _, command := range []struct{ line, shows string }{
		{as(p) + "evidence add ../large.xml", "Checking: 100% of 4.2 MB"},
		{as(newProject(t)) + "evidence add ../noisy.xml", "Posting: 100% of 4."},
		{as(p) + "export --files > ../shop.jsonl", "Exporting: 5.6 MB"},
		{"assent verify ../shop.jsonl --json" + key, "Verifying: 100% of 5.6 MB"},
		{as(other) + "import ../shop.jsonl" + key, "Importing: 100% of 5.6 MB"},
	} {
		screen, output := term.onScreen(command.line)
		wantText(t, command.shows, screen, command.shows)
		drawn := screen[strings.LastIndex(screen, command.shows):]
		wantText(t, "the line's end", drawn, "s\r\x1b[K")
		wantTrue(t, "none is in the output, or in a log", !strings.ContainsAny(output+term.run(0, command.line), "\r\x1b"))
	}
	for _, line := range []string{as(p) + "evidence add ../small.xml", "TERM=dumb assent verify ../shop.jsonl" + key} {
		screen, _ := term.onScreen(line)
		wantTrue(t, "no progress in "+screen, !strings.Contains(screen, "\x1b"))
	}
}
