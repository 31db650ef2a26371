package evidence

import (
	"bufio"
	"bytes"
	"io"

	"assent/internal/base/lists"
	"assent/internal/evidence/coverage"
)

// Format names a kind of evidence file.
type Format string

// The formats that Read knows.
const (
	JUnit              Format = "junit"
	TRX                Format = "trx"
	NUnit              Format = "nunit"
	XUnit              Format = "xunit"
	TestNG             Format = "testng"
	GoTest             Format = "gotest"
	TAP                Format = "tap"
	CTRF               Format = "ctrf"
	SARIF              Format = "sarif"
	Revmux             Format = "revmux"
	Cobertura          Format = "cobertura"
	JaCoCo             Format = "jacoco"
	LCOV               Format = "lcov"
	GoCover            Format = "gocover"
	Mutation           Format = "mutation"
	PIT                Format = "pit"
	InToto             Format = "intoto"
	OutcomeCertificate Format = "outcome-certificate"
	Assent             Format = "assent"
)

// A format is a row of the table of formats.
type format struct {
	name       Format
	method     string
	cases      caseKind
	unit       coverage.Unit
	namesFiles bool
	ending     string
	syntax     syntax
}

// caseKind is what a format's summary counts.
type caseKind int

const (
	otherCases caseKind = iota
	testCases
	findingCases
)

// syntax is how a format is recognised and read. A row sets one of these groups.
type syntax struct {
	// XML, by its root element in lower case.
	roots []string
	xml   func() xmlReport
	// JSON, by each top-level field in turn.
	field func(topField) bool
	json  func(data []byte) (*File, error)
	// Other text, by its start less leading white space.
	start func([]byte) bool
	text  func(*bufio.Reader) (*File, error)
	// Lines among a run's other output, by the first that the reader knows. It needs start too if they look like JSON.
	stream func() streamReader
}

// formats has a row for each format. Where two recognise the same thing, the earlier reads the file.
// Rows have no field names, so that one which leaves out a column does not compile.
var formats []format

// The readers consult the table, so it cannot be the variable's initializer.
func init() {
	const namesFiles = true
	isGoTest := func(start []byte) bool { return goEventFirst().Match(start) }
	isAssent := func(f topField) bool { return f.name == "results" && f.kind != '{' }
	isCertificate := func(f topField) bool { return f.name == "stateRelation" }
	isCTRF := func(f topField) bool { return f.name == "results" || f.name == "reportFormat" }
	isRevmux := func(f topField) bool { return f.name == "sources" && f.kind == '{' }
	formats = []format{
		{JUnit, "test", testCases, "", !namesFiles, ".xml", syntax{roots: []string{"testsuites", "testsuite"}, xml: newJUnitReport}},
		{TRX, "test", testCases, "", !namesFiles, ".xml", syntax{roots: []string{"testrun"}, xml: newTRXReport}},
		{NUnit, "test", testCases, "", !namesFiles, ".xml", syntax{roots: []string{"test-run"}, xml: newNUnitReport}},
		{XUnit, "test", testCases, "", !namesFiles, ".xml", syntax{roots: []string{"assemblies"}, xml: newXUnitReport}},
		{TestNG, "test", testCases, "", !namesFiles, ".xml", syntax{roots: []string{"testng-results"}, xml: newTestNGReport}},
		{JaCoCo, "coverage", otherCases, coverage.Lines, namesFiles, ".xml", syntax{roots: []string{"report"}, xml: newJaCoCoReport}},
		{PIT, "mutation", otherCases, coverage.Mutants, namesFiles, ".xml", syntax{roots: []string{"mutations"}, xml: newPITReport}},
		{Cobertura, "coverage", otherCases, coverage.Lines, namesFiles, ".xml", syntax{roots: []string{"coverage"}, xml: newCoberturaReport}},
		{LCOV, "coverage", otherCases, coverage.Lines, namesFiles, ".txt", syntax{start: isLCOV, text: readLCOV}},
		{GoCover, "coverage", otherCases, coverage.Statements, namesFiles, ".txt", syntax{start: isGoCover, text: readGoCover}},
		{GoTest, "test", testCases, "", !namesFiles, ".json", syntax{start: isGoTest, text: readStream, stream: newGoTestReader}},
		{TAP, "test", testCases, "", !namesFiles, ".txt", syntax{stream: newTAPReader}},
		{Mutation, "mutation", otherCases, coverage.Mutants, namesFiles, ".json", syntax{field: isMutation, json: readMutation}},
		{Assent, "", otherCases, "", !namesFiles, ".json", syntax{field: isAssent, json: readAssent}},
		{OutcomeCertificate, "state", otherCases, "", !namesFiles, ".json", syntax{field: isCertificate, json: readCertificate}},
		{InToto, "provenance", testCases, "", !namesFiles, ".json", syntax{field: isInToto, json: readInToto}},
		{CTRF, "test", testCases, "", !namesFiles, ".json", syntax{field: isCTRF, json: readCTRF}},
		{SARIF, "analysis", findingCases, "", namesFiles, ".json", syntax{field: isSARIF, json: readSARIF}},
		{Revmux, "analysis", findingCases, "", namesFiles, ".json", syntax{field: isRevmux, json: readRevmux}},
		{Data, "data", otherCases, "", !namesFiles, ".json", syntax{}},
		{NoReport, "test", otherCases, "", !namesFiles, ".json", syntax{}},
	}
}

// findFormat returns the first row that fits, or an empty one.
func findFormat(fits func(format) bool) format {
	return lists.Find(formats, fits)
}

func (f Format) row() format { return findFormat(func(row format) bool { return row.name == f }) }

// Method returns the contract.Method of the checks that a format speaks to. Assent's own has none, since it names its checks.
func (f Format) Method() string { return f.row().method }

// HasTests reports whether a format's cases are tests, which checks match by name.
func (f Format) HasTests() bool { return f.row().cases == testCases }

// HasFindings reports whether a format's summary counts findings: errors as failed, and suppressed ones as skipped.
func (f Format) HasFindings() bool { return f.row().cases == findingCases }

// Unit returns what a format counts in place of cases, or "".
func (f Format) Unit() coverage.Unit { return f.row().unit }

// NamesFiles reports whether a format speaks of the repository's files, by their paths.
func (f Format) NamesFiles() bool { return f.row().namesFiles }

// Ending returns the extension of a downloaded file, with its dot.
func (f Format) Ending() string { return f.row().ending }

// knownFormats ends every refusal of a file as a whole.
const knownFormats = `Assent reads JUnit XML, go test -json, TAP, CTRF, TRX, NUnit 3, xUnit.net, TestNG, SARIF, revmux findings, Cobertura, JaCoCo, LCOV, Go coverage profiles, ` +
	`Stryker and PIT mutation reports, in-toto statements, outcome certificates and its own JSON ({"results": [...]}), plain or gzipped.`

// topField is a field of a JSON file's outermost object, with the first byte of its value.
type topField struct {
	name string
	kind byte
	rest []byte // the file, from the end of the name
}

// readJSON hands a file to the format that first knows one of its fields.
func readJSON(text io.Reader, size int64) (*File, error) {
	all := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := all.ReadFrom(text); err != nil {
		return nil, err
	}
	data := all.Bytes()
	d := newJSONDocument(data)
	if _, err := d.next(); err != nil {
		return nil, err
	}
	for d.decoder.PeekKind() != '}' {
		key, err := d.next()
		if err != nil {
			return nil, err
		}
		field := topField{name: key.String(), rest: data[d.decoder.InputOffset():]}
		field.kind = byte(d.decoder.PeekKind())
		for _, format := range formats {
			if format.syntax.field != nil && format.syntax.field(field) {
				file, err := format.syntax.json(data)
				return file, refuseJSON(format.name, data, err)
			}
		}
		if err := d.skip(); err != nil {
			return nil, err
		}
	}
	return nil, otherJSON(data)
}
