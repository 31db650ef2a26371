package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"assent/internal/evidence"
)

type inspectCommand struct {
	File string `arg:"" help:"A folder or a zip of reports; a report of tests, analysis or coverage, an attestation or Assent's JSON, plain or gzipped; or - for standard input."`
	Expr string `placeholder:"CEL" help:"Read the file as any JSON, and try a data check's condition on it."`
	JSON bool   `help:"Print the result as JSON."`
}

func (inspectCommand) Help() string {
	return `Reads the file as the server would, and counts its cases. Exits 0 if it could be read, whatever it says.

Example:

	assent evidence inspect junit.xml`
}

func (c *inspectCommand) Run(console *Console) error {
	if c.Expr != "" {
		return c.tryExpr(console)
	}
	if isFolder(c.File) || strings.EqualFold(filepath.Ext(c.File), ".zip") {
		return c.inspectEach(console)
	}
	file, err := reading(console, c.File, evidence.Read)
	if err != nil {
		return inFile(c.File, err)
	}
	for _, why := range file.Broken {
		console.warn("The run was cut short: %s", why)
	}
	for _, warning := range file.Warnings {
		console.warn("%s", warning)
	}
	summary := file.Summary()
	if c.JSON {
		return Reply(console, summary)
	}
	console.say("Format: %s", summary.Format)
	if _, measured := summary.Figure(); measured {
		console.say("Measured: %s", tally(summary))
		console.say("A check's minimum and paths decide whether that is enough.")
		return nil
	}
	if summary.Format.HasFindings() {
		console.say("Tools: %s", some(file.Tools))
		console.say("Findings: %s", tally(summary))
	} else {
		console.say("Cases: %s", tally(summary))
	}
	console.say("Verdict: %s", summary.Verdict)
	return nil
}

// inspectEach gives a line to each report that "evidence add" would take from a folder or a zip.
func (c *inspectCommand) inspectEach(console *Console) error {
	type named struct {
		Name string `json:"name"`
		evidence.Summary
	}
	files := newBatch(console)
	if err := files.takeNamed(c.File); err != nil {
		return err
	}
	if err := files.refuseEmpty(0); err != nil {
		return err
	}
	for _, run := range slices.Concat(files.loose, files.runs) {
		if run.ExitCode != 0 {
			console.warn("%s: The command exited with %d.", run.label, run.ExitCode)
		}
		for _, report := range run.reports {
			if !c.JSON {
				console.say("%s: %s, %s%s", visible(report.label), report.summary.Format, tally(report.summary), verdictAfter(report.summary))
			} else if err := Reply(console, named{report.label, report.summary}); err != nil {
				return err
			}
		}
	}
	return nil
}

// verdictAfter is empty for a measure, which only a check can judge.
func verdictAfter(summary evidence.Summary) string {
	if _, measured := summary.Figure(); measured {
		return ""
	}
	return ": " + string(summary.Verdict)
}

func tally(summary evidence.Summary) string {
	if summary.Format.HasFindings() {
		return summary.FindingsInWords()
	}
	if figure, ok := summary.Figure(); ok && summary.Skipped > 0 {
		return fmt.Sprintf("%s, %d not counted", figure, summary.Skipped)
	} else if ok {
		return figure.String()
	}
	flaky := ""
	if summary.Flaky > 0 {
		flaky = fmt.Sprintf(" (%d flaky)", summary.Flaky)
	}
	return fmt.Sprintf("%d passed%s, %d failed, %d skipped", summary.Passed, flaky, summary.Failed, summary.Skipped)
}
