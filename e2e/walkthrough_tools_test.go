package e2e

import (
	"fmt"
	"testing"
)

// realProject is a small product whose one test passes if its source adds.
type realProject struct {
	command string
	files   map[string]string
	// source is the name of the file that code becomes, with an operator in it. Broken is a second test file, which does not load.
	source, code, broken string
}

func TestTheReadmeGatesRealProjects(t *testing.T) {
	t.Parallel()
	for name, product := range map[string]realProject{
		"go": {
			command: "go test -json ./...", source: "total.go", code: "package cart\n\nfunc total(a, b int) int { return a %s b }\n", broken: "more_test.go",
			files: map[string]string{
				"go.mod":        "module example.test/cart\n\ngo 1.24\n",
				"total_test.go": "package cart\n\nimport \"testing\"\n\nfunc TestTotal(t *testing.T) {\n\tif total(2, 3) != 5 {\n\t\tt.Fail()\n\t}\n}\n",
			},
		},
		"node": {
			command: "node --test --test-reporter=tap", source: "total.js", code: "exports.total = (a, b) => a %s b\n", broken: "more.test.js",
			files: map[string]string{
				"total.test.js": "require('node:test')('adds up', () => require('node:assert').equal(require('./total.js').total(2, 3), 5))\n",
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const author = "ada@example.test"
			term := newCheckout(t, "cart", author)
			term.env, term.slack = goVariables(t), 2*patience
			commit := func() { term.run(0, "git add --all && git commit --quiet --message Work") }
			for file, text := range product.files {
				term.write(file, text)
			}
			term.write(product.source, fmt.Sprintf(product.code, "+"))
			commit()
			wantText(t, "the README", string(contentOf(t, "../README.md")), "`"+product.command+"`")
			w := followReadme(term, product.command, "--admin", author)
			wantText(t, "the run", w.evidence, "1 passed, 0 failed", "tests/all-tests: satisfies")
			w.admit()

			term.write(product.source, fmt.Sprintf(product.code, "-"))
			commit()
			term.run(1, w.test)
			wantText(t, "after a failure", term.run(2, w.gate), "Every automated test passes")

			term.write(product.source, fmt.Sprintf(product.code, "+"))
			wantText(t, "a fix that is not committed", term.run(0, w.test), "+snapshot.")
			term.run(2, w.gate)

			term.write(product.broken, "this does not parse (")
			commit()
			wantText(t, "a file that does not load", term.run(1, w.test), "Cut short")
		})
	}
}
