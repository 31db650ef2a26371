package evidence_test

import (
	"reflect"
	"testing"

	"assent/internal/evidence"
)

const (
	testngPass  = `<test-method name="adds" status="PASS"/>`
	testngRetry = `<test-method name="adds" status="SKIP" retried="true"><exception class="Error"><full-stacktrace>Error: want 2</full-stacktrace></exception></test-method>`

	sampleJaCoCo = `<!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd"><report name="shop"><sessioninfo id="a"/>
<group name="api"><package name="com/shop"><class name="com/shop/Cart"><method line="3"><counter type="LINE" covered="90"/></method></class>
<sourcefile name="Cart.java"><line nr="3" mi="2" ci="1"/><line nr="4" mi="2" ci="0"/></sourcefile></package></group>
<group name="web"><package name="com/shop"><sourcefile name="Cart.java"><line nr="3" mi="2" ci="0"/></sourcefile></package>
<package name=""><sourcefile name="Main.java"><line nr="1" mi="0" ci="4"/></sourcefile></package></group></report>`
)

func testng(attrs, methods string) string {
	return `<testng-results ` + attrs + `><suite><test><class name="Cart" package="com.shop">` + methods + `</class></test></suite></testng-results>`
}

func pitMutation(status string) string {
	return `<mutation detected="true" status="` + status + `"><sourceFile>Cart.java</sourceFile><mutatedClass>com.shop.Cart$Line</mutatedClass>` +
		`<lineNumber>7</lineNumber><mutator>org.pitest.MathMutator</mutator><indexes><index>4</index></indexes><description>Replaced + with -</description></mutation>`
}

func pit(statuses ...string) string {
	report := "<mutations>"
	for _, status := range statuses {
		report += pitMutation(status)
	}
	return report + "</mutations>"
}

func TestTestNGRuns(t *testing.T) {
	t.Parallel()
	method := func(name, attrs string) string { return `<test-method name="` + name + `" ` + attrs + `/>` }
	checkRuns(t, evidence.TestNG, map[string]runCase{
		"set-ups are no tests": {testng(`total="9"`, method("open", `is-config="true" status="PASS"`)+testngPass), "1/0/0/0 satisfies", ""},
		"a failed set-up":      {testng(``, testngPass+method("open", `is-config="true" status="FAIL"`)+method("b", `status="SKIP"`)), "1/0/1/0 violates", "com.shop.Cart.open"},
		"a retry passes":       {testng(`failed="1"`, testngRetry+testngRetry+testngPass), "1/0/0/1 satisfies", ""},
		"in another order":     {testng(``, testngPass+testngRetry), "1/0/0/1 satisfies", ""},
		"a retry fails":        {testng(``, testngRetry+method("adds", `status="FAIL"`)), "0/1/0/0 violates", ""},
		"a retry is skipped":   {testng(``, testngRetry+method("adds", `status="SKIP"`)+method("b", `status="PASS"`)), "1/1/1/0 violates", ""},
		"another class passes": {testng(``, testngRetry+`</class><class name="Tax">`+testngPass), "1/1/0/0 violates", ""},
		"a tolerated failure":  {testng(``, method("adds", `status="SUCCESS_PERCENTAGE_FAILURE"`)+testngPass), "1/0/0/1 satisfies", ""},
		"an unknown status":    {testng(``, testngPass+method("b", `status="STARTED"`)), "1/0/1/0 unresolved", "STARTED"},
		"a failure not shown":  {testng(`failed="1"`, testngPass), "1/0/0/0 unresolved", `failed="1"`},
		"results elsewhere":    {`<testng-results><suite url="a/testng-results.xml"/></testng-results>`, "0/0/0/0 unresolved", "another file"},
	})
	checkCases(t, testng(``, testngRetry), evidence.Case{Class: "com.shop.Cart", Name: "adds", Status: evidence.Failed, Message: "Error: want 2"})
}

func TestJaCoCoCountsEachModulesOwnLines(t *testing.T) {
	t.Parallel()
	checkRuns(t, evidence.JaCoCo, map[string]runCase{
		"two modules": {sampleJaCoCo, "2/2/0/0 satisfies", ""},
		"no lines":    {`<report><counter type="LINE" covered="9"/></report>`, "0/0/0/0 unresolved", ""},
	})
	want := []string{"Main.java", "com/shop/Cart.java", "web/com/shop/Cart.java"}
	if got := mustRead(t, sampleJaCoCo).RelativeNames(); !reflect.DeepEqual(got, want) {
		t.Errorf("the files are %q", got)
	}
}

func TestPITGoesByStatus(t *testing.T) {
	t.Parallel()
	checkRuns(t, evidence.PIT, map[string]runCase{
		"caught and missed": {pit("KILLED", "TIMED_OUT", "SURVIVED", "NO_COVERAGE"), "2/2/0/0 satisfies", ""},
		"errors":            {pit("NON_VIABLE", "MEMORY_ERROR", "RUN_ERROR"), "0/0/3/0 unresolved", ""},
		"broken off":        {pit("KILLED", "STARTED", "NOT_STARTED"), "1/0/2/0 unresolved", "pending"},
	})
	want := []evidence.MutatedFile{{Name: "com/shop/Cart.java", Caught: 1, Missed: 1, Survivors: []evidence.Mutant{
		{Line: 7, Mutator: "MathMutator", Replacement: "Replaced + with -", Uncovered: true},
	}}}
	if got := mustRead(t, pit("KILLED", "NO_COVERAGE")).Measures.Mutated; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestJaCoCoAndPITRefusals(t *testing.T) {
	t.Parallel()
	source := func(inside string) string {
		return "<report><package>\n<sourcefile name=\"A.java\">" + inside + "</sourcefile></package></report>"
	}
	checkRefusals(t, map[string]refusal{
		"another tool's report": {"<report>\n<stats/></report>", 2, "", `"stats"`},
		"no count":              {source(`<line nr="1"/>`), 2, "", "covered instructions"},
		"two counts":            {source(`<line nr="1" ci="1" ci="0"/>`), 2, "", "once each"},
		"a stray line":          {`<report><package><line nr="1" ci="1"/></package></report>`, 1, "", "not in a sourcefile"},
		"no file's name":        {`<report><package name="a"><sourcefile/></package></report>`, 1, "", "needs a name"},
		"PIT was killed":        {"<mutations>\n" + pitMutation("KILLED"), 2, "", "cut off"},
		"no status":             {pit(""), 1, "", "its status"},
		"no source":             {`<mutations><mutation status="KILLED"/></mutations>`, 1, "", "needs a name"},
		"not a mutation":        {`<mutations><gene/></mutations>`, 1, "", `"gene"`},
	})
}

func FuzzTestNG(f *testing.F) { fuzzTests(f, testng(`failed="1"`, testngRetry+testngPass)) }
func FuzzJaCoCo(f *testing.F) { fuzzMeasures(f, sampleJaCoCo) }
func FuzzPIT(f *testing.F)    { fuzzMeasures(f, pit("KILLED", "SURVIVED")) }
