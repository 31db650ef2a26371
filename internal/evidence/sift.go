package evidence

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"assent/internal/base/lazyregexp"
	"assent/internal/base/lists"
	"assent/internal/base/problem"
	"assent/internal/base/text"
)

// A folder of results also holds logs, pages and pictures. A file is left out only if it is plainly something
// else. One that may be a damaged report is kept, so that reading it refuses the run.

var (
	// Only reports have these names, so they are read whatever they hold.
	reportName = lazyregexp.Regexp(`(?i)(\.(trx|sarif|tap|lcov)|cov[^/]*\.(info|out))(\.gz)?$`)
	// Files with these names are left out only if they are XML or JSON of another kind.
	xmlName  = lazyregexp.Regexp(`(?i)\.xml(\.gz)?$`)
	jsonName = lazyregexp.Regexp(`(?i)\.(json|jsonl|ndjson)(\.gz)?$`)

	tapFailure = lazyregexp.Regexp(`^(not ok\b|Bail out!)`)
)

// Sifted is the files of a folder or a zip, by what they are.
type Sifted struct {
	Reports []RunFile
	// Zips may hold reports of their own.
	Zips []RunFile
	// LeftOut names the other files, with XML and JSON first.
	LeftOut []string
}

// Sift sorts the files of a folder or a zip. It does not tell whether a report is whole.
func Sift(files []RunFile) (sifted Sifted, _ error) {
	var data, others []RunFile
	for _, file := range files {
		switch {
		case isClutter(file.Name):
		case path.Base(file.Name) == manifestName:
			return Sifted{}, problem.New(problem.Invalid, "%.200q shows that this was unpacked from a zip of assent test --output, which also says how the command ended. Post that zip as it was written.", file.Name)
		case strings.EqualFold(path.Ext(file.Name), ".zip") && mayHoldReports(file):
			sifted.Zips = append(sifted.Zips, file)
		case mayBeReport(file):
			sifted.Reports = append(sifted.Reports, file)
		case namedAsReport(file.Name):
			data = append(data, file)
		default:
			others = append(others, file)
		}
	}
	leftOut := slices.Concat(data, others)
	if err := refuseHiddenFailures(leftOut, sifted.Reports); err != nil {
		return Sifted{}, err
	}
	sifted.Reports = withoutProvenCopies(sifted.Reports)
	sifted.LeftOut = lists.Map(leftOut, func(file RunFile) string { return file.Name })
	return sifted, nil
}

// KeepReports takes the other files out of a Mixed run, and returns their names.
func (r *Run) KeepReports() (leftOut []string, _ error) {
	if !r.Mixed {
		return nil, nil
	}
	sifted, err := Sift(r.Files)
	if err != nil {
		return nil, err
	}
	if len(sifted.Zips) > 0 {
		return nil, problem.New(problem.Invalid, "The zip holds another, %.200q, which may hold reports. Unpack the outer one, and post its folder with assent evidence add.", sifted.Zips[0].Name)
	}
	r.Files = sifted.Reports
	return sifted.LeftOut, nil
}

// LeftOutWarning tells which files of a folder or a zip were not read.
func LeftOutWarning(names []string) string {
	const mostNamed = 8
	named := strings.Join(lists.Map(names[:min(len(names), mostNamed)], func(name string) string { return shorten(plain(name), 200) }), ", ")
	if more := len(names) - mostNamed; more > 0 {
		named += fmt.Sprintf(" and %d more", more)
	}
	return fmt.Sprintf("Left out %s in no format of report: %s.", text.Count(len(names), "file"), strings.ReplaceAll(named, "\n", " "))
}

// NoReportAmong refuses a folder or a zip that holds only other files, unless a command that failed explains it.
func NoReportAmong() error {
	return problem.New(problem.Invalid, "This holds no report. Check that the tests wrote theirs here; if they crashed, give their exit code. For a data check, name each JSON file, with --check. %s", knownFormats)
}

// isClutter reports whether a file is one that macOS adds to folders and zips.
func isClutter(name string) bool {
	base := path.Base(name)
	return strings.Contains("/"+name, "/__MACOSX/") || base == ".DS_Store" || strings.HasPrefix(base, "._")
}

func namedAsReport(name string) bool {
	return reportName().MatchString(name) || xmlName().MatchString(name) || jsonName().MatchString(name)
}

// mayHoldReports goes by the names in a zip, and unpacks nothing.
func mayHoldReports(file RunFile) bool {
	raw, err := file.Open()
	if err != nil {
		return true
	}
	defer func() { _ = raw.Close() }() // it was only read
	content, onDisk := raw.(io.ReaderAt)
	if !onDisk {
		data, err := io.ReadAll(io.LimitReader(raw, MaxRunBytes))
		if err != nil {
			return true
		}
		content = bytes.NewReader(data)
	}
	archive, err := openZip(content, file.Size)
	if err != nil {
		return true
	}
	has := func(fits func(name string) bool) bool {
		return slices.ContainsFunc(archive.File, func(entry *zip.File) bool { return fits(entry.Name) })
	}
	// A trace of Playwright keeps the JSON and XML that the browser fetched.
	isTrace := has(func(name string) bool { return path.Ext(name) == ".trace" && path.Dir(name) == "." })
	return !isTrace && has(func(name string) bool { return namedAsReport(name) || strings.EqualFold(path.Ext(name), ".zip") })
}

func mayBeReport(file RunFile) bool {
	if reportName().MatchString(file.Name) {
		return true
	}
	raw, err := file.Open()
	if err != nil {
		return true
	}
	defer func() { _ = raw.Close() }() // it was only read
	content := unpack(raw)
	decoded, err := decode(bufio.NewReader(content))
	if err != nil {
		return true
	}
	looksSo := looksLikeReport(file.Name, bufio.NewReaderSize(decoded, headBytes))
	damaged := content.err != nil && !errors.Is(content.err, io.EOF) && !problem.Is(content.err, problem.TooLarge)
	return looksSo || damaged
}

func looksLikeReport(name string, content *bufio.Reader) bool {
	start := bytes.TrimLeft(head(content), " \t\r\n")
	isXML, isJSON := xmlName().MatchString(name), jsonName().MatchString(name)
	switch {
	case bytes.HasPrefix(start, []byte("<")) && !isJSON:
		return xmlMayBeReport(content, isXML)
	case isXML, slices.ContainsFunc(formats, func(f format) bool { return f.syntax.start != nil && f.syntax.start(start) }):
		return true
	case isJSON, bytes.HasPrefix(start, []byte("{")):
		data, err := io.ReadAll(content)
		whole := err == nil && json.NewDecoder(bytes.NewReader(data)).Decode(new(json.RawMessage)) == nil
		return isJSON && !whole || jsonMayBeReport(data) || hasTestStream(bufio.NewReader(bytes.NewReader(data)))
	case bytes.IndexByte(start[:min(len(start), 16)], 0) >= 0:
		return false
	}
	return hasTestStream(content)
}

// xmlMayBeReport goes by the root element. A web page that is named as XML is a download that failed.
func xmlMayBeReport(content *bufio.Reader, namedXML bool) bool {
	declared := xmlDeclaration(string(head(content))) != ""
	decoder, err := newXMLDecoder(content)
	if err != nil {
		return true
	}
	root := nextElement(decoder)
	switch root {
	case "":
		return namedXML || declared
	case "html":
		return namedXML
	case "coverage":
		return nextElement(decoder) != "project" // Clover's, which Jest writes beside LCOV
	}
	return slices.ContainsFunc(formats, func(f format) bool { return slices.Contains(f.syntax.roots, root) })
}

// nextElement returns a name in lower case, or "" if the XML ends or is malformed before it.
func nextElement(decoder *xml.Decoder) string {
	for {
		token, err := decoder.RawToken()
		if err != nil {
			return ""
		}
		if start, ok := token.(xml.StartElement); ok {
			return strings.ToLower(start.Name.Local)
		}
	}
}

// jsonMayBeReport reports whether a format knows a field of some JSON, unless the file only shares that name with it.
func jsonMayBeReport(data []byte) bool {
	var known format
	d := newJSONDocument(data)
	err := d.object(func(key string) error { // a fault is for the reader to name
		field := topField{name: key, rest: data[d.decoder.InputOffset():]}
		field.kind = byte(d.decoder.PeekKind())
		known = findFormat(func(f format) bool { return f.syntax.field != nil && f.syntax.field(field) })
		if known.name != "" {
			return io.EOF
		}
		return d.skip()
	})
	if known.name == "" {
		return problem.Is(err, problem.TooLarge) // a report's own fields may follow
	}
	if mayBeMeantFor(known.name, data) {
		return true
	}
	_, err = known.syntax.json(data)
	return err == nil || problem.Is(err, problem.TooLarge)
}

// hasTestStream reports whether a log holds go test's events or TAP.
func hasTestStream(content *bufio.Reader) bool {
	var signs StreamSigns
	for lines := scanLines(content); lines.Scan(); {
		line := lines.Bytes()
		line = line[:min(len(line), SignBytes)]
		if bytes.IndexByte(line, '\x1b') >= 0 {
			line = terminalEscape().ReplaceAll(line, nil)
		}
		signs.See(line)
		if signs.GoTest || signs.TAP || tapFailure().Match(line) {
			return true
		}
	}
	return false
}
