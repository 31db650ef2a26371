package cli_test

import (
	"flag"
	"os"
	"strings"
	"testing"

	. "assent/e2e/harness"
)

var rewritePages = flag.Bool("rewrite-pages", false, "write the manual's generated pages")

func TestTheGeneratedPagesAreCurrent(t *testing.T) {
	t.Parallel()
	for name, page := range map[string]string{"commands.md": commandsPage(t), "routes.md": routesPage(t), "reasons.md": reasonsPage(t)} {
		path := "../../docs/reference/" + name
		page = "<!-- Generated from the code by `make generate`. Do not edit. -->\n" + page
		if *rewritePages {
			NoError(t, os.WriteFile(path, []byte(page), 0o644))
		}
		if string(ContentOf(t, path)) != page {
			t.Errorf("docs/reference/%s is out of date. Run 'make generate', and commit it.", name)
		}
	}
}

// asMarkdown escapes plain text, also for a table's cell.
var asMarkdown = strings.NewReplacer("*", `\*`, "|", `\|`, "<", `\<`).Replace

// codeList writes names as code, with commas between them.
func codeList(names []string) string { return "`" + strings.Join(names, "`, `") + "`" }
