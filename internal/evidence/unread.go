package evidence

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"assent/internal/base/lazyregexp"
	"assent/internal/base/problem"
)

// An unreadKind is a well-known kind of file that has no reader. It words a refusal.
type unreadKind struct {
	// marks are pieces of text that such a file has, all of them.
	marks       []string
	name, wayIn string
	// failed is set for a test report, and matches what shows a failure in it.
	failed func() *regexp.Regexp
}

const toDataCheck = "To hold it to a condition, give the contract a check such as {method: data, expr: \"data.total < 200\"}, and post the file with --check."

var unreadJSON = []unreadKind{
	{[]string{`"executed_lines"`}, "coverage.py's JSON", "Run coverage xml or coverage lcov, and post that file.", nil},
	{[]string{`"statementMap"`}, "Istanbul's JSON", "Add the lcov reporter, and post lcov.info.", nil},
	{[]string{`"numTotalTests"`}, "the JSON of Jest or Vitest", "Add jest-junit, or Vitest's --reporter=junit, and post junit.xml.", failedStatus},
	{[]string{`"stats"`, `"fullTitle"`}, "Mocha's JSON", "Run it with --reporter xunit, and post that file.", failedMocha},
	{[]string{`"config"`, `"suites"`, `"specs"`}, "Playwright's JSON", "Run it with --reporter=junit, and post that file.", failedPlaywright},
	{[]string{`"exitcode"`, `"nodeid"`}, "pytest's JSON", "Run it with --junitxml=junit.xml, and post that file.", failedPytest},
	{[]string{`"keyword"`, `"elements"`}, "Cucumber's JSON", "Add its junit formatter, and post that file.", failedStatus},
	{[]string{`"examples"`, `"summary_line"`}, "RSpec's JSON", "Add --format RspecJunitFormatter --out junit.xml, and post that file.", failedStatus},
	{[]string{`"historyId"`, `"labels"`}, "a result of Allure", "Post the test runner's own report.", failedStatus},
	{[]string{`"filePath"`, `"messages"`}, "ESLint's JSON", "Run it with -f @microsoft/eslint-formatter-sarif, and post that file.", nil},
	{[]string{`"results"`, `"paths"`, `"scanned"`}, "Semgrep's JSON", "Run it with --sarif-output=scan.sarif, and post that file.", nil},
	{[]string{`"SchemaVersion"`, `"ArtifactName"`}, "Trivy's JSON", "Run it with --format sarif, and post that file.", nil},
	{[]string{`"bomFormat"`}, "a CycloneDX SBOM", toDataCheck, nil},
	{[]string{`"spdxVersion"`}, "an SPDX SBOM", toDataCheck, nil},
	{[]string{`"metrics"`, `"root_group"`}, "k6's summary", toDataCheck, nil},
	{[]string{`"lighthouseVersion"`}, "a Lighthouse report", toDataCheck, nil},
	{[]string{`"testEngine"`, `"axe-core"`}, "an axe report", toDataCheck, nil},
}

var unreadXML = []unreadKind{
	{[]string{"<coverage", "<project"}, "Clover's XML", "Have the tool write Cobertura or LCOV, and post that file.", nil},
	{[]string{"<CoverageSession"}, "OpenCover's XML", "Have the tool write Cobertura, and post that file.", nil},
	{[]string{"<test-results"}, "NUnit 2's XML", "Have the runner write NUnit 3's format or TRX, and post that file.", failedDotNet},
	{[]string{"<assembly", " total="}, "xUnit.net 1's XML", "Have the runner write xUnit.net 2's format or TRX, and post that file.", failedDotNet},
	{[]string{"<robot"}, "Robot Framework's output", "Run it with --xunit junit.xml, and post that file.", failedRobot},
	{[]string{"<checkstyle"}, "Checkstyle's XML", "Have the tool write SARIF, and post that file.", nil},
	{[]string{"<pmd"}, "PMD's XML", "Run it with -f sarif, and post that file.", nil},
	{[]string{"<BugCollection"}, "SpotBugs' XML", "Run it with -sarif, and post that file.", nil},
	{[]string{"<bom", "cyclonedx.org"}, "a CycloneDX SBOM in XML", "Have the tool write JSON. " + toDataCheck, nil},
	{[]string{"<html"}, "a web page", "Post the XML or JSON that the tool writes beside it. If it was downloaded, check that the download did not fail.", nil},
}

// unreadText is known by how a file starts.
var unreadText = []unreadKind{
	{[]string{"%PDF-"}, "a PDF", "Post a report, and add this to it with --attach.", nil},
	{[]string{"\x89PNG"}, "a picture", "Post a report, and add this to it with --attach.", nil},
	{[]string{"SQLite format 3"}, "a SQLite database, such as coverage.py's .coverage", "Run coverage xml, and post that file.", nil},
	{[]string{"\x01\xc0\xc0\x10"}, "JaCoCo's execution data", "Run its report goal, and post jacoco.xml.", nil},
	{[]string{"=== RUN "}, "the output of go test without -json", "Run it with -json, and post that.", nil},
}

var (
	jsonListStart = lazyregexp.Regexp(`^\[\s*(\{\s*["}]|\[|"|\]\s*$|-?[\d.]+\s*(,|\]\s*$))`)
	xmlRoot       = lazyregexp.Regexp(`<[A-Za-z]`)
)

func (k unreadKind) refusal() error {
	return problem.Line(1, "This is %s, which Assent does not read as a report. %s", k.name, k.wayIn)
}

func (k unreadKind) marksAreIn(data []byte) bool {
	return !slices.ContainsFunc(k.marks, func(mark string) bool { return !bytes.Contains(data, []byte(mark)) })
}

// otherJSON refuses JSON that is no report.
func otherJSON(data []byte) error {
	for _, kind := range unreadJSON {
		if kind.marksAreIn(data) {
			return kind.refusal()
		}
	}
	return unreadable(1, "This is JSON in no known format. %s", toDataCheck)
}

// ownMarks has, for each format that is recognised by a field with a common name, what a file of it would also have.
var ownMarks = map[Format][]string{
	Assent:   {`"verdict"`, `"contract"`},
	CTRF:     {`"reportFormat"`, `"tests"`, `"tool"`},
	Mutation: {`"mutants"`, `"schemaVersion"`},
	Revmux:   {`"findings"`, `"expected"`},
}

// refuseJSON returns a reader's refusal, unless the file is sound JSON that was never meant for that reader.
func refuseJSON(format Format, data []byte, refusal error) error {
	if !problem.Is(refusal, problem.Invalid) || mayBeMeantFor(format, data) {
		return refusal
	}
	return otherJSON(data)
}

// mayBeMeantFor is false only for sound JSON that has none of a format's own marks.
func mayBeMeantFor(format Format, data []byte) bool {
	marks := ownMarks[format]
	marked := len(marks) == 0 || slices.ContainsFunc(marks, func(mark string) bool { return bytes.Contains(data, []byte(mark)) })
	return marked || onlyResults().Match(data) || !jsontext.Value(data).IsValid()
}

// onlyResults is Assent's own format with no result.
var onlyResults = lazyregexp.Regexp(`^\s*\{\s*"results"\s*:\s*(\[\s*\]|null)\s*\}`)

// refuseByStart returns a refusal, or a better one if the file's start shows what it is.
func refuseByStart(start []byte, refusal error) error {
	if !problem.Is(refusal, problem.Invalid) {
		return refusal
	}
	start = bytes.TrimLeft(start, " \t\r\n")
	if jsonListStart().Match(start) {
		return otherJSON(start)
	}
	if kind := kindByStart(start); kind.name != "" {
		return kind.refusal()
	}
	return refusal
}

// kindByStart returns the kind of XML or other text that starts so, or an empty one.
func kindByStart(start []byte) unreadKind {
	kinds := unreadText
	if root := xmlRoot().FindIndex(start); root != nil && start[0] == '<' {
		kinds, start = unreadXML, start[root[0]:]
	}
	for _, kind := range kinds {
		if bytes.HasPrefix(start, []byte(kind.marks[0])) && kind.marksAreIn(start) {
			return kind
		}
	}
	return unreadKind{}
}
