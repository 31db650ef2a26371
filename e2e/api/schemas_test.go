package api_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v3"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/evidence"
	"assent/internal/model/contract"
	"assent/internal/model/policy"
	"assent/internal/model/template"
)

// published fetches a schema with no token, and returns what checks YAML or JSON against it.
func published(t *testing.T, name string) func([]byte) error {
	t.Helper()
	resolved, err := new(Get[jsonschema.Schema](&Caller{T: t, Server: Shared}, "/schemas/"+name+".json").OK()).Resolve(nil)
	NoError(t, err)
	return func(text []byte) error {
		var value any
		if json.Unmarshal(text, &value) != nil {
			NoError(t, yaml.Unmarshal(text, &value))
		}
		return resolved.Validate(value)
	}
}

func TestSchemasTakeTheDocsExamples(t *testing.T) {
	t.Parallel()
	var examples []string
	for _, pattern := range []string{"../../docs/*/*.md", "../../docs/examples/*.*", "../../internal/server/demo/contracts/*", "../../.assent/contracts/*"} {
		files, err := filepath.Glob(pattern)
		NoError(t, err)
		for _, file := range files {
			text, err := os.ReadFile(file)
			NoError(t, err)
			if !strings.HasSuffix(file, ".md") {
				examples = append(examples, string(text))
			}
			for _, block := range regexp.MustCompile("(?s)```(?:yaml|json)\n(.*?)```").FindAllSubmatch(text, -1) {
				examples = append(examples, string(block[1]))
			}
		}
	}
	examples = slices.DeleteFunc(examples, func(example string) bool {
		if !regexp.MustCompile(`(?m)^title:[\s\S]*^contract:$`).MatchString(example) {
			return false
		}
		_, err := template.Parse([]byte(example)) // it has no schema, so its reader checks it
		NoError(t, err)
		return true
	})
	for name, mark := range map[string]string{
		"contract": `(?m)^title:`, "policy": `(?m)^environments:\s*(#.*)?$`, "evidence": `^\{\s*"results":`, "report": `"baseline":[\s\S]*"changed":`,
	} {
		check, found := published(t, name), 0
		for _, example := range examples {
			if !regexp.MustCompile(mark).MatchString(example) {
				continue
			}
			if found++; check([]byte(example)) != nil {
				t.Errorf("%s: %v\n%s", name, check([]byte(example)), example)
			}
		}
		WantTrue(t, "the docs have an example of a "+name, found > 0)
	}
}

func TestSchemasTakeWhatTheServerGives(t *testing.T) {
	t.Parallel()
	p := NewBusyProject(t, Shared, 1, 3)
	NoError(t, published(t, "contract")(p.Agent.Contract("measured").OK().Document))
	NoError(t, published(t, "policy")(Get[api.Policy](p.Admin, "/policy").OK().Document))
	NoError(t, published(t, "report")(MustJSON(ChangesSince("main", "orders/list.go"))))
	check := published(t, "bundle")
	for line := range bytes.Lines(p.ImportFile("files=true").Bytes) {
		if err := check(line); err != nil {
			t.Fatalf("%v\n%.2000s", err, line)
		}
	}
	Get[json.RawMessage](p.Admin.AtRoot(), "/schemas/other.json").Refused(problem.NotFound)
}

// Each case is a sound document and edits of it, which both the schema and the reader must refuse.
func TestSchemasRefuseWhatTheReadersRefuse(t *testing.T) {
	p := ParallelProject(t)
	c := p.Submit()
	for _, kind := range []struct {
		name, sound string
		takes       func([]byte) bool
		edits       []string // old|new
	}{
		{
			"contract", `{"title":"T","x-own":1,"risk":"low","effects":{"verify":["It is gone."],"allow":[{"operation":"a","target":"b"}]},` +
				`"obligations":[{"id":"a","statement":"S","strength":"must","checks":[{"id":"a","method":"test","min_cases":2,"max_age":"2d"}]}]}`,
			func(text []byte) bool { _, err := contract.Parse(text); return err == nil },
			[]string{`"title":"T",|`, `x-own|own`, `low|tiny`, `must|may`, `"test"|"fuzzing"`, `:2,|:"2",`, `2d|2 days`, `"statement":"S",|`, `,"target":"b"|`, `"It is gone."|7`},
		},
		{
			"policy", `{"environments":{"live":{"min_grade":"deterministic","by_risk":{"low":{"approvals":0}},"capabilities":["a",{"name":"b"}],"attributes":{"pg":16},` +
				`"effect_rules":[{"name":"r","expr":"true","then":"hold"}]}}}`,
			func(text []byte) bool { _, err := policy.Parse(text); return err == nil },
			[]string{`deterministic|high`, `"low"|"tiny"`, `approvals|aprovals`, `:0|:0.5`, `{"name":"b"}|{}`, `:16|:[]`, `"hold"|"warn"`, `"expr":"true",|`},
		},
		{
			"evidence", `{"note":1,"results":[{"contract":"a","check":"b","verdict":"satisfies","axioms":["x"],"cases":[{"name":"n","status":"passed"}]}]}`,
			func(text []byte) bool { _, err := evidence.Read(bytes.NewReader(text)); return err == nil },
			[]string{`satisfies|passes`, `"check":"b",|`, `axioms|axiom`, `passed|green`, `"name":"n",|`, `results|result`},
		},
		{
			"report", `{"baseline":"main","changed":[{"path":"a.go","change":"added"}],"unresolved":["b"]}`,
			func(text []byte) bool { return p.CI.PostRaw("/candidates/"+c.ID+"/reports", string(text)).Succeeded() },
			[]string{`added|renamed`, `"baseline":"main",|`, `"path":"a.go",|`, `unresolved|unsolved`},
		},
		{
			"bundle", `{"entry":1,"kind":"project","record":{"id":"p","kind":"project","project":"p","at":"2027-01-01T00:00:00Z","by":{},"name":"P"},"sum":"00"}`,
			nil, []string{`"entry":1,|`, `"name":"P"|"name":7`, `"id":"p",|`, `1,"kind":"project"|1,"kind":"rumour"`},
		},
	} {
		check := published(t, kind.name)
		NoError(t, check([]byte(kind.sound)))
		WantTrue(t, "the reader takes the sound "+kind.name, kind.takes == nil || kind.takes([]byte(kind.sound)))
		for _, edit := range kind.edits {
			old, wrong, _ := strings.Cut(edit, "|")
			text := []byte(strings.Replace(kind.sound, old, wrong, 1))
			WantTrue(t, fmt.Sprintf("the schema refuses %s", text), check(text) != nil)
			WantTrue(t, fmt.Sprintf("the reader refuses %s", text), kind.takes == nil || !kind.takes(text))
		}
	}
}

// The reader of evidence has no type to derive a schema from. It lists its fields when it meets another.
func TestEvidenceSchemaHasTheReadersFields(t *testing.T) {
	t.Parallel()
	_, err := evidence.Read(strings.NewReader(`{"results":[{"contract":"a","check":"b","verdict":"satisfies","other":1}]}`))
	listed := regexp.MustCompile(`A result has (.*?)\.`).FindStringSubmatch(fmt.Sprint(err))
	WantTrue(t, "the refusal lists the fields", listed != nil)
	described := []string{}
	for name := range Get[jsonschema.Schema](&Caller{T: t, Server: Shared}, "/schemas/evidence.json").OK().Properties["results"].Items.Properties {
		described = append(described, name)
	}
	WantItems(t, "the fields", described, slices.Concat(regexp.MustCompile(`, | and `).Split(listed[1], -1), []string{"grade"})...)
}
