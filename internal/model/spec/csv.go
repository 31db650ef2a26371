package spec

import (
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"assent/internal/base/lazyregexp"
	"assent/internal/base/lists"
	"assent/internal/base/problem"
)

// sampledRows is how many rows tell a sheet from other text.
const sampledRows = 40

var (
	separatorLine = lazyregexp.Regexp(`\A"?sep=."?[,;\t]*\n`)
	markdownLine  = lazyregexp.Regexp("^(?:#+ \\pL|[-*+•] |\\d+[.)] |\\||```|<!--)")
)

// readCSV reads a sheet whose cells are parted by commas, semicolons or tabs. Rows above the header are its title.
func readCSV(f *file) (*Spec, error) {
	if f.isData() {
		return nil, nil
	}
	text := separatorLine().ReplaceAllString(f.text, "\n")
	separator, top, width := ' ', 0, 0
	for _, tried := range ",;\t" {
		sample, _ := sheetRows(text, tried, sampledRows) // a sample's quotes are lenient, and its reader cannot fail
		if at := tableStart(sample); at >= 0 && len(sample[at].filled()) > width {
			separator, top, width = tried, at, len(sample[at].filled())
		}
	}
	if width == 0 {
		return nil, nil
	}
	rows, err := sheetRows(text, separator, 0)
	if fault, ok := errors.AsType[*csv.ParseError](err); ok {
		return nil, problem.Line(fault.StartLine, `a quotation mark in this row is not closed, or not doubled; put the cell in quotes, and write each " in it as ""`)
	}
	if err != nil || top >= len(rows) {
		return nil, err
	}
	return readSheet(rows, top)
}

func readSheet(rows []tableRow, top int) (*Spec, error) {
	table, header := rows[top:], -1
	if table[0].namesStatement() {
		header = 0
	}
	for i, row := range table {
		switch width := len(table[0].cells); {
		case width == 1:
			table[i].cells = []string{strings.Join(row.filled(), ", ")}
		case len(row.cells) > width && strings.Join(row.cells[width:], "") != "":
			return nil, problem.Line(row.line, "this row has more cells than the %d of line %d; put a cell that holds the separator in quotes", width, table[0].line)
		}
	}
	s := newSpec(CSV, "")
	s.Document.NonGoals = []string{}
	s.Document.Intent = strings.Join(lists.Map(rows, func(row tableRow) string { return strings.Join(row.filled(), " | ") }), "\n")
	c, body := splitHeader(table, header)
	if err := s.readRows(c, body, setting{}); err != nil {
		return nil, err
	}
	if len(s.Document.Obligations) == 0 {
		return nil, problem.New(problem.Invalid, "This reads as a spreadsheet, but no row under its header holds a requirement. Write one in each row.")
	}
	if header < 0 {
		s.Warnings = append(s.Warnings, "No column is headed “Requirement”, so the one with the most words was taken for it.")
	}
	s.Document.Title = firstWords(s.Document.Obligations[0].Statement)
	if top > 0 {
		s.Document.Title = cmp.Or(strings.TrimLeft(rows[0].filled()[0], "# "), s.Document.Title)
	}
	return s, nil
}

// sheetRows returns the rows that are not empty: all of them, or a sample in which stray quotes are let pass.
// A sample's cells keep their spaces.
func sheetRows(text string, separator rune, sample int) (rows []tableRow, _ error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, sample > 0
	reader.TrimLeadingSpace = sample == 0 && separator != '\t'
	for sample == 0 || len(rows) < sample {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		if strings.TrimSpace(strings.Join(cells, "")) == "" {
			continue
		}
		if sample == 0 {
			cells = lists.Map(cells, oneLine)
		}
		line, _ := reader.FieldPos(0)
		rows = append(rows, tableRow{cells, line})
	}
	return rows, nil
}

// tableStart returns the index of a sheet's header, or of its first row if it has none. It is -1 for other text,
// in which commas are followed by spaces and do not line up.
func tableStart(rows []tableRow) int {
	marked := func(row tableRow) bool { return markdownLine().MatchString(strings.TrimSpace(row.cells[0])) }
	for i, row := range rows {
		if len(row.filled()) < 2 || !row.namesStatement() || slices.ContainsFunc(row.cells, sentence) {
			continue
		}
		below := rows[i+1:]
		aligned := lists.Filter(below, func(other tableRow) bool { return len(other.cells) > 1 && !marked(other) })
		sure := len(aligned) == len(below) || len(lists.Filter(rows[:i], marked)) <= 1
		if sure && 2*len(aligned) > len(below) && !slices.ContainsFunc(row.cells, isPhrase) {
			return i
		}
	}
	if len(rows) < 2 || slices.ContainsFunc(rows, marked) {
		return -1
	}
	if len(rows[0].cells) == 1 && statementRank(rows[0].cells[0]) == 1 && !strings.Contains(rows[0].cells[0], ":") {
		return 0
	}
	top := slices.IndexFunc(rows, func(row tableRow) bool { return len(row.filled()) > 1 })
	if top < 0 || top > 3 || len(rows)-top < 2 || slices.ContainsFunc(rows[top:], func(row tableRow) bool {
		return len(row.cells) != len(rows[top].cells) || strings.HasPrefix(row.cells[1], " ")
	}) {
		return -1
	}
	return top
}

// isPhrase reports whether a cell is too long to name a column.
func isPhrase(cell string) bool { return len(strings.Fields(cell)) > 8 }
