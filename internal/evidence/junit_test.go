package evidence_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"assent/internal/evidence"
)

const good = `<testcase name="good"/>`

func suite(inside string) string { return "<testsuite>" + inside + "</testsuite>" }

// counts writes a summary as passed/failed/skipped/flaky and the verdict.
func counts(file *evidence.File) string {
	s := file.Summary()
	return fmt.Sprintf("%d/%d/%d/%d %s", s.Passed, s.Failed, s.Skipped, s.Flaky, s.Verdict)
}

func TestJUnitCaseStatus(t *testing.T) {
	t.Parallel()
	for _, row := range []struct{ attrs, inside, want string }{
		{``, ``, "1/0/0/0 satisfies"},
		{`time="1,5" status="run" result="completed"`, `<system-err>error</system-err>`, "1/0/0/0 satisfies"},
		{``, `<system-out><![CDATA[<failure/>]]></system-out>`, "1/0/0/0 satisfies"},
		{``, `<flakyFailure/><flakyError/>`, "1/0/0/1 satisfies"},
		{``, `<failure/>`, "0/1/0/0 violates"},
		{``, `<error/>`, "0/1/0/0 violates"},
		{``, `<failure/><skipped/>`, "0/1/0/0 violates"},
		{``, `<skipped/><error/>`, "0/1/0/0 violates"},
		{``, `<flakyFailure/><failure/>`, "0/1/0/0 violates"},
		{``, `<rerunFailure/>`, "0/1/0/0 violates"},
		{``, `<rerunError/>`, "0/1/0/0 violates"},
		{``, `<j:Failure xmlns:j="urn:junit"/>`, "0/1/0/0 violates"},
		{``, `<failures><failure/></failures>`, "0/1/0/0 violates"},
		{``, `<testcase name="part"><failure/></testcase>`, "0/2/0/0 violates"},
		{``, good + `<failure/>`, "1/1/0/0 violates"},
		{`status="passed"`, `<failure/>`, "0/1/0/0 violates"},
		{`status="FAILED"`, ``, "0/1/0/0 violates"},
		{`status="run" result="error"`, ``, "0/1/0/0 violates"},
		{`status="passed" status="fail"`, ``, "0/1/0/0 violates"},
		{`status="disabled"`, `<error/>`, "0/1/0/0 violates"},
		{``, `<skipped/>`, "0/0/1/0 unresolved"},
		{``, `<flakyFailure/><skipped/>`, "0/0/1/0 unresolved"},
		{`status="notrun"`, ``, "0/0/1/0 unresolved"},
		{`status="disabled"`, ``, "0/0/1/0 unresolved"},
		{`status="run" result="skipped"`, ``, "0/0/1/0 unresolved"},
	} {
		file := mustRead(t, suite(`<testcase name="t" `+row.attrs+`>`+row.inside+`</testcase>`))
		if got := counts(file); got != row.want || len(file.Broken) > 0 {
			t.Errorf("%s %s: got %s, broken %q; want %s", row.attrs, row.inside, got, file.Broken, row.want)
		}
	}
}

func TestJUnitRuns(t *testing.T) {
	t.Parallel()
	for _, row := range []struct{ file, want, broken string }{
		{`<testsuites/>`, "0/0/0/0 unresolved", ""},
		{`<testsuites xmlns="urn:junit">` + suite(good+suite(good)) + `</testsuites>`, "2/0/0/0 satisfies", ""},
		{suite(good + `<testcase name="good"><failure/></testcase>`), "1/1/0/0 violates", ""},
		{suite(good + `<testcase name="later"><skipped/></testcase>`), "1/0/1/0 satisfies", ""},
		{`<testsuite tests="9" failures="0" errors="">` + good + `</testsuite>`, "1/0/0/0 satisfies", ""},
		{`<testsuite failures="2"><testcase name="t"><failure/></testcase></testsuite>`, "0/1/0/0 violates", ""},
		{`<testsuite failures="1">` + good + `</testsuite>`, "1/0/0/0 unresolved", `failures="1"`},
		{`<testsuites errors="3">` + suite(good) + `</testsuites>`, "1/0/0/0 unresolved", `errors="3"`},
		{`<testsuite failures="1"><testcase name="t"><flakyFailure/></testcase></testsuite>`, "1/0/0/1 satisfies", ""},
		{`<testsuite failures="2"><testcase name="t"><flakyFailure/></testcase></testsuite>`, "1/0/0/1 unresolved", `failures="2"`},
		{`<testsuites>` + suite(`<testcase name="t"><flakyFailure/></testcase>`) + `<testsuite failures="1"/></testsuites>`, "1/0/0/1 unresolved", `failures="1"`},
		{`<testsuite failures="1,000">` + good + `</testsuite>`, "1/0/0/0 unresolved", `failures="1,000"`},
		{`<testsuite name="db" errors="1">` + good + `<error message="no driver"/></testsuite>`, "1/0/0/0 violates", "db: no driver"},
		{`<testsuites><failure>out of disk</failure>` + suite(good) + `</testsuites>`, "1/0/0/0 violates", "out of disk"},
		{suite(good + `<error> </error>`), "1/0/0/0 violates", "without a message"},
		{suite(good + `<testcase time="0.000"/>`), "1/0/1/0 unresolved", "no name"},
		{suite(`<testcase><failure/></testcase>`), "0/1/0/0 violates", ""},
		{suite(good + `<testcase name="t" result="interrupted"/>`), "1/0/1/0 unresolved", `result="interrupted"`},
		{suite(good + `<testcase name="t" status="wip"><skipped/></testcase>`), "1/0/1/0 satisfies", ""},
		{strings.Repeat("<testsuite>", 63) + good + strings.Repeat("</testsuite>", 63), "1/0/0/0 satisfies", ""},
	} {
		file := mustRead(t, row.file)
		broken := strings.Join(file.Broken, "\n")
		if got := counts(file); got != row.want || !strings.Contains(broken, row.broken) || (row.broken == "") != (len(file.Broken) == 0) {
			t.Errorf("%s: got %s, broken %q; want %s, %q", row.file, got, broken, row.want, row.broken)
		}
	}
}

func TestJUnitTotalsAgainstCases(t *testing.T) {
	t.Parallel()
	const (
		again   = `<testcase name="again" time="0.001"/>`
		untimed = `<testcase name="later" time="0"/>`
		todo    = `<testcase name="t"><skipped type="todo"/><failure/></testcase>`
	)
	counted := func(totals, inside string) string { return "<testsuite " + totals + ">" + inside + "</testsuite>" }
	checkRuns(t, evidence.JUnit, map[string]runCase{
		"a suite of no tests":       {counted(`tests="0"`, good), "0/0/1/0 unresolved", ""},
		"a failure in it":           {counted(`tests="0"`, `<testcase name="t"><failure/></testcase>`), "0/1/0/0 violates", ""},
		"a todo among tests":        {counted(`tests="1"`, good+untimed), "1/0/1/0 satisfies", ""},
		"a todo among namesakes":    {counted(`tests="2"`, again+untimed+again), "2/0/1/0 satisfies", ""},
		"a todo and a quick test":   {counted(`tests="2"`, good+untimed+`<testcase name="quick" time="0"/>`), "1/0/2/0 satisfies", ""},
		"a quick test alone":        {counted(`tests="1"`, untimed), "1/0/0/0 satisfies", ""},
		"attempts":                  {counted(`tests="2"`, again+good+again+again), "2/0/0/1 satisfies", ""},
		"namesakes that count":      {counted(`tests="2"`, again+again), "2/0/0/0 satisfies", ""},
		"a last attempt fails":      {counted(`tests="1"`, again+`<testcase name="again"><failure/></testcase>`), "0/1/0/0 violates", ""},
		"a first attempt fails":     {counted(`tests="1"`, `<testcase name="again"><failure/></testcase>`+again), "0/1/0/0 violates", ""},
		"a last attempt skips":      {counted(`tests="1" skipped="1"`, again+`<testcase name="again"><skipped/></testcase>`), "0/0/1/0 unresolved", ""},
		"attempts with no end":      {counted(`tests="1"`, good+again+again), "2/0/0/1 unresolved", "between attempts"},
		"one attempt with no end":   {counted(`name="pytest" tests="1"`, good+again), "2/0/0/0 unresolved", "between attempts"},
		"only a rerun is counted":   {counted(`tests="1"`, untimed+`<testcase name="t"><flakyFailure/></testcase>`), "2/0/0/1 satisfies", ""},
		"a skip that no case shows": {counted(`tests="2" skipped="1"`, good+again), "2/0/0/0 unresolved", "counts 1 as skipped and shows 0"},
		"skipped subtests":          {counted(`skipped="3"`, good+`<testcase name="t"><skipped/><skipped/></testcase><testcase name="u" status="notrun"/>`), "1/0/2/0 satisfies", ""},
		"a todo that fails":         {counted(`failures="1" skipped="1"`, good+todo), "1/0/1/0 satisfies", ""},
		"node's parent threw":       {"<testsuites>" + good + "<!-- pass 1 --><!-- fail 1 --></testsuites>", "1/0/0/0 unresolved", "fail 1"},
		"node's clean end":          {"<testsuites>" + good + "<!-- fail 0 --><!-- cancelled 0 --></testsuites>", "1/0/0/0 satisfies", ""},
	})
}

func TestJUnitNamesAndMessages(t *testing.T) {
	t.Parallel()
	file := mustRead(t, suite(`
		<testcase classname="cart" name="outer"><testcase classname="cart" name=" inner "/></testcase>
		<testcase classname="cart" name=""><skipped message="not kept"/></testcase>
		<testcase name="a&amp;b&#0;`+"\xff"+`"><flakyFailure message="not kept"/></testcase>
		<testcase classname="tax" name="both"><failure message="want 3">at tax.go:7</failure><error message="later"/></testcase>
		<testcase classname="tax" name="repeats"><failure message="want 3">want 3, got 4</failure></testcase>
		<testcase classname="tax" name="typed"><error type="Timeout"/><system-out>not kept</system-out></testcase>`))
	want := []evidence.Case{
		{Class: "cart", Name: "outer", Status: evidence.Passed},
		{Class: "cart", Name: "inner", Status: evidence.Passed},
		{Class: "cart", Name: "(unnamed)", Status: evidence.Skipped},
		{Name: "a&b\ufffd\ufffd", Status: evidence.Passed, Flaky: true},
		{Class: "tax", Name: "both", Status: evidence.Failed, Message: "want 3\nat tax.go:7"},
		{Class: "tax", Name: "repeats", Status: evidence.Failed, Message: "want 3, got 4"},
		{Class: "tax", Name: "typed", Status: evidence.Failed, Message: "Timeout"},
	}
	if file.Format != evidence.JUnit || !slices.Equal(file.Cases, want) {
		t.Fatalf("got %+v", file)
	}
	if with, without := want[0].FullName(), want[3].FullName(); with != "cart.outer" || without != want[3].Name {
		t.Errorf("full names are %q and %q", with, without)
	}
}

func TestJUnitMessagesAreBounded(t *testing.T) {
	t.Parallel()
	inside := `<testcase name="t"><failure>` + strings.Repeat("\x1b[31m€", 9000) + `</failure></testcase>`
	for i := range 50 {
		inside += fmt.Sprintf(`<error message="crash %d"/>`, i)
	}
	file := mustRead(t, suite(inside))
	if message := file.Cases[0].Message; message != strings.Repeat("€", 666)+"…" {
		t.Errorf("the message is %q", message)
	}
	if len(file.Broken) != 20 {
		t.Errorf("%d suite errors were kept", len(file.Broken))
	}
}

func TestJUnitCharactersSurviveArrivingInPieces(t *testing.T) {
	t.Parallel()
	name := strings.Repeat("€&#27;[1m&#233;\x1b[0m", 2000)
	file, err := evidence.Read(iotest.OneByteReader(strings.NewReader(suite(`<testcase name="` + name + `"/>`))))
	if err != nil || file.Cases[0].Name != strings.Repeat("€é", 2000) {
		t.Errorf("got %+v, %v", file, err)
	}
}

func TestJUnitRefusals(t *testing.T) {
	t.Parallel()
	checkRefusals(t, map[string]refusal{
		"cut off":          {"<?xml\nversion='1.0'?>\n<testsuite>\n" + good, 4, "", "cut off"},
		"declaration only": {`<?xml version="1.0"?>`, 1, "", "cut off"},
		"not JUnit":        {"<!-- lines -->\n<project>" + good + "</project>", 2, "", `"project"`},
		"wrong end tag":    {"<testsuite>\n</testcase>", 2, "", "not well formed"},
		"two roots":        {suite(good) + "\n" + suite(`<error/>`), 2, "", "second document"},
		"two documents":    {suite(good) + "\n<?xml version='1.0' encoding='latin1'?>" + suite(good), 2, "", "second document"},
		"trailing text":    {suite(good) + "\n\nFAIL portal", 3, "", `"FAIL portal"`},
		"control in a tag": {suite("<testcase name='t'><fail\x00ure/></testcase>"), 1, "", "not well formed"},
		"inner directive":  {suite(`<testcase name="t"><!x <failure/>></testcase>`), 1, "", "not well formed"},
		"internal entity":  {`<!DOCTYPE testsuite [<!ENTITY a "b">]>` + suite(`&a;`), 1, "", "entity &a;"},
		"external entity":  {`<!DOCTYPE testsuite [<!ENTITY a SYSTEM "cases.xml">]>` + suite(`&a;`), 1, "", "entity &a;"},
		"too deep":         {strings.Repeat("<testsuite>\n", 65), 65, "", "64 levels"},
	})
}
