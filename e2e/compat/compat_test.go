package compat

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// edit replaces a text in a description. It must give exactly the one break, or none if that is empty.
type edit struct{ from, to, want string }

func try(t *testing.T, compare func(kept, today []byte) ([]string, error), kept string, edits []edit) {
	t.Helper()
	for _, e := range edits {
		if !strings.Contains(kept, e.from) {
			t.Fatalf("the description lacks %s", e.from)
		}
		var want []string
		if e.want != "" {
			want = []string{e.want}
		}
		if got, err := compare([]byte(kept), []byte(strings.ReplaceAll(kept, e.from, e.to))); err != nil || !slices.Equal(got, want) {
			t.Errorf("with %s for %s: got %q and %v, want %q", e.to, e.from, got, err, want)
		}
	}
	if _, err := compare([]byte(kept), []byte("<html>")); err == nil {
		t.Error("what is no description was compared")
	}
}

func TestAPI(t *testing.T) {
	const request, reply = "/a post request json", "/a post reply 201 json"
	try(t, API, `{"paths": {"/a": {"post": {
		"parameters": [{"in": "query", "name": "limit", "schema": {"type": "integer"}}],
		"requestBody": {"required": false, "content": {"json": {"schema": {"$ref": "#/components/schemas/New"}}}},
		"responses": {"201": {"headers": {"Location": {}}, "content": {"json": {"schema": {"$ref": "#/components/schemas/Thing"}}}}}}}},
	"components": {"schemas": {
		"New": {"type": "object", "required": ["name"], "properties": {"name": {"type": "string"}, "size": {"enum": ["s", "m"]},
			"text": {"oneOf": [{"type": "object"}, {"type": "array"}]}}},
		"Thing": {"type": "object", "required": ["id"], "properties": {"id": {"type": "number"}, "at": {"format": "date"},
			"tags": {"items": {"properties": {"state": {"enum": ["on", "off"]}}}}, "flags": {"additionalProperties": {"type": "boolean"}},
			"parent": {"$ref": "#/components/schemas/Thing"}}}}}}`, []edit{
		{`"/a"`, `"/b"`, "/a is gone"},
		{`"post"`, `"put"`, "/a post is gone"},
		{`"limit"`, `"most"`, "/a post query parameter limit is gone"},
		{`"query"`, `"header"`, "/a post query parameter limit is gone"},
		{`"integer"`, `"boolean"`, "/a post query parameter limit changed its type from [integer] to [boolean]"},
		{`"limit",`, `"limit", "required": true,`, "/a post query parameter limit is newly required"},
		{`"parameters": [`, `"parameters": [{"in": "query", "name": "q", "required": true}, `, "/a post query parameter q is newly required"},
		{`"required": false`, `"required": true`, "/a post request is newly required"},
		{`false, "content": {"json"`, `false, "content": {"xml"`, request + " is gone"},
		{`"size"`, `"width"`, request + ".size is gone"},
		{`"string"`, `"boolean"`, request + ".name changed its type from [string] to [boolean]"},
		{`"string"`, `"string", "enum": ["x"]`, request + ".name now takes only [x]"},
		{`["name"]`, `["name", "size"]`, request + ".size is newly required"},
		{`["s", "m"]`, `["s"]`, request + ".size has lost the value m"},
		{`, {"type": "array"}`, ``, request + ".text changed its type from [array] to [object]"},
		{`"201"`, `"200"`, "/a post reply 201 is gone"},
		{`"Location"`, `"Link"`, "/a post reply 201 header Location is gone"},
		{`"state"`, `"status"`, reply + ".tags[].state is gone"},
		{`["on", "off"]`, `["on"]`, reply + ".tags[].state has lost the value off"},
		{`"number"`, `["number", "null"]`, reply + ".id changed its type from [number] to [number null]"},
		{`"boolean"`, `"string"`, reply + ".flags.* changed its type from [boolean] to [string]"},
		{`"date"`, `"time"`, reply + `.at changed its format from "date" to "time"`},
		{`["id"]`, `[]`, reply + ".id may now be left out"},

		{`"paths": {`, `"paths": {"/b": {"get": {}}, `, ""},
		{`"parameters": [`, `"parameters": [{"in": "query", "name": "q"}, `, ""},
		{`"properties": {`, `"properties": {"more": {}, `, ""},
		{`"enum": [`, `"enum": ["more", `, ""},
		{`"responses": {`, `"responses": {"429": {}, `, ""},
		{`["name"]`, `[]`, ""},
		{`["id"]`, `["id", "at"]`, ""},
		{`"integer"`, `"number"`, ""},
		{`Thing`, `Item`, ""},
	})
}

func TestSchema(t *testing.T) {
	try(t, Schema, `{"properties": {"id": {"pattern": "a"}, "paths": {"maxItems": 9}, "open": {"type": "object"}},
		"patternProperties": {"^x-": true}, "additionalProperties": false,
		"allOf": [{"if": {"properties": {"kind": {"const": "note"}}}, "then": {"$ref": "#/$defs/n"}}],
		"$defs": {"n": {"properties": {"text": {}}}}}`, []edit{
		{`"id"`, `"key"`, "the document.id is gone"},
		{`"a"`, `"b"`, "the document.id must match another pattern"},
		{`9`, `8`, "the document.paths has a tighter limit"},
		{`"object"`, `"object", "additionalProperties": false`, "the document.open.* is no longer allowed"},
		{`"^x-"`, `"^y-"`, "the document.^x- is gone"},
		{`"note"`, `"memo"`, "the document.kind has lost the value note"},
		{`"text"`, `"words"`, "the document.text is gone"},
		{`false`, `false, "required": ["id"]`, "the document.id is newly required"},

		{`9`, `10`, ""},
		{`false`, `true`, ""},
		{`"allOf": [`, `"allOf": [{"if": {"properties": {"kind": {"const": "memo"}}}}, `, ""},
	})
}

func TestCommands(t *testing.T) {
	try(t, Commands, `{"variables": ["TOKEN"], "program": {"name": "p", "commands": [{"name": "gate", "help": "Asks.",
		"flags": [{"names": ["--wait", "-w"], "type": "duration", "default": "1m", "variables": ["WAIT"]}, {"names": ["--tls"], "choices": ["on", "off"]}],
		"arguments": [{"names": ["file"], "type": "text"}]}]}}`, []edit{
		{`"gate"`, `"ask"`, "p gate is gone"},
		{`"--wait"`, `"--for"`, "p gate --wait is gone"},
		{`, "-w"`, ``, "p gate --wait has lost the name -w"},
		{`"duration"`, `"switch"`, "p gate --wait changed its type from duration to switch"},
		{`"1m"`, `"2m"`, `p gate --wait changed its default from "1m" to "2m"`},
		{`"WAIT"`, `"FOR"`, "p gate --wait has lost the variable WAIT"},
		{`"TOKEN"`, `"SECRET"`, "p has lost the variable TOKEN"},
		{`, "off"`, ``, "p gate --tls has lost the value off"},
		{`["--tls"]`, `["--tls"], "required": true`, "p gate --tls is newly required"},
		{`"flags": [`, `"flags": [{"names": ["--new"], "required": true}, `, "p gate --new is newly required"},
		{`{"names": ["file"], "type": "text"}`, ``, "p gate <file> is gone"},
		{`"text"`, `"number"`, "p gate <file> changed its type from text to number"},
		{`"text"`, `"text", "required": true`, "p gate <file> is newly required"},
		{`"text"}`, `"text"}, {"names": ["key"], "required": true}`, "p gate <key> is newly required"},

		{`"commands": [`, `"commands": [{"name": "new"}, `, ""},
		{`"flags": [`, `"flags": [{"names": ["--new"]}, `, ""},
		{`"--wait"`, `"--for", "--wait"`, ""},
		{`"text"`, `"list of text"`, ""},
		{`"file"`, `"path"`, ""},
		{`"Asks."`, `"Requests."`, ""},
	})
}

func TestMigrations(t *testing.T) {
	// Each description is a list of files, each with its text.
	digested := func(description []byte) []byte {
		files := fstest.MapFS{}
		for file := range strings.FieldsSeq(string(description)) {
			name, text, isFile := strings.Cut(file, "=")
			if !isFile {
				return description
			}
			files[name] = &fstest.MapFile{Data: []byte(text)}
		}
		digests, err := Digests(files)
		if err == nil {
			description, err = json.Marshal(digests)
		}
		if err != nil {
			t.Fatal(err)
		}
		return description
	}
	compare := func(kept, today []byte) ([]string, error) { return Migrations(digested(kept), digested(today)) }
	try(t, compare, "1.sql=CREATE 3.sql=ALTER", []edit{
		{"CREATE", "create", "1.sql was edited"},
		{"3.sql", "4.sql", "3.sql is gone"},
		{"CREATE", "CREATE 2.sql=DROP", "2.sql comes before a released migration"},
		{"ALTER", "ALTER 4.sql=DROP", ""},
	})
	try(t, compare, "1_a.sql=CREATE 2_b.sql=ALTER 3_c.sql=DROP", []edit{
		{"1_a.sql=CREATE 2_b.sql=ALTER", "2_baseline.sql=BOTH", ""},
		{"1_a.sql=CREATE 2_b.sql=ALTER", "1_baseline.sql=BOTH", "2_b.sql is gone"},
	})
	try(t, compare, "2_baseline.sql=CREATE", []edit{{"CREATE", "create", "2_baseline.sql was edited"}})
}
