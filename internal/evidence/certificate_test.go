package evidence_test

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"assent/internal/evidence"
)

// certificate says trusted whatever its relation, as real ones can.
func certificate(relation, steps string) string {
	return `{"schemaVersion": 3, "workflowId": "refund", "runKind": "contract_sql", "releaseCriticalVerdict": "trusted",
"stateRelation": "` + relation + `", "explanation": {"headline": "Looked.", "details": [{"code": "C", "message": "No row 7."}]},
"steps": [` + steps + `], "humanReport": "..."}`
}

const twoSteps = `{"seq": 10, "toolId": "close", "expectedOutcome": "A row.", "observedOutcome": "None."}, {"seq": 9, "toolId": "open"}`

func TestCertificateIsDecidedByItsStateRelation(t *testing.T) {
	t.Parallel()
	for relation, want := range map[string]string{
		"matches_expectations": "1/0/0/0 satisfies", "does_not_match": "0/1/0/0 violates", "not_established": "0/0/1/0 unresolved",
	} {
		file := mustRead(t, certificate(relation, twoSteps))
		if got := counts(file); got != want || file.Format != evidence.OutcomeCertificate || file.Cases[0].Name != "refund" {
			t.Errorf("%s: got %s, %+v", relation, got, file)
		}
		if said := file.Cases[0].Message + strings.Join(file.Broken, ""); relation != "matches_expectations" && said != "Looked.\nNo row 7." {
			t.Errorf("%s is explained as %q", relation, said)
		}
	}
}

func TestCertificateStepsGoBySeq(t *testing.T) {
	t.Parallel()
	file := mustRead(t, strings.Replace(certificate("matches_expectations", twoSteps), "contract_sql", "quick_preview", 1))
	want := &evidence.Certificate{Route: []string{"open", "close"}, Observations: evidence.Observations{
		Headline: "Looked.", Preview: true, Count: 2, Steps: []evidence.Step{{Tool: "open"}, {Tool: "close", Expected: "A row.", Observed: "None."}},
	}}
	if !reflect.DeepEqual(file.Certificate, want) || len(file.Warnings) != 1 {
		t.Errorf("got %+v, with the warnings %q", file.Certificate, file.Warnings)
	}
}

func TestCertificateAndGroundsRefusals(t *testing.T) {
	t.Parallel()
	sound := certificate("matches_expectations", twoSteps)
	grounded := func(field string) string { return results(result("satisfies", field)) }
	checkRefusals(t, map[string]refusal{
		"cut off":          {sound[:len(sound)-1], 3, "", "cut off"},
		"two of them":      {sound + "\n" + sound, 4, "", "More text"},
		"said twice":       {strings.Replace(sound, `"runKind"`, `"stateRelation": "does_not_match", "runKind"`, 1), 2, "stateRelation", "twice"},
		"a new relation":   {certificate("close_enough", ""), 2, "stateRelation", "does_not_match"},
		"with results":     {`{"stateRelation": "matches_expectations", "results": []}`, 1, "results", "of their own"},
		"no workflow":      {`{"stateRelation": "matches_expectations"}`, 1, "workflowId", "required"},
		"no seq":           {certificate("matches_expectations", `{"toolId": "a"}`), 3, "steps[0].seq", "required"},
		"a seq in quotes":  {certificate("matches_expectations", `{"seq": "1"}`), 3, "steps[0].seq", "number"},
		"a misspelt field": {grounded(`"premisses": ["a"]`), 1, "results[0].premisses", "premises"},
		"one premise":      {grounded(`"premises": "a"`), 1, "results[0].premises", "list"},
		"an empty axiom":   {grounded(`"axioms": [""]`), 1, "results[0].axioms[0]", "empty"},
		"too many axioms":  {grounded(`"axioms": [` + strings.Repeat(`"a",`, 100) + `"a"]`), 1, "results[0].axioms[100]", "at most 100"},
		"a rubric's text":  {grounded(`"rubric": "` + strings.Repeat("a", 501) + `"`), 1, "results[0].rubric", "at most 500"},
	})
}

func TestAFileNamesItsTools(t *testing.T) {
	t.Parallel()
	for text, want := range map[string][]string{
		certificate("not_established", ""):                     {"AgentSkeptic"},
		`{"results": {"tool": {"name": "jest"}, "tests": []}}`: {"jest"},
		`{"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "vet"}}, "results": []}, {"tool": {"driver": {"name": "gosec"}}, "results": []}]}`: {"vet", "gosec"},
		`{"schemaVersion": "2", "framework": {"name": "StrykerJS"}, "files": {}}`:                                                                      {"StrykerJS"},
		results(result("satisfies")): nil,
	} {
		if got := mustRead(t, text).Tools; !slices.Equal(got, want) {
			t.Errorf("%s: got %q", text, got)
		}
	}
}

func FuzzCertificate(f *testing.F) {
	for _, relation := range []string{"matches_expectations", "does_not_match", "not_established"} {
		f.Add(certificate(relation, twoSteps))
	}
	f.Fuzz(func(t *testing.T, text string) {
		file := readSoundly(t, text)
		if file == nil || file.Format != evidence.OutcomeCertificate {
			return
		}
		c := file.Certificate
		checkInert(t, append(slices.Clone(c.Route), c.Headline)...)
		var fields map[string]json.RawMessage
		if strings.HasPrefix(text, "{") && json.Unmarshal([]byte(text), &fields) != nil || len(c.Route) != c.Count || len(file.Cases) != 1 {
			t.Errorf("read %+v", file)
		}
	})
}
