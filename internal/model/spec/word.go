package spec

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"assent/internal/base/document"
	"assent/internal/base/problem"
	"assent/internal/base/text"
)

// maxWordPart bounds each XML part that is unpacked. Pictures never are.
const maxWordPart = 16 << 20

// wordText writes a .docx as Markdown: its body, and then its footnotes and endnotes.
func wordText(data []byte) (string, error) {
	if len(data) > MaxFileBytes {
		return "", FileTooLarge()
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return "", damagedWord(err)
	}
	main, err := wordMainPart(archive)
	if err != nil {
		return "", err
	}
	var styles wordStyles
	err = readWordPart(archive, "word/styles.xml", styles.read)
	if err != nil {
		return "", err
	}
	body := wordBody{styles: styles, notes: map[string]bool{}}
	for _, name := range []string{main, "word/footnotes.xml", "word/endnotes.xml"} {
		if err := readWordPart(archive, name, body.read); err != nil {
			return "", err
		}
	}
	markdown := body.markdown()
	if len(markdown) > document.MaxBytes {
		return "", problem.New(problem.TooLarge, "The text of a Word file may be at most 1 MiB. Split the document.")
	}
	return document.Text([]byte(markdown))
}

func hasPart(archive *zip.Reader, pattern string) bool { return findPart(archive, pattern) != "" }

func findPart(archive *zip.Reader, pattern string) string {
	for _, file := range archive.File {
		if found, _ := path.Match(pattern, file.Name); found { // the patterns are constants
			return file.Name
		}
	}
	return ""
}

// wordMainPart finds the body, which Word on the web calls document2.xml, or says what else the zip is.
func wordMainPart(archive *zip.Reader) (string, error) {
	main := cmp.Or(findPart(archive, "word/document.xml"), findPart(archive, "word/document*.xml"))
	switch {
	case main != "":
		return main, nil
	case hasPart(archive, "xl/workbook.*"):
		return "", unreadable("an Excel workbook", "Save the sheet as CSV UTF-8.")
	case hasPart(archive, "ppt/presentation.xml"):
		return "", unreadable("a PowerPoint presentation", "Copy its text into a Word file or a .txt file.")
	case hasPart(archive, "content.xml"):
		return "", unreadable("an OpenDocument file (.odt or .ods)", "Save a document as .docx, or a sheet as CSV.")
	}
	return "", unreadable("a zip with no Word document in it", "Unpack it, or export the document as .docx.")
}

// readWordPart does nothing for a part that is absent. archive/zip refuses one that outgrows its stated size.
func readWordPart(archive *zip.Reader, name string, read func(*xml.Decoder) error) error {
	part, err := archive.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return damagedWord(err)
	}
	defer func() { _ = part.Close() }() // it was only read
	info, err := part.Stat()
	if err != nil {
		return damagedWord(err)
	}
	if info.Size() > maxWordPart || info.Size() < 0 {
		return problem.New(problem.TooLarge, "The text of a Word file may unpack to at most 16 MiB. Split the document.")
	}
	decoder := xml.NewDecoder(text.NewReader(part))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil } // the format allows only UTF-8 and UTF-16
	if err := read(decoder); err != nil {
		return damagedWord(err)
	}
	return nil
}

func damagedWord(cause error) error {
	return problem.New(problem.Invalid, "This looks like a Word file, but is damaged or cut short (%.200v). Open it, and save it again as .docx.", cause)
}

// wordValue is an element that says all in its w:val.
type wordValue struct {
	Val string `xml:"val,attr"`
}

// wordFormat is the part of w:pPr that makes a paragraph a heading or a list item.
type wordFormat struct {
	Style   wordValue `xml:"pStyle"`
	Outline wordValue `xml:"outlineLvl"`
	List    wordValue `xml:"numPr>numId"`
	Depth   wordValue `xml:"numPr>ilvl"`
}

type wordStyle struct {
	ID      string     `xml:"styleId,attr"`
	Name    wordValue  `xml:"name"`
	BasedOn wordValue  `xml:"basedOn"`
	Format  wordFormat `xml:"pPr"`
}

// wordStyles holds styles by their ids. Word translates an id, but keeps the names of its own styles in English.
type wordStyles map[string]wordStyle

func (s *wordStyles) read(decoder *xml.Decoder) error {
	var sheet struct {
		Styles []wordStyle `xml:"style"`
	}
	err := decoder.Decode(&sheet)
	*s = wordStyles{}
	for _, style := range sheet.Styles {
		(*s)[style.ID] = style
	}
	return err
}

// place returns a paragraph's level as a heading, where the title is 1, or else its depth in a list, from 1.
func (s wordStyles) place(format wordFormat) (level, depth int) {
	const mostAncestors, bodyText = 10, 9
	id := format.Style.Val
	for i := 0; i < mostAncestors && id != ""; i++ {
		style := s[id]
		name := strings.ReplaceAll(strings.ToLower(cmp.Or(style.Name.Val, id)), " ", "")
		kind := strings.TrimRight(name, "123456789")
		number, _ := strconv.Atoi(name[len(kind):]) // none is 0
		named := wordValue{strconv.Itoa(max(number-1, 0))}
		switch {
		case name == "title" && i == 0:
			return 1, 0
		case kind == "heading" && number > 0:
			style.Format.Outline = named
		case kind == "listbullet" || kind == "listnumber":
			style.Format.List, style.Format.Depth = wordValue{"style"}, named
		}
		format.Outline, format.List = cmp.Or(format.Outline, style.Format.Outline), cmp.Or(format.List, style.Format.List)
		format.Depth, id = cmp.Or(format.Depth, style.Format.Depth), style.BasedOn.Val
	}
	outline, err := strconv.Atoi(format.Outline.Val)
	if err == nil && outline >= 0 && outline < bodyText {
		return min(outline+2, 6), 0
	}
	if format.List.Val == "" || format.List.Val == "0" {
		return 0, 0
	}
	depth, _ = strconv.Atoi(format.Depth.Val) // none is the outermost
	return 0, min(max(depth, 0), 8) + 1
}
