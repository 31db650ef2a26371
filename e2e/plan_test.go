package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/rhysd/actionlint"

	"assent/internal/model/contract"
)

func TestPlanListsWhatStillNeedsRunning(t *testing.T) {
	p, term := parallelProject(t), newCheckout(t, "shop", "author@example.test")
	p.setProduction("approvals: 0")
	optional := inWords("looks")
	optional.Strength = contract.Should
	p.agree(orders, contractOf(onItsFolder("totals", checkDoc{Variants: []string{"old", "new"}}), onItsFolder("dates", checkDoc{}), optional))
	run := func(exit int, line string) string {
		return term.run(exit, fmt.Sprintf("export ASSENT_URL=%s ASSENT_PROJECT=%s ASSENT_TOKEN=%s\n%s", shared.url, p.key, p.ci.token, line))
	}
	steps := assentStep.FindAllStringSubmatch(string(examplePipeline(t, "github-matrix.yml")), -1)
	leg, posting := steps[0][1], steps[1][1]
	term.write("run-check", "#!/bin/sh\ncp ~/report junit.xml\n")
	term.run(0, "chmod +x run-check")
	// runPlanned does what the example workflow does, and returns its jobs.
	runPlanned := func() (jobs []string) {
		var matrix struct {
			Include []struct{ Name, Check, Variant string }
		}
		noError(t, json.Unmarshal([]byte(run(0, "assent plan --environment production --json 2>/dev/null")), &matrix))
		for n, job := range matrix.Include {
			term.run(0, fmt.Sprintf("printf %%s %s > ~/report; LEG=%d CHECK=%s VARIANT=%s; %s", quoted(string(passing(job.Check))), n, job.Name, job.Variant, leg))
			jobs = append(jobs, strings.TrimSpace(job.Name+" "+job.Variant))
		}
		run(0, "rm -rf runs; mkdir runs; mv run-*.zip runs; mv runs/run-0.zip .; ! ls runs/*.zip || "+posting)
		wantText(t, "with a leg missing", run(3, "assent gate --environment production --dry-run --json"), `"code":"evidence_`)
		run(0, "mv run-0.zip runs; "+posting)
		return jobs
	}
	run(0, "mkdir totals dates; echo 1 > totals/a; echo 1 > dates/a; git add .; git commit -qm Begin; assent submit --contract orders")
	wantList(t, "at first", runPlanned(), "orders/totals new", "orders/totals old", "orders/dates")
	run(0, "assent gate --environment production")

	run(0, "echo 2 > dates/a; git commit -qam Dates")
	wantText(t, "the plan", run(0, "assent plan --environment production"),
		"in production: 1 of 3", "To run:\n  - orders/dates. Earlier evidence is not reused", "For a person to check:\n  - orders/looks (optional)", "the same:\n  - orders/totals, from ")
	wantList(t, "after one folder changed", runPlanned(), "orders/dates")
	wantEqual(t, "with nothing left", run(0, "assent plan --environment production --json 2>/dev/null"), `{"include":[]}`+"\n")
	wantEqual(t, "the releases before the gate is asked", len(p.releases(production)), 1)
	run(0, "assent gate --environment production")
	wantText(t, "the refusal", run(1, "assent plan --environment nowhere"), "no environment")
}

func TestTheExampleMatrixPassesActionlint(t *testing.T) {
	t.Parallel()
	var said strings.Builder
	linter, err := actionlint.NewLinter(&said, &actionlint.LinterOptions{})
	noError(t, err)
	faults, err := linter.Lint("checks.yml", examplePipeline(t, "github-matrix.yml"), nil)
	noError(t, err)
	wantEqual(t, "the faults in\n"+said.String(), len(faults), 0)
}
