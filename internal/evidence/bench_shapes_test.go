package evidence_test

import (
	"fmt"
	"strings"
)

// shapes are the rows of BenchmarkReaders. Every reader has at least one.
var shapes = []shape{
	{name: "junit/small cases", head: "<testsuite>", tail: "</testsuite>", counted: 1, bare: xmlTokens, item: func(i int) string {
		return fmt.Sprintf(`<testcase classname="cart%d" name="t%d" time="0.01"/>`, i/50, i)
	}},
	{name: "junit/small failures", head: "<testsuite>", tail: "</testsuite>", counted: 1, bare: xmlTokens, item: func(i int) string {
		return fmt.Sprintf(`<testcase classname="cart" name="t%d"><failure message="want %d"/></testcase>`, i, i)
	}},
	// The bare loop refuses the colours in these logs.
	{name: "junit/one huge output", head: `<testsuite><testcase name="t"><system-out><![CDATA[`, tail: `]]></system-out></testcase></testsuite>`, fixed: 1, item: logLine},
	{name: "junit/one huge failure", head: `<testsuite><testcase name="t"><failure>`, tail: `</failure></testcase></testsuite>`, fixed: 1, item: logLine},
	{name: "junit/few huge failures", head: "<testsuite>", tail: "</testsuite>", counted: 1, item: func(i int) string {
		log := strings.Repeat(logLine(i), 40_000)
		return `<testcase name="t"><failure message="` + log + `">` + log + `</failure></testcase>`
	}},
}

func logLine(int) string { return "\x1b[32mINFO\x1b[0m fetched one page of service reports in 12 ms\n" }
