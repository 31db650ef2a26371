package cli_test

import (
	"fmt"
	"testing"

	. "assent/e2e/harness"
)

func TestAFailureIsReportedSoThatNoPassOnItsFilesIsReused(t *testing.T) {
	c := newReportingCheckout(t)
	c.release()
	failed := c.commit("echo 2 > docs/a.md")
	c.Write("junit.xml", string(Failing("totals")))
	c.ci(0, "assent test -- touch junit.xml && assent test -- touch junit.xml")
	TheOnly(t, c.reportsOn(failed))
	c.commit("echo 3 > docs/a.md")
	WantText(t, "the plan", c.ci(0, "assent plan --environment production"), "the check failed on the same files")
}

func TestTheGateWaitsForEachLegOfAParallelJob(t *testing.T) {
	c := newReportingCheckout(t)
	leg := func(n int) string {
		return fmt.Sprintf("CI_JOB_ID=%[1]d CI_JOB_NAME='test %[1]d/2' CI_NODE_INDEX=%[1]d CI_NODE_TOTAL=2 assent test -- touch junit.xml && assent gate --environment production", n)
	}
	WantText(t, "after the first leg", c.ci(3, leg(1)), "A run has 2 parts")
	c.ci(0, leg(2))
}
