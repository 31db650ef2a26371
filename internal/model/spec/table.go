package spec

import (
	"slices"
	"strings"
	"unicode"

	"assent/internal/base/lazyregexp"
	"assent/internal/base/validate"
	"assent/internal/model/contract"
)

// A tableRow is a row of a sheet, or of a table in a document, that has something in it.
type tableRow struct {
	cells []string
	line  int
}

func (r tableRow) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

func (r tableRow) filled() []string {
	return slices.DeleteFunc(slices.Clone(r.cells), func(cell string) bool { return cell == "" })
}

// The names of the columns that Assent reads. Those of a statement are in order of preference.
var (
	statementColumns = []string{"commitment", "statement", "requirement text", "requirement description", "user story", "story", "summary",
		"title", "description", "acceptance criteria", "criterion", "feature", "need", "task", "beschreibung", "descripción", "descrição"}
	idColumn       = lazyregexp.Regexp(`^(?:|no|nr|number|ref|reference|key|issue key|(?:\pL+ )?id|req(?:uirement)? (?:no|number))$`)
	priorityColumn = lazyregexp.Regexp(`^(?:priority|prio|moscow|importance|scope|priorität|priorité|prioridade?)$`)
	wontWords      = lazyregexp.Regexp(`^(?:won ?t|will not)(?: have| do)?$`)
)

// statementRank is 0 for a column that is not named as the statement's, and else lower the surer it is.
func statementRank(name string) int {
	if len(name) > 60 {
		return 0
	}
	name = sectionWords(name)
	for _, word := range requirementWords {
		if word != "req" && (name == word || name == word+"s" || name == word+"en") {
			return 1
		}
	}
	if at := slices.Index(statementColumns, name); at >= 0 {
		return at + 2
	}
	return 0
}

func (r tableRow) namesStatement() bool {
	return slices.ContainsFunc(r.cells, func(cell string) bool { return statementRank(cell) > 0 })
}

// columns says where a table has what. One that it lacks is -1.
type columns struct {
	header                  tableRow
	statement, id, priority int
}

// columnsOf goes by the header's names. If none is a statement's, that is the column with the most words.
func columnsOf(header tableRow, rows []tableRow) columns {
	c := columns{header: header, statement: -1, id: -1, priority: -1}
	var letters, phrases []int
	for _, row := range rows {
		for i, cell := range row.cells {
			if i == len(letters) {
				letters, phrases = append(letters, 0), append(phrases, 0)
			}
			letters[i] += len(cell)
			if !labelLike().MatchString(cell) {
				phrases[i]++
			}
		}
	}
	for i, name := range header.cells[:min(len(header.cells), len(letters))] {
		rank := statementRank(name)
		switch {
		case rank > 0 && phrases[i] > 0 && (c.statement < 0 || rank < statementRank(header.cells[c.statement])):
			c.statement = i
		case c.id < 0 && name != "" && (idColumn().MatchString(sectionWords(name)) || rank == 1 && phrases[i] == 0 && letters[i] > 0):
			c.id = i
		case c.priority < 0 && priorityColumn().MatchString(sectionWords(name)):
			c.priority = i
		}
	}
	for i := range letters {
		if i == c.id || i == c.priority {
			letters[i] = 0
		}
	}
	if c.statement < 0 && !header.namesStatement() && len(letters) > 0 && slices.Max(letters) > 0 {
		c.statement = slices.Index(letters, slices.Max(letters))
	}
	return c
}

// labelLike matches an empty cell, a number, and an id such as FR-1.
var labelLike = lazyregexp.Regexp(`^(?:[A-Za-z]{0,8}[-_ ]?[\d.]+)?$`)

func (s *Spec) readRows(c columns, rows []tableRow, around setting) error {
	in := around
	for _, row := range rows {
		o := contract.Obligation{ID: rowID(row.cell(c.id)), Statement: row.cell(c.statement), Detail: c.detail(row)}
		filled, priority := row.filled(), row.cell(c.priority)
		switch {
		case slices.Equal(row.cells, c.header.cells), len(filled) == 1 && labelLike().MatchString(filled[0]):
		case len(filled) == 1 && (o.Statement == "" || outOfScope(o.Statement)): // it heads the rows below
			in = settingUnder([]block{{text: filled[0]}})
			in.excluded = in.excluded || around.excluded
		case o.Statement == "":
			s.ask(Question{Text: "What does this row require? “" + excerpt(strings.Join(filled, ", ")) + "”", Why: "Its requirement is left empty.", Line: row.line})
		case !saysSomething(o.Statement):
		case in.excluded || outOfScope(priority) || wontWords().MatchString(sectionWords(priority)):
			s.exclude(o.Statement)
		default:
			if optionalWords().MatchString(sectionWords(priority)) {
				o.Strength = contract.Should
			}
			id, err := s.proposePoint(o, in, row.line)
			if err != nil {
				return err
			}
			s.askMarkers([]block{{text: strings.Join(filled, " "), line: row.line, owner: id}})
		}
	}
	return nil
}

// rowID keeps a row's own id, but makes none of a bare number, which too many tests' names would mention.
func rowID(cell string) string {
	switch {
	case !saysSomething(cell):
		return ""
	case !strings.ContainsFunc(cell, unicode.IsLetter):
		return slug("requirement " + cell)
	case validate.Name("", cell) == nil && cell != contract.TermsID:
		return cell
	}
	return slug(cell)
}

// detail lists a row's other cells, each after the name of its column.
func (c columns) detail(row tableRow) string {
	var lines []string
	for i, cell := range row.cells {
		if cell != "" && i != c.statement && i != c.id {
			lines = append(lines, "- "+strings.TrimPrefix(c.header.cell(i)+": ", ": ")+cell)
		}
	}
	return strings.Join(lines, "\n")
}

var tableRule = lazyregexp.Regexp(`(?m)^[ \t]*\|?[ \t]*:?-+:?[ \t]*(?:\|[ \t]*:?-+:?[ \t]*)+\|?[ \t]*$`)

func isTable(text string) bool { return strings.Contains(text, "|") && tableRule().MatchString(text) }

// readTable reads a table in Markdown. Beside lists, one with no column for a statement is only a part of the
// request's words, as a table of authors and dates is.
func (s *Spec) readTable(b *block, in setting, listless bool) error {
	var rows []tableRow
	for i, line := range strings.Split(b.text, "\n") {
		if tableRule().MatchString(line) {
			rows = rows[max(len(rows)-1, 0):]
			continue
		}
		row := tableRow{line: b.line + i}
		line = strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(strings.ReplaceAll(line, `\|`, "\x00")), "|"), "|")
		for cell := range strings.SplitSeq(line, "|") {
			row.cells = append(row.cells, unbolded(oneLine(strings.ReplaceAll(cell, "\x00", "|"))))
		}
		if len(row.filled()) > 0 {
			rows = append(rows, row)
		}
	}
	header := slices.IndexFunc(rows[:min(len(rows), 2)], tableRow.namesStatement)
	if len(rows) < 2 || header < 0 && !listless && !in.excluded && !plainHeading().MatchString(sectionWords(in.heading)) {
		return nil
	}
	b.owner = settled
	c, body := splitHeader(rows, header)
	return s.readRows(c, body, in)
}

// splitHeader takes the row at an index as the header. With -1, it takes the first row unless that reads as data.
func splitHeader(rows []tableRow, header int) (columns, []tableRow) {
	isData := func(cell string) bool {
		return strings.Count(cell, " ") > 2 || cell != "" && labelLike().MatchString(cell)
	}
	if header < 0 && slices.ContainsFunc(rows[0].cells, isData) {
		return columnsOf(tableRow{}, rows), rows
	}
	header = max(header, 0)
	return columnsOf(rows[header], rows[header+1:]), rows[header+1:]
}
