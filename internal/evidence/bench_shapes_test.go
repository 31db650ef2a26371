package evidence_test

import (
	"fmt"
	"strings"
)

// shapes are the rows of BenchmarkReaders. Every reader has at least one.
var shapes = []shape{
	{name: "gotest", tail: goEvent("pass", "cart", ""), counted: 1, bare: jsonTokens, item: func(i int) string {
		name := fmt.Sprintf("TestCart/line_%d", i)
		return goEvent("run", "cart", name) + goOutput(name, "--- PASS: "+name+" (0.00s)\n") + goEvent("pass", "cart", name)
	}},
	{name: "tap", most: 500_000, head: "TAP version 14\n", counted: 1, item: func(i int) string {
		return fmt.Sprintf("# Subtest: adds line %d\nok %d - adds line %d\n  ---\n  duration_ms: 0.34\n  ...\n", i, i+1, i)
	}},
	{name: "ctrf", head: `{"results": {"tests": [`, between: ",\n", tail: "]}}", counted: 1, bare: jsonTokens, item: func(i int) string {
		return fmt.Sprintf(`{"name": "adds line %d", "status": "passed", "duration": 12, "suite": ["cart"], "filePath": "test/cart.test.js"}`, i)
	}},
	{name: "sarif", head: `{"version": "2.1.0", "runs": [{"results": [`, between: ",\n", tail: "]}]}", counted: 1, bare: jsonTokens, item: func(i int) string {
		return fmt.Sprintf(`{"ruleId": "R%d", "level": "error", "message": {"text": "The error is not checked."}, %s}`, i%90, at(fmt.Sprintf("cart/f%d.go", i/20)))
	}},
	{name: "revmux", head: `{"sources": {}, "findings": [`, between: ",\n", tail: "]}", counted: 1, bare: jsonTokens, item: func(i int) string {
		return fmt.Sprintf(`{"id": "f%d", "file": "cart/total.go", "line": 8, "end_line": 0, "severity": "major", "confidence": 90, "title": "Rounds twice", `+
			`"body": "The total is off by a cent.", "fix": "Round once.", "sources": ["bugs"], "lenses": ["bugs"], "verdict": "confirmed"}`, i)
	}},
	{
		name: "certificate/many steps", head: `{"workflowId": "w", "stateRelation": "matches_expectations", "steps": [`, between: ",", tail: "]}", fixed: 1, bare: jsonTokens,
		item: func(i int) string {
			return fmt.Sprintf(`{"seq":%d,"toolId":"orders.insert","releaseCritical":false,"declaredAction":"Insert %[1]d.","expectedOutcome":"A row.","observedOutcome":"A row."}`, i)
		},
	},
	{name: "junit/small cases", most: 500_000, head: "<testsuite>", tail: "</testsuite>", counted: 1, bare: xmlTokens, item: func(i int) string {
		return fmt.Sprintf(`<testcase classname="cart%d" name="t%d" time="0.01"/>`, i/50, i)
	}},
	{name: "junit/small failures", most: 500_000, head: "<testsuite>", tail: "</testsuite>", counted: 1, bare: xmlTokens, item: func(i int) string {
		return fmt.Sprintf(`<testcase classname="cart" name="t%d"><failure message="want %d"/></testcase>`, i, i)
	}},
	// The bare loop refuses the colours in these logs.
	{name: "junit/one huge output", head: `<testsuite><testcase name="t"><system-out><![CDATA[`, tail: `]]></system-out></testcase></testsuite>`, fixed: 1, item: logLine},
	{name: "junit/one huge failure", head: `<testsuite><testcase name="t"><failure>`, tail: `</failure></testcase></testsuite>`, fixed: 1, item: logLine},
	{name: "junit/few huge failures", head: "<testsuite>", tail: "</testsuite>", counted: 1, item: func(i int) string {
		log := strings.Repeat(logLine(i), 40_000)
		return `<testcase name="t"><failure message="` + log + `">` + log + `</failure></testcase>`
	}},
	{name: "intoto/one huge predicate", head: `{"_type": "https://in-toto.io/Statement/v1", "predicateType": "https://spdx.dev/Document", "subject": [{"digest": {"sha1": "aa"}}], "predicate": {"packages": [`,
		between: ",", tail: "]}}", bare: jsonTokens, item: func(i int) string { return fmt.Sprintf(`{"name": "package-%d", "versionInfo": "1.0"}`, i) }},
	{name: "intoto/envelopes", between: "\n", bare: jsonTokens, item: func(int) string {
		return enveloped(attestation("https://spdx.dev/Document", `"packages": [`+strings.Repeat(`{"name": "package", "versionInfo": "1.0"},`, 2000)+`{}]`))
	}},
}

func logLine(int) string { return "\x1b[32mINFO\x1b[0m fetched one page of service reports in 12 ms\n" }
