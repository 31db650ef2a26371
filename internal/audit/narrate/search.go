package narrate

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"assent/internal/model/record"
)

// Matches reports whether all the words of a search occur, in any letter case, in what concerns a record: its sentence,
// its texts, and those of the records, revisions and contracts that it is about. An email also stands for its owner's name.
func (c Context) Matches(rec record.Record, line Line, search string) bool {
	lacking := strings.Fields(strings.ToLower(search))
	see := func(text string) {
		text = strings.ToLower(text)
		name := strings.ToLower(c.Names[text])
		lacking = slices.DeleteFunc(lacking, func(word string) bool { return strings.Contains(text, word) || strings.Contains(name, word) })
	}
	see(line.Sentence)
	eachText(reflect.ValueOf(rec), see)
	for _, id := range line.Uses.Records {
		eachText(reflect.ValueOf(c.Records[id]), see)
	}
	for _, id := range line.Uses.Revisions {
		eachText(reflect.ValueOf(c.Revisions[id]), see)
	}
	for _, key := range line.Uses.Contracts {
		eachText(reflect.ValueOf(c.Titles[key]), see)
	}
	return len(lacking) == 0
}

// eachText visits the texts in a value, and not the names of its fields.
func eachText(v reflect.Value, visit func(string)) {
	switch kind := v.Kind(); {
	case kind == reflect.String:
		visit(v.String())
	case kind == reflect.Pointer || kind == reflect.Interface:
		eachText(v.Elem(), visit)
	case kind == reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanInterface() {
				eachText(field, visit)
			}
		}
	case kind == reflect.Map:
		for _, item := range v.Seq2() {
			eachText(item, visit)
		}
	case kind == reflect.Slice && v.Type() == reflect.TypeFor[json.RawMessage]():
		var document any
		if json.Unmarshal(v.Bytes(), &document) == nil {
			eachText(reflect.ValueOf(document), visit)
		}
	case kind == reflect.Slice:
		for i := range v.Len() {
			eachText(v.Index(i), visit)
		}
	}
}
