package e2e

import (
	"fmt"
	"testing"

	"assent/internal/api"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

func TestAnAnalysisCheckHasAToolALevelAndPaths(t *testing.T) {
	p := parallelProject(t)
	p.requester.accept(p.requester.proposeText(orders, 0, `title: Safe queries
obligations:
- id: safe
  statement: No known flaws.
  checks: [{id: scan, method: analysis, tool: "semgrep*", level: warning, paths: ["api/**"]}]
`).ok()).ok()
	scanned := func(file []byte) (api.Candidate, api.Evidence) {
		c := p.submit(orders)
		return c, p.ci.upload(c, file, "root=/src").ok()
	}
	const semgrep = "Semgrep OSS"

	c, posted := scanned(scanBy("Trivy"))
	wantText(t, "the warning", theOnly(t, posted.Warnings), "It is from Trivy")
	p.gate(c, staging).held(reason.EvidenceMissing)

	c, _ = scanned([]byte(`{"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "Semgrep OSS"}}}]}`))
	p.gate(c, staging).held(reason.EvidenceUnresolved)

	c, posted = scanned(scanBy(semgrep, findingAt("note", "api/a.go"), findingAt("error", "file:///src/docs/api/a.go")))
	wantTrue(t, "an error that no check covers is shown", theOnly(t, posted.Failures).Unmatched)
	p.gate(c, staging).admitted()

	c, _ = scanned(scanBy(semgrep, `{"level": "warning"}`))
	p.gate(c, staging).rejected(reason.EvidenceViolated)

	c, posted = scanned(scanBy(semgrep, findingAt("error", "docs/a.go"), findingAt("warning", "file:///src/api/a.go")))
	wantList(t, "the findings", pluck(posted.Findings, func(f record.Finding) string { return fmt.Sprint(f.Path, " ", f.Fails) }), "api/a.go true", "docs/a.go false")
	wantText(t, "the evidence's page", p.reviewer.signIn().open(posted.URL).text(),
		"1 error, 1 warning or note", "api/a.go:12", "Semgrep OSS: raw-sql", "A query is built from <b>input</b>.", "Fails no check")
	p.gate(c, staging).rejected(reason.EvidenceViolated)
	p.ci.upload(c, scanBy(semgrep)).ok()
	p.gate(c, staging).held(reason.EvidenceConflict)
	p.reviewer.classify(posted, record.VerifierDefect, semgrep).ok()
	p.gate(c, staging).admitted()
}
