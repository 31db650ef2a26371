package evidence

import (
	"bufio"
	"bytes"
	"io"
	"slices"
)

// Format names a kind of evidence file.
type Format string

// The formats that Read knows.
const (
	JUnit              Format = "junit"
	GoTest             Format = "gotest"
	TAP                Format = "tap"
	CTRF               Format = "ctrf"
	SARIF              Format = "sarif"
	Revmux             Format = "revmux"
	Cobertura          Format = "cobertura"
	LCOV               Format = "lcov"
	GoCover            Format = "gocover"
	Mutation           Format = "mutation"
	InToto             Format = "intoto"
	OutcomeCertificate Format = "outcome-certificate"
	Assent             Format = "assent"
)

// NamesFiles reports whether a format speaks of the repository's files, by their paths.
func (f Format) NamesFiles() bool {
	return slices.Contains([]Format{SARIF, Revmux, Cobertura, LCOV, GoCover, Mutation}, f)
}

// HasTests reports whether a format's cases are tests, which checks match by name.
func (f Format) HasTests() bool {
	return slices.Contains([]Format{JUnit, GoTest, TAP, CTRF, InToto}, f)
}

// knownFormats ends every refusal of a file as a whole.
const knownFormats = `Assent reads JUnit XML, go test -json, TAP, CTRF, SARIF, revmux findings, Cobertura, LCOV, Go coverage profiles, ` +
	`Stryker mutation reports, in-toto statements, outcome certificates and its own JSON ({"results": [...]}), plain or gzipped.`

// textFormats is tried in order, on the start of the text less its leading white space. What fits
// none goes to readJSON if it is an object, and else to readStream.
var textFormats = []struct {
	fits func(start []byte) bool
	read func(text *bufio.Reader) (*File, error)
}{
	{opensWith("<"), readXML},
	{isLCOV, readLCOV},
	{isGoCover, readGoCover},

	{goEventFirst().Match, readStream},
}

// xmlFormats is by the name of the root element, in lower case.
var xmlFormats = map[string]func() xmlReport{"testsuites": newJUnitReport, "testsuite": newJUnitReport, "coverage": newCoberturaReport}

// jsonFormats is tried in order, on each top-level field of the first JSON value in turn.
var jsonFormats = []struct {
	fits func(field topField) bool
	read func(data []byte) (*File, error)
}{
	{isMutation, readMutation},
	{func(f topField) bool { return f.name == "results" && f.kind != '{' }, readAssent},
	{func(f topField) bool { return f.name == "stateRelation" }, readCertificate},
	{isInToto, readInToto},
	{func(f topField) bool { return f.name == "results" || f.name == "reportFormat" }, readCTRF},
	{isSARIF, readSARIF},
	{func(f topField) bool { return f.name == "sources" && f.kind == '{' }, readRevmux},
}

// topField is a field of a JSON file's outermost object, with the first byte of its value.
type topField struct {
	name string
	kind byte
	rest []byte // the file, from the end of the name
}

func opensWith(opening string) func([]byte) bool {
	return func(start []byte) bool { return bytes.HasPrefix(start, []byte(opening)) }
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
		for _, format := range jsonFormats {
			if format.fits(field) {
				return format.read(data)
			}
		}
		if err := d.skip(); err != nil {
			return nil, err
		}
	}
	return readAssent(data) // which says what is missing
}
