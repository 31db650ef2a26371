package evidence_test

import (
	"reflect"
	"strings"
	"testing"

	"assent/internal/evidence"
)

// sarif has the rules after the results, as some tools write them. The fields are the run's.
func sarif(results string, fields ...string) string {
	run := `"results": [` + results + `],
"tool": {"driver": {"name": "Lint", "rules": [{"id": "mild"}, {"id": "grave", "shortDescription": {"text": "Größe."}, "defaultConfiguration": {"level": "error"}}]},
"extensions": [{"name": "pack", "rules": [{"id": "packed", "defaultConfiguration": {"level": "error"}}]}]}`
	for _, field := range fields {
		run += ", " + field
	}
	return `{"runs": [{` + run + `}], "version": "2.1.0"}`
}

func at(uri string) string {
	return `"locations": [{"physicalLocation": {"artifactLocation": {"uri": "` + uri + `"}, "region": {"startLine": 7}}}]`
}

func revmux(sources, findings string) string {
	return `{"scope": {"task": "a"}, "sources": {"expected": 2, ` + sources + `}, "findings": [` + findings + `],
"open_questions": [], "pre_existing": [], "immaterial": []}`
}

var (
	sampleSARIF = sarif(`{"ruleIndex": 1, `+at("file:///src/a%20b.go")+`},
{"ruleId": "other", "message": {"text": "Twice."}, "locations": [{"physicalLocation": {"artifactLocation": {"index": 0}}}, {"physicalLocation": {"artifactLocation": {"uri": "d.go"}}}]}`,
		`"artifacts": [{"location": {"uri": "c.go", "uriBaseId": "CART"}}]`,
		`"originalUriBaseIds": {"CART": {"uri": "cart/", "uriBaseId": "TOP"}, "TOP": {"uri": "file:///src/"}}`)
	sampleRevmux = revmux(`"reported": 2`, `{"file": "a.go", "line": 7, "severity": "major", "title": "Größe", "body": "Off by one.", "verdict": "refined"}`)
)

func TestSARIFLevels(t *testing.T) {
	t.Parallel()
	const clean, violating = "0/0/0/0 satisfies", "0/1/0/0 violates"
	overriding := func(id, level string) string {
		return `"invocations": [{"executionSuccessful": true, "ruleConfigurationOverrides": [{"descriptor": {"id": "` + id + `"}, "configuration": {"level": "` + level + `"}}]}]`
	}
	checkRuns(t, evidence.SARIF, map[string]runCase{
		"no findings":             {sarif(""), clean, ""},
		"its own level":           {sarif(`{"ruleId": "mild", "level": "error"}, {"ruleId": "grave", "level": "note"}`), violating, ""},
		"a warning by default":    {sarif(`{"ruleId": "mild"}, {"ruleId": "unknown", "ruleIndex": 9}, {}`), clean, ""},
		"an unknown level":        {sarif(`{"level": "critical"}`), violating, ""},
		"by id":                   {sarif(`{"ruleId": "grave"}`), violating, ""},
		"by a longer id":          {sarif(`{"ruleId": "grave/md5"}`), violating, ""},
		"by index":                {sarif(`{"rule": {"index": 1}}`), violating, ""},
		"index and id disagree":   {sarif(`{"ruleIndex": 0, "ruleId": "grave"}, {"ruleIndex": 1, "ruleId": "mild"}`), "0/2/0/0 violates", ""},
		"an extension, by index":  {sarif(`{"rule": {"index": 0, "toolComponent": {"index": 0}}}`), violating, ""},
		"an extension, by name":   {sarif(`{"rule": {"index": 0, "toolComponent": {"name": "pack"}}}`), violating, ""},
		"an extension, by its id": {sarif(`{"ruleId": "packed"}`), violating, ""},
		"raised for the run":      {sarif(`{"ruleId": "mild"}`, overriding("mild", "error")), violating, ""},
		"lowered for the run":     {sarif(`{"ruleId": "grave"}`, overriding("grave", "note")), clean, ""},
		"kinds that do not fail":  {sarif(`{"ruleId": "grave", "kind": "pass"}, {"ruleId": "grave", "kind": "review"}`), clean, ""},
		"an unknown kind":         {sarif(`{"ruleId": "grave", "kind": "failed"}`), violating, ""},
		"gone since the baseline": {sarif(`{"ruleId": "grave", "baselineState": "absent"}, {"ruleId": "grave", "baselineState": "unchanged"}`), violating, ""},
		"suppressed":              {sarif(`{"ruleId": "grave", "suppressions": [{"kind": "inSource"}, {"status": "accepted"}]}`), "0/0/1/0 satisfies", ""},
		"no suppression":          {sarif(`{"ruleId": "grave", "suppressions": []}`), violating, ""},
		"a disputed suppression":  {sarif(`{"ruleId": "grave", "suppressions": [{"status": "accepted"}, {"status": "underReview"}]}`), violating, ""},
	})
}

func TestAScanThatDidNotRunIsUnresolved(t *testing.T) {
	t.Parallel()
	const unresolved = "0/0/0/0 unresolved"
	checkRuns(t, evidence.SARIF, map[string]runCase{
		"only a schema":     {`{"$schema": "https://example.test/sarif-2.1.0.json", "version": "2.1.0", "properties": {}}`, unresolved, "no run"},
		"only a version":    {`{"version": "2.1.0"}`, unresolved, "no run"},
		"null runs":         {`{"version": "2.1.0", "runs": null}`, unresolved, "no run"},
		"no runs":           {`{"version": "2.1.0", "runs": []}`, unresolved, "no run"},
		"null results":      {`{"version": "2.1.0", "runs": [{"results": []}, {"results": null}]}`, unresolved, "no list of results"},
		"a failure":         {sarif("", `"invocations": [{"executionSuccessful": false}]`), unresolved, "Lint did not succeed"},
		"an error of its":   {sarif("", `"invocations": [{"toolExecutionNotifications": [{"level": "error", "message": {"text": "No memory."}}]}]`), unresolved, "No memory."},
		"results elsewhere": {sarif("", `"externalPropertyFileReferences": {"results": [{}]}`), unresolved, "another file"},
	})
	checkRefusals(t, map[string]refusal{
		"SARIF 1":        {`{"version": "1.0.0", "runs": []}`, 1, "version", "SARIF 2.1"},
		"no version":     {`{"runs": [{"results": []}]}`, 1, "", "version"},
		"a repeated key": {sarif(`{"level": "error", "level": "note"}`), 1, "runs[0].results[0].level", "twice"},
	})
}

func TestFindingsKeepTheirRulePlaceAndMessage(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]evidence.Scan{
		sampleSARIF: {Tool: "Lint", Findings: []*evidence.Finding{
			{Rule: "grave", Message: "Größe.", Level: evidence.Error, Paths: []string{"/src/a b.go"}, Line: 7},
			{Rule: "other", Message: "Twice.", Level: evidence.Warning, Paths: []string{"c.go", "/src/cart/c.go", "d.go"}},
		}},
		sampleRevmux: {Tool: "revmux", Findings: []*evidence.Finding{
			{Rule: "major", Message: "Größe\nOff by one.", Level: evidence.Error, Paths: []string{"a.go"}, Line: 7},
		}},
	} {
		if got := mustRead(t, text).Scans; !reflect.DeepEqual(got, []evidence.Scan{want}) {
			t.Errorf("%s: got %+v, ending in %+v", want.Tool, got, *got[0].Findings[len(got[0].Findings)-1])
		}
	}
}

func TestOnlyACleanCompleteRevmuxRunSatisfies(t *testing.T) {
	t.Parallel()
	const complete, unresolved = `"reported": 2, "degraded": []`, "0/0/0/0 unresolved"
	checkRuns(t, evidence.Revmux, map[string]runCase{
		"clean":               {revmux(complete, ""), "0/0/0/0 satisfies", ""},
		"critical":            {revmux(complete, `{"severity": "critical", "verdict": "confirmed"}`), "0/1/0/0 violates", ""},
		"not verified":        {revmux(complete, `{"severity": "major", "verdict": "unverified"}`), "0/1/0/0 violates", ""},
		"an unknown severity": {revmux(complete, `{"severity": "high"}`), "0/1/0/0 violates", ""},
		"minor":               {revmux(complete, `{"severity": "minor", "verdict": "confirmed"}`), unresolved, ""},
		"rejected":            {revmux(complete, `{"severity": "major", "verdict": "rejected"}`), "0/0/1/0 satisfies", ""},
		"the other lists": {`{"sources": {"expected": 1, "reported": 1}, "findings": [], "open_questions": [{"severity": "major"}], "pre_existing": [{}], "immaterial": [{}]}`,
			"0/0/2/0 satisfies", ""},
		"a degraded source": {revmux(`"reported": 2, "degraded": ["docs"]`, ""), unresolved, `"docs"`},
		"a degraded agent":  {revmux(`"reported": 2, "agents": [{"degraded": true, "name": "bugs"}]`, ""), unresolved, `"bugs"`},
		"too few reported":  {revmux(`"reported": 1`, ""), unresolved, "1 of the review's 2"},
		"no sources":        {`{"findings": [], "sources": {}}`, unresolved, "0 of"},
		"no list":           {`{"sources": {"expected": 1, "reported": 1}, "findings": null}`, unresolved, "no list"},
	})
}

func TestSARIFNamesStartFromTheWorkingDirectory(t *testing.T) {
	t.Parallel()
	const ranInAPI = `"invocations": [{"executionSuccessful": true, "workingDirectory": {"uri": "api/", "uriBaseId": "TOP"}}],
		"originalUriBaseIds": {"TOP": {"uri": "file:///ci/"}}`
	for uri, want := range map[string]string{"handler.py": "handler.py /ci/api/handler.py", "file:///ci/web/a.js": "/ci/web/a.js"} {
		file := mustRead(t, sarif(`{`+at(uri)+`}`, ranInAPI))
		if got := strings.Join(file.Scans[0].Findings[0].Paths, " "); got != want {
			t.Errorf("%s is read as %s", uri, got)
		}
	}
}
