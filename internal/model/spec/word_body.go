package spec

import (
	"encoding/xml"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"assent/internal/base/lazyregexp"
)

// wordBody turns WordprocessingML into Markdown as it streams by.
type wordBody struct {
	styles wordStyles
	// notes tell of what was not read as it stands.
	notes map[string]bool
	out   strings.Builder
	// open are the paragraphs that have not ended: a text box holds some within another.
	open []*wordParagraph
	run  wordRun
	// rows are those of the outermost open table. One within it is only text of its cell.
	rows   [][]wordCell
	tables int
	// depths are those of the list items above the next paragraph.
	depths []int
}

type wordCell []*wordParagraph

type wordParagraph struct {
	format             wordFormat
	text               strings.Builder
	regular, strikeOut bool // it has text that is not bold; its last text was struck out
}

// wordRun is the part of w:rPr that bears on meaning.
type wordRun struct {
	Bold         *wordValue `xml:"b"`
	Strike       *wordValue `xml:"strike"`
	DoubleStrike *wordValue `xml:"dstrike"`
}

func (v *wordValue) on() bool {
	return v != nil && !slices.Contains([]string{"0", "false", "off"}, v.Val)
}

const (
	trackedNote  = "The Word file has tracked changes. They were read as if accepted."
	pictureNote  = "The Word file has pictures or embedded files. What they show was not read."
	commentNote  = "The Word file has comments in its margin. They were not read."
	maxWordDepth = 200
)

func (w *wordBody) read(decoder *xml.Decoder) error {
	for depth := 0; depth < maxWordDepth; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			whole, err := w.start(decoder, token)
			if err != nil {
				return err
			}
			if !whole {
				depth++
			}
		case xml.EndElement:
			w.end(token.Name.Local)
			depth--
		}
	}
	return errors.New("it is nested too deep")
}

// start reports whether it has read the element to its end.
func (w *wordBody) start(decoder *xml.Decoder, element xml.StartElement) (whole bool, err error) {
	switch element.Name.Local {
	case "del", "moveFrom":
		w.notes[trackedNote] = true
		return true, decoder.Skip()
	case "Fallback", "tcPrChange": // a second copy of a text box, and a cell's former layout
		return true, decoder.Skip()
	case "ins", "moveTo":
		w.notes[trackedNote] = true
	case "blip", "imagedata", "chart", "altChunk", "relIds":
		w.notes[pictureNote] = true
	case "commentReference":
		w.notes[commentNote] = true
	case "p":
		w.open = append(w.open, &wordParagraph{})
	case "pPr":
		if len(w.open) > 0 {
			return true, decoder.DecodeElement(&w.open[len(w.open)-1].format, &element)
		}
	case "r":
		w.run = wordRun{}
	case "rPr":
		return true, decoder.DecodeElement(&w.run, &element)
	case "t":
		var words string
		err := decoder.DecodeElement(&words, &element)
		w.write(words)
		return true, err
	case "tab", "br", "cr":
		w.write(" ")
	case "noBreakHyphen":
		w.write("-")
	case "tbl":
		w.tables++
	case "tr":
		if w.tables == 1 {
			w.rows = append(w.rows, nil)
		}
	case "tc":
		w.addCells(1)
	case "gridSpan":
		var span struct {
			Columns int `xml:"val,attr"`
		}
		err := decoder.DecodeElement(&span, &element)
		w.addCells(min(span.Columns, 63) - 1)
		return true, err
	}
	return false, nil
}

func (w *wordBody) addCells(n int) {
	if last := len(w.rows) - 1; w.tables == 1 && last >= 0 && n > 0 {
		w.rows[last] = append(w.rows[last], make([]wordCell, n)...)
	}
}

func (w *wordBody) write(words string) {
	if len(w.open) == 0 {
		return
	}
	p := w.open[len(w.open)-1]
	if strings.TrimSpace(words) != "" {
		struck := w.run.Strike.on() || w.run.DoubleStrike.on()
		if struck != p.strikeOut {
			p.text.WriteString("~~")
		}
		p.strikeOut, p.regular = struck, p.regular || !w.run.Bold.on()
	}
	p.text.WriteString(words)
}

func (w *wordBody) end(name string) {
	switch name {
	case "p":
		p := w.open[len(w.open)-1]
		w.open = w.open[:len(w.open)-1]
		if p.strikeOut {
			p.text.WriteString("~~")
		}
		if len(w.rows) == 0 || len(w.rows[len(w.rows)-1]) == 0 {
			w.paragraph(p)
			return
		}
		row := w.rows[len(w.rows)-1]
		row[len(row)-1] = append(row[len(row)-1], p)
	case "tbl":
		w.tables--
		if w.tables == 0 {
			w.table()
			w.rows = nil
		}
	}
}

// markdownOpens matches what Markdown would take for a heading, a fence, a quotation, a table or a rule.
var markdownOpens = lazyregexp.Regexp("^(?:[#>|]|```|~~~|[-=_* ]+$)")

// words escapes a comment's opening, behind which Markdown would hide the rest.
func (p *wordParagraph) words() string {
	return strings.ReplaceAll(strings.Join(strings.Fields(p.text.String()), " "), "<!--", `<\!--`)
}

func (w *wordBody) paragraph(p *wordParagraph) {
	words := p.words()
	if words == "" {
		return
	}
	if markdownOpens().MatchString(words) {
		words = `\` + words
	}
	level, depth := w.styles.place(p.format)
	w.depths = slices.DeleteFunc(w.depths, func(above int) bool { return above >= depth })
	switch {
	case level > 0:
		words = strings.Repeat("#", level) + " " + words
	case depth > 0:
		words = strings.Repeat("  ", len(w.depths)) + "- " + words
		w.depths = append(w.depths, depth)
	case !p.regular && !typedBullet().MatchString(words):
		words = "**" + words + "**"
	}
	w.out.WriteString(words + "\n\n")
}

// table writes a table of one column as paragraphs, since that is only a box around them.
func (w *wordBody) table() {
	w.depths = nil
	boxed := !slices.ContainsFunc(w.rows, func(row []wordCell) bool { return len(row) > 1 })
	for i, row := range w.rows {
		var cells []string
		for _, cell := range row {
			var parts []string
			for _, p := range cell {
				if boxed {
					w.paragraph(p)
				}
				parts = append(parts, strings.ReplaceAll(p.words(), "|", `\|`))
			}
			cells = append(cells, oneLine(strings.Join(parts, " ")))
		}
		if boxed {
			continue
		}
		w.out.WriteString("| " + strings.Join(cells, " | ") + " |\n")
		if i == 0 {
			w.out.WriteString(strings.Repeat("|---", len(cells)) + "|\n")
		}
	}
	w.out.WriteString("\n")
}

// The notes travel in the text as comments, since the command line sends the server only that.
var wordNote = lazyregexp.Regexp(`(?m)^<!-- (The Word file [^\n]*) -->$`)

func (w *wordBody) markdown() string {
	for _, note := range slices.Sorted(maps.Keys(w.notes)) {
		w.out.WriteString("<!-- " + note + " -->\n")
	}
	return w.out.String()
}

// warnOfWord passes on what the Word file that a text came from held besides.
func (s *Spec) warnOfWord(text string) {
	if !strings.Contains(text, "<!-- The Word file ") {
		return
	}
	for _, note := range wordNote().FindAllStringSubmatch(text, -1) {
		s.Warnings = append(s.Warnings, note[1])
	}
}
