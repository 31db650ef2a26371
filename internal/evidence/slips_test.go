package evidence_test

import "testing"

func TestHowAFileWasPastedOrSavedIsNamed(t *testing.T) {
	t.Parallel()
	checkRefusals(t, map[string]refusal{
		"a fence":          {"```json\n{\"results\": []}\n```", 1, "", "Markdown code fence"},
		"a comment":        {"\n// exported\n{\"results\": []}", 2, "", "comment"},
		"a trailing comma": {"{\n\"tool\": 1,\n}", 2, "", "A comma follows the last item"},
		"old line ends":    {"TAP version 13\r1..1\rok 1\r", 1, "", "carriage return alone"},
	})
}
