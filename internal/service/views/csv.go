package views

import (
	"encoding/csv"
	"io"
	"strings"

	"assent/internal/api"
	"assent/internal/base/lazyregexp"
	"assent/internal/service"
)

// csvFile gives a whole list as a table for a spreadsheet. It reads the first part at once, so that a refusal comes
// before any of the file. No connection is held while the client takes a part.
func csvFile[T any](name string, columns []string, list func(cursor string) (api.List[T], error), cells func(T) []string) (api.File, error) {
	part, err := list("")
	return api.File{Name: name, Size: api.UnknownSize, Send: func(w io.Writer) error {
		// Without the byte order mark, Excel takes the file for another encoding.
		if _, err := io.WriteString(w, "\uFEFF"+strings.Join(columns, ",")+"\n"); err != nil {
			return err
		}
		for {
			err := csv.NewWriter(w).WriteAll(service.Map(part.Items, func(item T) []string { return service.Map(cells(item), asText) }))
			if err != nil || part.Next == nil {
				return err
			}
			part, err = list(*part.Next)
			if err != nil {
				return err
			}
		}
	}}, err
}

// A formula can start a cell, or follow what a spreadsheet in another locale splits cells at.
var formula = lazyregexp.Regexp(`((?:^|[;\t\r\n])[\s\p{Z}\p{C}"]*)([=+\-@＝＋－＠])`)

func asText(cell string) string { return formula().ReplaceAllString(cell, "$1'$2") }
