package testrun_test

import (
	"testing"

	"assent/internal/cli/testrun"
)

func TestReportsOfDotNetAndJavaAreFoundAndEachRunOnce(t *testing.T) {
	dir := t.TempDir()
	w, err := testrun.Start(dir, nil)
	noError(t, err)
	want := []string{
		"Shop/TestResult.xml", "Shop/TestResults/1f/coverage.cobertura.xml", "Shop/TestResults/TestResults.xml", "Shop/TestResults/ci.trx",
		"build/reports/jacoco/test/jacocoTestReport.xml", "build/reports/pitest/mutations.xml", "build/test-results/test/TEST-a.xml",
		"target/pit-reports/202601010900/mutations.xml", "target/site/jacoco/jacoco.xml", "target/surefire-reports/TEST-TestSuite.xml",
		"test-output/testng-results.xml",
	}
	write(t, dir, want...)
	write(t, dir, "target/surefire-reports/testng-results.xml", "target/surefire-reports/junitreports/TEST-a.xml", "test-output/junitreports/TEST-a.xml",
		"build/reports/tests/test/testng-results.xml", "build/reports/tests/test/junitreports/TEST-a.xml", "target/site/jacoco-aggregate/jacoco.xml")
	wantWritten(t, w, want, nil)
}
