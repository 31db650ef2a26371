package template

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"assent/internal/base/document"
	"assent/internal/base/glob"
	"assent/internal/base/lazyregexp"
	"assent/internal/base/problem"
	"assent/internal/model/contract"
)

var (
	placeholder = lazyregexp.Regexp(`\{\{ *([A-Za-z][A-Za-z0-9_-]*) *\}\}`)
	proseField  = lazyregexp.Regexp(`^(title|intent|non_goals\[\d+\]|assumptions\[\d+\]\.statement|obligations\[\d+\]\.(statement|detail))$`)
	filesField  = lazyregexp.Regexp(`^scope\.|\.(depends_on|paths)\[\d+\]$`)
	inClause    = lazyregexp.Regexp(`^obligations\[(\d+)\]`)
)

// filler copies a template's contract value by value. An argument only ever joins a text that was
// already parsed, and is not looked at again, so it can add no field and name no other parameter.
type filler struct {
	template  *Template
	arguments map[string]string
	in        *json.Decoder
	out       bytes.Buffer
	uses      []Use
}

func (f *filler) document() ([]byte, error) {
	f.in = json.NewDecoder(bytes.NewReader(f.template.body))
	f.in.UseNumber()
	err := f.value("")
	return f.out.Bytes(), err
}

func (f *filler) value(field string) error {
	token, err := f.in.Token()
	if err != nil {
		return err
	}
	switch value := token.(type) {
	case json.Delim:
		return f.members(field, value)
	case string:
		if token, err = f.text(field, value); err != nil {
			return err
		}
	}
	return f.write(token)
}

func (f *filler) write(token json.Token) error {
	if delimiter, ok := token.(json.Delim); ok {
		f.out.WriteString(delimiter.String())
		return nil
	}
	encoded, err := json.Marshal(token)
	f.out.Write(encoded)
	return err
}

func (f *filler) members(field string, open json.Delim) error {
	f.out.WriteString(open.String())
	for i := 0; f.in.More(); i++ {
		if i > 0 {
			f.out.WriteByte(',')
		}
		inner := fmt.Sprintf("%s[%d]", field, i)
		if open == '{' {
			key, err := f.in.Token()
			if err := cmp.Or(err, f.write(key)); err != nil {
				return err
			}
			f.out.WriteByte(':')
			inner = strings.TrimPrefix(fmt.Sprint(field, ".", key), ".")
		}
		if err := f.value(inner); err != nil {
			return err
		}
	}
	closing, err := f.in.Token()
	return cmp.Or(err, f.write(closing))
}

func (f *filler) text(field, text string) (string, error) {
	var out strings.Builder
	from := 0
	for _, at := range placeholder().FindAllStringSubmatchIndex(text, -1) {
		argument, err := f.argument(field, text[at[2]:at[3]])
		if err != nil {
			return "", err
		}
		out.WriteString(text[from:at[0]] + argument)
		if from = at[1]; f.out.Len()+out.Len() > document.MaxBytes {
			return "", document.TooLarge()
		}
	}
	return out.String() + text[from:], nil
}

// argument returns what stands for a parameter in a field. Where the field is a pattern, only the
// template's own words may be wildcards.
func (f *filler) argument(field, name string) (string, error) {
	p := f.template.Parameter(name)
	switch {
	case p == nil:
		return "", problem.Field(field, "there is no parameter %.120q; there are %s", name, f.template.names())
	case strings.HasSuffix(field, ".id"):
		return "", problem.Field(field, "an id cannot come from an argument")
	}
	value := f.arguments[name]
	use := Use{Clause: f.clause(field), Field: field, Parameter: name, Listed: p.Listed(value), Prose: proseField().MatchString(field)}
	f.uses = append(f.uses, use)
	switch {
	case use.Prose || use.Listed:
		return value, nil
	case strings.Contains(value, "*"):
		return "", problem.Field(field, "a * would be a wildcard there")
	case filesField().MatchString(field):
		return literalPath(value), nil
	default:
		return value, nil
	}
}

func literalPath(name string) string {
	var out strings.Builder
	for _, r := range name {
		if strings.ContainsRune(glob.PathSpecials+",", r) { // a comma parts what the template has in braces
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

func (f *filler) clause(field string) string {
	if field == "title" {
		return ""
	}
	if found := inClause().FindStringSubmatch(field); found != nil {
		i, _ := strconv.Atoi(found[1])
		return f.template.Contract.Obligations[i].ID
	}
	return contract.TermsID
}
