package cli_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/scope"
)

const dependentContract = `title: Orders
obligations:
  - {id: totals, statement: Totals add up., checks: [{id: totals, method: test, depends_on: ["src/**"]}]}
`

// reportingCheckout is a checkout whose commands act as CI. Its second commit has an accepted contract.
type reportingCheckout struct {
	*Terminal
	p *Project
}

func newReportingCheckout(t *testing.T) reportingCheckout {
	t.Helper()
	c := reportingCheckout{NewCheckout(t, "shop", "author@example.test"), ParallelProject(t)}
	c.p.SetProduction("approvals: 0")
	c.Run(0, "mkdir -p .assent/contracts src docs && echo junit.xml > .git/info/exclude")
	c.Write(".assent/contracts/orders.yaml", dependentContract)
	c.Write("junit.xml", string(Passing("totals")))
	c.p.Requester.Accept(c.p.Agent.ProposeText(Orders, 0, dependentContract).OK()).OK()
	c.commit("echo 1 > src/a.go && echo 1 > docs/a.md")
	return c
}

func (c reportingCheckout) commit(work string) string {
	c.T.Helper()
	return strings.TrimSpace(c.Run(0, work+" && git add --all && git commit --quiet --message Work && git rev-parse HEAD"))
}

func (c reportingCheckout) as(who *Caller, want int, line string) string {
	c.T.Helper()
	return c.Run(want, fmt.Sprintf("export ASSENT_URL=%s ASSENT_PROJECT=%s ASSENT_TOKEN=%s; %s", c.p.Server.URL, c.p.Key, who.Token, line))
}

func (c reportingCheckout) ci(want int, line string) string {
	c.T.Helper()
	return c.as(c.p.CI, want, line)
}

// report runs a command line that ends in "assent report" and its flags.
func (c reportingCheckout) report(line string) (report api.Report) {
	c.T.Helper()
	NoError(c.T, json.Unmarshal([]byte(c.ci(0, line+" --json 2>/dev/null")), &report))
	return report
}

func (c reportingCheckout) release() string {
	c.T.Helper()
	c.ci(0, "assent test -- touch junit.xml && assent gate --environment production")
	return c.p.Releases(Production)[0].Revision
}

func (c reportingCheckout) reportsOn(revision string) []api.Report {
	c.T.Helper()
	candidate := TheOnly(c.T, ListOf[api.Candidate](c.p.Admin, "/candidates?revision="+revision))
	return ListOf[api.Report](c.p.Admin, "/candidates/"+candidate.ID+"/reports")
}

func changedIn(report api.Report) []string {
	return Pluck(report.Changed, func(change scope.Change) string { return string(change.Kind) + " " + change.Path })
}

func TestAReportIsAgainstTheReleaseTheBaseOrTheParent(t *testing.T) {
	c := newReportingCheckout(t)
	root := c.report("assent report --revision HEAD~")
	WantEqual(t, "a first commit's baseline", root.Baseline, strings.Repeat("0", 40))
	WantEqual(t, "the baseline before any release", c.report("assent report --environment production").Baseline, root.Revision)
	live := c.release()
	WantText(t, "a report on what is live", c.ci(0, "assent report --environment production"), "Nothing to report")
	WantTrue(t, "the gate, asked again, warns of nothing", !strings.Contains(c.ci(0, "assent gate --environment production"), "warning"))
	first := TheOnly(t, c.reportsOn(live))

	parent := c.commit("echo 2 > docs/a.md")
	c.commit("git mv docs/a.md docs/b.md")
	c.p.CI.WithdrawRelease(c.p.Releases(Production)[0].ID).OK()
	against := c.report("echo dirty > src/a.go; cd docs; assent report --environment production --base HEAD~")
	WantEqual(t, "the baseline in production", against.Baseline, live)
	WantList(t, "the paths", changedIn(against), "deleted docs/a.md", "added docs/b.md")
	WantTrue(t, "it counts", against.In(Production).Counts)
	WantEqual(t, "the inputs of the untouched check", against.Inputs, first.Inputs)
	WantEqual(t, "the baseline where nothing was released", c.report("assent report --environment staging --base HEAD~3").Baseline, root.Revision)
	WantEqual(t, "the baseline with no flags", c.report("assent report").Baseline, parent)
	WantText(t, "the output", c.ci(0, "assent report"), "the parent commit: 1 added, 0 modified, 1 deleted.", "It counts in staging", "It does not count in production")

	c.commit("echo 2 > src/a.go")
	touched := c.report("assent report").Inputs["orders/totals"]
	WantTrue(t, "a change to the check's files changes its digest", touched != "" && touched != first.Inputs["orders/totals"])
}

func TestAFirstReleaseCountsFromWhereAssentWasSetUp(t *testing.T) {
	c := newReportingCheckout(t)
	before := strings.TrimSpace(c.Run(0, "git rev-parse HEAD"))
	c.Write(".assent/config.yaml", fmt.Sprintf("url: %s\nproject: %s\n", c.p.Server.URL, c.p.Key))
	c.commit("export GIT_AUTHOR_EMAIL=" + c.p.Reviewer.Claims.Email)
	head := c.commit("echo 2 > docs/a.md")
	c.Run(0, `git clone --quiet --depth=1 "file://$PWD" ../clone`)
	WantText(t, "a shallow clone", c.ci(1, "cd ../clone; assent gate --environment production"), "git fetch --unshallow")

	said := c.ci(3, "touch junit.xml; assent evidence add junit.xml; assent gate --environment production")
	WantText(t, "the hold", said, "The release has 2 changes.", ".assent/config.yaml")
	WantEqual(t, "the baseline", TheOnly(t, c.reportsOn(head)).Baseline, before)
	held := Get[api.Transition](c.p.CI, "/transitions/"+TheOnly(t, ListOf[api.TransitionSummary](c.p.CI, "/transitions")).ID).OK()
	WantList(t, "who set it up", held.Changes[0].Authors, c.p.Reviewer.Claims.Email)
}

func TestAReportHasEveryNameAndSaysWhatIsUnresolved(t *testing.T) {
	c := newReportingCheckout(t)
	c.commit(`git rm -rq src && mkdir c: && touch "$(printf 'docs/caf\351')" "$(printf 'docs/a\n::b')" 'docs/back\slash' c:/x`)
	WantText(t, "the warnings", c.ci(0, "assent report"), "docs/caf%E9", `orders/totals depends on "src/**", which matches no committed file`)
	report := c.report("assent report")
	WantList(t, "the paths", changedIn(report), "added c%3A/x", "added docs/a\n::b", `added docs/back\slash`, "added docs/caf%E9", "deleted src/a.go")
	WantText(t, "what is unresolved", TheOnly(t, report.Unresolved), "src/**")
}

func TestAShallowCloneIsToldWhatToFetch(t *testing.T) {
	c := newReportingCheckout(t)
	live := c.release()
	c.commit("echo 2 > docs/a.md")
	head := c.commit("echo 3 > docs/a.md")
	c.Run(0, `git clone --quiet --depth=1 "file://$PWD" ../clone`)
	fetch := "git fetch --depth=1 origin " + live
	WantText(t, "for the parent", c.ci(1, "cd ../clone; assent report"), "shallow", "the parent commit")
	WantText(t, "for the release", c.ci(1, "cd ../clone; assent report --environment production"), "shallow", "the last release")
	WantText(t, "the gate", c.ci(1, "cd ../clone; assent gate --environment production"), "shallow", "git fetch --unshallow")
	WantEqual(t, "the reports", len(c.reportsOn(head)), 0)
	WantList(t, "the paths, once fetched", changedIn(c.report("cd ../clone; "+fetch+" 2>/dev/null; assent report --environment production")), "modified docs/a.md")
}

func TestAShallowGateNeedsEvenAWithdrawnReleaseForItsReport(t *testing.T) {
	c := newReportingCheckout(t)
	c.release()
	c.p.CI.WithdrawRelease(c.p.Releases(Production)[0].ID).OK()
	c.commit("echo 2 > docs/a.md")
	c.Run(0, `git clone --quiet --depth=1 "file://$PWD" ../clone`)
	WantText(t, "the gate", c.ci(1, "cd ../clone; assent gate --environment production"), "git fetch --unshallow")
	WantText(t, "once fetched", c.ci(3, "cd ../clone; git fetch --quiet --deepen=1; assent gate --environment production"), "It slows the shop down.")
}

func TestTheGateGoesOnWhereItCannotReport(t *testing.T) {
	c := newReportingCheckout(t)
	deployer := c.p.Machine(api.NewToken{Name: "deploy", Roles: []access.Role{access.Deployer}})
	c.ci(0, "assent test -- touch junit.xml")
	WantText(t, "a deployer's gate", c.as(deployer, 0, "assent gate --environment production"), "warning: No report", "assent report --revision")
	WantText(t, "a deployer's report", c.as(deployer, 1, "assent report"), "verifier")
	WantText(t, "a misspelt environment", c.ci(1, "assent report --environment prod"), `no environment "prod"`)
	WantText(t, "the revision as its own base", c.ci(1, "assent report --base HEAD"), "the revision itself")
	WantEqual(t, "the reports", len(c.reportsOn(c.p.Releases(Production)[0].Revision)), 0)

	WantText(t, "an unknown revision's report", c.ci(1, "assent report --revision v7"), `No checkout here has the revision "v7"`)
	WantText(t, "its gate", c.ci(0, "assent evidence add --revision v7 junit.xml; assent gate --revision v7 --environment production"), "warning: No report")
	c.commit("echo 2 > src/a.go")
	WantText(t, "a release that a branch is named after", c.ci(1, "git branch v7; assent report --environment production"), "no commit's hash")
}

func TestAChangeOfTooManyPathsIsRefusedBeforeItIsSent(t *testing.T) {
	c := newReportingCheckout(t)
	var history ImportedHistory
	history.Commit("huge")
	for n := range api.MaxReportPaths + 1 {
		history.File(fmt.Sprintf("%d/%d", n/300, n%300), "")
	}
	history.Into(t, c.Dir)
	WantText(t, "the refusal", c.ci(1, "assent report --revision huge"), "at most 100,000 paths", "changes 100001")
}
