package spec

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"
)

const wordNamespace = ` xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"`

// germanStyles has translated ids, as Word writes them.
const germanStyles = `<w:styles` + wordNamespace + `>
<w:style w:styleId="Titel"><w:name w:val="Title"/></w:style>
<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/><w:pPr><w:numPr><w:numId w:val="3"/></w:numPr></w:pPr></w:style>
<w:style w:styleId="Punkt"><w:name w:val="List Bullet"/></w:style>
<w:style w:styleId="Eigen"><w:name w:val="Ours"/><w:basedOn w:val="Punkt"/></w:style></w:styles>`

var lockersWordBody = wordStyled("Titel", "Night pick-up") + wordStyled("berschrift1", "Requirements") +
	wordItem(0, "A locker opens.") + wordItem(2, "Six digits.") + wordStyled("Eigen", "A light comes on.") +
	`<w:p><w:pPr><w:pStyle w:val="Punkt"/></w:pPr><w:r><w:t xml:space="preserve">Codes last </w:t></w:r>` +
	`<w:del><w:r><w:delText>14</w:delText></w:r></w:del><w:ins><w:r><w:t>7</w:t></w:r></w:ins><w:r><w:tab/><w:t>days.</w:t></w:r></w:p>` +
	`<w:p><w:pPr><w:pStyle w:val="Punkt"/></w:pPr><w:r><w:rPr><w:strike/></w:rPr><w:t>Music plays.</w:t></w:r></w:p>` +
	`<w:p><w:pPr><w:pStyle w:val="Punkt"/><w:numPr><w:numId w:val="0"/></w:numPr></w:pPr><w:r><w:t>&lt;!-- No item.</w:t></w:r></w:p>` +
	`<w:tbl><w:tr><w:tc>` + wordStyled("", "Owner") + `</w:tc><w:tc>` + wordStyled("", "Requirement") + `</w:tc></w:tr>` +
	`<w:tr><w:tc>` + wordStyled("", "Ada") + `</w:tc><w:tc>` + wordStyled("", "Doors") + wordStyled("", "close.") + `</w:tc></w:tr></w:tbl>` +
	`<w:p><w:r><w:rPr><w:b/></w:rPr><w:t>Out of scope</w:t></w:r></w:p>` + wordStyled("", "• Returns")

func wordStyled(style, words string) string {
	return `<w:p><w:pPr><w:pStyle w:val="` + style + `"/></w:pPr><w:r><w:t>` + words + `</w:t></w:r></w:p>`
}

func wordItem(level int, words string) string {
	return fmt.Sprintf(`<w:p><w:pPr><w:numPr><w:ilvl w:val="%d"/><w:numId w:val="1"/></w:numPr></w:pPr><w:r><w:t>%s</w:t></w:r></w:p>`, level, words)
}

func wordDocument(body string) string {
	return `<w:document` + wordNamespace + `><w:body>` + body + `</w:body></w:document>`
}

func wordFile(t testing.TB, body string) []byte {
	return zipOf(t, map[string]string{"word/document.xml": wordDocument(body), "word/styles.xml": germanStyles})
}

func zipOf(t testing.TB, parts map[string]string) []byte {
	t.Helper()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, content := range parts {
		part, err := archive.Create(name)
		if err == nil {
			_, err = part.Write([]byte(content))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestAWordFile(t *testing.T) {
	data := wordFile(t, lockersWordBody)
	s := mustRead(t, string(data))
	mustEqual(t, "points", pointsOf(s), "markdown: A locker opens.; A light comes on.; Codes last 7 days.; Doors close. / Returns")
	mustEqual(t, "title and detail", []string{s.Document.Title, s.Document.Obligations[0].Detail}, []string{"Night pick-up", "- Six digits."})
	mustEqual(t, "warnings", s.Warnings, []string{trackedNote})
	mustEqual(t, "its prose is kept", strings.Contains(s.Document.Intent, "No item."), true)
	text, err := Text(data)
	mustEqual(t, "the error", err, nil)
	mustEqual(t, "what its text gives", mustRead(t, text), s)
}

func TestZipsThatAreNoWordFile(t *testing.T) {
	for want, parts := range map[string]map[string]string{
		"Save the sheet as CSV": {"xl/workbook.xml": ""},
		"OpenDocument":          {"content.xml": ""},
		"no Word document":      {"a.txt": ""},
		"damaged":               {"word/document.xml": "<w:document><w:p>"},
		"at most 1 MiB. Split":  {"word/document.xml": wordDocument(wordItem(0, strings.Repeat("a", 1<<20)))},
		"nested too deep":       {"word/document.xml": strings.Repeat("<w:p>", 300)},
	} {
		if _, err := Read(zipOf(t, parts)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, not %q", err, want)
		}
	}
}
