package evidence_test

import (
	"testing"

	"assent/internal/evidence"
)

const (
	trxPass      = `<UnitTestResult testId="1" testName="Adds" outcome="Passed"/>`
	trxFail      = `<UnitTestResult testId="2" testName="Shop.Cart.Rounds(n: 1.5)" outcome="Failed"><Output><StdOut>not kept</StdOut><ErrorInfo><Message>want 2</Message><StackTrace>at Cart.cs:7</StackTrace></ErrorInfo></Output></UnitTestResult>`
	trxCompleted = `<ResultSummary outcome="Completed"/>`

	nunitPass = `<test-case name="Adds" fullname="Shop.Cart(5).Adds" classname="Shop.Cart" result="Passed"/>`
	nunitFail = `<test-case name="Rounds(1.5)" classname="Shop.Cart" result="Failed"><failure><message>want 2</message><stack-trace>at Cart.cs:7</stack-trace></failure>` +
		`<assertions><assertion result="Failed"><message>want 2</message></assertion></assertions></test-case>`

	xunitPass = `<test name="Shop.Cart.Adds" type="Shop.Cart" method="Adds" result="Pass"/>`
	xunitFail = `<test name="Rounds up" type="Shop.Cart" result="Fail"><output>not kept</output><failure><message>want 2</message><stack-trace>at Cart.cs:7</stack-trace></failure></test>`
)

func trx(results, rest string) string {
	return `<TestRun xmlns="http://microsoft.com/schemas/VisualStudio/TeamTest/2010"><Results>` + results + `</Results>` + rest + `</TestRun>`
}

func trxError(text string) string {
	return `<ResultSummary outcome="Failed"><RunInfos><RunInfo outcome="Error"><Text>` + text + `</Text></RunInfo></RunInfos></ResultSummary>`
}

func nunit(attrs, inside string) string {
	return `<test-run><test-suite fullname="Shop.Cart" ` + attrs + `>` + inside + `</test-suite></test-run>`
}

func xunit(attrs, inside string) string {
	return `<assemblies><assembly name="Shop.dll" ` + attrs + `>` + inside + `</assembly></assemblies>`
}

func TestTRXRuns(t *testing.T) {
	t.Parallel()
	ended := func(how string) string { return `<UnitTestResult testName="t" outcome="` + how + `"/>` }
	rows := func(inner string) string {
		return `<UnitTestResult testName="rows" outcome="Passed"><InnerResults>` + inner + `</InnerResults></UnitTestResult>`
	}
	checkRuns(t, evidence.TRX, map[string]runCase{
		"passes and skips":      {trx(trxPass+ended("NotExecuted")+ended("Inconclusive"), trxCompleted), "1/0/2/0 satisfies", ""},
		"failures":              {trx(trxFail+ended("Timeout")+ended("Error"), `<ResultSummary outcome="Failed"/>`), "0/3/0/0 violates", ""},
		"no test":               {trx("", trxCompleted), "0/0/0/0 unresolved", ""},
		"an aborted test":       {trx(trxPass+ended("Aborted"), trxCompleted), "1/0/1/0 unresolved", `outcome="Aborted"`},
		"two outcomes":          {trx(ended(`Passed" outcome="Failed`), trxCompleted), "0/0/1/0 unresolved", "not known"},
		"an aborted run":        {trx(trxPass, `<ResultSummary outcome="Aborted"/>`), "1/0/0/0 unresolved", `"Aborted"`},
		"a failure not shown":   {trx(trxPass, `<ResultSummary outcome="Failed"/>`), "1/0/0/0 unresolved", `"Failed"`},
		"a crash":               {trx(trxPass, trxError("Test host process crashed")), "1/0/0/0 unresolved", "host process crashed"},
		"a failure and a crash": {trx(trxFail, trxError("Test host process crashed")), "0/1/0/0 violates", "host process crashed"},
		"xUnit.net's echo":      {trx(trxFail, trxError("[xUnit.net 00:00:00.41]     Shop.Cart.Rounds [FAIL]")), "0/1/0/0 violates", ""},
		"a warning":             {trx(trxPass, `<ResultSummary outcome="Completed"><RunInfos><RunInfo outcome="Warning"/></RunInfos></ResultSummary>`), "1/0/0/0 satisfies", ""},
		"no summary":            {trx(trxPass, ""), "1/0/0/0 unresolved", "no ResultSummary"},
		"a test not listed":     {trx(trxPass, `<ResultSummary outcome="Completed"><Counters total="2"/></ResultSummary>`), "1/0/0/0 unresolved", `total="2"`},
		"a row fails":           {trx(rows(trxPass+trxFail), trxCompleted), "1/2/0/0 violates", ""},
		"no row ran":            {trx(rows(ended("NotExecuted")), trxCompleted), "0/0/2/0 unresolved", ""},
		"a repeat is no retry":  {trx(ended("Failed")+ended("Passed"), trxCompleted), "1/1/0/0 violates", ""},
	})
}

func TestNUnitRuns(t *testing.T) {
	t.Parallel()
	ended := func(attrs string) string { return `<test-case name="t" ` + attrs + `/>` }
	const closing = `<failure><message>cannot close</message></failure>`
	checkRuns(t, evidence.NUnit, map[string]runCase{
		"passes and skips":       {nunit(``, nunitPass+ended(`result="Skipped"`)+ended(`result="Inconclusive"`)+ended(`result="Warning"`)), "1/0/3/0 satisfies", ""},
		"a failure":              {nunit(`result="Failed" site="Child"`, nunitPass+nunitFail), "1/1/0/0 violates", ""},
		"a failed set-up":        {nunit(`result="Failed" site="SetUp"`, ended(`result="Failed" site="Parent"`)), "0/1/0/0 violates", ""},
		"a failed tear-down":     {nunit(`result="Failed" site="TearDown"`, closing+nunitPass), "1/0/0/0 violates", "Shop.Cart: cannot close"},
		"that and a failed test": {nunit(`result="Failed" site="TearDown"`, closing+nunitFail), "0/1/0/0 violates", "Shop.Cart: cannot close"},
		"did not load":           {nunit(`result="Failed" label="Invalid"`, `<reason><message>no such file</message></reason>`), "0/0/0/0 violates", "no such file"},
		"cancelled":              {nunit(`result="Failed" label="Cancelled"`, nunitPass+nunitFail), "1/1/0/0 violates", "cancelled"},
		"no result":              {nunit(``, nunitPass+ended(``)), "1/0/1/0 unresolved", `result=""`},
		"a filter":               {`<test-run testcasecount="9" total="1">` + nunitPass + `</test-run>`, "1/0/0/0 satisfies", ""},
		"a test not listed":      {`<test-run total="2">` + nunitPass + `</test-run>`, "1/0/0/0 unresolved", `total="2"`},
		"a failure not shown":    {`<test-run failed="1">` + nunitPass + `</test-run>`, "1/0/0/0 unresolved", `failed="1"`},
	})
}

func TestXUnitRuns(t *testing.T) {
	t.Parallel()
	const cleanUp = `<errors><error type="test-class-cleanup" name="Shop.Cart"><failure><message>cannot close</message></failure></error></errors>`
	checkRuns(t, evidence.XUnit, map[string]runCase{
		"passes and skips":    {xunit(`total="3"`, xunitPass+`<test name="a" result="Skip"/><test name="b" result="NotRun"/>`), "1/0/2/0 satisfies", ""},
		"a failure":           {xunit(`total="2" failed="1"`, xunitPass+xunitFail), "1/1/0/0 violates", ""},
		"a failed clean-up":   {xunit(`total="1" errors="1"`, cleanUp+xunitPass), "1/0/0/0 violates", "Shop.Cart: cannot close"},
		"an error not shown":  {xunit(`total="1" errors="1"`, xunitPass), "1/0/0/0 unresolved", `errors="1"`},
		"a test not listed":   {xunit(`total="2"`, xunitPass), "1/0/0/0 unresolved", `total="2"`},
		"no end":              {xunit(``, xunitPass), "1/0/0/0 unresolved", "no totals"},
		"an assembly of none": {`<assemblies><assembly/><assembly total="1">` + xunitPass + `</assembly></assemblies>`, "1/0/0/0 satisfies", ""},
	})
}

var sampleTRX = trx(trxPass+trxFail, `<TestDefinitions><UnitTest id="1"><TestMethod className="Shop.Cart, Shop, Version=1.0"/></UnitTest>`+
	`<UnitTest id="2"><TestMethod className="Shop.Cart"/></UnitTest></TestDefinitions>`+trxError("crashed"))

func TestDotNetNamesAndMessages(t *testing.T) {
	t.Parallel()
	pass := func(class string) evidence.Case {
		return evidence.Case{Class: class, Name: "Adds", Status: evidence.Passed}
	}
	fail := func(name string) evidence.Case {
		return evidence.Case{Class: "Shop.Cart", Name: name, Status: evidence.Failed, Message: "want 2\nat Cart.cs:7"}
	}
	checkCases(t, sampleTRX, pass("Shop.Cart"), fail("Rounds(n: 1.5)"))
	checkCases(t, nunit(``, nunitPass+nunitFail), pass("Shop.Cart(5)"), fail("Rounds(1.5)"))
	checkCases(t, xunit(``, xunitPass+xunitFail), pass("Shop.Cart"), fail("Rounds up"))
}

func FuzzTRX(f *testing.F)   { fuzzTests(f, sampleTRX) }
func FuzzNUnit(f *testing.F) { fuzzTests(f, nunit(`result="Failed"`, nunitPass+nunitFail)) }
func FuzzXUnit(f *testing.F) { fuzzTests(f, xunit(`total="2"`, `<error/>`+xunitPass+xunitFail)) }

func fuzzTests(f *testing.F, seed string) {
	f.Add(seed)
	f.Fuzz(func(t *testing.T, text string) { readSoundly(t, text) })
}
