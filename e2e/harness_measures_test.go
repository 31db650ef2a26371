package e2e

import (
	"fmt"
	"strings"

	"assent/internal/model/contract"
)

// byMethod returns an obligation with one check of the same id.
func byMethod(id string, method contract.Method, criteria contract.Criteria) obligationDoc {
	return inWords(id).checked(checkDoc{Method: method, Criteria: criteria})
}

// scanBy returns a SARIF log of one run.
func scanBy(tool string, findings ...string) []byte {
	return fmt.Appendf(nil, `{"version": "2.1.0", "runs": [{"tool": {"driver": {"name": %q}}, "results": [%s]}]}`, tool, strings.Join(findings, ","))
}

func findingAt(level, uri string) string {
	return fmt.Sprintf(`{"ruleId": "raw-sql", "level": %q, "message": {"text": "A query is built from <b>input</b>."},
"locations": [{"physicalLocation": {"artifactLocation": {"uri": %q}, "region": {"startLine": 12}}}]}`, level, uri)
}

// lcovOf returns a record, like no other, with one line for each mark: covered for a +.
func lcovOf(name, marks string) []byte {
	text := fmt.Appendf(nil, "TN:run%d\nSF:%s\n", serials.Add(1), name)
	for i, mark := range marks {
		text = fmt.Appendf(text, "DA:%d,%d\n", i+1, strings.Count(string(mark), "+"))
	}
	return append(text, "end_of_record\n"...)
}

func mutantsOf(name string, statuses ...string) []byte {
	mutants := pluck(statuses, func(status string) string {
		return `{"mutatorName": "Equality", "replacement": "a <= b", "location": {"start": {"line": 7}}, "status": "` + status + `"}`
	})
	return fmt.Appendf(nil, `{"run": %d, "projectRoot": "/ci", "files": {%q: {"mutants": [%s]}}}`, serials.Add(1), name, strings.Join(mutants, ","))
}

// certificateOf returns an outcome certificate with a step for each tool.
func certificateOf(relation string, tools ...string) []byte {
	steps := make([]string, len(tools))
	for i, tool := range tools {
		steps[i] = fmt.Sprintf(`{"seq": %d, "toolId": %q, "expectedOutcome": "A row.", "observedOutcome": "One <b>row</b>."}`, i, tool)
	}
	return fmt.Appendf(nil, `{"schemaVersion": 3, "workflowId": "order", "stateRelation": %q, "releaseCriticalVerdict": "trusted", "steps": [%s]}`,
		relation, strings.Join(steps, ", "))
}
