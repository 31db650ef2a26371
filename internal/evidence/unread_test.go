package evidence_test

import "testing"

func TestAFileThatIsNotReadIsCalledWhatItIs(t *testing.T) {
	t.Parallel()
	const other = "JSON in no known format. To hold it to a condition"
	checkRefusals(t, map[string]refusal{
		"any JSON":        {`{"latency": {"p95": 1}}`, 1, "", other},
		"a list":          {"[\n  {\"n\": 1}]", 1, "", other},
		"other results":   {`{"results": [{"score": 1}]}`, 1, "", other},
		"results by name": {`{"results": {"arc": {"acc": 1}}}`, 1, "", other},
		"other limits":    {`{"thresholds": {"p95": 1}}`, 1, "", other},
		"coverage.py":     {`{"meta": {}, "files": {"a.py": {"executed_lines": [1]}}}`, 1, "", "coverage.py's JSON, which Assent does not read as a report. Run coverage xml"},
		"Semgrep":         {`{"results": [], "paths": {"scanned": []}}`, 1, "", "--sarif-output"},
		"ESLint":          {`[{"filePath": "a.js", "messages": []}]`, 1, "", "ESLint's JSON"},
		"an SBOM":         {`{"bomFormat": "CycloneDX"}`, 1, "", "CycloneDX SBOM, which Assent does not read as a report. To hold it"},
		"Checkstyle":      {"<?xml version=\"1.0\"?>\n<checkstyle/>", 1, "", "Checkstyle's XML"},
		"a page":          {"<!DOCTYPE html>\n<html><br></html>", 1, "", "a web page"},
		"a picture":       {"\x89PNG\r\n\x1a\n\x00\x00", 1, "", "--attach"},
		"jacoco.exec":     {"\x01\xc0\xc0\x10\x07\x10\x00", 1, "", "jacoco.xml"},
		"a log":           {"[INFO] Building shop", 1, "", "The file starts with"},
	})
}

func TestLCOVsLineZeroIsNoLine(t *testing.T) {
	t.Parallel()
	if sum := mustRead(t, "SF:a.js\nDA:0,5\nDA:1,0\nend_of_record\n").Summary(); sum.Passed != 0 || sum.Failed != 1 {
		t.Errorf("got %+v", sum)
	}
}
