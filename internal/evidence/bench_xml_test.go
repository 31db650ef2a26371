package evidence_test

import "fmt"

// xmlShapes are the rows for the reports of .NET and Java tools.
var xmlShapes = []shape{
	{name: "trx", head: "<TestRun>", tail: trxCompleted + "</TestRun>", counted: 1, bare: xmlTokens, item: func(i int) string {
		return fmt.Sprintf(`<Results><UnitTestResult testId="%036d" testName="Adds%[1]d" duration="00:00:00.01" outcome="Passed"/></Results>`+
			`<TestDefinitions><UnitTest id="%036[1]d" name="Adds%[1]d"><TestMethod className="Shop.Cart%d" name="Adds%[1]d"/></UnitTest></TestDefinitions>`, i, i/50)
	}},
	{name: "nunit", head: "<test-run>", tail: "</test-run>", counted: 1, bare: xmlTokens, item: func(i int) string {
		return fmt.Sprintf(`<test-case id="%d" name="Adds%[1]d" fullname="Shop.Cart%d.Adds%[1]d" result="Passed" duration="0.01"/>`, i, i/50)
	}},
	{name: "xunit", most: 500_000, head: "<assemblies><assembly>", tail: "</assembly></assemblies>", counted: 1, bare: xmlTokens, item: func(i int) string {
		return fmt.Sprintf(`<test name="Shop.Cart%d.Adds%d" type="Shop.Cart%[1]d" method="Adds%[2]d" time="0.01" result="Pass"/>`, i/50, i)
	}},
	{name: "testng", most: 23_000, head: "<testng-results>", tail: "</testng-results>", counted: 21, bare: xmlTokens, item: func(i int) string {
		methods := numbered(`<test-method signature="adds()[pri:0]" name="adds%d" duration-ms="1" status="PASS"/>`)
		return fmt.Sprintf(`<class name="com.shop.Cart%d">%s</class>`, i, testngRetry+methods+testngPass)
	}},
	{name: "jacoco", head: `<report><package name="com/shop">`, tail: "</package></report>", counted: 20, bare: xmlTokens, item: func(i int) string {
		return fmt.Sprintf(`<sourcefile name="Cart%d.java">%s</sourcefile>`, i, numbered(`<line nr="%d" mi="0" ci="3" mb="0" cb="0"/>`))
	}},
	{name: "pit", head: "<mutations>", tail: "</mutations>", counted: 1, bare: xmlTokens, item: func(i int) string {
		return pitMutation([]string{"KILLED", "SURVIVED"}[i%2])
	}},
}
